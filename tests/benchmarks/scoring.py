"""Scoring 100,000 alarm rows with gaps, beside a pyAgrum loop."""

import gzip
import time

import numpy as np
from measuring import milliseconds, print_table

import bnengine as bn
from support.shared import SHARED

ROWS, TARGET, GAPS = 100_000, "HYPOVOLEMIA", 0.2


def run(scratch, options):
    import pyagrum

    path = scratch / "alarm.bif"
    path.write_bytes(gzip.decompress((SHARED / "benchmark-networks/alarm.bif.gz").read_bytes()))
    network, theirs = bn.read_network(path), pyagrum.loadBN(str(path))
    table = bn.sample(network, ROWS, gaps=GAPS, seed=options.seed)
    bn.Inference(network).predict(bn.sample(network, 2), TARGET)  # loads the kernels
    began = time.perf_counter()
    ours = bn.Inference(network).predict(table, TARGET).probabilities
    own = time.perf_counter() - began

    inputs = [column for column in table.columns if column.name != TARGET]
    cases = [
        {column.name: code for column, code in zip(inputs, row, strict=True) if code >= 0}
        for row in np.array([column.codes for column in inputs]).T.tolist()
    ]
    rows = []
    for kind in (pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference):
        began, engine, answers = time.perf_counter(), kind(theirs), []
        engine.setTargets({TARGET})
        for case in cases:
            engine.setEvidence(case)
            answers.append(engine.posterior(TARGET).toarray())
        other = time.perf_counter() - began
        rows.append(
            [
                kind.__name__,
                milliseconds(own),
                milliseconds(other),
                f"**{other / own:.0f}x**",
                f"{np.abs(ours - answers).max():.0e}",
            ]
        )
    print_table([f"{ROWS:,} rows, against", "Ours, ms", "Peer, ms", "Ratio", "Largest difference"], rows)
