import itertools
from xml.etree import ElementTree

import numpy as np
import pytest

import bnengine as bn
from bnstudio.project import examples, numbers, transfer
from bnstudio.project.drawing.cards import card_rect
from bnstudio.project.drawing.notes import note_rect
from bnstudio.project.drawing.picture import picture
from bnstudio.project.drawing.routing import Obstacles, route
from bnstudio.project.drawing.svg import svg
from support.documents import AWKWARD, full_document
from support.reports import html_of
from support.shared import benchmark_network


def assert_readable(document):
    rects = {node.id: card_rect(node, document.diagram.placements[node.id]) for node in document.network}
    obstacles = Obstacles(rects.values())
    assert all(obstacles.overlapping(rect) == 1 for rect in rects.values())
    for parent, child in document.network.arc_ids:
        points = route(rects[parent], rects[child], obstacles)
        assert rects[parent].grown(0.1).contains(*points[0]) and rects[child].grown(2).contains(*points[-1])
        along = np.concatenate([np.linspace(a, b, 12) for a, b in itertools.pairwise(points)]).tolist()
        others = [rect.grown(-3) for node, rect in rects.items() if node not in (parent, child)]
        assert not any(rect.contains(*point) for rect in others for point in along)


@pytest.mark.parametrize("name", ["alarm", "child", "hepar2"])
def test_layouts_have_no_overlap_and_no_arc_through_a_card(name):
    assert_readable(transfer.read_document(benchmark_network(name), bn.Progress())[0])


@pytest.mark.parametrize("example", examples.gallery(), ids=lambda example: example.file)
def test_examples_are_finished_and_readable(example):
    document = example.document()
    assert not any(node.unfinished_count for node in document.network)
    assert_readable(document)
    cards = Obstacles(card_rect(node, document.diagram.placements[node.id]) for node in document.network)
    assert not any(cards.overlapping(note_rect(note)) for note in document.diagram.notes.values())


def test_users_text_stays_text(tmp_path):
    document = full_document()
    drawing = ElementTree.fromstring(svg(picture(document, None)))
    assert set(AWKWARD) <= {element.text for element in drawing.iter()}
    page = html_of(document)
    assert "&lt;script&gt;" in page and "<script>" not in page and "<b>" not in page
    assert "is unfinished, so the beliefs are provisional" in page


def test_extreme_probabilities_never_show_as_certain():
    shown = [numbers.percent(p) for p in (0, 1e-300, 3e-7, 0.0004, 0.154, 1 - 1e-9, 1)]
    assert shown == ["0%", "1.0e-300", "3.0e-7", "0.04%", "15.4%", ">99.9%", "100%"]
    assert numbers.from_log(-964.257053) == "1.692e-419"
