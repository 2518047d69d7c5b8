"""Reading networks and tables, beside pyAgrum, and at ten times the size."""

import gzip
import time

import numpy as np
from measuring import in_child, milliseconds, peak_megabytes, print_table

import bnengine as bn
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.registry import write_file
from support.networks import ASIA, random_network
from support.shared import SHARED

ROWS, RUNS = 500_000, 3


def timed(read, small, path):
    read(small)
    for _ in range(RUNS):
        began = time.perf_counter()
        read(path)
        yield time.perf_counter() - began, peak_megabytes()


def ours(small, path):
    return timed(bn.read_network if small == ASIA else bn.read_table, small, path)


def peer(small, path):
    import pyagrum

    read = pyagrum.loadBN if small == ASIA else pyagrum.BNLearner
    return timed(lambda path: read(str(path)), small, path)


def best(side, small, path):
    runs = in_child(side, small, path)
    return min(runs)[0], runs[0][1]


def run(scratch, options):
    alarm, random = (
        bn.read_network(SHARED / "benchmark-networks/alarm.bif.gz"),
        np.random.default_rng(options.seed),
    )
    few = scratch / "few.csv"
    bn.write_table(bn.sample(alarm, 100), few)
    for name in ("diabetes.bif", "munin.bif"):
        (scratch / name).write_bytes(gzip.decompress((SHARED / f"benchmark-networks/{name}.gz").read_bytes()))
    bn.write_table(bn.sample(alarm, ROWS, seed=options.seed), scratch / "alarm.csv")
    rows = []
    for name, small in (("diabetes.bif", ASIA), ("munin.bif", ASIA), ("alarm.csv", few)):
        (own, own_peak), (other, other_peak) = (best(side, small, scratch / name) for side in (ours, peer))
        rows.append(
            [
                name,
                milliseconds(own),
                milliseconds(other),
                f"**{other / own:.1f}x**",
                f"{own_peak:,.0f} / {other_peak:,.0f}",
            ]
        )
    print_table(["Reading", "Ours, ms", "pyAgrum, ms", "Ratio", "Peak MB"], rows)

    def write(path, scale):
        if path.stem == "numbers":
            np.savetxt(
                path,
                random.lognormal(size=(ROWS // 10 * scale, 10)),
                "%.6g",
                ",",
                header=",".join("abcdefghij"),
                comments="",
            )
        elif path.stem == "cases":
            bn.write_table(bn.sample(alarm, (5000 if path.suffix == ".xlsx" else ROWS // 10) * scale), path)
        else:
            write_file(NetworkFile(random_network(random, 500 * scale, 6, fewest_states=2, reach=20)), path)

    rows = []
    for name in [
        *(f"network.{kind}" for kind in ("bif", "xdsl", "dne", "net", "xmlbif", "uai")),
        "cases.csv",
        "cases.parquet",
        "cases.xlsx",
        "numbers.csv",
    ]:
        seconds = []
        for scale in (1, 10):
            write(scratch / name, scale)
            seconds.append(best(ours, ASIA if name.startswith("network") else few, scratch / name)[0])
        rows.append([name, *map(milliseconds, seconds), f"{seconds[1] / seconds[0]:.1f}"])
    print_table(["Growth", "Usual size, ms", "Ten times that, ms", "Factor"], rows)
