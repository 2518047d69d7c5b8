"""The ways of computing posteriors, by the names that programs and people use."""

from bnengine.errors import UnsolvedError
from bnengine.model.network import Network

DEFAULT_METHOD = "junction-tree"
SAMPLING = "sampling"
METHODS = {
    DEFAULT_METHOD: "Junction tree",
    "elimination": "Variable elimination",
    "polytree": "Polytree messages",
    "cutset": "Cutset conditioning",
    SAMPLING: "Likelihood weighting",
}


def refuse_if_dynamic(network: Network) -> None:
    if network.slices:
        raise UnsolvedError("This needs an ordinary network. Unroll the dynamic one first.")


def refuse_if_continuous(network: Network) -> None:
    if network.is_continuous:
        raise UnsolvedError("This needs a discrete network. Convert the continuous one first.")


def obstacle_to_beliefs(network: Network) -> str:
    """Why no method can answer for this network, or "" if one can."""
    if network.is_influence_diagram and network.slices:
        return "A network with both decisions and time slices is solved only once it is unrolled."
    return ""
