"""Chooses a network format by a file's extension."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from bnengine import files
from bnengine.errors import BNError, FileFormatError, TooLargeError, listing, quoted
from bnengine.files import PathLike
from bnengine.formats import bif, dsc, graphs, net, pgmx, uai, xmlbif
from bnengine.formats.dne import reading as dne_reading
from bnengine.formats.dne import writing as dne_writing
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.markup import read_xml
from bnengine.formats.xdsl import reading as xdsl_reading
from bnengine.formats.xdsl import writing as xdsl_writing
from bnengine.limits import MAX_NETWORK_FILE_BYTES
from bnengine.model.network import Network

Reader = Callable[[str], NetworkFile]
Writer = Callable[[NetworkFile], tuple[str, list[str]]]


@dataclass(frozen=True)
class Format:
    title: str
    extensions: tuple[str, ...]
    read: Reader | None
    write: Writer | None


def _read_xml(text: str) -> NetworkFile:
    """The root element tells the XML formats apart, as all of them turn up as `.xml`."""
    root = read_xml(text)
    reader = {"smile": xdsl_reading.read, "bif": xmlbif.read, "probmodelxml": pgmx.read}.get(root.tag)
    if reader is None:
        raise FileFormatError(f"line {root.line}: <{root.tag}> starts no XDSL, XMLBIF or PGMX network.")
    return reader(root)


FORMATS = (
    Format("GeNIe XDSL", (".xdsl",), _read_xml, xdsl_writing.write),
    Format("Netica DNE", (".dne", ".dnet"), dne_reading.read, dne_writing.write),
    Format("Hugin NET", (".net", ".oobn", ".hugin"), net.read, net.write),
    Format("BIF", (".bif",), bif.read, bif.write),
    Format("XMLBIF", (".xmlbif", ".xml", ".bifxml", ".xbif"), _read_xml, xmlbif.write),
    Format("UAI", (".uai",), uai.read, uai.write),
    Format("DSC", (".dsc",), dsc.read, None),
    Format("OpenMarkov PGMX", (".pgmx",), _read_xml, None),
    Format("Graphviz DOT", (".dot", ".gv"), None, graphs.write_dot),
    Format("GraphML", (".graphml",), None, graphs.write_graphml),
)
READERS = {extension: kind.read for kind in FORMATS if kind.read for extension in kind.extensions}
WRITERS = {extension: kind.write for kind in FORMATS if kind.write for extension in kind.extensions}
CLOSED = {
    ".neta": "Netica's binary format. In Netica, choose File > Save As and the .dne format",
    ".hkb": "Hugin's binary format. In Hugin, save it as a .net file",
    ".dsl": "GeNIe's old format. In GeNIe, save it as an .xdsl file",
    ".xbl": "BayesiaLab's own format. In BayesiaLab, export it as BIF, NET or DNE",
}


def _unknown(path: PathLike, verb: str, known: Iterable[str]) -> FileFormatError:
    return FileFormatError(
        f"{quoted(Path(path).name)} is not a kind of network file that BN Studio {verb}. "
        f"It {verb} {listing(known, 30)}."
    )


def reader_for(path: PathLike, others: Iterable[str] = ()) -> Reader:
    """`others` are further extensions that the caller takes, to be named in a refusal."""
    if (extension := files.extension(path)) in CLOSED:
        raise FileFormatError(f"{quoted(Path(path).name)} is in {CLOSED[extension]}, and open that.")
    if extension not in READERS:
        raise _unknown(path, "reads", [*others, *READERS])
    return READERS[extension]


def writer_for(path: PathLike, others: Iterable[str] = ()) -> Writer:
    if (extension := files.extension(path)) not in WRITERS:
        raise _unknown(path, "writes", [*others, *WRITERS])
    return WRITERS[extension]


def read_file(path: PathLike) -> NetworkFile:
    reader = reader_for(path)
    text = files.read_utf8(path, MAX_NETWORK_FILE_BYTES).decode()
    try:
        return reader(text)
    except TooLargeError:
        raise
    except BNError as error:
        raise FileFormatError(f"Cannot read {quoted(Path(path).name)}: {error}") from error


def write_file(content: NetworkFile, path: PathLike) -> list[str]:
    """Write the file, and return notes on what was changed or left out."""
    if content.network.is_continuous:
        raise BNError(
            "Only a BN Studio project holds a continuous network. Convert it to a discrete one first."
        )
    text, notes = writer_for(path)(content)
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
