"""What a report says of the case at hand: its diagnosis, its beliefs, and other cases beside it."""

import math
from collections.abc import Iterator

import bnengine as bn
from bnengine.errors import listing
from bnstudio.project import numbers, rankings, sentences
from bnstudio.project.answers import Answers, policy_rows
from bnstudio.project.drawing.cards import Reading
from bnstudio.project.drawing.charts import chart_picture
from bnstudio.project.plots import course_chart
from bnstudio.project.problems import cautions
from bnstudio.project.report.blocks import Bar, Block, Figures, Heading, Table, narrowed, ranked_table, texts
from bnstudio.project.report.subject import Subject
from bnstudio.project.roles import has_faults
from bnstudio.project.saved_cases import current_case
from bnstudio.project.scenarios import MOST_COMPARED, compared

_FAULTS, _EXPLAINED, _TESTS, _NUMBERS = 15, 3, 8, 15
_FINDINGS, _CURVES, _COMPARED_NODES = 500, 8, 40
_TOO_LARGE = "This needs exact inference, for which the network is too large."


def _findings(subject: Subject) -> Iterator[Block]:
    document, network = subject.document, subject.network
    if not (document.evidence and subject.answers):
        yield from texts("No evidence is entered, so the beliefs are the priors." * (not document.evidence))
        return
    rows = [
        [*[str(time)] * bool(network.slices), network.by_id[node].label, finding.text(network.by_id[node])]
        for time, findings in sorted(document.all_slices.items())
        for node, finding in findings.items()
    ]
    yield Table([*["Slice"] * bool(network.slices), "Finding", "Value"], rows[:_FINDINGS])
    found = subject.answers.posteriors
    chance = numbers.evidence_probability(found.log_evidence, found.approximate, subject.answers.is_density)
    more = f"These are the first {_FINDINGS} of {len(rows):,} findings. " * (len(rows) > _FINDINGS)
    yield from texts(f"{more}{chance}, whose natural logarithm is {found.log_evidence:.6g}.", kind="muted")


def case(subject: Subject) -> Iterator[Block]:
    document, network = subject.document, subject.network
    saved, diagnoses = current_case(document), has_faults(network) and not network.slices
    yield Heading(("Diagnosis" if diagnoses else "Evidence") + (f": {saved.name}" if saved else ""))
    yield from texts(saved.description if saved else "")
    yield from _findings(subject)
    if diagnoses:
        yield from _diagnosis(subject) if subject.is_exact else texts(_TOO_LARGE)


def _diagnosis(subject: Subject) -> Iterator[Block]:
    document, network, progress = subject.document, subject.network, subject.progress
    engine, evidence = subject.engines.of(network), document.evidence
    found = bn.diagnose(engine, evidence, progress=progress)
    leading = [fault for fault in found.faults if fault.probability][: _EXPLAINED if evidence else 0]
    leading = leading[:1] + [
        fault for fault in leading[1:] if not math.isclose(fault.probability, fault.prior, rel_tol=0.1)
    ]
    explained = [bn.reasons(engine, *fault.hypothesis, evidence, progress) for fault in leading]
    required = listing((network[name].label for name in found.required), 50)
    conflict = sentences.conflict_warning(document, explained[0]) if explained else ""
    yield Heading("What is wrong", 3)
    yield from texts(required and f"Still required: {required}.", conflict, kind="warning")
    yield ranked_table(rankings.faults(network, found), _FAULTS)
    yield from texts(
        f"The other {len(found.faults) - _FAULTS:,} are less likely." * (len(found.faults) > _FAULTS),
        kind="muted",
    )
    for each in explained:
        yield Heading(f"Why {sentences.hypothesis_text(network, each.hypothesis)}?", 3)
        yield from texts(sentences.reasons_summary(document, each))
        table = ranked_table(rankings.reasons(document, each), _FINDINGS, "Odds")
        rows = [
            [*row, numbers.percent(r.probability_without)]
            for row, r in zip(table.rows, each.findings, strict=False)
        ]
        yield Table(["Finding", "Against · for", "Odds", "Without it"], rows, 2)
    if found.tests:
        yield Heading("What to test next", 3)
        yield ranked_table(rankings.tests(network, found), _TESTS)
    if evidence and any(any(node.diagnosis.repair_costs) for node in network):
        plan = bn.repair_plan(engine, evidence, progress)
        yield Heading("What to repair first", 3)
        yield ranked_table(rankings.repairs(network, plan), _FAULTS)
        yield from texts(
            f"The expected cost is {numbers.amount(plan.expected_cost, 4)}. {sentences.repair_caution(plan)}"
        )
        yield from texts(sentences.REPAIR_ASSUMPTIONS, kind="muted")


