"""Blocks of cells as the tab-separated text that spreadsheets copy and paste."""

import math

import numpy as np

from bnengine.arrays import Flags
from bnengine.edits import cells
from bnengine.errors import BNError, counted
from bnengine.model.table import ProbabilityTable
from bnstudio.project.listing import Listing
from bnstudio.ui.cpt.model import TableModel


def copied(model: TableModel, chosen: Flags) -> str:
    assert model.node
    block = np.where(chosen, model.grid.rows, np.nan)[np.ix_(chosen.any(axis=1), chosen.any(axis=0))]

    def text(value: float) -> str:
        return model.text(value, 15) if model.percent or math.isnan(value) else repr(value)

    return "".join(
        "\t".join(map(text, line)) + "\n" for line in (block.T if model.in_columns else block).tolist()
    )


def whole(model: TableModel) -> Listing:
    """With the parents' states, and a row for each distribution."""
    assert model.node
    levels, rows = model.sheet.levels, model.grid.rows
    states = np.unravel_index(np.arange(len(rows)), [len(level.labels) for level in levels]) if levels else ()
    given = [(level.labels, codes) for level, codes in zip(levels, states, strict=True)]
    return Listing([*(level.title for level in levels), *model.node.state_labels], [*given, *rows.T])


def _block(text: str) -> list[list[str]]:
    lines = [line.split("\t") for line in text.splitlines()]
    while lines and lines[-1] == [""]:
        lines.pop()
    width = max(map(len, lines), default=0)
    lines = [line + [""] * (width - len(line)) for line in lines]

    def is_heading(line: list[str]) -> bool:
        filled = [cell.strip() for cell in line if cell.strip()]
        return bool(filled) and all(cell[0].isalpha() for cell in filled)

    while len(lines) > 1 and is_heading(lines[0]):
        del lines[0]
    while lines and len(lines[0]) > 1 and is_heading([line[0] for line in lines]):
        lines = [line[1:] for line in lines]
    return lines


def pasted(model: TableModel, table: ProbabilityTable, chosen: Flags, text: str) -> ProbabilityTable:
    """Paste at the selection's corner, without any headings. A block that fits evenly repeats to fill it."""
    lines = _block(text)
    if not lines:
        raise BNError("There are no numbers on the clipboard.")
    block = np.array([[model.parse(cell) for cell in line] for line in lines])
    shown = block.shape
    block = block.T if model.in_columns else block
    rows, states = np.flatnonzero(chosen.any(axis=1)), np.flatnonzero(chosen.any(axis=0))
    values = np.full(chosen.shape, np.nan)
    if len(rows) % block.shape[0] == 0 and len(states) % block.shape[1] == 0:
        values[np.ix_(rows, states)] = np.tile(
            block, (len(rows) // block.shape[0], len(states) // block.shape[1])
        )
        return cells.set_cells(table, chosen, values)
    area = np.s_[rows[0] : rows[0] + block.shape[0], states[0] : states[0] + block.shape[1]]
    if values[area].shape != block.shape:
        room = model.oriented(chosen.shape[0] - rows[0], chosen.shape[1] - states[0])
        turned = " It fits if you transpose the table." if shown[0] <= room[1] and shown[1] <= room[0] else ""
        raise BNError(
            f"The block has {counted(shown[0], 'row')} and {counted(shown[1], 'column')}, "
            f"but from here there is room for {room[0]} by {room[1]}.{turned}"
        )
    target = np.zeros_like(chosen)
    values[area], target[area] = block, True
    return cells.set_cells(table, target, values)
