"""Every belief under each of several cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bnengine.arrays import Flags, Floats, Ints
from bnengine.errors import quoted
from bnengine.model.evidence import Case, by_name
from bnengine.model.meanings import fault_states
from bnengine.model.network import Network
from bnengine.progress import Progress

if TYPE_CHECKING:
    from bnengine.inference.engine import Inference

MOST_COMPARED = 100


@dataclass(frozen=True)
class Scenarios:
    """The arrays have a row for each state of each node and a column for each case. An impossible case is NaN."""

    network: Network
    names: list[str]
    beliefs: Floats
    entered: Flags
    notes: list[str]

    @property
    def labels(self) -> list[str]:
        return [f"{node.label}: {state}" for node in self.network for state in node.state_labels]

    @property
    def is_fault(self) -> Flags:
        return np.array(
            [state in fault_states(node) for node in self.network for state in range(len(node.states))]
        )

    @property
    def by_difference(self) -> Ints:
        """The rows, node by node, starting with the one that differs most. Those with findings come last."""
        spread = np.nan_to_num(np.fmax.reduce(self.beliefs, axis=1) - np.fmin.reduce(self.beliefs, axis=1))
        spans = sorted(
            self.network.spans.values(), key=lambda span: (self.entered[span].any(), -spread[span].max())
        )
        return np.concatenate([np.arange(span.start, span.stop) for span in spans])


def compared(engine: "Inference", cases: Sequence[Case], progress: Progress) -> Scenarios:
    network, notes = engine.network, []
    beliefs = np.full((sum(len(node.states) for node in network), len(cases)), np.nan)
    entered = np.zeros(beliefs.shape, bool)
    for place, case in enumerate(cases):
        evidence = by_name(network, case.findings)
        posteriors = engine.query(evidence, progress.part("Answering the cases", place / len(cases)))
        if posteriors.impossible:
            notes.append(f"The findings of {quoted(case.name)} cannot all be true.")
        elif posteriors.approximate:
            notes.append(f"The beliefs of {quoted(case.name)} are approximate.")
        for name, values in posteriors.items():
            beliefs[network.spans[name], place], entered[network.spans[name], place] = (
                values,
                name in evidence,
            )
    return Scenarios(network, [case.name for case in cases], beliefs, entered, notes)