def beliefs(subject: Subject) -> Iterator[Block]:
    answers = subject.answers
    assert answers
    yield from _decisions(subject, answers)
    yield from _course(subject, answers)
    yield Heading("Beliefs" + f" in slice {subject.document.slice}" * bool(answers.course))
    yield from texts(
        *cautions(subject.document, answers.densities.extrapolated if answers.densities else ()),
        kind="warning",
    )
    if sampled := answers.posteriors.approximation:
        yield from texts(sampled.sentence, kind="muted" if answers.densities else "warning")
    yield from _densities(subject, answers) if answers.densities else [_bars(subject, answers)]


def _bars(subject: Subject, answers: Answers) -> Table:
    rows: list[list[str | Bar]] = []
    for node in (node for node in subject.network if not node.is_utility):
        now, before = (Reading.of(each, node.name, None) for each in (answers, subject.priors))
        for state, (text, belief) in enumerate(zip(node.state_labels, now.beliefs, strict=True)):
            bar, prior = (
                Bar.of(belief, node.id in subject.document.findings),
                [before.text(state, True)] * bool(before.beliefs),
            )
            rows.append([node.label * (not state), text, bar, now.text(state, True), *prior])
    return Table(["Node", "State", "", "Belief", *["Prior"] * bool(subject.priors)], rows, 3, grouped=True)


def _densities(subject: Subject, answers: Answers) -> Iterator[Block]:
    from bnstudio.project.portraits import belief_chart  # loads scipy

    found, network, findings = answers.densities, subject.network, subject.document.findings
    assert found
    unknown = [node for node in network if not found[node.name].is_known]
    figures = [dict(numbers.belief_figures(found[node.name])) for node in unknown]
    titles = ["Mean", *["Its error"] * found.approximate, "Deviation", "Median", "Middle 90%"]
    rows = [
        [node.label, *(own.get(title, "exact") for title in titles)]
        for node, own in zip(unknown, figures, strict=True)
    ]
    yield Table(["Node", *titles], rows, 1)
    yield Figures(
        [
            ("", chart_picture(belief_chart(found, node, bool(findings)), 300, 130, keyed=False))
            for node in unknown
        ]
    )
    yield from texts("Grey is the distribution before the evidence." * bool(findings), kind="muted")


def _decisions(subject: Subject, answers: Answers) -> Iterator[Block]:
    if solution := answers.solution:
        yield Heading("Decisions")
        yield from texts(
            f"With the best policies, the expected utility is {numbers.amount(solution.expected_utility)}."
        )
        for name, worths in solution.options.items():
            node = subject.network[name]
            options = (
                f"{state}, {numbers.worth(each)}"
                for state, each in zip(node.state_labels, worths, strict=True)
            )
            yield Heading(node.label, 3)
            yield from texts(f"Committing to one option gives: {'; '.join(options)}.")
            if name in solution.policies:
                yield Table(*policy_rows(subject.network, name, solution.policies[name]))


