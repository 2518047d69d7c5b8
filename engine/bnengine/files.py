"""Reading bytes and text within a limit, and writing files all at once or not at all."""

import codecs
import gzip
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import chardet

from bnengine.errors import BNError, FileFormatError, TooLargeError, quoted
from bnengine.limits import memory_text

PathLike = str | os.PathLike[str]

_READ_BYTES = 2**20
_MISLABELLED = ["iso-8859-1"]  # files that declare it hold Windows-1252


def extension(path: PathLike) -> str:
    """The lower-case extension that names the format, ignoring a final `.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def stem(path: PathLike) -> str:
    return Path(Path(path).stem).stem if is_gzipped(path) else Path(path).stem


def is_gzipped(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".gz"


def unreadable(path: PathLike, error: OSError) -> BNError:
    return BNError(f"Cannot read {quoted(Path(path).name)}: {_reason(error)}.")


def _reason(error: OSError) -> str:
    return (os.strerror(error.errno) if error.errno else str(error)).lower()


def read_bytes(path: PathLike, limit: int) -> bytes:
    """The file's content, unpacked if it is a `.gz`."""
    name = quoted(Path(path).name)
    pieces, size = [], 0
    try:
        too_large = (stored := Path(path).stat().st_size) > limit
        with gzip.open(path) if is_gzipped(path) else Path(path).open("rb") as file:
            while not too_large and (piece := file.read(max(stored - size, _READ_BYTES))):
                pieces.append(piece)
                too_large = (size := size + len(piece)) > limit
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileFormatError(f"{name} is not a complete gzip file.") from error
    except OSError as error:
        raise unreadable(path, error) from error
    if too_large:
        raise TooLargeError(f"{name} is larger than the limit of {memory_text(limit)}.")
    if not size:
        raise FileFormatError(f"{name} is empty.")
    return b"".join(pieces)


def read_utf8(path: PathLike, limit: int, encoding: str | None = None) -> bytes:
    """The file's text as UTF-8 with `\\n` line ends, from the given encoding or else a detected one."""
    data = read_bytes(path, limit)
    source = encoding or chardet.detect(data, max_bytes=len(data), exclude_encodings=_MISLABELLED)["encoding"]
    try:
        data = data if source == "ascii" and not encoding else data.decode(source or "").encode()
    except (UnicodeError, LookupError) as error:
        kind = f"text in the encoding {quoted(encoding)}" if encoding else "a text file"
        raise FileFormatError(f"{quoted(Path(path).name)} is not {kind}.") from error
    data = data.removeprefix(codecs.BOM_UTF8)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` once it is whole and on disk."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        if target.is_file():
            target.open("ab").close()  # replacing would get round a file's being read-only
        temporary.touch(exist_ok=False)
        if target.is_file():
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        reason = (
            _reason(error) if target.parent.exists() else f"there is no folder {quoted(target.parent.name)}"
        )
        raise BNError(f"Cannot write {quoted(Path(path).name)}: {reason}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_text(path: PathLike, text: str) -> None:
    data = text.encode("utf-8")
    with replacing(path) as temporary:
        temporary.write_bytes(gzip.compress(data) if is_gzipped(path) else data)
