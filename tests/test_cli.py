import csv
import json

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnstudio.cli import main
from bnstudio.project import edits, store
from bnstudio.project.entries import Cell
from bnstudio.project.examples import gallery
from support.measurements import table_of
from support.networks import ASIA


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return run


def test_infer(run):
    answer = json.loads(
        run("infer", ASIA, "-e", "asia=yes", "-e", "xray=yes", "-e", "dysp!=no", "--json").out
    )
    assert answer["posteriors"]["tub"] == approx({"yes": 0.391712, "no": 0.608288}, abs=1e-6)
    assert list(answer["posteriors"]) == list(bn.read_network(ASIA).by_name)
    assert "yes  0.2\n" in run("infer", ASIA, "--likelihood", "smoke=1,4").out


def test_sample_learn_convert_report(run, tmp_path):
    run("sample", ASIA, "-n", 4000, "-o", "cases.csv")
    learned = json.loads(run("learn", "cases.csv", "-o", "a.bnproj", "--json").out)
    assert learned["rows"] == len(store.load("a.bnproj").data) == 4000
    assert {"smoke", "bronc"} in [set(arc) for arc in learned["arcs"]]
    assert "attached data" in run("convert", "a.bnproj", "a.bif").err
    for written, kept in zip(bn.read_network("a.bif"), store.load("a.bnproj").network, strict=True):
        assert (written.name, written.parents) == (kept.name, kept.parents)
        assert (written.table.values == kept.table.values).all()
    run("report", "a.bnproj", "-e", "smoke=yes", "-o", "a.html")
    assert "Learned from 4,000 rows" in (tmp_path / "a.html").read_text("utf-8")


def test_infer_joints_and_explanations(run):
    arguments = ["-e", "dysp=yes", "--joint", "smoke", "bronc", "--mpe", 2, "--method", "cutset", "--json"]
    answer = json.loads(run("infer", ASIA, *arguments).out)
    assert not answer["approximate"] and sum(row["probability"] for row in answer["joint"]) == approx(1)
    assert answer["explanations"][0]["probability"] == approx(0.20111652 / 0.4359706)
    assert "smoke=yes, bronc=yes" in run("infer", ASIA, "-e", "dysp=yes", "--map", "smoke", "bronc").out


def test_sampled_answers_are_marked(run):
    output = run("infer", ASIA, "-e", "xray=yes", "--method", "sampling", "--json")
    answer = json.loads(output.out)
    assert answer["approximate"] and "Approximate" in output.err
    assert abs(answer["posteriors"]["lung"]["yes"] - 0.488711) < 4 * answer["standard_errors"]["lung"]["yes"]
    assert "≈" in run("infer", ASIA, "--method", "sampling").out


def test_predict_keeps_ids_and_scores_each_row(run, tmp_path):
    (tmp_path / "in.csv").write_text("id;Smoke;tub;either\n007;YES;;\n008;no;?;\n009;no;yes;no\n")
    notes = run("predict", ASIA, "in.csv", "--target", "lung", "-o", "out.csv").err
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert [row["id"] for row in rows] == ["007", "008", "009"]
    assert [float(row["P(lung=yes)"]) for row in rows[:2]] == approx([0.1, 0.01])
    assert rows[2]["lung predicted"] == "" and "holds impossible: 3" in notes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["infer", "absent.bif"], "no such file"),
        (["infer", ASIA, "-e", "smoke"], "NODE=STATE"),
        (["infer", ASIA, "-e", "smoke=yes", "-e", "smoke=no"], "two different findings"),
        (["infer", ASIA, "-e", "tub=yes", "-e", "either=no"], "cannot all be true"),
        (["infer", ASIA, "--method", "polytree"], "no polytree"),
        (["convert", ASIA, "a.docx"], ".bnproj"),
        (["sample", ASIA, "-n", 10**12, "-o", "a.csv"], "the limit is"),
        (["report", ASIA, "-o", "absent/a.html"], "Cannot write"),
    ],
)
def test_bad_input_gets_a_sentence(run, tmp_path, arguments, message):
    output = run(*arguments, status=1)
    assert message in output.err and not output.out and not list(tmp_path.iterdir())


