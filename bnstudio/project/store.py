"""The `.bnproj` file: HDF5 with a JSON description and checksummed arrays."""

import io
import json
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

import h5py
import numpy as np
from numpy.typing import NDArray

from bnengine import __version__, files
from bnengine.errors import BNError, FileFormatError, TooLargeError, quoted
from bnengine.files import PathLike
from bnengine.progress import Progress
from bnstudio.project.description import describe, number_rows, parameters, rebuild
from bnstudio.project.document import Document

FORMAT = b"bnstudio-project"
VERSION = 3

_MAX_DESCRIPTION_BYTES = 2**28
_CHUNK = 2**20
_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_FILTERS = {h5py.h5z.FILTER_DEFLATE, h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_FLETCHER32}
_BEST_COMPRESSION = 1100  # deflate cannot do better


def to_bytes(document: Document, progress: Progress) -> bytes:
    """Built in memory, because HDF5 does not recover from a disk that fills up under it."""
    buffer = io.BytesIO()
    # From the 1.10 layout on, HDF5 checksums its own records too.
    with h5py.File(buffer, "w", libver=("v110", "v110")) as file:
        file.attrs["format"] = np.bytes_(FORMAT)
        file.attrs["version"] = VERSION
        file.attrs["written_by"] = np.bytes_(f"BN Studio {__version__}")
        text = json.dumps(describe(document), separators=(",", ":")).encode()
        _create(file, "description", (len(text),), np.uint8)[:] = np.frombuffer(text, np.uint8)
        numbers = parameters(document.network)
        _create(file, "parameters", numbers.shape, np.float64)[...] = numbers
        if (data := document.data) is not None:
            codes = [column.codes for column in data.columns]
            _write_rows(
                _create(file, "data", (len(codes), len(data)), np.int16, compression=1, shuffle=True),
                codes,
                progress,
            )
            measured = number_rows(data)
            _write_rows(_create(file, "numbers", (len(measured), len(data)), np.float64), measured, progress)
    return buffer.getvalue()


def _write_rows(dataset: h5py.Dataset, rows: Sequence[NDArray[Any]], progress: Progress) -> None:
    for place, row in enumerate(rows):
        progress.report("Saving the data", place / len(rows))
        dataset[place] = row


def _create(file: h5py.File, name: str, shape: tuple[int, ...], kind: Any, **options: Any) -> h5py.Dataset:
    if not all(shape):
        return file.create_dataset(name, shape, kind)
    chunks = (*[1] * (len(shape) - 1), min(shape[-1], _CHUNK))
    return file.create_dataset(name, shape, kind, chunks=chunks, fletcher32=True, **options)


def save(document: Document, path: PathLike, progress: Progress | None = None) -> None:
    content = to_bytes(document, progress or Progress())
    with files.replacing(path) as temporary:
        temporary.write_bytes(content)


def load(path: PathLike) -> Document:
    try:
        with Path(path).open("rb") as stream:
            return read(stream, quoted(Path(path).name))
    except OSError as error:
        raise files.unreadable(path, error) from error


def read(stream: IO[bytes], name: str) -> Document:
    foreign = FileFormatError(f"{name} is not a BN Studio project.")
    if stream.read(len(_SIGNATURE)) != _SIGNATURE:
        raise foreign
    try:
        with h5py.File(stream, "r") as file:
            if "format" not in file.attrs or file.attrs["format"] not in (FORMAT, FORMAT.decode()):
                raise foreign
            if (version := int(file.attrs["version"])) > VERSION:
                raise FileFormatError(
                    f"{name} was saved by a newer BN Studio (format {version}; this one reads up to {VERSION}). "
                    "Update BN Studio to open it."
                )
            return rebuild(
                json.loads(_array(file, "description", np.uint8, None).tobytes()), partial(_array, file)
            )
    except (FileFormatError, TooLargeError):
        raise
    except (
        BNError,
        OSError,
        LookupError,
        TypeError,
        ValueError,
        RuntimeError,
        OverflowError,
        AttributeError,
    ) as error:
        raise FileFormatError(
            f"{name} is damaged and cannot be opened. Try an earlier copy of it."
        ) from error


def _array(file: h5py.File, name: str, kind: Any, shape: tuple[int, ...] | None) -> NDArray[Any]:
    """Read a dataset only if it lies wholly in this file and is the size that it should be."""
    if not isinstance(file.get(name, getlink=True), h5py.HardLink) or not isinstance(
        file[name], h5py.Dataset
    ):
        raise ValueError(f"{name} is no dataset of this file")
    dataset = file[name]
    storage = dataset.id.get_create_plist()
    filters = {storage.get_filter(number)[0] for number in range(storage.get_nfilters())}
    if dataset.is_virtual or dataset.external or not filters <= _FILTERS:
        raise ValueError(f"{name} depends on other files")
    fits = dataset.size <= _MAX_DESCRIPTION_BYTES if shape is None else dataset.shape == shape
    is_stored = dataset.nbytes <= dataset.id.get_storage_size() * _BEST_COMPRESSION
    if not (fits and is_stored and dataset.dtype == kind and math.prod(dataset.chunks or ()) <= 16 * _CHUNK):
        raise ValueError(f"{name} has the wrong size or type")
    array: NDArray[Any] = dataset[...]
    return array
