"""Files of cases made from a network: simulated ones, and a user's own with a prediction for each row."""

from pathlib import Path

import numpy as np

import bnengine as bn
from bnengine.data.matching import matched_columns
from bnengine.data.reading import Reading
from bnengine.data.table import DataTable
from bnengine.data.writing import Cells, check_destination, write_columns, write_table
from bnengine.errors import BNError, counted, listing, quoted
from bnengine.inference.methods import refuse_if_dynamic
from bnengine.inference.result import choices
from bnengine.learning.settings import RULES, check_choice
from bnengine.model.network import Network, unused_name
from bnengine.model.unrolling import slice_name
from bnengine.progress import Progress
from bnstudio.project.document import Document


def write_simulated(
    document: Document, rows: int, gaps: float, seed: int, path: Path, progress: Progress
) -> list[str]:
    """Write cases drawn under the document's evidence, and return any notes. Sequences are in long form."""
    check_destination(path, rows * (document.network.slices or 1), len(document.network))
    table = bn.sample(
        document.network,
        rows,
        document.evidence,
        gaps=gaps,
        seed=seed,
        progress=progress,
    )
    if document.network.slices:
        write_columns(_long_form(document.network, table), rows * document.network.slices, path, progress)
    else:
        write_table(table, path, progress)
    return list(table.notes)


def _long_form(network: Network, unrolled: DataTable) -> dict[str, Cells]:
    subjects, times = np.indices((len(unrolled), network.slices)).reshape(2, -1)
    columns: dict[str, Cells] = {
        unused_name("id", network.by_name): ([str(number + 1) for number in range(len(unrolled))], subjects),
        unused_name("time", network.by_name): (list(map(str, range(network.slices))), times),
    }
    for node in (node for node in network if not node.is_utility):
        copies = [unrolled[slice_name(node, time)] for time in range(network.slices)]
        columns[node.name] = copies[0].texts, np.stack([copy.codes for copy in copies], axis=1).ravel()
    return columns


def write_predictions(
    network: Network, reading: Reading, target: str, rule: str, path: Path, progress: Progress
) -> list[str]:
    """Copy the file's columns as typed, add the target's posterior and likeliest state, and return any notes."""
    refuse_if_dynamic(network)
    node, table, sheet = network[target], reading.table, reading.sheet
    check_destination(path, len(table), len(sheet.columns) + len(node.states) + 1)
    if path.exists() and sheet.path.exists() and path.samefile(sheet.path):
        raise BNError(f"{quoted(path.name)} is the file being scored. Give the result another name.")
    check_choice("rule", rule, RULES)
    engine = bn.Inference(network)
    probabilities = engine.predict(table, target, progress).probabilities
    prior = engine.query({}, progress)[target] if rule == "ml" else None
    impossible = np.isnan(probabilities[:, 0])
    columns: dict[str, Cells] = {
        name: (raw.cells.to_pylist(), raw.indexes) for name, raw in sheet.columns.items()
    }
    for state, values in zip(node.states, probabilities.T, strict=True):
        columns[unused_name(f"P({target}={state})", columns)] = values
    likeliest = np.where(impossible, -1, choices(probabilities, prior))
    columns[unused_name(f"{target} predicted", columns)] = ((*node.states, ""), likeliest)
    has_commas = (sheet.dialect.decimal or sheet.usual_decimal) == ","  # the copy must not mix decimal signs
    write_columns(columns, len(table), path, progress, *(";," if has_commas else ",."))

    matched = set(matched_columns(network, list(table.by_name)).values())
    used = {
        heading: part
        for heading, part in reading.coded.items()
        if part.column and part.column.name in matched
    }
    notes = [*sheet.notes, *(note for part in used.values() for note in part.notes)]
    if unused := [quoted(heading) for heading in sheet.columns if heading not in used]:
        notes.append(f"Copied, but not used as evidence: {listing(unused)}.")
    if rows := (np.flatnonzero(impossible) + 1).tolist():
        notes.append(
            f"No prediction for {counted(len(rows), 'row')} that the network holds impossible: "
            f"{listing(map(str, rows))}."
        )
    return notes
