"""A node as a card with one belief bar per state, and a text note. Shapes start at the card's corner."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bnengine.data.levels import mean_and_deviation, numeric_levels
from bnengine.model.decisions import Utility
from bnengine.model.diagram import Placement
from bnengine.model.evidence import Finding, FindingKind
from bnengine.model.node import Node
from bnstudio.project import numbers
from bnstudio.project.answers import Answers
from bnstudio.project.drawing import curves
from bnstudio.project.drawing.colours import Colours, mix
from bnstudio.project.drawing.curves import Curve
from bnstudio.project.drawing.shapes import Box, Label, Rect, Shape, Stroke, elided, text_width, wrapped
from bnstudio.project.numbers import estimate, percent, points

HEADER, ROW, RADIUS, PAD = 28, 19, 8, 10
TITLE_SIZE, TEXT_SIZE = 13, 12
_PERCENT_WIDTH, _SHORTEST_BAR, _BADGE = 50, 46, 18
_MOST_ROWS, _ROWS_WHEN_MORE = 16, 10


class Reading(NamedTuple):
    """What a card shows beyond its node.

    `before` is the beliefs before the last finding, and `errors` the standard errors of sampled ones.
    `ranking` picks the rows of a long card, so that they stay put while its own finding changes.
    `intervals` are credible ones, if they were asked for. `worth` is the expected utility of a utility node,
    or of each option of a decision. A continuous node has a `curve` instead of beliefs.
    """

    beliefs: tuple[float, ...] = ()
    errors: tuple[float, ...] = ()
    finding: Finding | None = None
    before: tuple[float, ...] = ()
    ranking: tuple[float, ...] = ()
    stale: bool = False
    intervals: tuple[tuple[float, float], ...] = ()
    worth: tuple[float, ...] = ()
    curve: Curve | None = None
    curve_before: Curve | None = None

    @classmethod
    def of(cls, answers: Answers | None, name: str, finding: Finding | None) -> "Reading":
        if not (answers and answers.posteriors):
            return cls(finding=finding)
        if found := answers.densities:
            return cls(finding=finding, curve=Curve.of(found[name], found.axes[name]))
        posteriors, solution = answers.posteriors, answers.solution
        errors = posteriors.standard_error(name).tolist() if posteriors.approximate else []
        worth = (
            np.ravel(solution.options.get(name, solution.utilities.get(name, ()))).tolist()
            if solution
            else []
        )
        return cls(
            tuple(posteriors[name].tolist()),
            tuple(errors) if any(errors) else (),
            finding,
            worth=tuple(worth),
        )

    def text(self, state: int, with_error: bool = False) -> str:
        if not self.beliefs:
            return ""
        text = estimate(self.beliefs[state], self.errors[state] if self.errors else 0, with_error)
        if with_error and self.intervals:
            return f"{text} ({' to '.join(map(percent, self.intervals[state]))})"
        return text


def _remarks(node: Node, worth: tuple[float, ...] = ()) -> list[str]:
    """What kind of node it is, where the bars do not tell."""
    if node.is_utility:
        return [
            "utility" if isinstance(node.definition, Utility) else "sum of utilities",
            *(f"expected {numbers.worth(each)}" for each in worth),
            "",
        ][:2]
    if node.is_decision:
        return ["expected utilities"]
    return ["static"] * node.static + ["unobserved"] * node.unobserved


def _measure(node: Node) -> tuple[float, float, float]:
    """The card's width, its open height, and the width of its column of state names."""
    if node.is_continuous:
        return max(_measure_texts(node.label, ("",), 0)[0], curves.LEAST_WIDTH), HEADER + curves.HEIGHT, 0
    footers = bool(numeric_levels(node)) + len(_remarks(node)) - node.is_utility
    return _measure_texts(node.label, node.state_labels, footers)


@lru_cache(maxsize=32768)
def _measure_texts(label: str, states: tuple[str, ...], footers: int) -> tuple[float, float, float]:
    names = min(math.ceil(max(text_width(state[:40], TEXT_SIZE) for state in states)), 120)
    title = min(text_width(label[:60], TITLE_SIZE, True) + _BADGE, 230)
    width = 2 * PAD + max(title, names + 8 + _SHORTEST_BAR + _PERCENT_WIDTH, 130)
    rows = len(states) if len(states) <= _MOST_ROWS else _ROWS_WHEN_MORE + 1
    return 2 * math.ceil(width / 2), HEADER + ROW * (rows + footers) + 10, names


