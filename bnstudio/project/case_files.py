"""Saved cases as a table with a row for each. docs/diagnosis.md gives the columns."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from bnengine.data.choices import Dialect
from bnengine.data.matching import UNKNOWN, matched_columns, states_of_texts
from bnengine.edits.cells import parse_probability
from bnengine.errors import BNError, TooLargeError, listing, quoted
from bnengine.files import PathLike
from bnengine.limits import MAX_CASES
from bnengine.model.evidence import Case, Claim, Expectation, Finding, FindingKind
from bnengine.model.network import Network, unused_name
from bnengine.model.node import Node
from bnengine.progress import Progress
from bnstudio.project.continuous import parse_measurement

_EXPECT = "Expect "
_NAMES, _DESCRIPTIONS = (
    ("case", "name", "id", "scenario", "patient"),
    ("description", "notes", "note", "comment"),
)
_GAPS = ("", "*", "?", "-", "na", "n/a", "nan", "null", "unknown")
_CLAIM = re.compile(
    r"\s*(.+?)\s*(?:\b(first)|([<>])\s*([\d.,]+(?:e[-+]?\d+)?\s*%?))\s*(?:;|$)", re.IGNORECASE
)
_LONGEST_CELL = 5000


def _state(node: Node, text: str) -> int:
    if (state := states_of_texts(node, [text.strip()])[0]) == UNKNOWN:
        return node.state_index(text.strip())
    return state


def finding_cell(node: Node, finding: Finding) -> str:
    if finding.bounds:
        return finding.text(node)
    if finding.state is not None:
        return "do: " * finding.is_intervention + node.states[finding.state]
    if finding.kind is FindingKind.RULED_OUT:
        return "; ".join(f"not: {node.states[state]}" for state in sorted(finding.excluded))
    return "likelihood: " + "; ".join(map(repr, finding.weights))


def parse_finding(node: Node, text: str) -> Finding | None:
    if node.is_continuous:
        return None if text.casefold() in _GAPS else parse_measurement(node, text)
    if text and states_of_texts(node, [text])[0] != UNKNOWN:
        return Finding.observed(node, _state(node, text))
    if text.casefold() in _GAPS:
        return None
    if text.casefold().startswith("do:"):
        return Finding.intervened(node, _state(node, text.partition(":")[2]))
    if text.casefold().startswith("likelihood:"):
        return Finding.likelihood(node, text.partition(":")[2].replace(",", ".").split(";"))
    before, *excluded = re.split(r"(?:^|;) ?not[: ]", text, flags=re.IGNORECASE)
    if before:
        return Finding.observed(node, _state(node, text))
    return Finding.ruled_out(node, {_state(node, state) for state in excluded})


def _expectation_text(node: Node, expected: Expectation) -> str:
    claims = {
        Claim.FIRST: "first",
        Claim.ABOVE: f"> {expected.bound!r}",
        Claim.BELOW: f"< {expected.bound!r}",
    }
    return f"{node.states[expected.state]} {claims[expected.claim]}"


def _expectations(node: Node, text: str) -> list[Expectation]:
    found, start = [], 0
    if text and node.is_continuous:
        raise BNError("Answers can be expected only of a discrete network.")
    while start < len(text):
        if not (claim := _CLAIM.match(text, start, start + _LONGEST_CELL)):
            state = node.states[0]
            raise BNError(
                f"Write what is expected of {quoted(node.name)} as “{state} first” or “{state} > 0.8”."
            )
        kind = Claim.FIRST if claim[2] else Claim.ABOVE if claim[3] == ">" else Claim.BELOW
        found.append(Expectation(node.id, _state(node, claim[1]), kind, parse_probability(claim[4] or "0")))
        start = claim.end()
    return found


def cases_from(network: Network, columns: Mapping[str, Sequence[str]]) -> tuple[list[Case], list[str]]:
    """The cases in columns of text, and notes on what was left out."""
    observed = matched_columns(network, list(columns))
    rest = [heading for heading in columns if heading not in observed.values()]
    claims = {each[len(_EXPECT) :]: each for each in rest if each.casefold().startswith(_EXPECT.casefold())}
    expected = {node: claims[name] for node, name in matched_columns(network, list(claims)).items()}
    if not observed and not expected:
        raise BNError(f"No column is named after a node. The columns are {listing(map(quoted, columns))}.")
    name, description = (
        next(
            (
                each
                for word in words
                for each in rest
                if re.sub(r"[ _](\d+|id|name)$", "", each.casefold()) == word
            ),
            "",
        )
        for words in (_NAMES, _DESCRIPTIONS)
    )
    cases = []
    for number, cells in enumerate(zip(*columns.values(), strict=True), 1):
        row = dict(zip(columns, cells, strict=True))
        title = row.get(name) or f"Case {number}"
        try:
            findings = {
                network[node].id: parse_finding(network[node], row[each]) for node, each in observed.items()
            }
            wishes = [
                wish for node, each in expected.items() for wish in _expectations(network[node], row[each])
            ]
        except BNError as error:
            raise BNError(f"No case was imported, because of {quoted(title)}: {error}") from None
        kept = {node: finding for node, finding in findings.items() if finding}
        cases.append(Case(title, kept, row.get(description, ""), tuple(wishes)))
    unused = [quoted(each) for each in rest if each not in (name, description, *expected.values())]
    return cases, [f"No node matches {listing(unused)}, so that was left out."] * bool(unused)


def read_cases(network: Network, path: PathLike, progress: Progress) -> tuple[list[Case], list[str]]:
    from bnengine.data.sheet import read_sheet  # loads pyarrow

    sheet = read_sheet(path, Dialect(has_header=True), progress)
    if (rows := max((len(raw.indexes) for raw in sheet.columns.values()), default=0)) > MAX_CASES:
        raise TooLargeError(
            f"The file has {rows:,} cases, and a project keeps {MAX_CASES:,}. Score the file instead."
        )
    cases, notes = cases_from(
        network, {name: list(map(raw.text, range(rows))) for name, raw in sheet.columns.items()}
    )
    return cases, [*sheet.notes, *notes]


def write_cases(network: Network, cases: Sequence[Case], path: PathLike, progress: Progress) -> None:
    """Every node has a column, so that the file is a form for more cases."""
    from bnengine.data.writing import write_columns  # loads pyarrow

    columns = {unused_name("Case", network.by_name): [case.name for case in cases]}
    if any(case.description for case in cases):
        columns[unused_name("Description", network.by_name)] = [case.description for case in cases]
    for node in (node for node in network if not node.is_utility):
        columns[node.name] = [
            finding_cell(node, case.findings[node.id]) if node.id in case.findings else "" for case in cases
        ]
    for node in map(
        network.by_id.__getitem__, dict.fromkeys(each.node for case in cases for each in case.expectations)
    ):
        columns[_EXPECT + node.name] = [
            "; ".join(_expectation_text(node, each) for each in case.expectations if each.node == node.id)
            for case in cases
        ]
    write_columns(
        {name: (texts, np.arange(len(cases))) for name, texts in columns.items()}, len(cases), path, progress
    )
