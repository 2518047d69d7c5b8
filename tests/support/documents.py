import math

import numpy as np

import bnengine as bn
from bnengine.data.table import Column, DataTable
from bnengine.learning.settings import LearningRecord
from bnengine.model.diagram import Diagram, Note, Placement
from bnengine.model.evidence import Finding
from bnstudio.project import edits
from bnstudio.project.document import Document

AWKWARD = ["<5", "a b", "a,b", "Asy/Patch", "高", "<script>"]


def full_document():
    """Uses every field of format 1. fixtures/format-1.bnproj is this document, so it must not change."""
    network = bn.build_network(
        {
            "km/h": (AWKWARD, [], [0.1, 0.2, 0.3, 0.15, 0.25 - 1e-7, 1e-7]),
            "été": (["yes", "no"], [], [0.123456789012345, 0.876543210987655]),
            "C": (["x", "y", "z"], ["été"], [[0.5, 0.25, 0.25], [0.4, math.nan, math.nan]]),
        },
        "A <b>project</b>",
    )
    speed, summer, child = network
    places = {0: Placement(0, 0, "#56b4e9"), 1: Placement(260, -10.5, collapsed=True), 2: Placement(260, 120)}
    document = Document(
        network,
        Diagram(places, {3: Note(0, 220, "Two\nlines & <i>signs</i>")}),
        {
            2: Finding.likelihood(child, [1, 4, 0.5]),
            0: Finding.ruled_out(speed, {1, 2}),
            1: Finding.observed(summer, 0),
        },
        DataTable(
            (Column("été", ("no", "yes"), np.array([0, 1, -1, -2], np.int16), ("NA",)),),
            "cases.csv",
            ("A note.",),
        ),
        LearningRecord("cases.csv", 4, "hc", "bic", 3, 1.0, 7, False),
    )
    for field in ("title", "description", "source"):
        document = edits.describe_node(document, 2, field, f"The {field}")
    return edits.describe_network(document, "description", "About it")
