"""Files saved by other programs, against answers that do not come from us."""

import gzip
import json
import random

import pytest
from pytest import approx

import bnengine as bn
from bnengine.formats.registry import read_file, reader_for
from bnengine.model.node import Role
from bnengine.model.noisy_max import NoisyMax
from bnengine.model.table import Deterministic
from support.shared import SHARED, shared

ANSWERS = SHARED / "real-files/expected.json"
EXPECTED = json.loads(ANSWERS.read_text("utf-8")) if ANSWERS.exists() else {}
NAMED = {
    "continuous_test.xdsl": "an equation node",
    "amidst_clg.net": "a continuous node",
    "rhugin_class_continuous.oobn": "a continuous node",
    "promedus_34.uai": "Markov field",
    "chancellor_mid.pgmx": "of type “MID”",
    "carpo_properties.bif": "property function max",
    "evidence_model_disconnected.dne": "disconnected link",
}


def real(name):
    return read_file(shared(f"real-files/networks/{name}"))


@pytest.mark.parametrize("key", EXPECTED)
def test_each_file_gives_its_answer(key):
    path, expected = shared(f"real-files/{key}"), EXPECTED[key]
    if path.name in NAMED:
        with pytest.raises(bn.BNError, match=rf"line \d+: .*{NAMED[path.name]}"):
            read_file(path)
        return
    content = read_file(path)
    network = content.network
    assert (len(network), len(network.arcs)) == (expected["nodes"], expected["arcs"])
    assert {name: list(network[name].states) for name in expected.get("states", {})} == expected.get(
        "states", {}
    )
    found = {
        network.by_id[k].name: network.by_id[k].states[finding.state]
        for k, finding in content.findings.items()
    }
    assert found == expected.get("evidence", {})
    assert len(network.temporal_arc_ids) == expected.get("temporal_arcs", 0)
    if expected["kind"] == "influence-diagram":
        solution = bn.solve(network, found)
        assert all(max(worths) <= solution.expected_utility + 1e-9 for worths in solution.options.values())
    result = bn.Inference(network).query(found)
    for node, beliefs in expected.get("marginals", expected.get("posterior_marginals", {})).items():
        assert result[node] == approx(beliefs, abs=expected["tolerance"])


@pytest.mark.parametrize(
    "key", [key for key in EXPECTED if (SHARED / "real-files" / key).stat().st_size < 10_000]
)
def test_mangled_copies_are_read_or_refused_in_a_sentence(key):
    path, chance = shared(f"real-files/{key}"), random.Random(key)
    text, refused = path.read_bytes().decode("latin-1").replace("\r\n", "\n").replace("\r", "\n"), 0
    for attempt in range(60):
        start = chance.randrange(len(text))
        end = len(text) if attempt % 6 == 0 else start + chance.choice([0, 1, 4, 40])
        inserted = chance.choice(
            ["", "", '"', "{", "}", "(", ";", "=", "-1", "9" * 25, "nan", "1e999", text[end:][:60]]
        )
        try:
            reader_for(path)(text[:start] + inserted + text[end:])
        except bn.BNError:
            refused += 1
    assert refused > 3


def test_what_genie_files_keep(tmp_path):
    asia = real("xdsl/asia_deterministic.xdsl")
    either = asia.network["either"]
    assert (
        isinstance(either.definition, Deterministic) and either.description == "This is a deterministic node."
    )
    assert [asia.diagram.placements[node].colour for node in (0, either.id)] == ["", "#0000ff"]
    assert "\n\nOriginal network by Lauritzen & " in asia.network.description
    assert len(real("xdsl/hospital_morbidity_cases.xdsl").cases) == 303
    assert len(real("xdsl/alarm_textbox.xdsl").diagram.notes) == 2
    assert isinstance(
        real("xdsl/aries_proximity_noisymax.xdsl").network["OpenSpacePotentialValue"].definition, NoisyMax
    )
    assert any(
        "Rothermel’s" in note.text for note in real("xdsl/aries_wildfire_cp1252.xdsl").diagram.notes.values()
    )
    packed = tmp_path / "ASIA.XDSL.GZ"
    packed.write_bytes(gzip.compress(shared("real-files/networks/xdsl/asia_deterministic.xdsl").read_bytes()))
    assert read_file(packed) == asia


def test_what_netica_hugin_and_openmarkov_files_keep():
    assert real("dne/irt5_levels.dne").network["Theta"].levels == (2, 1, 0, -1, -2)
    assert (
        "Conf. on Artificial Intelligence in Medicine" in real("dne/javabayes_alarm.dnet").network.description
    )
    assert (
        len({place.colour for place in real("dne/challenge_functable.dne").diagram.placements.values()}) >= 3
    )
    hugin = real("net/chest_clinic_hugin.net")
    assert all(
        hugin.diagram.placements[a].y < hugin.diagram.placements[b].y for a, b in hugin.network.arc_ids
    )
    assert real("net/numbered_experience.net").network["Systeme_16"].table.experience[:2].tolist() == [
        11054,
        208,
    ]
    diseases = real("pgmx/two_diseases_ici.pgmx").network
    assert diseases["Symptom"].table.values[1, 1, 0] == approx(0.04 * 0.07 * 0.99)
    assert diseases["Disease 1"].diagnosis.role is Role.FAULT
    test = real("pgmx/decide_test_id.pgmx").network
    assert test["Result of test"].table.rows.ravel() == approx(
        [1, 0, 0, 1, 0, 0, 0, 0.97, 0.03, 0, 0.09, 0.91]
    )
    assert test["Health state"].definition.values.ravel().tolist() == [10, 9, 4, 8]
