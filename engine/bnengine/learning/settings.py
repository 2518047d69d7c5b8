"""What can be asked of learning, checked once, and how it is put in words."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from bnengine.errors import BNError, counted, listing, quoted
from bnengine.limits import MAX_PARENTS, MAX_REPEATS
from bnengine.model.continuous import COPULAS, MARGINALS

Arc = tuple[str, str]

ALGORITHMS = {
    "best": "a search over orderings",
    "hc": "hill climbing",
    "tabu": "tabu search",
    "annealing": "simulated annealing",
    "pc": "PC-stable",
    "fci": "FCI",
    "continuous-pc": "PC-stable on the numbers themselves",
    "chow-liu": "the Chow-Liu tree",
    "forest": "the Chow-Liu forest",
    "naive-bayes": "naive Bayes",
    "tan": "tree-augmented naive Bayes",
}
SEARCHES, BY_TESTS, CLASSIFIERS = (
    ("best", "hc", "tabu", "annealing"),
    ("pc", "fci", "continuous-pc"),
    ("naive-bayes", "tan"),
)
SCORED = (*SEARCHES, "forest")
SCORES = {
    "bic": "BIC",
    "aic": "AIC",
    "mdl": "MDL",
    "bdeu": "BDeu",
    "k2": "K2",
    "bd": "BD",
    "likelihood": "likelihood",
    "copula": "Gaussian-copula BIC",
}
TESTS_OF_STATES = {"g": "G", "chi-square": "chi-square", "mi": "mutual information"}
TESTS_OF_NUMBERS = {"hellinger": "Bernstein-Hellinger", "rank": "rank partial correlation"}
TESTS = TESTS_OF_STATES | TESTS_OF_NUMBERS
ESTIMATES = {"mean": "posterior mean", "map": "posterior mode (MAP)", "mle": "maximum likelihood"}
PRIORS = {
    "laplace": "in each cell (Laplace)",
    "bdeu": "in each table (BDeu)",
    "current": "in each row of the earlier tables",
}
STARTS = ("auto", "current", "random")
RULES = {"map": "the most probable state (MAP)", "ml": "the state that best explains the rest (ML)"}


def check_choice(kind: str, asked: str, known: Collection[str]) -> None:
    if asked not in known:
        raise BNError(f"There is no {kind} {quoted(asked)}. Choose from: {', '.join(known)}.")


def check_repeats(what: str, count: int, least: int = 0) -> None:
    if not least <= count <= MAX_REPEATS:
        raise BNError(f"The number of {what} must be from {least} to {MAX_REPEATS:,}.")


def check_hold_out(share: float) -> None:
    if not 0 < share < 1:
        raise BNError("The share to hold out must lie between 0 and 1, such as 0.25.")


@dataclass(frozen=True)
class Estimator:
    """How counts become probabilities. The prior is worth `prior_weight` imagined cases."""

    estimate: str = "mean"
    prior: str = "laplace"
    prior_weight: float = 1.0

    def __post_init__(self) -> None:
        check_choice("estimate", self.estimate, ESTIMATES)
        check_choice("prior", self.prior, PRIORS)
        if not 0 <= self.prior_weight < math.inf:
            raise BNError("The prior's weight must be a number of zero or more.")

    @property
    def phrase(self) -> str:
        if self.estimate == "mle" or not self.prior_weight:
            return ESTIMATES["mle"]
        cases = f"{self.prior_weight:g} imagined {'case' if self.prior_weight == 1 else 'cases'}"
        return f"the {ESTIMATES[self.estimate]}, with {cases} {PRIORS[self.prior]}"


@dataclass(frozen=True)
class Fitting:
    """`nodes` are those to fit. EM keeps the best of `restarts` runs, each ending when a round gains less
    than `tolerance` of its objective.
    """

    max_iterations: int = 50
    tolerance: float = 1e-6
    restarts: int = 1
    estimator: Estimator = Estimator()
    nodes: Collection[str] | None = None
    start: str = "auto"
    seed: int = 0
    marginal: str | None = None  # other kinds for continuous nodes
    copula: str | None = None

    def __post_init__(self) -> None:
        check_repeats("rounds", self.max_iterations, 1)
        check_repeats("runs", self.restarts, 1)
        check_choice("start", self.start, STARTS)
        if not self.tolerance >= 0 or self.seed < 0:
            raise BNError("The tolerance and the seed must be zero or more.")


@dataclass(frozen=True)
class Method:
    """How to learn a graph. docs/learning.md explains each setting."""

    algorithm: str = "best"
    score: str = "bic"
    sample_size: float = 1.0
    restarts: int = 0
    test: str = "g"
    alpha: float = 0.01
    target: str = ""
    required: tuple[Arc, ...] = ()
    forbidden: tuple[Arc, ...] = ()
    tiers: tuple[tuple[str, ...], ...] = ()
    max_parents: int = MAX_PARENTS
    start: tuple[Arc, ...] = ()
    gaps_as_state: tuple[str, ...] = ()
    estimator: Estimator = Estimator()
    seed: int = 0
    marginal: str = "kernel"
    copula: str = "auto"

    def __post_init__(self) -> None:
        for name in ("required", "forbidden", "tiers", "start"):
            object.__setattr__(self, name, tuple(map(tuple, getattr(self, name))))
        object.__setattr__(self, "gaps_as_state", tuple(self.gaps_as_state))
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        check_choice("score", self.score, SCORES)
        check_choice("test", self.test, TESTS)
        check_choice("marginal", self.marginal, MARGINALS)
        check_choice("copula", self.copula, COPULAS)
        if self.algorithm == "continuous-pc" and self.test == Method.test:
            object.__setattr__(self, "test", "hellinger")
        if self.algorithm in BY_TESTS and (self.test in TESTS_OF_NUMBERS) != (
            self.algorithm == "continuous-pc"
        ):
            raise BNError("continuous-pc takes the hellinger or the rank test, and the other methods do not.")
        check_repeats("restarts", self.restarts)
        if not 0 < self.alpha < 1:
            raise BNError("The significance level must lie between 0 and 1, such as 0.01.")
        if not 0 < self.sample_size < math.inf:
            raise BNError("The equivalent sample size must be more than zero.")
        if self.max_parents < 0 or self.seed < 0:
            raise BNError("The parent limit and the seed must be zero or more.")
        if self.algorithm in CLASSIFIERS and not self.target:
            raise BNError(f"Choose a target: {ALGORITHMS[self.algorithm]} needs a column to predict.")
        if self.estimator.prior == "current":
            raise BNError("A new graph has no current tables to use as a prior.")
        if any(len(arc) != 2 for arc in (*self.required, *self.forbidden, *self.start)):
            raise BNError("Give each arc as a pair of names: (parent, child).")

    @property
    def phrase(self) -> str:
        text = ALGORITHMS[self.algorithm]
        if self.algorithm in BY_TESTS:
            return f"{text} with the {TESTS[self.test]} test at the {self.alpha:g} level"
        if self.algorithm in CLASSIFIERS:
            return f"{text} for {quoted(self.target)}"
        if self.algorithm in SCORED:
            text += f" with the {SCORES[self.score]} score"
            text += f" (equivalent sample size {self.sample_size:g})" * (self.score in ("bd", "bdeu"))
        restarted = self.restarts and self.algorithm in SEARCHES
        return f"{text} and {counted(self.restarts, 'restart')}" if restarted else text

    def renamed(self, names: Mapping[str, str]) -> "Method":
        """With each column under its new name. What was said of one that has none is dropped."""

        def kept(columns: Iterable[str]) -> tuple[str, ...]:
            return tuple(names[column] for column in columns if column in names)

        def arcs(pairs: Iterable[Arc]) -> tuple[Arc, ...]:
            return tuple((names[a], names[b]) for a, b in pairs if a in names and b in names)

        return replace(
            self,
            target=names.get(self.target, self.target * (self.algorithm in CLASSIFIERS)),
            required=arcs(self.required),
            forbidden=arcs(self.forbidden),
            start=arcs(self.start),
            tiers=tuple(map(kept, self.tiers)),
            gaps_as_state=kept(self.gaps_as_state),
        )

    @property
    def uses_numbers(self) -> bool:
        """Whether it gives a continuous network, learned from the measurements and not from intervals."""
        return self.algorithm == "continuous-pc" or (self.score == "copula" and self.algorithm in SCORED)

    @property
    def needs_prior_network(self) -> bool:
        return self.score == "bd" and self.algorithm in SCORED

    @property
    def knowledge(self) -> list[str]:
        """What was assumed beforehand, in sentences."""
        tiers = "; then ".join(", ".join(tier) for tier in self.tiers if tier)
        sentences = (
            (self.required, f"Required arcs: {arcs_text(self.required)}."),
            (self.forbidden, f"Forbidden arcs: {arcs_text(self.forbidden)}."),
            (tiers, f"Time order: {tiers}; then any others."),
            (self.max_parents < MAX_PARENTS, f"At most {counted(self.max_parents, 'parent')} for each node."),
            (self.start, f"The starting graph had {counted(len(self.start), 'arc')}."),
            (self.gaps_as_state, f"A gap is a state in {listing(map(quoted, self.gaps_as_state), 50)}."),
        )
        return [sentence for given, sentence in sentences if given]


def arcs_text(arcs: Iterable[Arc], most: int = 50) -> str:
    return listing((f"{parent} → {child}" for parent, child in arcs), most)


def continuous_sentence(marginal: str, copula: str) -> str:
    marginals = "kernel estimates" if marginal == "kernel" else MARGINALS[marginal]
    copulas = (
        "Gaussian, or Bernstein where that predicts left-out rows better"
        if copula == "auto"
        else COPULAS[copula]
    )
    return f"The marginals are {marginals}, and the copulas are {copulas}."


def _rows_of(rows: int, source: str) -> str:
    return f"{counted(rows, 'row')}{f' of {source}' if source else ''}"


@dataclass(frozen=True)
class LearningRecord:
    """How a network was learned. `notes` says what was left out or assumed."""

    source: str
    rows: int
    method: Method
    notes: tuple[str, ...] = ()
    stopped_early: bool = False
    resamples: int = 0  # if the graph is their average, of edges at least as common as `threshold`
    threshold: float = 0.0
    parents: tuple[tuple[int, ...], ...] = ()  # of each node, by id, to tell whether it has been edited since

    @property
    def sentence(self) -> str:
        averaged = (
            f", keeping the edges found in {self.threshold:.0%} of {counted(self.resamples, 'resample')}"
        )
        return (
            f"Learned from {_rows_of(self.rows, self.source)} by {self.method.phrase}, seed {self.method.seed}"
            f"{averaged * (self.resamples > 0)}{', stopped early' * self.stopped_early}. "
            + (
                continuous_sentence(self.method.marginal, self.method.copula)
                if self.method.uses_numbers
                else f"The tables are by {self.method.estimator.phrase}."
            )
        )


@dataclass(frozen=True)
class FitRecord:
    """How the tables of these `nodes` were fitted. `rounds` is 0 if EM was not needed."""

    source: str
    rows: int
    nodes: tuple[str, ...]
    estimator: Estimator
    rounds: int = 0
    runs: int = 1
    seed: int = 0
    notes: tuple[str, ...] = ()
    how: str = ""  # takes the estimator's place for continuous nodes

    @property
    def sentence(self) -> str:
        kind = "node" if self.how else "table"
        what = counted(len(self.nodes), kind) if len(self.nodes) > 6 else listing(map(quoted, self.nodes))
        if self.how:
            return f"Fitted {what} to {_rows_of(self.rows, self.source)}: {self.how}, seed {self.seed}."
        runs = f", the best of {self.runs} runs" * (self.runs > 1)
        em = f" EM took {counted(self.rounds, 'round')}{runs}, with seed {self.seed}." * (self.rounds > 0)
        return f"Fitted {what} to {_rows_of(self.rows, self.source)} by {self.estimator.phrase}.{em}"
