"""The `infer` command: one answer, printed as JSON or as text."""

import itertools
import json
from argparse import Namespace
from typing import Any

import bnengine as bn
from bnengine.arrays import Floats
from bnengine.inference.result import Joint, Posteriors
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.cli.inputs import read_with_evidence
from bnstudio.cli.terminal import note, result
from bnstudio.project import numbers
from bnstudio.project.document import Document

Json = dict[str, Any]


def infer(options: Namespace, progress: Progress) -> None:
    document = read_with_evidence(options, progress)
    network, evidence = document.network, document.evidence
    progress.report("Computing the beliefs")
    engine = bn.Inference(network, options.method.lower(), samples=options.samples, seed=options.seed)
    posteriors = engine.query(evidence, progress)
    posteriors.check_possible()
    answer = _posteriors(posteriors)
    if posteriors.approximation:
        note([posteriors.approximation.sentence])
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
        "posteriors": {name: by_state(name, values) for name, values in posteriors.items()},
    }
    if sampled := posteriors.approximation:
        answer |= {
            "samples": sampled.samples,
            "effective_samples": sampled.effective_samples,
            "log_evidence_error": sampled.log_evidence_error,
            "standard_errors": {name: by_state(name, posteriors.standard_error(name)) for name in posteriors},
        }
    return answer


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
    for node in document.network:
        finding, errors = document.findings.get(node.id), answer.get("standard_errors", {}).get(node.name, {})
        lines += ["", node.name + (f"  [{finding.text(node)}]" if finding else "")]
        width, beliefs = max(map(len, node.states)), answer["posteriors"][node.name]
        lines += [
            f"  {state:{width}}  {_figure(beliefs[state], errors.get(state, 0))}" for state in node.states
        ]
    for key, title in (("joint", "Joint posterior"), ("explanations", "Most probable explanations")):
        lines += ["", title] if key in answer else []
        for row in answer.get(key, []):
            exact = numbers.from_log(row["log_probability"]) if "log_probability" in row else ""
            figure = exact or _figure(row["probability"], row.get("standard_error", 0))
            lines.append(f"  {figure:12} {', '.join(map('='.join, row['states'].items()))}")
    return "\n".join(lines)
