"""Confidence in arcs by the bootstrap (Friedman and others): learn again from rows drawn with replacement."""

import itertools
from dataclasses import dataclass
from functools import partial

import numpy as np

from bnengine.arrays import Flags, Floats
from bnengine.data.table import DataTable
from bnengine.errors import BNError
from bnengine.graph.marks import ARROW, TAIL, Marks
from bnengine.learning.counts import Counter
from bnengine.learning.graphs import directed
from bnengine.learning.settings import Method, check_repeats
from bnengine.learning.structure import Learned, Study
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnengine.threads import CORES, in_parallel


@dataclass(frozen=True)
class Confidence:
    """`arrows[a, b]` is the share of resamples that had a → b for certain, and `edges` the share that joined them."""

    study: Study
    resamples: int
    edges: Floats
    arrows: Floats

    def of(self, one: str, other: str) -> float:
        """The share of resamples with an edge between two columns, whichever way."""
        first, second = (self.study.names.index(self.study.table[name].name) for name in (one, other))
        return float(self.edges[first, second])

    def pairs(self) -> list[tuple[str, str, float, float]]:
        """Every pair that was ever joined, surest first: its commoner direction, `edges` and `arrows`."""
        names = self.study.names
        found = [
            (names[a], names[b], float(self.edges[a, b]), float(self.arrows[a, b]))
            for a, b in np.argwhere(self.edges).tolist()
            if (self.arrows[a, b], names[b]) > (self.arrows[b, a], names[a])
        ]
        return sorted(found, key=lambda pair: (-pair[2], pair))

    def kept(self, threshold: float) -> Flags:
        """The pairs that were joined at least this often."""
        return self.edges >= threshold - 1e-12

    def averaged(self, threshold: float = 0.5, progress: Progress | None = None) -> Learned:
        """The edges found at least this often, directed where most of those resamples agree."""
        if not 0 < threshold <= 1:
            raise BNError("The threshold must be above 0 and at most 1.")
        study, kept = self.study, self.kept(threshold)
        marks = (kept * np.where(self.arrows > self.edges / 2, ARROW, TAIL)).astype(np.int8)
        found = directed(marks, study.names, study.counter, study.constraints, True)
        return study.finish(found, progress or Progress(), resamples=self.resamples, threshold=threshold)


def _resampled(counter: Counter, random: np.random.Generator) -> Counter:
    if counter.weights is None:
        rows = np.sort(random.integers(counter.rows, size=counter.rows))
        return Counter((column[rows] for column in counter.columns), counter.sizes)
    # Whole weights count cases, and those are drawn. Others are survey weights, which stay with their rows.
    if not (counter.weights % 1).any():
        weights = random.multinomial(round(counter.cases), counter.weights / counter.cases).astype(np.float64)
    else:
        weights = counter.weights * np.bincount(
            random.integers(counter.rows, size=counter.rows), minlength=counter.rows
        )
    return Counter(counter.columns, counter.sizes, weights)


def bootstrap(
    table: DataTable,
    method: Method | None = None,
    resamples: int = 100,
    *,
    prior_network: Network | None = None,
    progress: Progress | None = None,
) -> Confidence:
    """A stop keeps the resamples that are finished."""
    check_repeats("resamples", resamples, 1)
    method, progress = method or Method(), progress or Progress()
    if method.uses_numbers:
        raise BNError(
            "A bootstrap repeats rows, which ranks cannot take. Choose a method that works on states."
        )
    study, started = Study(table, method, progress, prior_network=prior_network), itertools.count()

    def relearn(number: int) -> Marks | None:
        done, random = next(started), np.random.default_rng([method.seed, number])
        part = progress.part(f"Learning from resample {done + 1} of {resamples}", done / resamples)
        marks = study.search(_resampled(study.counter, random), random, part).marks
        return None if part.stopped else marks

    edges, arrows = np.zeros((2, len(study.names), len(study.names)))
    finished = 0
    for first in range(0, resamples, 2 * CORES):
        for marks in in_parallel(
            [partial(relearn, k) for k in range(first, min(first + 2 * CORES, resamples))]
        ):
            if marks is not None:
                edges, arrows, finished = (
                    edges + (marks != 0),
                    arrows + ((marks == ARROW) & (marks.T != ARROW)),
                    finished + 1,
                )
        if progress.stopped:
            break
    if not finished:
        raise BNError("It was stopped before the first resample was finished.")
    return Confidence(study, finished, edges / finished, arrows / finished)
