"""The ways of computing posteriors, by the names that programs and people use."""

DEFAULT_METHOD = "junction-tree"
SAMPLING = "sampling"
METHODS = {
    DEFAULT_METHOD: "Junction tree",
    "elimination": "Variable elimination",
    "polytree": "Polytree messages",
    "cutset": "Cutset conditioning",
    SAMPLING: "Likelihood weighting",
}
DEFAULT_SAMPLES = 100_000
