"""What a query returns."""

import math
from collections.abc import Iterator, Mapping

from bnengine.arrays import Floats
from bnengine.errors import ImpossibleEvidenceError
from bnengine.model.network import Network

IMPOSSIBLE = "These findings cannot all be true together: the network gives them probability zero."


class Posteriors(Mapping[str, Floats]):
    """Each node's posterior by name, in state order, and `log_evidence`, which is ln P(evidence).

    Under impossible evidence `impossible` is true, and asking for a posterior raises.
    """

    __slots__ = ("log_evidence", "network", "values_in_order")

    def __init__(self, network: Network, log_evidence: float, values_in_order: Floats) -> None:
        self.network = network
        self.log_evidence = log_evidence
        self.values_in_order = values_in_order

    @property
    def impossible(self) -> bool:
        return self.log_evidence == -math.inf

    def __getitem__(self, name: str) -> Floats:
        if self.impossible:
            raise ImpossibleEvidenceError(IMPOSSIBLE)
        return self.values_in_order[self.network.spans[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(() if self.impossible else self.network.spans)

    def __len__(self) -> int:
        return 0 if self.impossible else len(self.network)

    def __repr__(self) -> str:
        return f"<Posteriors of {len(self)} nodes, ln P(e) = {self.log_evidence:.6g}>"