def test_learn_with_knowledge_confidence_and_validation(run):
    run("sample", ASIA, "-n", 5000, "--gaps", 0.02, "-o", "cases.csv")
    knowledge = "--tier", "asia", "smoke", "--require", "asia", "tub", "--forbid", "smoke", "bronc"
    trust = "--bootstrap", 5, "--average", 0.5, "--target", "lung", "--folds", 3
    found = json.loads(
        run("learn", "cases.csv", "--algorithm", "HC", *knowledge, *trust, "--json", "-o", "a.bnproj").out
    )
    assert (
        ["asia", "tub"] in found["arcs"]
        and ["smoke", "lung"] in found["arcs"]
        and ["smoke", "bronc"] not in found["arcs"]
    )
    assert (
        found["confidence"][0][2] == 1
        and store.load("a.bnproj").history.validation.assessments[0].accuracy > 0.97
    )
    assert "only in the second: smoke -- bronc" in run("compare", "a.bnproj", ASIA).out
    by_tests = json.loads(run("learn", "cases.csv", "--algorithm", "pc", "--json").out)
    assert ["lung", "either"] in by_tests["arcs"] and {"smoke", "bronc"} in map(set, by_tests["undirected"])
    assert "--target" in run("learn", "cases.csv", "--folds", 3, status=1).err


def test_fit_keeps_what_the_file_does_not_teach(run, tmp_path):
    (tmp_path / "in.csv").write_text("smoke\nyes\nno\nno\nno\n")
    assert "keep their tables" in run("fit", ASIA, "in.csv", "--estimate", "mle", "-o", "out.bif").err
    fitted = bn.read_network("out.bif")
    assert (
        fitted["smoke"].table.values == approx([0.25, 0.75])
        and fitted["lung"] == bn.read_network(ASIA)["lung"]
    )


def test_a_scored_copy_keeps_its_decimal_commas_and_follows_the_rule(run, tmp_path):
    (tmp_path / "in.csv").write_text("smoke;weight\nyes;80,9\nno;61,25\n")
    run("predict", ASIA, "in.csv", "--target", "lung", "--rule", "ml", "-o", "out.csv")
    rows = [line.split(";") for line in (tmp_path / "out.csv").read_text().splitlines()[1:]]
    assert [(row[1], round(float(row[2].replace(",", ".")), 6), row[2][:2], row[4]) for row in rows] == [
        ("80,9", 0.1, "0,", "yes"),
        ("61,25", 0.01, "0,", "no"),
    ]


def test_diagnose_and_check(run):
    marked = ("diagnose", ASIA, "--fault", "tub", "--fault", "lung=yes", "-e", "dysp=yes", "-e", "smoke=no")
    answer = json.loads(run(*marked, "--json").out)
    beliefs = bn.Inference(bn.read_network(ASIA)).query({"dysp": "yes", "smoke": "no"})
    assert [(each["node"], each["state"], each["probability"]) for each in answer["faults"]] == [
        (name, "yes", approx(beliefs[name][0])) for name in ("tub", "lung")
    ]
    assert [test["node"] for test in answer["tests"]][:2] == ["either", "xray"]
    assert "--fault" in run("diagnose", ASIA, status=1).err

    document = next(each for each in gallery() if each.title == "Pump station").document()
    store.save(document, "pump.bnproj", bn.Progress())
    text = run("diagnose", "pump.bnproj", "--case", "After maintenance", "--repairs").out
    assert text.splitlines()[1].startswith("valve=yes") and "Expected cost" in text
    assert "flow_alarm" in run("diagnose", "pump.bnproj").out.partition("Still required")[2]
    assert run("check", "pump.bnproj").out.count("met ") == 4
    store.save(
        edits.set_number(document, Cell(document.network["valve"].id, 0, 0), 1e-9),
        "pump.bnproj",
        bn.Progress(),
    )
    assert "fails 1 of 4 checks" in run("check", "pump.bnproj", status=1).err


