"""What each command does."""

import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import bnengine as bn
from bnengine.errors import BNError, ImpossibleEvidenceError, counted, listing, quoted
from bnengine.inference.result import IMPOSSIBLE
from bnengine.progress import Progress
from bnstudio.cli.evidence import parse_findings
from bnstudio.cli.terminal import note, result
from bnstudio.project import numbers, transfer
from bnstudio.project.document import Document
from bnstudio.project.problems import unfinished_notice


def _read(path: Path, progress: Progress, lay_out: bool) -> Document:
    document, notes = transfer.read_document(path, progress, lay_out)
    note(filter(None, [*notes, unfinished_notice(document.network)]))
    return document


def _with_evidence(document: Document, options: Namespace) -> Document:
    given = parse_findings(document.network, options.evidence, options.likelihood)
    saved = (
        {} if options.no_saved_evidence else {k: v for k, v in document.findings.items() if k not in given}
    )
    if saved:
        names = listing(quoted(document.network.by_id[node].name) for node in saved)
        note([f"Using the project's saved evidence on {names}; --no-saved-evidence leaves it out."])
    return replace(document, findings=saved | given)


def _check_apart(source: Path, output: Path) -> None:
    if source.exists() and output.exists() and source.samefile(output):
        raise BNError(f"{quoted(output.name)} is the input file. Give the output another name.")


def infer(options: Namespace, progress: Progress) -> None:
    document = _with_evidence(_read(options.file, progress, lay_out=False), options)
    network = document.network
    progress.report("Computing the beliefs")
    posteriors = bn.Inference(network).query(document.evidence)
    if posteriors.impossible:
        raise ImpossibleEvidenceError(IMPOSSIBLE)
    beliefs = {
        node.name: dict(zip(node.states, posteriors[node.name].tolist(), strict=True)) for node in network
    }
    if options.json:
        result(json.dumps({"log_evidence": posteriors.log_evidence, "posteriors": beliefs}, indent=2))
        return
    lines = [f"P(evidence) = {numbers.from_log(posteriors.log_evidence)}"]
    for node in network:
        finding = document.findings.get(node.id)
        lines += ["", node.name + (f"  [{finding.text(node)}]" if finding else "")]
        width = max(map(len, node.states))
        lines += [
            f"  {state:{width}}  {numbers.decimal(belief)}" for state, belief in beliefs[node.name].items()
        ]
    result("\n".join(lines))


def learn(options: Namespace, progress: Progress) -> None:
    if options.output:
        transfer.check_extension(options.output)
    table = bn.read_table(options.data, progress)
    note(table.notes)
    learned = bn.learn_structure(
        table,
        options.algorithm.lower(),
        options.score.lower(),
        max_parents=options.max_parents,
        smoothing=options.smoothing,
        seed=options.seed,
        progress=progress,
    )
    note(learned.notes)
    if options.output:
        document = Document(learned.network)
        if transfer.is_project(options.output):
            document = transfer.learned_document(learned.network, learned.record, table, progress)
        note(transfer.write_document(document, options.output, progress))
    names = list(learned.network.by_name)
    if options.json:
        result(json.dumps({"rows": len(table), "nodes": names, "arcs": learned.arcs, "undirected": []}))
    else:
        summary = f"{learned.network.size_text} from {counted(len(table), 'row')}"
        result("\n".join([summary, *(f"{parent} -> {child}" for parent, child in learned.arcs)]))


def sample(options: Namespace, progress: Progress) -> None:
    document = _read(options.file, progress, lay_out=False)
    bn.write_table(
        bn.sample(document.network, options.rows, seed=options.seed, progress=progress),
        options.output,
        progress,
    )


def convert(options: Namespace, progress: Progress) -> None:
    transfer.check_extension(options.output)
    _check_apart(options.file, options.output)
    document = _read(options.file, progress, lay_out=transfer.is_project(options.output))
    note(transfer.write_document(document, options.output, progress))


def report(options: Namespace, progress: Progress) -> None:
    from bnstudio.project.report import write_report  # jinja2 is slow to load

    write_report(
        _with_evidence(_read(options.file, progress, lay_out=True), options), options.output, progress
    )
