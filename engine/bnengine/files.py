"""Reading bytes and text within a limit, and writing files all at once or not at all."""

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

_READ_BYTES = 2**24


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


def read_bytes(path: PathLike, limit: int) -> bytearray:
    """The file's content, unpacked if it is a `.gz`."""
    name = quoted(Path(path).name)
    data = bytearray()
    try:
        too_large = Path(path).stat().st_size > limit
        with gzip.open(path) if is_gzipped(path) else Path(path).open("rb") as file:
            while not too_large and (piece := file.read(_READ_BYTES)):
                data += piece
                too_large = len(data) > limit
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileFormatError(f"{name} is not a complete gzip file.") from error
    except OSError as error:
        raise unreadable(path, error) from error
    if too_large:
        raise TooLargeError(f"{name} is larger than the limit of {memory_text(limit)}.")
    if not data:
        raise FileFormatError(f"{name} is empty.")
    return data


def read_text(path: PathLike, limit: int, encoding: str | None = None) -> str:
    """The file's text with `\\n` line ends, in the given encoding or else a detected one."""
    data = read_bytes(path, limit)
    try:
        text = data.decode(encoding or chardet.detect(data, max_bytes=len(data))["encoding"] or "")
    except (UnicodeError, LookupError) as error:
        kind = f"text in the encoding {quoted(encoding)}" if encoding else "a text file"
        raise FileFormatError(f"{quoted(Path(path).name)} is not {kind}.") from error
    del data
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` once it is whole and on disk."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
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
