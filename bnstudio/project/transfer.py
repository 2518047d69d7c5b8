"""Documents from and to any file that holds a network."""

from dataclasses import replace
from pathlib import Path

from bnengine import files
from bnengine.files import PathLike
from bnengine.formats import registry
from bnengine.formats.exchange import NetworkFile
from bnengine.progress import Progress
from bnstudio.project import fitting_in
from bnstudio.project.continuous import discretised
from bnstudio.project.document import Document

PROJECT = ".bnproj"
EXTENSIONS = (PROJECT, *registry.READERS, *(f"{suffix}.gz" for suffix in registry.READERS))


def is_project(path: PathLike) -> bool:
    return Path(path).suffix.lower() == PROJECT


def check_destination(path: PathLike) -> None:
    if not is_project(path):
        registry.writer_for(path, [PROJECT])


def read_document(path: PathLike, progress: Progress, lay_out: bool = True) -> tuple[Document, list[str]]:
    """The document, and notes on what reading changed. Without `lay_out`, cards may overlap or have no place."""
    progress.report(f"Opening {Path(path).name}")
    if is_project(path):
        from bnstudio.project import store  # h5py is slow to load

        return store.load(path), []
    registry.reader_for(path, [PROJECT])
    content = registry.read_file(path)
    network = replace(content.network, name=content.network.name or files.stem(path))
    document = Document(network, content.diagram, content.findings, cases=content.cases)
    return fitting_in.placed(document, progress) if lay_out else fitting_in.by_corners(document), list(
        content.notes
    )


def write_document(document: Document, path: PathLike, progress: Progress) -> list[str]:
    """Write the document, and return notes on what the format changed or could not keep."""
    check_destination(path)
    progress.report(f"Saving {Path(path).name}")
    if is_project(path):
        from bnstudio.project import store  # h5py is slow to load

        store.save(document, path, progress)
        return []
    cut = [
        f"Only a {PROJECT} project holds a continuous network, so each node was cut into intervals."
    ] * document.network.is_continuous
    document = discretised(document, None, progress) if cut else document
    content = NetworkFile(
        document.network, fitting_in.by_centres(document), document.all_slices.get(0, {}), document.cases
    )
    notes = cut + registry.write_file(content, path)
    notes += [f"Only a {PROJECT} project keeps the findings of several slices."] * bool(
        document.timeline or (document.slice and document.findings)
    )
    return notes + [f"Only a {PROJECT} project keeps the attached data."] * (document.data is not None)
