"""Workbooks, Parquet and Netica's case files."""

import datetime
import zipfile

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter

import bnengine as bn
from support.shared import shared

ROWS = [
    ["fever", "dose", "town"],
    ["yes", 1, "Zürich"],
    ["no", 2.5, None],
    ["yes", 2.5, "Köln"],
    ["no", 1, "Köln"],
]
ODS = "urn:oasis:names:tc:opendocument:xmlns"


@pytest.fixture
def clean(tmp_path):
    (tmp_path / "a.csv").write_text(
        "".join(",".join(str(cell or "") for cell in row) + "\n" for row in ROWS), "utf-8"
    )
    return bn.read_table(tmp_path / "a.csv").columns


def write_ods(path, rows):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{ODS}:manifest:1.0"/>')
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{ODS}:office:1.0" xmlns:table="{ODS}:table:1.0" '
            f'xmlns:text="{ODS}:text:1.0"><office:body><office:spreadsheet><table:table table:name="S">{rows}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )


def ods_cell(value, more=""):
    if isinstance(value, str):
        return (
            f'<table:table-cell office:value-type="string" {more}><text:p>{value}</text:p></table:table-cell>'
        )
    return (
        f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value
        else "<table:table-cell/>"
    )


def test_a_workbook_with_a_cover_sheet_and_a_title(clean, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Read me").write_column(0, 0, ["About", "this", "file"])
        sheet = book.add_worksheet("Cases")
        sheet.write(1, 1, "Ward 4")
        for number, row in enumerate(ROWS, 3):
            sheet.write_row(number, 1, row)
    table = bn.read_table(tmp_path / "a.xlsx")
    assert table.columns == clean and "“Read me”" in table.notes[0]
    assert list(bn.read_table(tmp_path / "a.xlsx", bn.Dialect(sheet="Read me")).by_name) == ["About"]


def test_an_open_document_spreadsheet(clean, tmp_path):
    write_ods(
        tmp_path / "a.ods",
        "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in ROWS),
    )
    assert bn.read_table(tmp_path / "a.ods").columns == clean


def test_parquet_with_types_of_its_own(clean, tmp_path):
    columns = {name: pyarrow.array(values) for name, *values in zip(*ROWS, strict=True)}
    columns["fever"] = columns["fever"].dictionary_encode()
    extra = {"day": [datetime.date(2024, 1, day) for day in (1, 2, 2, 3)], "tags": [[1], [], [], []]}
    pyarrow.parquet.write_table(pyarrow.table(columns | extra), tmp_path / "a.parquet", row_group_size=3)
    table = bn.read_table(tmp_path / "a.parquet")
    assert (
        table.columns[:3] == clean and table["day"].objection == "holds dates" and "“tags”" in table.notes[0]
    )


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.gz", "a.cas", "a.xlsx", "a.parquet"])
def test_written_tables_return_and_hold_no_formula(name, tmp_path):
    network = bn.build_network(
        {"=x": (["-2", "=1+1", 'a, "b"'], [], None), "y": (["007", "@v"], [], None), "z": ("ab", [], None)}
    )
    table = bn.sample(network, 60, gaps=0.05)
    bn.write_table(table, tmp_path / name)
    for old, new in zip(table.columns, bn.read_table(tmp_path / name).columns, strict=True):
        assert (new.name, new.states) == (old.name, old.states) and np.array_equal(
            np.maximum(new.codes, -1), old.codes
        )
    assert name != "a.xlsx" or b"<f>" not in zipfile.ZipFile(tmp_path / name).read("xl/worksheets/sheet1.xml")
    assert name != "a.csv" or not any(line[:1] in "=@" for line in (tmp_path / name).read_text().splitlines())


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods", "a.parquet"])
def test_damaged_containers(name, tmp_path):
    (tmp_path / name).write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(bn.BNError, match="damaged"):
        bn.read_table(tmp_path / name)


def test_small_workbooks_that_declare_billions_of_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "x")
        sheet.write("XFD1048576", "y")
    cell = ods_cell("x", 'table:number-columns-repeated="16000"')
    write_ods(
        tmp_path / "a.ods", f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    )
    long = ods_cell("x" * 30_000)
    write_ods(
        tmp_path / "b.ods", f'<table:table-row table:number-rows-repeated="1000000">{long}</table:table-row>'
    )
    for name in ("a.xlsx", "a.ods", "b.ods"):
        with pytest.raises(bn.TooLargeError, match="the limit is"):
            bn.read_table(tmp_path / name)


def test_a_netica_case_file(tmp_path):
    (tmp_path / "a.cas").write_text(
        "// ~->[CASE-1]->~\n\nIDnum  NumCases A\tB\n1  2 x\t\ty // seen\n2 1   *  z\n"
    )
    table = bn.read_table(tmp_path / "a.cas")
    assert table.weights.tolist() == [2, 1] and table["A"].gaps == 1 and table["IDnum"].objection
    (tmp_path / "a.cas").write_text("A B\nx {y,z}\n")
    with pytest.raises(bn.BNError, match="line 2 has an uncertain finding"):
        bn.read_table(tmp_path / "a.cas")


@pytest.mark.parametrize(
    ("name", "rows", "nodes", "measured"),
    [
        ("netica_abc_missing.cas", 3, 3, 0),
        ("netica_irt10_items.cas", 200, 10, 0),
        ("credit_approval_mixed.txt", 690, 16, 6),
        ("sachs_continuous.txt", 7466, 11, 11),
        ("hungary_chickenpox_weekly.txt", 522, 20, 20),
    ],
)
def test_real_tables(name, rows, nodes, measured):
    table = bn.read_table(shared(f"real-files/data/{name}"))
    network = bn.learn_structure(table).network
    assert (len(table), len(network), sum(bool(node.intervals) for node in network)) == (
        rows,
        nodes,
        measured,
    )
