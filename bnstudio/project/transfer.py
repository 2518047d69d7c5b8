"""Documents from and to any file that holds a network."""

from dataclasses import replace
from pathlib import Path

from bnengine import files
from bnengine.data.table import DataTable
from bnengine.errors import FileFormatError, listing, quoted
from bnengine.files import PathLike
from bnengine.formats import registry
from bnengine.formats.exchange import NetworkFile
from bnengine.learning.settings import LearningRecord
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.project import layout
from bnstudio.project.document import Document

PROJECT = ".bnproj"
EXTENSIONS = (PROJECT, *registry.FORMATS)


def is_project(path: PathLike) -> bool:
    return Path(path).suffix.lower() == PROJECT


def check_extension(path: PathLike) -> None:
    if not is_project(path) and files.extension(path) not in registry.FORMATS:
        raise FileFormatError(
            f"{quoted(Path(path).name)} is not a kind of network file that BN Studio knows. "
            f"It knows {listing(EXTENSIONS, 20)}."
        )


def read_document(path: PathLike, progress: Progress, lay_out: bool = True) -> tuple[Document, list[str]]:
    """The document, and notes on what reading changed. Without `lay_out`, cards may have no place."""
    check_extension(path)
    progress.report(f"Opening {Path(path).name}")
    if is_project(path):
        from bnstudio.project import store  # h5py is slow to load

        return store.load(path), []
    content = registry.read_file(path)
    document = Document(
        replace(content.network, name=content.network.name or files.stem(path)), content.diagram
    )
    return layout.placed(document, progress) if lay_out else document, list(content.notes)


def write_document(document: Document, path: PathLike, progress: Progress) -> list[str]:
    """Write the document, and return notes on what the format changed or could not keep."""
    check_extension(path)
    progress.report(f"Saving {Path(path).name}")
    if is_project(path):
        from bnstudio.project import store  # h5py is slow to load

        store.save(document, path, progress)
        return []
    notes = registry.write_file(NetworkFile(document.network, document.diagram), path)
    parts = {"evidence": bool(document.findings), "attached data": document.data is not None}
    if lost := [part for part, present in parts.items() if present]:
        notes.append(f"Only a {PROJECT} project keeps the {listing(lost)}.")
    return notes


def learned_document(
    network: Network, record: LearningRecord, data: DataTable, progress: Progress
) -> Document:
    return layout.placed(Document(network, data=data, learning=record), progress)