def _course(subject: Subject, answers: Answers) -> Iterator[Block]:
    if course := answers.course:
        yield Heading("Through time")
        yield from texts("Beliefs given all the findings.", kind="muted")
        charts = (
            (
                node.label,
                course_chart(
                    course.smoothed[node.name][:, :_CURVES],
                    node.state_labels[:_CURVES],
                    subject.document.slice,
                ),
            )
            for node in subject.network
            if not node.static
        )
        yield Figures([(title, chart_picture(chart, 300, 190)) for title, chart in charts])


def scenarios(subject: Subject) -> Iterator[Block]:
    from bnengine.analysis.checks import check_cases  # loads numba

    network, cases, engine = subject.network, subject.document.cases, subject.engines.of(subject.network)
    if len(cases) > 1:
        found = compared(engine, cases[:MOST_COMPARED], subject.progress)
        owners = [(node, state) for node in network for state in range(len(node.states))]
        order = found.by_difference.tolist()
        kept = set(list(dict.fromkeys(owners[row][0].id for row in order))[:_COMPARED_NODES])
        rows = [
            [
                node.label * (not state),
                node.state_labels[state],
                *(
                    "–" if math.isnan(belief) else "• " * (entered and belief > 0) + numbers.percent(belief)
                    for belief, entered in zip(
                        found.beliefs[row].tolist(), found.entered[row].tolist(), strict=True
                    )
                ),
            ]
            for row, (node, state) in ((row, owners[row]) for row in order)
            if node.id in kept and not node.is_utility
        ]
        cut = f" These are {len(kept)} of {len(network):,} nodes." * (len(kept) < len(network))
        cut += f" They are for the first {MOST_COMPARED} of {len(cases):,} cases." * (
            len(cases) > MOST_COMPARED
        )
        yield Heading("Cases side by side")
        yield from texts(
            " ".join([f"The nodes that differ most come first, and • marks a finding.{cut}", *found.notes]),
            kind="muted",
        )
        yield from narrowed(Table(["Node", "State", *found.names], rows, 2, grouped=True))
    if any(each.expectations for each in cases):
        verdicts = check_cases(engine, cases, subject.progress)
        checks = [(each, verdict) for each, own in zip(cases, verdicts, strict=True) for verdict in own]
        yield Heading("Model checks")
        yield Table(
            ["Case", "Expected", "Result"],
            [
                [
                    each.name,
                    sentences.expectation_text(network, verdict.expectation),
                    f"{'Met' if verdict.met else 'Not met'}. {sentences.verdict_text(network, verdict)}",
                ]
                for each, verdict in checks
            ],
            flagged={row for row, (_, verdict) in enumerate(checks) if not verdict.met},
        )


def sensitivity(subject: Subject) -> Iterator[Block]:
    yield Heading("Sensitivity")
    if not subject.is_exact:
        yield from texts(_TOO_LARGE)
        return
    network, evidence, (node, state) = (
        subject.network,
        subject.document.evidence,
        subject.target or subject.leading_fault(),
    )
    engine = subject.engines.of(network)
    found = bn.tornado(engine, node, state, evidence, "odds", _NUMBERS, subject.progress)
    yield Heading("Which numbers matter", 3)
    yield from texts(
        f"{rankings.tornado_summary(network, found)} Each moves alone, from half to twice its odds."
    )
    if found.swings:
        yield ranked_table(rankings.tornado(network, found), _NUMBERS, "Belief")
    if informants := [
        each for each in bn.informants(engine, node, evidence, subject.progress) if each.bits > 1e-9
    ]:
        yield Heading("Which observations would tell most", 3)
        yield from texts(
            f"The share of the doubt about {network[node].label} that each would remove, on average."
        )
        rows: list[list[str | Bar]] = [
            [
                network[each.node].label,
                Bar.of(each.entropy_share),
                numbers.percent(each.entropy_share),
                numbers.bits(each.bits),
            ]
            for each in informants[:_TESTS]
        ]
        yield Table(["Node", "", "Share", "Bits"], rows, 2)