def card_size(node: Node, collapsed: bool) -> tuple[float, float]:
    width, height, _ = _measure(node)
    return width, HEADER if collapsed else height


def card_rect(node: Node, placement: Placement) -> Rect:
    return Rect(placement.x, placement.y, *card_size(node, placement.collapsed))


def is_long(node: Node) -> bool:
    return len(node.states) > _MOST_ROWS


def shown_states(node: Node, reading: Reading) -> list[int]:
    """All states, or for a node that has too many, the observed and the most probable in their own order."""
    states = list(range(0 if node.is_utility or node.is_continuous else len(node.states)))
    if not is_long(node):
        return states
    ranking = reading.ranking if len(reading.ranking) == len(states) else reading.beliefs
    observed = reading.finding and reading.finding.state
    return sorted(
        sorted(states, key=lambda k: (k != observed, -ranking[k] if ranking else 0))[:_ROWS_WHEN_MORE]
    )


def row_rect(card: Rect, row: int) -> Rect:
    return Rect(card.x + 3, card.y + HEADER + 5 + ROW * row, card.width - 6, ROW)


def body_rect(card: Rect) -> Rect:
    return Rect(card.x, card.y + HEADER, card.width, card.height - HEADER)


def _header_fill(placement: Placement, colours: Colours) -> str:
    return colours.tint(placement.colour, 0.3) if placement.colour else colours.header


def _radius(node: Node) -> float:
    """By convention a decision is a rectangle and a utility a lozenge."""
    return 1 if node.is_decision else HEADER / 2 if node.is_utility else RADIUS


def _ink(finding: Finding | None, colours: Colours) -> str:
    return colours.doing if finding and finding.is_intervention else colours.evidence


def _border(node: Node, rect: Rect, finding: Finding | None, colours: Colours, weight: float = 1) -> Box:
    if finding is None:
        is_usual = _radius(node) == RADIUS and not node.unobserved
        return Box(
            rect, _radius(node), "", colours.outline if is_usual else colours.muted, weight, node.unobserved
        )
    return Box(rect, _radius(node), "", _ink(finding, colours), 2 * weight, dashed=finding.state is None)


def card_face(node: Node, placement: Placement, finding: Finding | None, colours: Colours) -> list[Shape]:
    """The part of a card that does not change with the beliefs."""
    width, height = card_size(node, placement.collapsed)
    rect, radius = Rect(0, 0, width, height), _radius(node)
    shapes: list[Shape] = [Box(rect, radius, _header_fill(placement, colours))]
    if not placement.collapsed:
        shapes += [
            Box(Rect(0, HEADER, width, height - HEADER), radius, colours.surface),
            Box(Rect(0, HEADER, width, radius), 0, colours.surface),
        ]
    badges = _badges(node, finding, width - PAD - 5, colours)
    room = width - 2 * PAD - _BADGE * ((finding is not None) + bool(node.unfinished_count))
    title = elided(node.label, room, TITLE_SIZE, True)
    return [
        *shapes,
        Label(PAD, HEADER / 2, title, TITLE_SIZE, colours.text, bold=True),
        *badges,
        _border(node, rect, finding, colours),
    ]


