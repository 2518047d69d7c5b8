"""Fits a network to what a format can hold, and notes all that this changes or leaves out."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from bnengine.arrays import Floats
from bnengine.errors import BNError, counted, listing, quoted
from bnengine.formats.exchange import NetworkFile
from bnengine.limits import check_network_size, check_table_size
from bnengine.model.decisions import Utility, UtilitySum
from bnengine.model.definition import Chance, Definition
from bnengine.model.evidence import Findings
from bnengine.model.gate import Gate
from bnengine.model.interpolation import Interpolation
from bnengine.model.network import Network, utility_weights
from bnengine.model.node import Diagnosis, Node
from bnengine.model.noisy_max import NoisyMax
from bnengine.model.table import Deterministic, ProbabilityTable

_MARGIN = 60  # not every reader takes a node that reaches into negative coordinates


class Part(StrEnum):
    """What a format may or may not have a place for."""

    DECISIONS = "decision and utility nodes"
    TIME = "temporal arcs"
    SUMS = "sums of utilities"
    CLONES = "links to earlier slices"
    POSITIONS = "positions"
    TITLES = "titles"
    STATE_TITLES = "state titles"
    DESCRIPTIONS = "descriptions"
    SOURCES = "sources"
    COLOURS = "colours"
    COLLAPSED = "collapsed nodes"
    TEXT_BOXES = "text notes"
    LEVELS = "numeric levels"
    INTERVALS = "intervals"
    EXPERIENCE = "case counts"
    FINDINGS = "evidence"
    CASES = "saved cases"
    DIAGNOSIS = "diagnosis roles"
    NOISY_MAX = "noisy-MAX parameters"
    DETERMINISTIC = "deterministic definitions"
    RULES = "the rules behind gates and interpolated tables"
    CONFIDENCE = "stated confidence"
    EXPECTATIONS = "what cases expect"
    INTERVENTIONS = "interventions"
    UNOBSERVED = "the marks on unobserved nodes"


EXCHANGED = frozenset(Part) - {
    Part.RULES,
    Part.CONFIDENCE,
    Part.EXPECTATIONS,
    Part.INTERVENTIONS,
    Part.UNOBSERVED,
}
"""The others are held by projects alone."""


def _parts_of(content: NetworkFile) -> list[Part]:
    nodes, places = content.network.nodes, content.diagram.placements.values()
    present: dict[Part, Iterable[object]] = {
        Part.DECISIONS: [content.network.is_influence_diagram],
        Part.TIME: (node.transition for node in nodes),
        Part.SUMS: (isinstance(node.definition, UtilitySum) for node in nodes),
        Part.CLONES: (node.earlier_copy_of is not None for node in nodes),
        Part.POSITIONS: places,
        Part.TITLES: (node.title for node in nodes),
        Part.STATE_TITLES: (node.state_titles for node in nodes),
        Part.DESCRIPTIONS: [content.network.description, *(node.description for node in nodes)],
        Part.SOURCES: (node.source for node in nodes),
        Part.COLOURS: (place.colour for place in places),
        Part.COLLAPSED: (place.collapsed for place in places),
        Part.TEXT_BOXES: content.diagram.notes.values(),
        Part.LEVELS: (node.levels for node in nodes),
        Part.INTERVALS: (node.intervals for node in nodes),
        Part.EXPERIENCE: (experience_of(node) is not None for node in nodes),
        Part.FINDINGS: content.findings.values(),
        Part.CASES: content.cases,
        Part.DIAGNOSIS: (node.diagnosis != Diagnosis() for node in nodes),
        Part.NOISY_MAX: (isinstance(node.definition, NoisyMax) for node in nodes),
        Part.DETERMINISTIC: (isinstance(node.definition, Deterministic) for node in nodes),
        Part.RULES: (isinstance(node.definition, Gate | Interpolation) for node in nodes),
        Part.UNOBSERVED: (node.unobserved for node in nodes),
        Part.INTERVENTIONS: (
            finding.is_intervention
            for findings in (content.findings, *(case.findings for case in content.cases))
            for finding in findings.values()
        ),
        Part.CONFIDENCE: (node.confidence for node in nodes),
        Part.EXPECTATIONS: (case.expectations for case in content.cases),
    }
    return [part for part, uses in present.items() if any(uses)]


def _only_seen(content: NetworkFile) -> NetworkFile:
    """Another program would take do() for an observation."""

    def seen(findings: Findings) -> Findings:
        return {node: finding for node, finding in findings.items() if not finding.is_intervention}

    cases = tuple(replace(case, findings=seen(case.findings)) for case in content.cases)
    return replace(content, findings=seen(content.findings), cases=cases)


def experience_of(node: Node) -> Floats | None:
    return node.definition.experience if isinstance(node.definition, ProbabilityTable) else None


_SPELLED = {"<=": "le_", ">=": "ge_", "<": "lt_", ">": "gt_", "≤": "le_", "≥": "ge_", "+": "_plus"}
_SIGNS = re.compile("|".join(map(re.escape, _SPELLED)))


@dataclass(frozen=True)
class Identifiers:
    """A format's rule for names: those that match `legal` are kept, and the others become words that do."""

    legal: str = r"[^\W\d_]\w*"
    reserved: Collection[str] = ()
    ascii_only: bool = False
    longest: int = 1000

    def allows(self, name: str) -> bool:
        fits = len(name) <= self.longest and name.lower() not in self.reserved
        return fits and bool(re.fullmatch(self.legal, name, re.ASCII if self.ascii_only else 0))

    def __call__(self, names: Sequence[str]) -> list[str]:
        taken = set(filter(self.allows, names))
        identifiers = []
        for name in names:
            if not self.allows(name):
                word = _SIGNS.sub(lambda sign: _SPELLED[sign[0]], re.sub(r"(?<!\w)-(?=\d)", "minus_", name))
                if self.ascii_only:
                    word = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()
                word = re.sub(r"\W+", "_", word).strip("_")[: self.longest - 2]
                word = word if self.allows(word) else f"x_{word}"
                name, number = word, 1
                while name in taken:
                    number += 1
                    name = f"{word[: self.longest - 6]}_{number}"
                taken.add(name)
            identifiers.append(name)
        return identifiers


