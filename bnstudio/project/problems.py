"""What a reader of the beliefs should know about the tables behind them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bnengine.errors import counted, listing, quoted
from bnengine.graph.marks import Mark
from bnengine.model.accuracy import Accuracy
from bnengine.model.decisions import Utility
from bnengine.model.gate import Gate
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.noisy_max import NoisyMax
from bnengine.model.table import Deterministic
from bnengine.model.unrolling import later_slice
from bnstudio.project.document import Document
from bnstudio.project.entries import Cell, condition
from bnstudio.project.numbers import decimal


@dataclass(frozen=True)
class Problem:
    """Each is of one node, and its `cell` is the first concerned. One that is no `fault` may well be meant."""

    cell: Cell
    text: str
    is_fault: bool = True


def unfinished_notice(network: Network) -> str:
    names = [quoted(node.label) for node in network if node.unfinished_count]
    if not names:
        return ""
    if network.is_continuous:
        return f"The beliefs are provisional, as no data has yet been fitted to {listing(names, 3)}."
    subject = f"The table of {names[0]} is" if len(names) == 1 else f"The tables of {listing(names, 3)} are"
    return f"{subject} unfinished, so the beliefs are provisional."


def problems(network: Network) -> list[Problem]:
    """Faults first."""
    found = [
        problem
        for node in network
        if node.is_chance
        for problem in (*_unfinished(network, node), *_zeros(network, node))
    ]
    later = later_slice(network)[0] if network.temporal_arc_ids else network
    for node in (later.by_id[node.id] for node in network if node.transition and node.is_chance):
        found += [
            replace(each, cell=each.cell._replace(later=True), text=f"In later slices: {each.text}")
            for each in (*_unfinished(later, node), *_zeros(later, node))
        ]
    for node in (node for node in network if isinstance(node.definition, Utility) and node.unfinished_count):
        row = int(np.isnan(node.definition.parameters).argmax())
        found.append(
            Problem(
                Cell(node.id, row, 0), f"It has {counted(node.unfinished_count, 'blank cell')}, taken as 0."
            )
        )
    for node in (node for node in network if node.is_continuous and node.unfinished_count):
        found.append(
            Problem(
                Cell(node.id, 0, 0), "It is not fitted. That needs data with a column for it and each parent."
            )
        )
    return sorted(found, key=lambda problem: not problem.is_fault)


def _where(network: Network, node: Node, row: int) -> str:
    return f" if {given}" if (given := condition(network, node, row)) else ""


def _unfinished(network: Network, node: Node) -> Iterator[Problem]:
    entries = node.chance.entries
    if not entries.unfinished_count:
        return
    blank = np.isnan(entries.rows) & entries.unfinished_rows[:, None]
    if count := int(blank.any(axis=1).sum()):
        row, state = divmod(int(blank.argmax()), len(node.states))
        text = (
            "No numbers are entered yet."
            if blank.all()
            else f"Blank cells in {counted(count, 'distribution')}."
        )
        yield Problem(Cell(node.id, row, state), text)
    if wrong := np.flatnonzero(entries.unfinished_rows & ~blank.any(axis=1)).tolist():
        total, more = decimal(float(entries.rows[wrong[0]].sum())), len(wrong) - 1
        text = f"The numbers sum to {total} instead of 1{_where(network, node, wrong[0])}."
        yield Problem(Cell(node.id, wrong[0], 0), text + f" {more:,} more do not sum to 1." * bool(more))


def _zeros(network: Network, node: Node) -> Iterator[Problem]:
    definition, zeros = node.chance, node.chance.entries.rows == 0
    if isinstance(definition, Gate) and not any(definition.influences):
        text = f"This gate never switches: it needs {definition.needed} on, of {counted(len(node.parents), 'input')}."
        yield Problem(Cell(node.id, 0, 0), text if node.parents else "This gate has no inputs.")
    if (
        isinstance(definition, Accuracy)
        and sum(definition.values[cell] for cell in definition.named_cells.values()) < 1
    ):
        text = "Its sensitivity and specificity make this test worse than chance."
        yield Problem(Cell(node.id, *definition.named_cells["specificity"]), text)
    if not zeros.any():
        return
    never = zeros.all(axis=0) & (node.transition is None)  # what the first slice rules out may come later
    for state in np.flatnonzero(never).tolist():
        text = f"{quoted(node.state_labels[state])} has probability 0{' throughout' * bool(node.parents)}"
        row = int(definition.fixed_rows.argmin())
        yield Problem(Cell(node.id, row, state), f"{text}, so no evidence can ever make it possible.")
    if isinstance(definition, NoisyMax):
        for parent, rows in zip(network.parents_of(node), definition.cause_rows, strict=True):
            if definition.fixed_rows[rows].all():
                yield Problem(
                    Cell(node.id, rows.start, 0), f"{quoted(parent.label)} has no effect on it yet."
                )
        zeros[:-1] = False
    elif (
        node.transition
        or isinstance(definition, Deterministic)
        or (np.count_nonzero(~zeros, axis=1) == 1).all()
    ):
        return
    if count := int((zeros & ~never).sum()):
        row, state = divmod(int((zeros & ~never).argmax()), len(node.states))
        text = f"A zero rules out {quoted(node.state_labels[state])} for good{_where(network, node, row)}."
        yield Problem(
            Cell(node.id, row, state), text + f" It has {counted(count, 'zero')}." * (count > 1), False
        )


def cautions(document: Document, extrapolated: Sequence[str] = ()) -> list[str]:
    """Why the beliefs under this evidence deserve less trust than usual."""
    nodes, found = document.network.by_id, []
    if beyond := [quoted(document.network[name].label) for name in extrapolated]:
        found.append(
            f"The finding on {listing(beyond, 3)} lies beyond the data, so these beliefs are a guess."
        )
    done = {node for node, finding in document.findings.items() if finding.is_intervention}
    doubtful = (
        arc
        for arc, remark in document.remarks.items()
        if (remark.start, remark.end) != (Mark.TAIL, Mark.ARROW)
    )
    if arcs := [" – ".join(nodes[k].label for k in arc) for arc in doubtful if not done.isdisjoint(arc)]:
        found.append(
            f"What do() gives depends on the direction of {listing(arcs, 3)}, which the data did not settle."
        )
    return found
