"""Whatever a report holds, its pages lose no row and spill nothing."""

import numpy as np
import pytest

import bnengine as bn
from bnstudio.project import fitting_in
from bnstudio.project.document import Document
from bnstudio.project.drawing.shapes import Label, text_width
from bnstudio.project.examples import gallery
from bnstudio.project.report.blocks import Bar, Heading, Table, Text, narrowed
from bnstudio.project.report.pages import report_pages
from bnstudio.project.report.sections import report_blocks
from bnstudio.project.report.subject import Subject
from support.documents import every_kind, full_document
from support.networks import random_network
from support.reports import html_of

A4 = (794, 1123)


def labels_of(pages):
    """All of which must lie on the paper."""
    labels = []
    for page in pages:
        assert len(page.groups) > 1 or page.insets
        for (x, y), shapes in page.groups:
            for label in (shape for shape in shapes if isinstance(shape, Label)):
                width = text_width(label.text, label.size, label.bold)
                left = x + label.x - label.anchor * width
                assert (
                    left > 50 and left + width < page.size[0] - 50 and 50 < y + label.y < page.size[1] - 45
                ), label
                labels.append(label.text)
        assert all(
            corner[1] + picture.bounds.height * scale < page.size[1] - 70
            for picture, corner, scale in page.insets
        )
    return labels


@pytest.mark.parametrize("seed", range(15))
def test_random_blocks_keep_every_word(seed):
    random, count = np.random.default_rng(seed), iter(range(10**7))

    def words(most):
        return " ".join(f"w{next(count)}" for _ in range(random.integers(1, most + 1)))

    blocks = []
    for _ in range(12):
        columns, longest = random.integers(1, 20), random.choice([1, 4, 400])
        rows = [
            [words(longest), Bar.of(0.5), *(words(1) for _ in range(columns))]
            for _ in range(random.integers(1, 6 if longest > 9 else 90))
        ]
        blocks += [
            Heading(words(20), 3),
            Text(words(random.choice([5, 900]))),
            *narrowed(Table(["a", "", *"b" * columns], rows, 2)),
        ]
    shown = set(" ".join(labels_of(report_pages("t", blocks, A4, bn.Progress()))).split())
    assert shown >= {f"w{k}" for k in range(next(count))}


def test_every_example_and_awkward_project_fits_its_pages():
    for document in (*(example.document() for example in gallery()), full_document(), every_kind()):
        blocks = report_blocks(Subject(document, bn.Progress()))
        assert "Methods" in labels_of(report_pages("t", blocks, A4, bn.Progress()))
        assert "http" not in html_of(document).replace("http://www.w3.org/2000/svg", "")


def test_a_diagram_of_200_nodes_gets_pages_of_its_parts():
    document = fitting_in.placed(
        Document(random_network(np.random.default_rng(0), nodes=200, fewest_states=2)), bn.Progress()
    )
    pages = report_pages("t", report_blocks(Subject(document, bn.Progress()), ["diagram"]), A4, bn.Progress())
    parts = [inset.picture for page in pages for inset in page.insets if inset.scale > 0.5]
    assert len(labels_of(pages)) > 6 and all(
        any(part.bounds.contains(place.x, place.y) for part in parts)
        for place in document.diagram.placements.values()
    )


def test_a_section_that_cannot_be_had_says_what_it_needs():
    with pytest.raises(bn.BNError, match="Needs a validation"):
        html_of(gallery()[0].document(), ["validation"])
