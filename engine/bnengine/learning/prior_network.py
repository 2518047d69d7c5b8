"""A network as the prior of the BD score."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from bnengine.arrays import Floats
from bnengine.data.matching import UNKNOWN, matched_columns, states_of_texts
from bnengine.data.table import Column
from bnengine.errors import BNError, listing, quoted
from bnengine.inference.exact import JunctionTreeMethod
from bnengine.inference.flat import FlatNetwork
from bnengine.inference.planning import Planner
from bnengine.learning.counts import Batch
from bnengine.model.network import Network
from bnengine.progress import Progress

_DOUBT = 1e-6  # a share of uniform, so that a case which the network rules out does not rule out every graph


class PriorJoint:
    """Gives the probability of each cell of a family beside each state of other columns: one query per cell."""

    def __init__(self, network: Network, columns: Sequence[Column], progress: Progress) -> None:
        flat = FlatNetwork(network)
        self._method, self._progress = JunctionTreeMethod(flat, Planner()), progress
        nodes = {name: node for node, name in matched_columns(network, [c.name for c in columns]).items()}
        if lacking := [quoted(column.name) for column in columns if column.name not in nodes]:
            raise BNError(f"The prior network has no node for {listing(lacking)}.")
        self._spans, self._places = [network.spans[nodes[column.name]] for column in columns], []
        for column, span in zip(columns, self._spans, strict=True):
            node = network[nodes[column.name]]
            states = states_of_texts(node, column.states)
            if UNKNOWN in states or len(set(states)) < len(states):
                raise BNError(
                    f"{quoted(column.name)} has the states {listing(map(quoted, column.states))} in the data, "
                    f"but {listing(map(quoted, node.states))} in the prior network."
                )
            self._places.append(span.start + np.array(states))
        # States that the data lacks are ruled out, so that all families share one joint distribution.
        self._possible = flat.no_evidence.copy()
        for span, places in zip(self._spans, self._places, strict=True):
            self._possible[span] = 0
            self._possible[places] = 1

    def __call__(self, family: Sequence[int], batch: Batch) -> Floats:
        wanted = np.concatenate([batch.columns[:0], *(self._places[column] for column in batch.columns)])
        cells = list(itertools.product(*(self._places[column] for column in family)))
        joint = np.zeros((len(cells), len(wanted) + 1))
        for row, cell in zip(joint, cells, strict=True):
            self._progress.check()
            weights = self._possible.copy()
            for column, place in zip(family, cell, strict=True):
                weights[self._spans[column]], weights[place] = 0, 1
            log_total, posteriors = self._method.posteriors(weights, self._progress)
            if log_total > -math.inf:
                row[:] = math.exp(log_total) * np.append(posteriors[wanted], 1)
        sizes = np.diff(batch.starts)
        uniform = 1 / (len(cells) * np.append(sizes.repeat(sizes), 1))
        mixed: Floats = (1 - _DOUBT) * joint / (joint[:, -1].sum() or 1) + _DOUBT * uniform
        return mixed
