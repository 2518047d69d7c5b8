"""Tables in workbooks and Parquet files."""

import csv
import datetime
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence

import pyarrow
import python_calamine

from bnengine import files
from bnengine.data.raw import RawColumn
from bnengine.data.workbook_size import check_size
from bnengine.errors import FileFormatError, TooLargeError, listing, quoted, suggestion
from bnengine.files import PathLike
from bnengine.limits import MAX_DATA_FILE_BYTES, check_data_size, memory_text
from bnengine.progress import Progress


def _cell_text(cell: object) -> object:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # as a spreadsheet shows it
    if isinstance(cell, str):
        return " ".join(cell.splitlines())
    if isinstance(cell, python_calamine.CellError):
        return cell.value
    return (
        cell.isoformat(" ")
        if isinstance(cell, datetime.datetime)
        else str(cell).upper()
        if isinstance(cell, bool)
        else cell
    )


def workbook_text(
    path: PathLike, wanted: str | None, notes: list[str], progress: Progress
) -> tuple[bytes, str, list[str]]:
    """A sheet as tab-separated text, its name, and the names of all sheets. The default is the fullest one in view."""
    data = io.BytesIO(files.read_bytes(path, MAX_DATA_FILE_BYTES))
    try:
        check_size(zipfile.ZipFile(data), progress)
        data.seek(0)
        book = python_calamine.CalamineWorkbook.from_filelike(data)
        if wanted is not None and wanted not in book.sheet_names:
            known = listing(map(quoted, book.sheet_names), 12)
            raise FileFormatError(
                f"it has no sheet {quoted(wanted)}, but {known}.{suggestion(wanted, book.sheet_names)}"
            )
        visible = [
            s.name for s in book.sheets_metadata if s.visible == python_calamine.SheetVisibleEnum.Visible
        ]
        best, filled = None, []
        for name in [wanted] if wanted is not None else visible or book.sheet_names:
            progress.report(f"Reading the sheet {quoted(name)}")
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            filled += [name] * bool(sheet.height)
            best = sheet if best is None or sheet.height * sheet.width > best.height * best.width else best
        if best is None or not best.height:
            raise FileFormatError("it holds no data.")
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        RuntimeError,
        ValueError,
        python_calamine.CalamineError,
    ) as error:
        raise FileFormatError("it is damaged, protected by a password, or not a workbook.") from error
    if others := [quoted(name) for name in filled if name != best.name]:
        notes.append(f"Read the largest sheet, {quoted(best.name)}, and not {listing(others)}.")
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    rows: Iterator[Sequence[object]] = best.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows):
        if not number % 5000:
            progress.report(f"Reading the sheet {quoted(best.name)}", number / (best.total_height + 1))
        writer.writerow(map(_cell_text, row))
    return output.getvalue().encode(), best.name, book.sheet_names


def parquet_columns(path: PathLike, notes: list[str], progress: Progress) -> list[tuple[str, RawColumn]]:
    import pyarrow.parquet  # slow to load

    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.py_buffer(files.read_bytes(path, MAX_DATA_FILE_BYTES)))
        rows, fields = file.metadata.num_rows, list(file.schema_arrow)
        check_data_size(rows, len(fields))
        unpacked = sum(file.metadata.row_group(k).total_byte_size for k in range(file.num_row_groups))
        if unpacked > 4 * MAX_DATA_FILE_BYTES:
            raise TooLargeError(
                f"The file unpacks to more than the limit of {memory_text(4 * MAX_DATA_FILE_BYTES)}."
            )
        plain = [
            k
            for k, field in enumerate(fields)
            if not pyarrow.types.is_nested(field.type) and "binary" not in str(field.type)
        ]
        notes += [
            f"{quoted(f.name)} is left out: it holds {f.type}."
            for k, f in enumerate(fields)
            if k not in plain
        ]
        batches, done = [], 0
        for batch in file.iter_batches(2**22 // max(len(fields), 1)):
            progress.report("Reading the rows", (done := done + len(batch)) / max(rows, done, 1))
            batches.append([_as_text(batch.column(k)) for k in plain])
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise FileFormatError("it is damaged, or not a Parquet file.") from error
    if not batches or not plain:
        raise FileFormatError("it holds no data.")
    return [
        (fields[k].name, RawColumn.joined(parts))
        for k, parts in zip(plain, zip(*batches, strict=True), strict=True)
    ]


def _as_text(values: pyarrow.Array) -> RawColumn:
    if pyarrow.types.is_null(values.type):
        values = values.cast(pyarrow.string())
    coded = values if pyarrow.types.is_dictionary(values.type) else values.dictionary_encode()
    cells = pyarrow.concat_arrays(
        [coded.dictionary.cast(pyarrow.string()).fill_null(""), pyarrow.array([""])]
    )
    indexes = coded.indices.cast(pyarrow.int32()).fill_null(len(cells) - 1)
    return RawColumn.of(pyarrow.DictionaryArray.from_arrays(indexes, cells))
