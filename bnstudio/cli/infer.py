"""The `infer` command: one answer, printed as JSON or as text."""

import itertools
import json
import math
from argparse import Namespace
from typing import Any

import bnengine as bn
from bnengine.arrays import Floats
from bnengine.errors import BNError
from bnengine.inference.result import Joint, Policy, Posteriors
from bnengine.model.evidence import Evidence
from bnengine.model.network import Network
from bnengine.model.unrolling import node_and_slice, slice_name
from bnengine.progress import Progress
from bnstudio.cli import densities
from bnstudio.cli.inputs import read_with_evidence
from bnstudio.cli.terminal import note, result
from bnstudio.project import numbers
from bnstudio.project.document import Document
from bnstudio.project.problems import cautions

Json = dict[str, Any]


def infer(options: Namespace, progress: Progress) -> None:
    document = read_with_evidence(options, progress)
    network, evidence = document.network, document.evidence
    progress.report("Computing the beliefs")
    if network.is_continuous:
        answer, text = densities.described(document, options, progress)
        result(json.dumps(answer, indent=2) if options.json else text)
        return
    note(cautions(document))
    if network.slices and not (options.joint or options.map or network.is_influence_diagram):
        answer = _through_time(document, options, progress)
        result(json.dumps(answer, indent=2) if options.json else _text(document, answer))
        return
    if options.filtered:
        raise BNError("--filtered is for the plain beliefs of a dynamic network.")
    engine = bn.Inference(network, options.method.lower(), samples=options.samples, seed=options.seed)
    network, posteriors = engine.network, engine.query(evidence, progress)
    posteriors.check_possible()
    answer = _posteriors(posteriors)
    if posteriors.approximation:
        note([posteriors.approximation.sentence])
    if network.is_influence_diagram:
        answer |= _decisions(engine, evidence, progress)
    if options.joint:
        answer["joint"] = _joint(network, engine.joint(options.joint, evidence, progress))
    if options.mpe is not None or options.map:
        answer["explanations"] = [
            {
                "states": found.states,
                "probability": found.probability,
                "log_probability": found.log_probability,
            }
            for found in engine.most_probable(
                evidence, 1 if options.mpe is None else options.mpe, options.map, progress
            )
        ]
    result(json.dumps(answer, indent=2) if options.json else _text(document, answer))


def _posteriors(posteriors: Posteriors) -> Json:
    def by_state(name: str, values: Floats) -> Json:
        return dict(zip(posteriors.network[name].states, values.tolist(), strict=True))

    answer: Json = {
        "log_evidence": posteriors.log_evidence,
        "approximate": posteriors.approximate,
        "posteriors": {
            name: by_state(name, values)
            for name, values in posteriors.items()
            if not posteriors.network[name].is_utility
        },
    }
    if sampled := posteriors.approximation:
        answer |= {
            "samples": sampled.samples,
            "effective_samples": sampled.effective_samples,
            "log_evidence_error": sampled.log_evidence_error,
            "standard_errors": {name: by_state(name, posteriors.standard_error(name)) for name in posteriors},
        }
    return answer


def _through_time(document: Document, options: Namespace, progress: Progress) -> Json:
    network = document.network
    course = bn.track(network, document.evidence, progress=progress)
    if (beliefs := course.filtered if options.filtered else course.smoothed) is None:
        raise BNError("There are no filtered beliefs under do(), or when so many nodes link the slices.")
    note([course.approximation.sentence] if course.approximation else [])
    # A static node's last row has seen all the findings, whether it is filtered or smoothed.
    copies = [
        (node, t) for node in network for t in ([course.slices - 1] if node.static else range(course.slices))
    ]
    answer: Json = {
        "log_evidence": course.log_evidence,
        "approximate": bool(course.approximation),
        "posteriors": {
            slice_name(node, t): dict(zip(node.states, beliefs[node.name][t].tolist(), strict=True))
            for node, t in copies
        },
    }
    if options.mpe is not None:
        best = bn.likeliest_sequence(network, document.evidence, progress=progress)
        states = {slice_name(node, t): node.states[best.states[node.name][t]] for node, t in copies}
        answer["explanations"] = [
            {
                "states": states,
                "probability": math.exp(best.log_probability),
                "log_probability": best.log_probability,
            }
        ]
        note(["A dynamic network has one most probable sequence, and no runners-up."] * (options.mpe > 1))
    return answer


def _decisions(engine: "bn.Inference", evidence: Evidence, progress: Progress) -> Json:
    network, solution = engine.network, bn.solve(engine, evidence, progress)

    def rules(name: str, policy: Policy) -> list[Json]:
        known = itertools.product(*(network[each].states for each in policy.known))
        return [
            {"if": dict(zip(policy.known, states, strict=True)), "choose": network[name].states[choice]}
            for states, choice, matters in zip(
                known, policy.choices.flat, policy.regrets.any(axis=-1).flat, strict=True
            )
            if matters
        ]

    return {
        "expected_utility": solution.expected_utility,
        "options": {
            name: {
                state: None if math.isnan(each) else each
                for state, each in zip(network[name].states, worths.tolist(), strict=True)
            }
            for name, worths in solution.options.items()
        },
        "policies": {name: rules(name, policy) for name, policy in solution.policies.items()},
    }


def _joint(network: Network, joint: Joint) -> list[Json]:
    combinations = itertools.product(*(network[name].states for name in joint.names))
    rows: list[Json] = [
        {"states": dict(zip(joint.names, states, strict=True)), "probability": probability}
        for states, probability in zip(combinations, joint.probabilities.ravel().tolist(), strict=True)
    ]
    for row, error in zip(
        rows, joint.approximation.errors.ravel().tolist() if joint.approximation else (), strict=False
    ):
        row["standard_error"] = error
    return rows


def _figure(probability: float, error: float) -> str:
    return f"≈{probability:.4f} ± {error:.2g}" if error else numbers.decimal(probability)


def _text(document: Document, answer: Json) -> str:
    headline = numbers.evidence_probability(answer["log_evidence"], answer["approximate"])
    lines = [f"{headline}  (ln {answer['log_evidence']:.6g})"]
    network, evidence = document.network, document.evidence
    for name, beliefs in answer["posteriors"].items():
        node = node_and_slice(network, name)[0] if network.slices else network[name]
        finding, errors = evidence.get(name), answer.get("standard_errors", {}).get(name, {})
        lines += ["", name + (f"  [{finding.text(node)}]" if finding else "")]
        width, worths = max(map(len, node.states)), answer.get("options", {}).get(name, {})
        for state in node.states:
            worth = "" if worths.get(state) is None else f"  expected utility {worths[state]:.6g}"
            lines.append(f"  {state:{width}}  {_figure(beliefs[state], errors.get(state, 0))}{worth}")
    if "expected_utility" in answer:
        lines += ["", f"Expected utility {answer['expected_utility']:.6g}"]
    for name, rules in answer.get("policies", {}).items():
        lines += ["", f"Policy for {name}"]
        lines += [
            f"  {', '.join(map('='.join, rule['if'].items())) or 'always'}: {rule['choose']}"
            for rule in rules
        ] or ["  any"]
    for key, title in (("joint", "Joint posterior"), ("explanations", "Most probable explanations")):
        lines += ["", title] if key in answer else []
        for row in answer.get(key, []):
            exact = numbers.from_log(row["log_probability"]) if "log_probability" in row else ""
            figure = exact or _figure(row["probability"], row.get("standard_error", 0))
            lines.append(f"  {figure:12} {', '.join(map('='.join, row['states'].items()))}")
    return "\n".join(lines)
