"""The commands that turn one file into another."""

from argparse import Namespace

from bnengine.errors import BNError, quoted
from bnengine.progress import Progress
from bnstudio.cli.inputs import read, read_data, read_with_evidence
from bnstudio.cli.terminal import note
from bnstudio.project import transfer


def sample(options: Namespace, progress: Progress) -> None:
    from bnstudio.project.cases import write_simulated  # loads pyarrow

    document = read_with_evidence(options, progress)
    note(write_simulated(document, options.rows, options.gaps, options.seed, options.output, progress))


def predict(options: Namespace, progress: Progress) -> None:
    from bnstudio.project.cases import write_predictions  # loads pyarrow

    network = read(options.file, progress).network
    note(
        write_predictions(
            network, read_data(options, progress), options.target, options.rule, options.output, progress
        )
    )


def convert(options: Namespace, progress: Progress) -> None:
    transfer.check_destination(options.output)
    if options.file.resolve() == options.output.resolve():
        raise BNError(f"{quoted(options.output.name)} is the input file. Give the output another name.")
    document = read(options.file, progress, lay_out=transfer.is_project(options.output))
    note(transfer.write_document(document, options.output, progress))


def report(options: Namespace, progress: Progress) -> None:
    from bnstudio.project.report import write_report  # jinja2 is slow to load

    write_report(read_with_evidence(options, progress, lay_out=True), options.output, progress)
