"""What can be asked of structure learning, and the record of what was."""

from dataclasses import dataclass

ALGORITHMS = {"hc": "hill climbing"}
SCORES = {"bic": "BIC"}


@dataclass(frozen=True)
class LearningRecord:
    """How a network was learned."""

    source: str
    rows: int
    algorithm: str
    score: str
    max_parents: int
    smoothing: float
    seed: int
    stopped_early: bool

    @property
    def sentence(self) -> str:
        return (
            f"Learned from {self.rows:,} rows{f' of {self.source}' if self.source else ''} by "
            f"{ALGORITHMS.get(self.algorithm, self.algorithm)} with the {SCORES.get(self.score, self.score)} score"
            f"{', stopped early' if self.stopped_early else ''}. Each table cell starts from "
            f"{self.smoothing:g} imagined {'case' if self.smoothing == 1 else 'cases'}."
        )