def test_doing_deciding_and_time(run, tmp_path):
    def beliefs(file, *options):
        return json.loads(run("infer", ASIA.with_name(file), *options, "--json").out)

    assert beliefs("simpson.bif", "--do", "drug=yes")["posteriors"]["cured"]["yes"] == approx(0.45)
    oil = beliefs("oil.xdsl")
    assert oil["expected_utility"] == approx(22.5) and oil["options"]["test"] == approx(
        {"yes": 22.5, "no": 20}
    )
    assert "diffuse: no" in run("infer", ASIA.with_name("oil.xdsl")).out
    seen = ("--slices", "3", "-e", "umbrella[0]=yes", "-e", "umbrella[1]=yes")
    days = beliefs("umbrella.xdsl", *seen, "--mpe")
    assert [days["posteriors"][f"rain[{t}]"]["yes"] for t in range(3)] == approx(
        [0.883, 0.883, 0.653], abs=1e-3
    )
    assert set(days["explanations"][0]["states"].values()) == {"yes"} and len(days["posteriors"]) == 6
    assert beliefs("umbrella.xdsl", *seen, "--filtered")["posteriors"]["rain[0]"]["yes"] == approx(
        0.818, abs=1e-3
    )
    assert "rain[0]" in run("infer", ASIA.with_name("umbrella.xdsl"), "-e", "rain=yes", status=1).err
    for file, heading in (("oil.xdsl", "Decisions"), ("umbrella.xdsl", "Through time")):
        run("report", ASIA.with_name(file), "-o", "r.html")
        assert f"<h2>{heading}</h2>" in (tmp_path / "r.html").read_text("utf-8")
    assert ">0.7<" in (tmp_path / "r.html").read_text("utf-8").partition("in later slices")[2]
    run(
        "sample",
        ASIA.with_name("umbrella.xdsl"),
        "-n",
        "4",
        "--slices",
        "3",
        "-e",
        "rain[1]=no",
        "-o",
        "days.csv",
    )
    days = list(csv.reader((tmp_path / "days.csv").read_text("utf-8-sig").splitlines()))
    assert days[0] == ["id", "time", "rain", "umbrella"] and [row[:3] for row in days[2::3]] == [
        [k, "1", "no"] for k in "1234"
    ]

    lines = (f"{unit},{day},{'ab'[(day // 10 + unit) % 2]}" for unit in range(20) for day in range(60))
    (tmp_path / "long.csv").write_text("unit,day,mood\n" + "\n".join(lines))
    ordered = ("long.csv", "--id", "unit", "--time", "day", "-o", "mood.xdsl")
    assert json.loads(run("learn", *ordered, "--json").out)["temporal_arcs"] == [["mood", "mood"]]
    run("fit", "mood.xdsl", *ordered, "--estimate", "mle")
    assert bn.read_network("mood.xdsl")["mood"].transition.definition.values[0, 1] == approx(5 / 59)


def test_a_continuous_network_is_learned_asked_sampled_and_converted(run, tmp_path):
    x, noise = np.random.default_rng(0).normal(size=(2, 2000))
    table_of(tmp_path / "in.csv", [10 + 2 * x, 0.8 * x + 0.6 * noise])
    run("learn", "in.csv", "--algorithm", "continuous-pc", "--marginal", "normal", "-o", "a.bnproj")
    exact = json.loads(run("infer", "a.bnproj", "-e", "v1=1.5", "--json").out)
    assert not exact["approximate"] and exact["posteriors"]["v1"]["mean"] == 1.5
    assert [exact["posteriors"]["v0"][key] for key in ("mean", "sd")] == pytest.approx([12.4, 1.2], abs=0.08)
    outputs = {run("infer", "a.bnproj", "-e", text).out for text in ("v1>=1", "v1=1..", "v1 = at least 1")}
    assert len(outputs) == 1 and "[at least 1]" in outputs.pop()
    run("sample", "a.bnproj", "-n", 500, "-e", "v0=8..9", "-o", "cases.csv")
    drawn = bn.read_table(tmp_path / "cases.csv")
    assert (
        8 <= drawn["v0"].numbers.min() < drawn["v0"].numbers.max() <= 9 and drawn["v1"].numbers.mean() < -0.4
    )
    assert "cut into intervals" in run("convert", "a.bnproj", "a.xdsl").err
    run("convert", "a.bnproj", "b.bnproj", "--bins", 3)
    assert len(json.loads(run("infer", "b.bnproj", "--json").out)["posteriors"]["v0"]) == 3
    assert "copulas from the ranks" in run("fit", "a.bnproj", "in.csv", "-o", "c.bnproj").out
    assert "no value or range" in run("infer", "a.bnproj", "-e", "v1=high", status=1).err
    assert "discrete" in run("predict", "a.bnproj", "in.csv", "--target", "v0", "-o", "p.csv", status=1).err
