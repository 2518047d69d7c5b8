"""How good a sampled answer is."""

from dataclasses import dataclass

from bnengine.arrays import Floats

DEFAULT_SAMPLES = 100_000
_FEW_SAMPLES = 200


@dataclass(frozen=True)
class Approximation:
    """`errors` are standard errors, laid out like the answer's values.

    `reason` says why sampling was used although it was not asked for.
    """

    samples: int
    effective_samples: float
    errors: Floats
    log_evidence_error: float
    reason: str = ""

    @property
    def sentence(self) -> str:
        worth = (
            f", as good as {self.effective_samples:,.0f} unweighted ones"
            if self.effective_samples < 0.95 * self.samples
            else ""
        )
        doubt = " That is too few to rely on." if self.effective_samples < _FEW_SAMPLES else ""
        return (
            f"Approximate, from {self.samples:,} weighted samples{worth}.{doubt} "
            f"The largest standard error of a probability is {100 * self.errors.max(initial=0):.2g} "
            f"percentage points. {self.reason}"
        ).strip()
