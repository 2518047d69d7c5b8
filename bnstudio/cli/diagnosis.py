"""The `diagnose` and `check` commands."""

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict

import bnengine as bn
from bnengine.errors import BNError, counted
from bnengine.model.meanings import fault_states
from bnengine.model.node import Role
from bnengine.progress import Progress
from bnstudio.cli.evidence import node_and_state
from bnstudio.cli.inputs import read, read_with_evidence
from bnstudio.cli.options import EVIDENCE, FILE, JSON, flag, option, repeatable
from bnstudio.cli.terminal import note, result
from bnstudio.project import numbers, roles, sentences
from bnstudio.project.document import Document

DIAGNOSE_OPTIONS = (
    FILE,
    *EVIDENCE,
    repeatable("--fault", metavar="NODE[=STATE]", help="mark a fault, beside those that the file marks"),
    repeatable("--test", metavar="NODE", help="mark an observation"),
    repeatable("--pursue", metavar="NODE[=STATE]", help="rank the tests for these faults only"),
    option(
        "--cost-weight",
        type=float,
        default=1.0,
        metavar="W",
        help="how much cost counts; 0 ignores it (default 1)",
    ),
    flag("--repairs", "also print the order of repairs"),
    JSON,
)


def _with_roles(document: Document, options: Namespace) -> Document:
    network, named = document.network, dict[int, list[int]]()
    for node, state in (node_and_state(network, text) for text in options.fault):
        named.setdefault(node.id, []).extend([] if state is None else [state])
    for node_id, states in named.items():
        document = roles.set_fault_states(document, node_id, states)
    document = roles.set_role(document, [network[name].id for name in options.test], Role.OBSERVATION)
    if not roles.has_faults(document.network):
        raise BNError("No node is marked as a fault. Name some with --fault, or mark them in the window.")
    if not any(node.diagnosis.role is Role.OBSERVATION for node in document.network):
        note(["No node is marked as an observation, so all but the faults are ranked as tests."])
        others = [node.id for node in document.network if not node.diagnosis.role]
        document = roles.set_role(document, others, Role.OBSERVATION)
    return document


def _table(title: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(title, *rows, strict=True)]
    lines = [
        "  ".join([first.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])
        for first, *figures in (title, *rows)
    ]
    return [*lines, ""] if rows else []


def diagnose(options: Namespace, progress: Progress) -> None:
    document = _with_roles(read_with_evidence(options, progress), options)
    network, evidence, engine = document.network, document.evidence, bn.Inference(document.network)
    pursued = [
        (node.name, node.states[each])
        for node, state in (node_and_state(network, text) for text in options.pursue)
        for each in ((fault_states(node) or [0]) if state is None else [state])
    ]
    found = bn.diagnose(engine, evidence, pursued, options.cost_weight, progress)
    note(
        filter(
            None,
            [
                sentences.conflict_warning(
                    document, bn.reasons(engine, *found.faults[0].hypothesis, evidence, progress)
                )
            ],
        )
    )
    answer: dict[str, object] = {
        "faults": list(map(asdict, found.faults)),
        "tests": [
            {"node": test.node, "value": test.value, "bits": test.bits, "cost": test.cost}
            for test in found.tests
        ],
        "required": found.required,
    }
    percent = numbers.percent
    lines = [
        *_table(
            ("Fault", "Probability", "Prior"),
            [
                ("=".join(each.hypothesis), percent(each.probability), percent(each.prior))
                for each in found.faults
            ],
        ),
        *_table(
            ("Test", "Value", "Bits", "Cost"),
            [
                (each.node, numbers.bits(each.value), numbers.bits(each.bits), numbers.amount(each.cost))
                for each in found.tests
            ],
        ),
        *_table(("Still required",), [(name,) for name in found.required]),
        *_table(("Entered",), [(f"{name}={each.text(network[name])}",) for name, each in evidence.items()]),
    ]
    if options.repairs:
        plan = bn.repair_plan(engine, evidence, progress)
        answer["expected_cost"] = plan.expected_cost
        answer["repairs"] = [
            {**each.fault.hypothesis._asdict(), "share": each.share, "cost": each.cost}
            for each in plan.repairs
        ]
        rows = [
            ("=".join(each.fault.hypothesis), percent(each.fault.probability), numbers.amount(each.cost))
            for each in plan.repairs
        ]
        lines += [
            *_table(("Repair", "Probability", "Cost"), rows),
            f"Expected cost {numbers.amount(plan.expected_cost, 4)}",
        ]
        note(filter(None, [sentences.REPAIR_ASSUMPTIONS, sentences.repair_caution(plan)]))
    result(
        json.dumps(answer, indent=2) if options.json else "\n".join(line.rstrip() for line in lines).rstrip()
    )


def check(options: Namespace, progress: Progress) -> None:
    from bnengine.analysis.checks import check_cases  # loads numba

    document = read(options.file, progress)
    network = document.network
    checks = [
        {
            "case": case.name,
            "expected": sentences.expectation_text(network, verdict.expectation),
            "met": verdict.met,
            "found": sentences.verdict_text(network, verdict),
        }
        for case, verdicts in zip(document.cases, check_cases(network, document.cases, progress), strict=True)
        for verdict in verdicts
    ]
    if not checks:
        raise BNError("No saved case expects anything. Add expectations in the window's Cases panel.")
    lines = [
        f"{'met    ' if each['met'] else 'NOT MET'}  {each['case']}: {each['expected']}. {each['found']}"
        for each in checks
    ]
    result(json.dumps({"checks": checks}, indent=2) if options.json else "\n".join(lines))
    if failed := sum(not each["met"] for each in checks):
        raise BNError(f"The model fails {failed} of {counted(len(checks), 'check')}.")
