import json
import signal
import subprocess
import sys

import h5py
import numpy as np
import pytest

from bnengine.errors import BNError
from bnstudio.project import store
from bnstudio.project.document import Document
from support.documents import continuous, every_kind, full_document, through_time, workbench
from support.shared import FIXTURES


@pytest.fixture
def saved(tmp_path):
    store.save(full_document(), tmp_path / "a.bnproj")
    return tmp_path / "a.bnproj"


def test_everything_comes_back(saved):
    assert store.load(saved) == full_document()
    assert list(store.load(saved).findings) == [2, 0, 1]
    store.save(Document(), saved)
    assert store.load(saved) == Document()


def test_a_project_of_format_1_opens_whole():
    assert store.load(FIXTURES / "format-1.bnproj") == full_document()
    assert store.load(FIXTURES / "format-1-kinds.bnproj") == every_kind()


def test_a_project_of_format_2_opens_whole():
    assert store.load(FIXTURES / "format-2.bnproj") == workbench()
    assert store.load(FIXTURES / "format-2-time.bnproj") == through_time()


def test_damage_anywhere_is_noticed_or_harmless(saved):
    whole, document = saved.read_bytes(), full_document()
    flipped = [whole[:k] + bytes([whole[k] ^ 0x55]) + whole[k + 1 :] for k in range(0, len(whole), 13)]
    refused = 0
    for content in [*flipped, *(whole[:length] for length in range(0, len(whole), 400))]:
        saved.write_bytes(content)
        try:
            assert store.load(saved) == document
        except BNError:
            refused += 1
    assert refused > 100


def test_newer_and_foreign_files(saved):
    with h5py.File(saved, "r+") as file:
        file.attrs["version"] = store.VERSION + 1
    with pytest.raises(BNError, match="newer BN Studio"):
        store.load(saved)
    h5py.File(saved, "w").close()
    with pytest.raises(BNError, match="not a BN Studio project"):
        store.load(saved)


@pytest.mark.parametrize("trick", ["link", "external", "virtual", "huge"])
def test_a_file_may_not_reach_outside_itself_or_declare_terabytes(saved, tmp_path, trick):
    other = tmp_path / "other.bnproj"
    store.save(full_document(), other)
    with h5py.File(saved, "r+") as file:
        tables = file.pop("parameters")[...]
        if trick == "link":
            file["parameters"] = h5py.ExternalLink(str(other), "parameters")
        elif trick == "external":
            file.create_dataset("parameters", data=tables, external=str(tmp_path / "raw"))
        elif trick == "virtual":
            layout = h5py.VirtualLayout(tables.shape, tables.dtype)
            layout[:] = h5py.VirtualSource(str(other), "parameters", tables.shape)
            file.create_virtual_dataset("parameters", layout)
        else:
            file.create_dataset("parameters", (10**12,), np.float64, chunks=(1024,))
    with pytest.raises(BNError, match="damaged"):
        store.load(saved)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("name", 3),
        ("parents", [9]),
        ("states", "ab"),
        ("placement", {"x": 0, "y": 0, "colour": '"/>', "collapsed": False}),
    ],
)
def test_a_description_that_makes_no_sense(saved, key, value):
    with h5py.File(saved, "r+") as file:
        described = json.loads(file.pop("description")[...].tobytes())
        described["nodes"][1][key] = value
        file["description"] = np.frombuffer(json.dumps(described).encode(), np.uint8)
    with pytest.raises(BNError, match="damaged"):
        store.load(saved)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_being_killed_half_way_through_a_save_leaves_the_old_file(saved):
    script = """
import resource, signal, sys
from bnstudio.project import examples, store
document = examples.gallery()[3].document()
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))  # the kernel kills us at this byte
store.save(document, sys.argv[1])
"""
    assert subprocess.call([sys.executable, "-B", "-c", script, saved]) == -signal.SIGXFSZ
    assert [path.stat().st_size for path in saved.parent.glob(".*.tmp")] == [3000]
    assert store.load(saved) == full_document()


def test_a_project_of_format_3_opens_whole():
    assert store.load(FIXTURES / "format-3.bnproj") == continuous()
