"""The commands that turn one file into another."""

import json
from argparse import Namespace

import bnengine as bn
from bnengine.errors import BNError, counted, quoted
from bnengine.progress import Progress
from bnstudio.cli.inputs import read, read_data, read_with_evidence
from bnstudio.cli.terminal import note, result
from bnstudio.project import transfer
from bnstudio.project.document import Document


def learn(options: Namespace, progress: Progress) -> None:
    if options.output:
        transfer.check_destination(options.output)
    table = read_data(options, progress).table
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
    from bnstudio.project.cases import write_simulated  # loads pyarrow

    document = read_with_evidence(options, progress)
    note(write_simulated(document, options.rows, options.gaps, options.seed, options.output, progress))


def predict(options: Namespace, progress: Progress) -> None:
    from bnstudio.project.cases import write_predictions  # loads pyarrow

    network = read(options.file, progress).network
    note(write_predictions(network, read_data(options, progress), options.target, options.output, progress))


def convert(options: Namespace, progress: Progress) -> None:
    transfer.check_destination(options.output)
    if options.file.resolve() == options.output.resolve():
        raise BNError(f"{quoted(options.output.name)} is the input file. Give the output another name.")
    document = read(options.file, progress, lay_out=transfer.is_project(options.output))
    note(transfer.write_document(document, options.output, progress))


def report(options: Namespace, progress: Progress) -> None:
    from bnstudio.project.report import write_report  # jinja2 is slow to load

    write_report(read_with_evidence(options, progress, lay_out=True), options.output, progress)
