"""Bayesian networks without a window: read, query, learn and write. docs/python.md is the guide."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bnengine.copula.building import build_continuous
from bnengine.data.choices import Binning, ColumnChoice, Dialect
from bnengine.errors import BNError, ImpossibleEvidenceError, TooLargeError
from bnengine.formats.registry import read_network, write_network
from bnengine.graph.comparison import compare
from bnengine.graph.separation import d_separated
from bnengine.learning.settings import Estimator, Fitting, Method
from bnengine.model.continuous import Gaussian, Marginal
from bnengine.model.evidence import Do, RuledOut
from bnengine.model.gate import gate
from bnengine.model.network import Network, build_network
from bnengine.model.node import Diagnosis, Node, Role
from bnengine.model.noisy_max import noisy_or
from bnengine.model.unrolling import unroll
from bnengine.progress import Progress

if TYPE_CHECKING:
    from bnengine.analysis.causes import causal_effect, seeing_and_doing
    from bnengine.analysis.choices import solve, values_of_information
    from bnengine.analysis.credible import credible_intervals
    from bnengine.analysis.diagnosis import diagnose
    from bnengine.analysis.information import informants
    from bnengine.analysis.reasons import reasons
    from bnengine.analysis.repair import repair_plan
    from bnengine.analysis.sensitivity import tornado
    from bnengine.copula.density import log_density, rosenblatt
    from bnengine.copula.discretising import discretise
    from bnengine.copula.inference import densities
    from bnengine.copula.junction_tree import copula_junction_tree
    from bnengine.data.reading import read_table
    from bnengine.data.writing import write_table
    from bnengine.inference.engine import Inference
    from bnengine.inference.sampling import sample
    from bnengine.learning.dynamic import fit_sequences, learn_dynamic
    from bnengine.learning.implications import check_independences
    from bnengine.learning.parameters import fit
    from bnengine.learning.resampling import bootstrap
    from bnengine.learning.structure import learn_structure
    from bnengine.learning.validation import validate
    from bnengine.temporal.tracking import likeliest_sequence, track

__version__ = "0.1.0"
__all__ = [
    "BNError",
    "Binning",
    "ColumnChoice",
    "Diagnosis",
    "Dialect",
    "Do",
    "Estimator",
    "Fitting",
    "Gaussian",
    "ImpossibleEvidenceError",
    "Inference",
    "Marginal",
    "Method",
    "Network",
    "Node",
    "Progress",
    "Role",
    "RuledOut",
    "TooLargeError",
    "bootstrap",
    "build_continuous",
    "build_network",
    "causal_effect",
    "check_independences",
    "compare",
    "copula_junction_tree",
    "credible_intervals",
    "d_separated",
    "densities",
    "diagnose",
    "discretise",
    "fit",
    "fit_sequences",
    "gate",
    "informants",
    "learn_dynamic",
    "learn_structure",
    "likeliest_sequence",
    "log_density",
    "noisy_or",
    "read_network",
    "read_table",
    "reasons",
    "repair_plan",
    "rosenblatt",
    "sample",
    "seeing_and_doing",
    "solve",
    "tornado",
    "track",
    "unroll",
    "validate",
    "values_of_information",
    "write_network",
    "write_table",
]

# These load numba or pyarrow, which the window must not wait for.
_LOADED_ON_USE = {
    "densities": "copula.inference",
    "log_density": "copula.density",
    "rosenblatt": "copula.density",
    "discretise": "copula.discretising",
    "copula_junction_tree": "copula.junction_tree",
    "Inference": "inference.engine",
    "bootstrap": "learning.resampling",
    "seeing_and_doing": "analysis.causes",
    "causal_effect": "analysis.causes",
    "solve": "analysis.choices",
    "values_of_information": "analysis.choices",
    "track": "temporal.tracking",
    "likeliest_sequence": "temporal.tracking",
    "fit_sequences": "learning.dynamic",
    "learn_dynamic": "learning.dynamic",
    "check_independences": "learning.implications",
    "diagnose": "analysis.diagnosis",
    "repair_plan": "analysis.repair",
    "reasons": "analysis.reasons",
    "informants": "analysis.information",
    "tornado": "analysis.sensitivity",
    "credible_intervals": "analysis.credible",
    "fit": "learning.parameters",
    "learn_structure": "learning.structure",
    "read_table": "data.reading",
    "sample": "inference.sampling",
    "validate": "learning.validation",
    "write_table": "data.writing",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'bnengine' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"bnengine.{_LOADED_ON_USE[name]}"), name)
    return globals()[name]