def _badges(node: Node, finding: Finding | None, x: float, colours: Colours) -> list[Shape]:
    """A tick for an observation, a bar for ruled-out states, a wave for a likelihood, "!" for an unfinished table."""
    y = HEADER / 2
    shapes: list[Shape] = []
    if finding and finding.is_intervention:
        shapes += [
            Box(Rect(x - 11, y - 7, 20, 14), 4, colours.doing),
            Label(x - 1, y - 0.5, "do", 10, colours.surface, 0.5, True),
        ]
        x -= _BADGE + 4
    elif finding:
        glyph = {
            FindingKind.OBSERVED: ((-3.2, 0), (-1, 2.4), (3.2, -2.4)),
            FindingKind.WITHIN: ((-3.4, -1.8), (-3.4, 1.6), (3.4, 1.6), (3.4, -1.8)),
            FindingKind.RULED_OUT: ((-3.4, 0), (3.4, 0)),
            FindingKind.LIKELIHOOD: ((-4, 1.2), (-1.7, -1.6), (1.7, 1.6), (4, -1.2)),
        }[finding.kind]
        shapes += [
            Box(Rect(x - 7, y - 7, 14, 14), 7, colours.evidence),
            Stroke(tuple((x + dx, y + dy) for dx, dy in glyph), colours.surface, 1.7),
        ]
        x -= _BADGE
    if node.unfinished_count:
        shapes += [
            Box(Rect(x - 6.5, y - 6.5, 13, 13), 6.5, "", colours.danger, 1.3),
            Stroke(((x, y - 3.2), (x, y + 0.4)), colours.danger, 1.6),
            Box(Rect(x - 1, y + 2.2, 2, 2), 1, colours.danger),
        ]
    return shapes


def _curve_ink(reading: Reading, colours: Colours) -> str:
    return (
        colours.outline
        if reading.stale
        else _ink(reading.finding, colours)
        if reading.finding
        else colours.bar
    )


def card_rows(node: Node, reading: Reading, colours: Colours) -> list[Shape]:
    """Names, bars and percentages, or a density curve."""
    if node.is_continuous:
        curve, given = reading.curve, reading.finding
        text = given.text(node) if given else curve.summary if curve else ""
        body, ink = body_rect(Rect(0, 0, *card_size(node, False))), _curve_ink(reading, colours)
        return curves.curve_shapes(body, curve, reading.curve_before, given, text, ink, colours)
    width, _, names_width = _measure(node)
    left = PAD + names_width + 8
    length = width - PAD - _PERCENT_WIDTH - left
    finding, beliefs = reading.finding, reading.beliefs
    observed, excluded = (finding.state, finding.excluded) if finding else (None, frozenset())
    bar = colours.outline if reading.stale else colours.bar if observed is None else _ink(finding, colours)
    shapes: list[Shape] = []
    states, labels = shown_states(node, reading), node.state_labels
    for row, state in enumerate(states):
        y = HEADER + 5 + ROW * (row + 0.5)
        faint = state in excluded or observed not in (None, state)
        ink = colours.muted if faint else colours.text
        if state == observed:
            shapes.append(Box(row_rect(Rect(0, 0, width, 0), row), 4, colours.tint(_ink(finding, colours))))
        name = elided(labels[state], names_width, TEXT_SIZE)
        shapes += [Label(PAD, y, name, TEXT_SIZE, ink), Box(Rect(left, y - 4.5, length, 9), 0, colours.track)]
        if beliefs:
            belief = _standing(reading.worth, state) if reading.worth else beliefs[state]
            if belief:
                shapes.append(Box(Rect(left, y - 4.5, max(length * belief, 1), 9), 0, bar))
            if reading.intervals:
                shapes += _whisker(left, y, length, reading.intervals[state], colours)
            elif reading.before and not reading.worth and abs(reading.before[state] - belief) > 0.005:
                mark = mix(colours.surface, colours.text, 0.55)
                shapes.append(
                    Box(Rect(left + (length - 1.5) * reading.before[state], y - 6.5, 1.5, 13), 0, mark)
                )
            text = numbers.worth(reading.worth[state]) if reading.worth else reading.text(state)
            is_best = bool(reading.worth) and reading.worth[state] >= np.nanmax([*reading.worth, -np.inf])
            shapes.append(
                Label(width - PAD, y, text, TEXT_SIZE, colours.muted if reading.stale else ink, 1, is_best)
            )
        if state in excluded:
            shapes.append(Stroke(((PAD - 2, y), (left + length, y)), colours.evidence, 1.2))
    footers = _remarks(node, reading.worth)
    if is_long(node):
        footers.append(f"{len(node.states) - len(states):,} more states")
    if beliefs and numeric_levels(node):
        mean, deviation = mean_and_deviation(node, beliefs)
        footers.append(f"mean {'≈' * bool(reading.errors)}{mean:.4g} ± {numbers.measurement(deviation, 2)}")
    for row, text in enumerate(footers, len(states)):
        text = elided(text, width - PAD, 11)
        shapes.append(Label(width / 2, HEADER + 5 + ROW * (row + 0.5), text, 11, colours.muted, 0.5))
    return shapes + _approximate_tag(node, reading, colours)