class Outgoing:
    """Gives a writer legal names, coordinates and finished rows."""

    def __init__(
        self,
        content: NetworkFile,
        title: str,
        holds: Collection[Part],
        names: Identifiers,
        states: Identifiers,
    ) -> None:
        self._cells = 0  # of the tables written so far, which rules may make far more than the network holds
        self.content, self.notes = _only_seen(content), list[str]()
        lost = [part for part in _parts_of(content) if part not in holds]
        for part, formats in ((Part.DECISIONS, "XDSL, DNE, NET or XMLBIF"), (Part.TIME, "XDSL")):
            if part in lost:
                raise BNError(
                    f"{title} has no place for {part}, and leaving that out would change the model. Use {formats}."
                )
        self.network = _without_sums(content.network) if Part.SUMS in lost else content.network
        self.nodes = self.network.nodes
        self.names = dict(
            zip(self.network.by_id, self._renamed("Nodes", list(self.network.by_name), names), strict=True)
        )
        self.states = {
            node.id: self._renamed(f"States of {quoted(node.name)}", node.states, states)
            for node in self.nodes
        }
        (self.network_name,) = names([self.network.name or "Unnamed"])
        if tabled := [part for part in lost if part in (Part.NOISY_MAX, Part.DETERMINISTIC)]:
            self.notes.append(f"The {listing(tabled)} are written as the tables that they give.")
        if Part.SUMS in lost:
            self.notes.append(
                "Sums of utilities are left out, and their weights multiplied into the utilities."
            )
        if others := [part for part in lost if part not in (*tabled, Part.SUMS)]:
            self.notes.append(f"{title} has no place for {listing(others, 20)}.")
        points = [(place.x, place.y) for place in content.diagram.placements.values()]
        points += [(note.x, note.y) for note in content.diagram.notes.values()]
        self._shift = (_MARGIN - np.min([(_MARGIN, _MARGIN), *points], axis=0)).tolist()

    def _renamed(self, what: str, names: Sequence[str], rule: Identifiers) -> list[str]:
        identifiers = rule(names)
        if pairs := [
            f"{quoted(old)} as {new}" for old, new in zip(names, identifiers, strict=True) if old != new
        ]:
            self.notes.append(f"{what} written under plain names: {', '.join(pairs)}.")
        return identifiers

    @property
    def parents_first(self) -> list[Node]:
        """The network's own order, except that no node comes before a parent."""
        done: dict[int, Node] = {}
        for node in self.nodes:
            waiting = [node]
            while waiting:
                if missing := [parent for parent in waiting[-1].parents if parent not in done]:
                    waiting.append(self.network.by_id[missing[0]])
                else:
                    done.setdefault(waiting[-1].id, waiting.pop())
        return list(done.values())

    def title(self, node: Node) -> str:
        """What to show, if the identifier is not that."""
        return node.label if node.label != self.names[node.id] else ""

    def state_titles(self, node: Node) -> tuple[str, ...]:
        return node.state_labels if list(node.state_labels) != self.states[node.id] else ()

    def parents(self, node: Node) -> list[str]:
        return [self.names[parent] for parent in node.parents]

    def point(self, x: float, y: float) -> tuple[int, int]:
        return round(x + self._shift[0]), round(y + self._shift[1])

    def centre(self, node: Node) -> tuple[int, int] | None:
        place = self.content.diagram.placements.get(node.id)
        return self.point(place.x, place.y) if place else None

    def colour(self, node: Node) -> str:
        place = self.content.diagram.placements.get(node.id)
        return place.colour.removeprefix("#") if place else ""

    def rows(self, node: Node, definition: Definition | None = None) -> list[list[str]]:
        """Finished rows bit for bit, and the others as inference completes them."""
        definition = definition or node.definition
        if count := definition.unfinished_count:
            self.notes.append(f"{quoted(node.name)}: {counted(count, 'unfinished row')} completed.")
        if isinstance(definition, Utility):
            rows = np.nan_to_num(definition.rows)
        else:
            assert isinstance(definition, Chance)
            self._cells += check_table_size(node.label, definition.shape)
            check_network_size(0, self._cells)
            rows = (table := definition.table).rows
            if table.unfinished_count:
                rows = np.where(table.unfinished_rows[:, None], table.probabilities.reshape(rows.shape), rows)
        return [list(map(repr, row)) for row in rows.tolist()]

    def results(self, node: Node) -> list[str]:
        """Each row's state if the node is deterministic and finished, and otherwise nothing."""
        table = node.table if isinstance(node.definition, Gate) else node.definition
        if not isinstance(table, Deterministic) or table.unfinished_count:
            return []
        return [self.states[node.id][state] for state in table.results.tolist()]


def nested(rows: Sequence[str], sizes: Sequence[int]) -> list[str]:
    """The rows, with brackets added that group them by each parent."""
    lines, span = list(rows), 1
    for size in reversed(sizes):
        span *= size
        for start in range(0, len(lines), span):
            lines[start] = f"({lines[start]}"
            lines[start + span - 1] += ")"
    return lines


def _without_sums(network: Network) -> Network:
    """Other formats add up all utilities, so each is scaled by its weight in the total."""
    weights = utility_weights(network)
    kept = (
        replace(node, definition=Utility.of(node.definition.values * weights[node.id]))
        if isinstance(node.definition, Utility)
        else node
        for node in network
        if not isinstance(node.definition, UtilitySum)
    )
    return replace(network, nodes=tuple(kept))
