"""Files of cases made from a network: simulated ones, and a user's own with a prediction for each row."""

from pathlib import Path

import numpy as np

import bnengine as bn
from bnengine.data.dialect import Dialect
from bnengine.data.matching import column_for
from bnengine.data.reading import read_with_dialect
from bnengine.data.writing import Cells, separator_for, write_columns
from bnengine.errors import BNError, counted, listing, quoted
from bnengine.model.network import Network, unused_name
from bnengine.progress import Progress
from bnstudio.project.document import Document


def write_simulated(
    document: Document, rows: int, gaps: float, seed: int, path: Path, progress: Progress
) -> list[str]:
    """Write cases drawn under the document's evidence, and return any notes."""
    separator_for(path)
    table = bn.sample(document.network, rows, document.evidence, gaps=gaps, seed=seed, progress=progress)
    bn.write_table(table, path, progress)
    return list(table.notes)


def write_predictions(
    network: Network, source: Path, target: str, path: Path, progress: Progress
) -> list[str]:
    """Copy the source's columns as typed, add the target's posterior and likeliest state, and return any notes."""
    separator_for(path)
    node = network[target]
    if path.exists() and source.exists() and path.samefile(source):
        raise BNError(f"{quoted(path.name)} is the file being scored. Give the result another name.")
    reading = read_with_dialect(source, Dialect(), progress)
    table = reading.table
    probabilities = bn.Inference(network).predict(table, target, progress).probabilities
    impossible = np.isnan(probabilities[:, 0])
    columns: dict[str, Cells] = {name: (raw.cells, raw.indexes) for name, raw in reading.typed.items()}
    for state, values in zip(node.states, probabilities.T, strict=True):
        columns[unused_name(f"P({target}={state})", columns)] = values
    likeliest = np.where(impossible, -1, probabilities.argmax(axis=1))
    columns[unused_name(f"{target} predicted", columns)] = ((*node.states, ""), likeliest)
    write_columns(columns, len(table), path, progress)

    notes = [note for note in table.notes if "is left out" not in note]
    matched = {column.name for other in network if (column := column_for(other, table))}
    if unused := [quoted(name) for name in reading.typed if name not in matched]:
        notes.append(f"No node is called {listing(unused)}; copied, but not used as evidence.")
    if rows := (np.flatnonzero(impossible) + 1).tolist():
        notes.append(
            f"No prediction for {counted(len(rows), 'row')} that the network holds impossible: "
            f"{listing(map(str, rows))}."
        )
    return notes