def _standing(worths: tuple[float, ...], option: int) -> float:
    """The length of an option's bar: full for the best, short for the worst, and none if it is impossible."""
    if math.isnan(worths[option]):
        return 0.0
    best, worst = float(np.nanmax(worths)), float(np.nanmin(worths))
    return 1 - 0.9 * (best - worths[option]) / (best - worst) if not math.isclose(best, worst) else 1.0


def _whisker(
    left: float, y: float, length: float, interval: tuple[float, float], colours: Colours
) -> list[Shape]:
    low, high = (left + (length - 1.2) * end for end in interval)
    caps = [Rect(low, y - 3.5, 1.2, 7), Rect(high, y - 3.5, 1.2, 7)]
    return (
        [Box(rect, 0, colours.text) for rect in (Rect(low, y - 0.6, high - low, 1.2), *caps)]
        if high > low
        else []
    )


def _approximate_tag(node: Node, reading: Reading, colours: Colours, size: int = 10) -> list[Shape]:
    """A tag on the lower edge of a card whose beliefs are sampled, with their largest standard error."""
    if not reading.errors:
        return []
    width, height, _ = _measure(node)
    text = f"{'approximate' if size == 10 else '≈'} ±{points(max(reading.errors))}%"
    tag = Rect(width / 2, height + size / 2 - 4, 0, 0).grown(size * 0.7)
    length = text_width(text, size) + 4
    return [
        Box(tag._replace(x=(width - length) / 2, width=length), size * 0.7, colours.header, colours.outline),
        Label(*tag.centre, text, size, colours.muted, 0.5),
    ]


def summary_face(node: Node, placement: Placement, finding: Finding | None, colours: Colours) -> list[Shape]:
    """A card seen from afar: its title, as large as fits."""
    width, height = card_size(node, placement.collapsed)
    rect = Rect(0, 0, width, height)
    fill = _header_fill(placement, colours) if placement.colour else colours.surface
    room = height if placement.collapsed else height - (26 if node.is_continuous else 14)
    size, lines = _large_title(node.label, width - 10, room)
    top = (room - size * 1.1 * (len(lines) - 1)) / 2
    labels = [
        Label(width / 2, top + size * 1.1 * k, line, size, colours.text, 0.5) for k, line in enumerate(lines)
    ]
    return [Box(rect, _radius(node), fill), *labels, _border(node, rect, finding, colours, 2)]


def _large_title(label: str, width: float, height: float) -> tuple[int, tuple[str, ...]]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label[:80].replace("_", " "))
    for size in (22, 20, 18):
        if text_width(label[:80], size) <= width and size * 1.1 <= height:
            return size, (label,)
        lines = wrapped(spaced, width, size)
        if len(lines) * size * 1.1 <= height and " ".join(lines) == spaced:
            return size, lines
    return size, (elided(label, width, size),)


def summary_strip(node: Node, reading: Reading, colours: Colours) -> list[Shape]:
    """All beliefs in one stacked bar, the first state darkest."""
    width, height, _ = _measure(node)
    if reading.curve:
        return [
            curves.filled(
                reading.curve, Rect(PAD, height - 30, width - 2 * PAD, 24), _curve_ink(reading, colours)
            )
        ]
    strong = colours.outline if reading.stale else colours.evidence if reading.finding else colours.bar
    x, length = float(PAD), width - 2 * PAD
    shapes: list[Shape] = []
    for state, belief in enumerate(reading.beliefs):
        if belief > 0.004:
            fade = 0 if belief == 1 else round(0.85 * state / (len(reading.beliefs) - 1), 1)
            shapes.append(Box(Rect(x, height - 16, length * belief, 9), 0, mix(strong, colours.track, fade)))
        x += length * belief
    return shapes + _approximate_tag(node, reading, colours, 18)
