"""The front door to inference."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bnengine.arrays import Floats
from bnengine.data.matching import coded_cases
from bnengine.data.table import DataTable
from bnengine.errors import BNError, TooLargeError, UnsolvedError, quoted
from bnengine.graph.triangulation import Scope
from bnengine.inference.batch import answer_cases
from bnengine.inference.conflict import minimal_conflict
from bnengine.inference.decisions import cut_network, optimise, set_states
from bnengine.inference.elimination import posteriors_by_elimination
from bnengine.inference.exact import JunctionTreeMethod
from bnengine.inference.explanations import best_assignments
from bnengine.inference.flat import FlatNetwork
from bnengine.inference.methods import DEFAULT_METHOD, METHODS, SAMPLING
from bnengine.inference.planning import Planner
from bnengine.inference.restriction import Restriction
from bnengine.inference.result import Explanation, Joint, Policy, Posteriors, Predictions, impossible_evidence
from bnengine.inference.weighting import likelihood_weighting
from bnengine.limits import MAX_EXPLANATIONS, MAX_JOINT_CELLS, check_data_size
from bnengine.model.approximation import DEFAULT_SAMPLES, Approximation
from bnengine.model.evidence import Do, Evidence, EvidenceValue, Finding, as_finding
from bnengine.model.network import Network
from bnengine.model.node import repeated
from bnengine.model.unrolling import unroll
from bnengine.progress import Progress

_UNWATCHED = Progress()


def _intervenes(value: EvidenceValue) -> bool:
    return type(value) is not str and (
        isinstance(value, Do) or (isinstance(value, Finding) and value.is_intervention)
    )


class Inference:
    """Answers queries on one network, and compiles when it needs to.

    The default method is exact unless the network is too large for that; it then samples, and says so.
    A dynamic network is unrolled, so its nodes are `Rain[0]` and so on; `track` is far quicker on many slices.
    """

    def __init__(
        self, network: Network, method: str = DEFAULT_METHOD, *, samples: int = DEFAULT_SAMPLES, seed: int = 0
    ) -> None:
        if method not in METHODS:
            raise BNError(f"There is no method {quoted(method)}. Choose from: {', '.join(METHODS)}.")
        if samples < 1:
            raise BNError("There must be at least one sample.")
        self.method, self.samples, self.seed = method, samples, seed
        self._planner = Planner()
        self._start_on(network)

    def _start_on(self, network: Network) -> None:
        self._given, network = network, unroll(network) if network.slices else network
        self._flat = FlatNetwork(cut_network(network, {}, {}) if network.is_influence_diagram else network)
        self.network, self.exact = network, JunctionTreeMethod(self._flat, self._planner)
        self._last_cut: tuple[object, Inference] | None = None
        self._is_cut = False
        self.policies: dict[str, Policy] = {}  # those built in, if `under` made this engine

    def under(self, evidence: Evidence | None, progress: Progress = _UNWATCHED) -> "Inference":
        """The engine of the ordinary network that this one comes to: arcs into what is set are cut, and
        the decisions still open follow their best policies. Most often that is itself.
        """
        network = self.network
        if self._is_cut or not (
            network.is_influence_diagram or any(map(_intervenes, (evidence or {}).values()))
        ):
            return self
        states, last = set_states(network, evidence), self._last_cut
        key = (
            {k: as_finding(network[k], v) for k, v in (evidence or {}).items()}
            if network.is_influence_diagram
            else states
        )
        if last is None or last[0] != key:
            policies = optimise(network, evidence, progress).policies if network.is_influence_diagram else {}
            engine = Inference(
                cut_network(network, states, policies), self.method, samples=self.samples, seed=self.seed
            )
            engine._is_cut, engine.policies = True, policies
            last = self._last_cut = key, engine
        return last[1]

    def update(self, network: Network) -> None:
        """Go on with an edited network. Only a changed structure is triangulated again."""
        if network is not self._given:
            self._start_on(network)

    def prepare(self) -> None:
        """Do now, when nobody is waiting, any compiling that the next query would do."""
        if self.method == DEFAULT_METHOD and len(self.network):
            self.exact.prepare()

    def query(self, evidence: Evidence | None = None, progress: Progress = _UNWATCHED) -> Posteriors:
        """Every node's posterior. Impossible evidence is a result, not an error."""
        if (cut := self.under(evidence, progress)) is not self:
            return cut.query(evidence, progress).of(self.network)
        weights, log_scale = self._flat.weights(evidence)
        approximation = None
        if not len(weights):
            return Posteriors(self.network, 0.0, weights)
        if self.method == SAMPLING:
            log_total, values, approximation = self._sampled(weights, self._flat.singles, "", progress)
        elif self.method != DEFAULT_METHOD:
            log_total, values = self._by_textbook_method(weights, progress)
        else:
            try:
                log_total, values = self.exact.posteriors(weights, progress)
            except TooLargeError as error:
                log_total, values, approximation = self._sampled(
                    weights, self._flat.singles, str(error), progress
                )
        if log_total == -math.inf:
            return Posteriors(self.network, log_total, values, conflict=self._conflict(weights, progress))
        return Posteriors(self.network, (log_total if evidence else 0.0) + log_scale, values, approximation)

    def _by_textbook_method(self, weights: Floats, progress: Progress) -> tuple[float, Floats]:
        if self.method == "elimination":
            return posteriors_by_elimination(self._flat, weights, progress)
        # These two load networkx, which the first answer should not wait for.
        from bnengine.inference.cutset import posteriors_by_cutset
        from bnengine.inference.polytree import posteriors_by_polytree

        return (posteriors_by_cutset if self.method == "cutset" else posteriors_by_polytree)(
            self._flat, weights, progress
        )

    def _sampled(
        self, weights: Floats, marginals: Sequence[Scope], reason: str, progress: Progress
    ) -> tuple[float, Floats, Approximation | None]:
        if self._is_impossible(weights, progress):
            return -math.inf, weights, None
        estimate = likelihood_weighting(self._flat, weights, marginals, self.samples, self.seed, progress)
        restriction = Restriction(self._flat, weights)
        places, _ = restriction.places(marginals)
        sizes = np.array(
            [math.prod(restriction.sizes[variable] for variable in scope) for scope in marginals]
        )
        errors = np.zeros_like(estimate.errors)  # what the evidence settles has no error
        errors[places] = estimate.errors[places] * (sizes > 1).repeat(sizes)
        approximation = Approximation(
            self.samples, estimate.effective_samples, errors, estimate.log_total_error, reason
        )
        return estimate.log_total, estimate.marginals, approximation

    def _log_total(self, weights: Floats, progress: Progress) -> float:
        return self._planner.plan(self._flat, weights, []).run(progress)[0]

    def _is_impossible(self, weights: Floats, progress: Progress) -> bool:
        """True only if that can be shown exactly."""
        try:
            return self._log_total(weights, progress) == -math.inf
        except TooLargeError:
            return False

    def _conflict(self, weights: Floats, progress: Progress) -> tuple[str, ...]:
        flat = self._flat

        def clash(variables: list[int]) -> bool:
            progress.report("Finding the findings that clash")
            chosen = flat.no_evidence.copy()
            for variable in variables:
                chosen[flat.span(variable)] = weights[flat.span(variable)] > 0
            return self._is_impossible(chosen, progress)

        return tuple(
            self.network.nodes[variable].name
            for variable in minimal_conflict(flat.informed(weights > 0), clash)
        )

    def check_possible(self, evidence: Evidence | None, progress: Progress = _UNWATCHED) -> None:
        """Raise ImpossibleEvidenceError, naming the findings that clash, if the evidence is impossible."""
        if (cut := self.under(evidence, progress)) is not self:
            cut.check_possible(evidence, progress)
            return
        weights, _ = self._flat.weights(evidence)
        if evidence and self._is_impossible(weights, progress):
            raise impossible_evidence(self._conflict(weights, progress))

    def _variables(self, names: Sequence[str]) -> Scope:
        if isinstance(names, str) or not names or repeated(names) is not None:
            raise BNError("Give a list of one or more different nodes.")
        return tuple(map(self._flat.variable, names))

    def joint(
        self, names: Sequence[str], evidence: Evidence | None = None, progress: Progress = _UNWATCHED
    ) -> Joint:
        """The posterior of these nodes together."""
        if (cut := self.under(evidence, progress)) is not self:
            return cut.joint(names, evidence, progress)
        scope = self._variables(names)
        shape = self._flat.shape(scope)
        if (cells := math.prod(shape)) > MAX_JOINT_CELLS:
            count = f"{cells:,}" if cells < 10**12 else f"about 10^{math.log10(cells):.0f}"
            raise TooLargeError(
                f"These nodes have {count} combinations of states; the limit is {MAX_JOINT_CELLS:,}."
            )
        weights, log_scale = self._flat.weights(evidence)
        approximation = None
        try:
            log_total, values = self._planner.plan(self._flat, weights, [scope]).run(progress)
        except TooLargeError as error:
            log_total, values, approximation = self._sampled(weights, [scope], str(error), progress)
        if log_total == -math.inf:
            raise impossible_evidence(self._conflict(weights, progress))
        approximation = approximation and replace(approximation, errors=approximation.errors.reshape(shape))
        return Joint(tuple(names), values.reshape(shape), log_total + log_scale, approximation)

    def most_probable(
        self,
        evidence: Evidence | None = None,
        count: int = 1,
        nodes: Sequence[str] | None = None,
        progress: Progress = _UNWATCHED,
    ) -> list[Explanation]:
        """The `count` likeliest combinations of states, exactly: of all nodes (MPE), or of `nodes` (MAP)."""
        if (cut := self.under(evidence, progress)) is not self:
            nodes = nodes or [node.name for node in self.network if not node.is_utility]
            return cut.most_probable(evidence, count, nodes, progress)
        if not 1 <= count <= MAX_EXPLANATIONS:
            raise BNError(f"Ask for between 1 and {MAX_EXPLANATIONS:,} explanations.")
        flat = self._flat
        chosen = self._variables(list(self.network.by_name) if nodes is None else nodes)
        weights, log_scale = flat.weights(evidence)
        if (log_total := self._log_total(weights, progress)) == -math.inf:
            raise impossible_evidence(self._conflict(weights, progress))
        needed = sorted(flat.ancestors([*chosen, *flat.informed(weights)]))
        members = [self.network.nodes[variable] for variable in chosen]
        return [
            Explanation(
                {node.name: node.states[state] for node, state in zip(members, states, strict=True)},
                min(log_joint - log_total, 0.0),
                log_joint + log_scale,
            )
            for log_joint, states in best_assignments(
                Restriction(flat, weights), needed, chosen, count, progress
            )
        ]

    def _without_decisions(self) -> JunctionTreeMethod:
        if self.network.is_influence_diagram:
            raise UnsolvedError("Rows of data are scored by a network without decisions and utilities.")
        return self.exact

    def log_likelihoods(self, table: DataTable, progress: Progress = _UNWATCHED) -> Floats:
        """ln P(row) for each row, with its gaps summed out."""
        return answer_cases(
            self._without_decisions(), np.ascontiguousarray(coded_cases(self.network, table).T), [], progress
        )[0]

    def predict(self, table: DataTable, target: str, progress: Progress = _UNWATCHED) -> Predictions:
        """The target's exact posterior in each row, given the row's other values."""
        variable = self._flat.variable(target)
        check_data_size(len(table), 4 * self._flat.sizes[variable])
        cases = np.ascontiguousarray(coded_cases(self.network, table, ignored=target).T)
        log_totals, probabilities = answer_cases(self._without_decisions(), cases, [(variable,)], progress)
        probabilities[log_totals == -np.inf] = np.nan
        return Predictions(target, probabilities / probabilities.sum(axis=1, keepdims=True), log_totals)
