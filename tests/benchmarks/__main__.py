"""Runs the benchmarks and prints Markdown tables. docs/benchmarks.md gives the method.

.venv/bin/python tests/benchmarks [PART...] [--only NETWORK...] [--seed N]
"""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

import diagnosis
import features
import inference
import learning
import ranks
import reading
import scoring
import smoothing
import stress
import window

PARTS = {
    "inference": inference.run,
    "scoring": scoring.run,
    "diagnosis": diagnosis.run,
    "smoothing": smoothing.run,
    "reading": reading.run,
    "window": window.run,
    "structure": learning.structure,
    "calibration": ranks.calibration,
    "continuous": ranks.continuous,
    "gaussian": ranks.gaussian,
    "sachs": ranks.sachs,
    "features": features.run,
    "stress": stress.run,
    "em": learning.em,
    "scale": learning.scale,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(PARTS), metavar="|".join(PARTS))
    parser.add_argument("--only", nargs="+", help="networks for the inference or structure tables")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    print(
        f"{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}, seed {options.seed}\n"
    )
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            PARTS[part](Path(scratch), options)
