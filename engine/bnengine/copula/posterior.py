"""A continuous network under evidence, in normal scores.

The core is the nodes whose own and ancestors' copulas are all Gaussian. It is one multivariate normal, which takes
in its exact values by algebra. Everything else is drawn forwards, and weighted by the evidence that it meets.
"""

import math

import numpy as np
from scipy.special import ndtr

from bnengine.arrays import Floats, frozen
from bnengine.copula.density import given_parents
from bnengine.copula.local import Normal
from bnengine.copula.marginals import log_normal_density, scale_of
from bnengine.errors import ImpossibleEvidenceError, UnsolvedError, quoted
from bnengine.model.continuous import Gaussian
from bnengine.model.evidence import Evidence, Finding, as_finding
from bnengine.model.network import Network, upstream

_GRID = np.linspace(-8, 8, 4001)  # in deviations
_BELL = frozen(np.diff(ndtr(_GRID)))
_FARTHEST = 1e3  # a score past this is taken as impossible


def _thinned(scores: Floats, logs: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Rejection control (Liu): a light case is kept only by chance, and then stands for those that were not."""
    weights = np.exp(logs - logs.max())
    least = np.square(weights).sum() / weights.sum() / 4
    kept = random.random(len(logs)) * least < weights
    return scores[:, kept], np.maximum(logs[kept], logs.max() + math.log(least))


class Posterior:
    """Nodes go by their place in the network. `bounds` has the scores of each finding.

    A value that has a probability of its own is a range of scores.
    """

    def __init__(self, network: Network, evidence: Evidence | None) -> None:
        if not network.is_continuous:
            raise UnsolvedError("This needs a continuous network.")
        self.network = network
        self.findings: dict[int, Finding] = {
            network.position[network[name].id]: as_finding(network[name], value)
            for name, value in (evidence or {}).items()
        }
        self.bounds = {place: self._scores_of(place, finding) for place, finding in self.findings.items()}
        self._set = {place for place, finding in self.findings.items() if finding.is_intervention}
        self.seen = [k for k, (low, high) in self.bounds.items() if low == high and k not in self._set]
        self._order = [network.position[node] for node in network.order]
        self._core = self._find_core()
        informed = network.ancestors(network.nodes[place].id for place in self.findings)
        # What bears on the weights goes first, so that the rest is drawn only for the cases that count.
        self._rest = sorted(
            (k for k in self._order if k not in self._core), key=lambda k: network.nodes[k].id not in informed
        )
        self._ranges = [k for k, (low, high) in self.bounds.items() if low < high and k in self._core]
        self._means, self._loadings = self._prior()
        self._log_known = sum(self._log_marginal(place) for place in self.seen) + self._observe()
        self.is_weighted = len(self._ranges) > 1 or bool(self.findings.keys() - self._core)

    def _scores_of(self, place: int, finding: Finding) -> tuple[float, float]:
        node = self.network.nodes[place]
        scale = scale_of(node.continuous.marginal)
        low, high = (
            scale.scores(np.array(finding.bounds)).tolist()
            if finding.is_intervention
            else scale.bounds(*finding.limits)
        )
        if low > _FARTHEST or high < -_FARTHEST or (low == high and finding.value is None):
            raise ImpossibleEvidenceError(
                f"{quoted(node.label)} cannot be {finding.text(node)}: its marginal gives that no probability."
            )
        return low, high

    def _find_core(self) -> set[int]:
        network, core = self.network, set(self._set)
        for place in self._order:
            node = network.nodes[place]
            if isinstance(node.continuous.copula, Gaussian) and core >= {
                network.position[k] for k in node.parents
            }:
                core.add(place)
        return core

    def _prior(self) -> tuple[Floats, Floats]:
        """The core's scores as means plus loadings on independent noises."""
        count = len(self.network)
        means, loadings = np.zeros(count), np.zeros((count, count))
        for place in filter(self._core.__contains__, self._order):
            node = self.network.nodes[place]
            if place in self._set:
                means[place] = self.bounds[place][0]
            elif isinstance(copula := node.continuous.copula, Gaussian):
                parents, slopes = [self.network.position[k] for k in node.parents], np.array(copula.slopes)
                means[place], loadings[place] = slopes @ means[parents], slopes @ loadings[parents]
                loadings[place, place] = copula.noise
        return means, loadings

    def _log_marginal(self, place: int) -> float:
        scale = scale_of(self.network.nodes[place].continuous.marginal)
        return float(scale.log_density(np.array(self.findings[place].bounds))[0])

    def _pin(self, place: int) -> tuple[float, Floats]:
        """Take a score's share out of all the loadings. Returns its deviation, and how the others follow it."""
        deviation = float(np.linalg.norm(self._loadings[place]))
        direction = self._loadings[place] / deviation
        gains = self._loadings @ direction
        self._loadings -= np.outer(gains, direction)
        return deviation, gains / deviation

    def _observe(self) -> float:
        """Condition the core on its exact values, and set its ranges apart. Returns ln of the values' ratios."""
        log_ratios = 0.0
        for place in filter(self._core.__contains__, self.seen):
            score, (deviation, gains) = self.bounds[place][0], self._pin(place)
            log_ratios += float(Normal(self._means[[place]], deviation).log_ratio(np.array([score]))[0])
            self._means += gains * (score - self._means[place])
        self._unmoved = self._find_unmoved()
        self._pinned = {place: self._pin(place) for place in self._ranges}
        return log_ratios

    def _find_unmoved(self) -> set[int]:
        """The core's nodes on which the evidence that is left has no bearing."""
        network = self.network
        outside = [network.nodes[place].id for place in self.findings.keys() - self._core]

        def parents(node: int) -> tuple[int, ...]:
            return () if network.position[node] in self._core else network.by_id[node].parents

        touched = [
            *self._ranges,
            *self._core.intersection(map(network.position.get, upstream(outside, parents))),
        ]
        links = np.abs(self._loadings @ self._loadings[touched].T).max(axis=1, initial=0)
        return {place for place in self._core if links[place] < 1e-14 and place not in touched}

    def draw(self, cases: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        """A row of scores for each node, and each case's log weight.

        The weights add up to `cases` times the density of the evidence. Light cases are thinned out.
        """
        core, network = sorted(self._core), self.network
        scores, logs = np.repeat(self._means[:, None], cases, axis=1), np.full(cases, self._log_known)
        for place, (deviation, gains) in self._pinned.items():  # Geweke, Hajivassiliou and Keane
            drawn, log_inside = Normal(scores[place], deviation).draw_within(*self.bounds[place], random)
            scores[core] += np.outer(gains[core], drawn - scores[place])
            logs += log_inside
        scores[core] += self._loadings[np.ix_(core, core)] @ random.standard_normal((len(core), cases))
        is_uneven = len(self._pinned) > 1
        for place in self._rest:
            if is_uneven:
                scores, logs = _thinned(scores, logs, random)
            is_uneven = place in self.bounds
            own = given_parents(network, network.nodes[place], scores)
            if place in self.seen:
                scores[place] = self.bounds[place][0]
                logs += own.log_ratio(scores[place])
            elif place in self.bounds:
                scores[place], log_inside = own.draw_within(*self.bounds[place], random)
                logs += log_inside
            else:
                scores[place] = own.draw(random)
        return scores, logs

    def has_closed_form(self, place: int) -> bool:
        return place in self._unmoved or (place in self._core and not self.is_weighted)

    @property
    def log_evidence(self) -> float:
        """Only if it is not weighted."""
        inside = (
            Normal(self._means[[k]], each[0]).log_within(*self.bounds[k]) for k, each in self._pinned.items()
        )
        return self._log_known + float(sum(map(np.sum, inside)))

    def closed_form(self, place: int) -> tuple[Floats, Floats]:
        """Scores on a fine grid, and the probability between each two.

        With no range that is a normal law. With one, it is a normal law times the chance of that range.
        """
        mean, left = float(self._means[place]), float(np.linalg.norm(self._loadings[place]))
        if place in self._unmoved:
            return mean + left * _GRID, _BELL
        ((ranged, (deviation, gains)),) = self._pinned.items()
        (low, high), centre, gain = self.bounds[ranged], self._means[[ranged]], float(gains[place])
        reach = np.sort(Normal(centre, deviation).quantiles_within(low, high, np.array([0.0, 1.0])))
        ends = np.sort(mean + gain * (reach - centre)) + left * _GRID[[0, -1]] * (place != ranged)
        edges = np.linspace(ends[0], ends[1], len(_GRID))
        middles, whole = (edges[1:] + edges[:-1]) / 2 - mean, math.hypot(left, gain * deviation)
        logs = log_normal_density(middles / whole)
        if place != ranged:
            back = Normal(centre + middles * gain * (deviation / whole) ** 2, deviation * left / whole)
            logs = logs + back.log_within(low, high)
        masses = np.exp(logs - logs.max())
        return edges, masses / masses.sum()
