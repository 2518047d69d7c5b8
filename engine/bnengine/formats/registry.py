"""Chooses a network format by a file's extension."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from bnengine import files
from bnengine.errors import BNError, FileFormatError, TooLargeError, listing, quoted
from bnengine.files import PathLike
from bnengine.formats import bif
from bnengine.formats.exchange import NetworkFile
from bnengine.limits import MAX_NETWORK_FILE_BYTES
from bnengine.model.network import Network


@dataclass(frozen=True)
class Format:
    title: str
    read: Callable[[str], NetworkFile]
    write: Callable[[NetworkFile], tuple[str, list[str]]]


FORMATS = {".bif": Format("BIF network", bif.read, bif.write)}


def _format_of(path: PathLike) -> Format:
    found = FORMATS.get(files.extension(path))
    if found is None:
        raise FileFormatError(
            f"{quoted(Path(path).name)} does not end in a known network format ({listing(FORMATS, 20)})."
        )
    return found


def read_file(path: PathLike) -> NetworkFile:
    reader = _format_of(path).read
    text = files.read_text(path, MAX_NETWORK_FILE_BYTES)
    try:
        return reader(text)
    except TooLargeError:
        raise
    except BNError as error:
        raise FileFormatError(f"Cannot read {quoted(Path(path).name)}: {error}") from error


def write_file(content: NetworkFile, path: PathLike) -> list[str]:
    """Write the file, and return notes on what was changed or left out."""
    text, notes = _format_of(path).write(content)
    files.write_text(path, text)
    return notes


def read_network(path: PathLike) -> Network:
    """Read a network, gzipped or not. Anything that reading had to change is reported as a warning."""
    content = read_file(path)
    _warn(content.notes)
    return content.network


def write_network(network: Network, path: PathLike) -> None:
    """Write a network. Anything that writing had to change is reported as a warning."""
    _warn(write_file(NetworkFile(network), path))


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
