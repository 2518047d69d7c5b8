import pytest

import bnengine as bn
from bnengine.data.suitability import objection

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
    assert "id" in objection(table["id"])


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


def test_written_text_is_never_a_formula_and_reads_back(tmp_path):
    network = bn.build_network(
        {"=x": (["=1+1", "-2", 'a,"b"'], [], [0.4, 0.3, 0.3]), "y": (["u", "v"], [], None)}
    )
    table = bn.sample(network, 50)
    bn.write_table(table, tmp_path / "out.csv")
    assert not any(line.startswith("=") for line in (tmp_path / "out.csv").read_text().splitlines())
    assert cells(bn.read_table(tmp_path / "out.csv")["=x"]) == cells(table["=x"])
