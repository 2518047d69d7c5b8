"""The commands that turn one file into another."""

from argparse import Namespace

from bnengine import files
from bnengine.errors import BNError, quoted
from bnengine.model.meanings import usual_state
from bnengine.progress import Progress
from bnstudio.cli.evidence import node_and_state
from bnstudio.cli.inputs import read, read_data, read_with_evidence
from bnstudio.cli.terminal import note
from bnstudio.project import transfer
from bnstudio.project.continuous import discretised
from bnstudio.system_libraries import install_command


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
    if options.bins is not None:
        if not document.network.is_continuous:
            raise BNError("--bins is for a continuous network, and this one is discrete.")
        document = discretised(document, options.bins, progress)
    note(transfer.write_document(document, options.output, progress))


def report(options: Namespace, progress: Progress) -> None:
    from bnstudio.project.report import markup, pages, sections  # jinja2 is slow to load
    from bnstudio.project.report.subject import Subject

    path, kind = options.output, options.output.suffix.lower()
    if kind not in (".html", ".htm", ".pdf"):
        raise BNError(f"{quoted(path.name)} must end in .html or .pdf.")
    if kind == ".pdf" and (command := install_command(window=False)):
        raise BNError(
            f"A PDF needs system libraries that are missing here. Run this, then try again:\n  {command}"
        )
    document, target = read_with_evidence(options, progress, lay_out=True), None
    if options.target:
        node, state = node_and_state(document.network, options.target)
        target = node.name, node.states[usual_state(node) if state is None else state]
    chosen = options.sections and [key for text in options.sections for key in text.lower().split(",") if key]
    title, blocks = (
        sections.title_of(document),
        sections.report_blocks(Subject(document, progress, target), chosen),
    )
    if kind == ".pdf":
        from bnstudio.ui.reports import output  # the other commands must work without Qt

        output.start_without_display()
        paper = output.usual_paper()
        output.write_pdf(
            title, pages.report_pages(title, blocks, output.size_of(paper), progress), paper, path, progress
        )
    else:
        files.write_text(path, markup.page(title, blocks))
