import pytest

import bnengine as bn
from bnengine.data import delimited

CLEAN = "fever,dose,town\nyes,1,Zürich\nno,2,Genève\nyes,2,Zürich\nyes,1,Köln\nno,2,Zürich\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "cases.csv").write_bytes(text.encode(encoding))
        return bn.read_table(tmp_path / "cases.csv")

    return read


def cells(column):
    return [column.states[code] if code >= 0 else None for code in column.codes]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace("town\n", "town\n,mg,\n") + "Total,8,\n",
        CLEAN.replace(",", ";").replace(";1;", ";1,0;", 1),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", " "),
        CLEAN.replace(",", "    ").replace("\n", " \n "),
        CLEAN.replace(",Köln", ', "Köln"'),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("yes,2", "\n,,\nYes ,2.0"),
        "Ward 4, spring\n\n" + CLEAN,
        "Survey,,\n,,\n" + CLEAN + "Total: 5\n",
        CLEAN.replace("yes,2", "fever,dose,town\nyes,2"),
    ],
)
def test_files_as_people_save_them_give_the_clean_table(read, text):
    assert read(text).columns == read(CLEAN).columns


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    assert read(CLEAN, encoding).columns == read(CLEAN).columns


def test_none_is_a_state_and_na_a_counted_gap(read):
    table = read("id,pain\n1,None\n2,None\n3,Mild\n4,NA\n5,\n")
    assert cells(table["pain"]) == ["None", "None", "Mild", None, None]
    assert table.notes == ("“pain”: read “NA” in 1 row as missing.",)
    assert "id" in table["id"].objection


def test_genotypes_keep_their_case(read):
    assert cells(read("gene,x\nAA,1\nAa,1\naa,2\n")["gene"]) == ["AA", "Aa", "aa"]


def test_a_file_without_a_header_loses_no_row(read):
    assert cells(read("a,1\nb,2\na,2\nb,1\n")["Column 1"]) == ["a", "b", "a", "b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "no,1,Bern,CH\n", "line 7 has 4 cells"),
        (CLEAN + 'no,1,"Bern\nno,1,x\n', "line 7"),
        ("a,b\n", "no rows"),
    ],
)
def test_ambiguous_files_name_the_cause(read, text, message):
    with pytest.raises(bn.BNError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("spell", "separator"),
    [
        (lambda x: f"{x:.2f}".replace(".", ","), ";"),
        (lambda x: f'"{x:,.2f}"', ","),
        (lambda x: f"{x:,.2f}".translate(str.maketrans(",.", ".,")), "\t"),
        (lambda x: f"{x:,.2f} €".translate(str.maketrans(",.", " ,")), ";"),
        (lambda x: f"{x:.5E}".replace("-", "−", x < 0), "|"),
    ],
)
def test_numbers_in_any_spelling(read, spell, separator):
    values = [round(k**2.3 - 50, 2) for k in range(40)]
    text = "".join(f"{spell(value)}{separator}{'ab'[k % 2]}\n" for k, value in enumerate(values))
    assert read(f"x{separator}y\n{text}")["x"].numbers.tolist() == values


def test_a_number_that_reads_either_way_is_noted(read):
    table = read('x,y\n950,a\n"1,200",b\n')
    assert table["x"].states == ("950", "1200") and "set the decimal sign" in table.notes[0]
    assert read("x;y\n950;0,5\n1,200;2\n")["x"].states == ("1.200", "950")


def test_headers_that_are_empty_repeated_or_one_short(read):
    assert list(read("a,,a\nx,y,z\nu,v,w\n").by_name) == ["a", "Column 2", "a 2"]
    assert cells(read('"a" "b"\n"1" "x" 5\n"2" "y" 5\n"3" "y" 6\n')["a"]) == ["x", "y", "y"]


def test_batches_join_up_and_every_row_is_counted(read, monkeypatch):
    text = CLEAN + 'no,3,"New\nYork"\n\nyes,1\n' + CLEAN.partition("\n")[2]
    whole = read(text)
    monkeypatch.setattr(delimited, "_BATCH", 20)
    assert read(text) == whole and len(whole) == 12
    assert whole.notes == ("The last cells of 1 short row are missing (line 10).", "Skipped 1 blank row.")
