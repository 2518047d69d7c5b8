"""OpenMarkov's ProbModelXML, for Bayesian networks and influence diagrams."""

import html
import re
from collections.abc import Sequence

import numpy as np

from bnengine.arrays import Floats
from bnengine.errors import BNError, quoted
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.incoming import (
    CHANCE,
    DECISION,
    UTILITY,
    Draft,
    Incoming,
    Unsupported,
    no_numbers,
    numbers_in,
    one_line,
    shape_of,
    shaped,
)
from bnengine.formats.markup import Element
from bnengine.model.decisions import UtilitySum
from bnengine.model.intervals import Intervals
from bnengine.model.node import Diagnosis, Role
from bnengine.model.noisy_max import NoisyMax, RisingNoisyMax

_TYPES = ("BayesianNetwork", "InfluenceDiagram")
_TABLES = ("Table", "ProbTable", "Exact")
# The maximum is the last of the states, and the minimum the first.
_GATES = {
    "OR / MAX": RisingNoisyMax,
    "GeneralizedMax": RisingNoisyMax,
    "AND / MIN": NoisyMax,
    "GeneralizedMin": NoisyMax,
}
_OBSERVED = ("Symptom", "Sign", "Test")


def _comment(element: Element) -> str:
    text = element.first("comment").text
    if "<html" not in text[:100]:
        return text
    paragraphs = (html.unescape(re.sub(r"<[^<>]*>", "", part)) for part in re.split(r"</p>|<br\s*/?>", text))
    return "\n".join(filter(None, map(one_line, paragraphs)))


def _names(element: Element) -> list[str]:
    return [variable["name"] for variable in element.first("variables").all("variable")]


def read(root: Element) -> NetworkFile:
    incoming, net = Incoming(int), root.first("probnet")
    with incoming.located():
        incoming.place = net.line
        if net["type"] not in _TYPES:
            raise Unsupported(
                f"this model is of type {quoted(net['type'])}, and only Bayesian networks and influence diagrams "
                "are supported. In OpenMarkov, expand a temporal model and save the result."
            )
        for variable in net.all("variables/variable"):
            incoming.place = variable.line
            _declare(incoming, variable)
        parents: dict[str, list[str]] = {name: [] for name in incoming.drafts}
        for link in net.all("links/link"):
            incoming.place = link.line
            ends = [end["name"] for end in link.all("variable")] or [link["var1"], link["var2"]]
            if link.get("directed") != "true" or len(ends) != 2:
                raise Unsupported("this link is not directed. Only directed arcs are supported.")
            parents[incoming[ends[1]].name].append(ends[0])
        potentials = {}
        for potential in net.all("potentials/potential"):
            incoming.place = potential.line
            family = [*(own["name"] for own in potential.all("utilityvariable")), *_names(potential)] or [""]
            potentials[incoming[family[0]].name] = potential
            parents[family[0]] = list(dict.fromkeys([*family[1:], *parents[family[0]]]))
        for name, draft in incoming.drafts.items():
            incoming.place = potentials[name].line if name in potentials else draft.place
            incoming.link(
                draft, parents[name], name in potentials and potentials[name].get("type") == "ICIModel"
            )
            if name in potentials and draft.kind != DECISION:
                _define(incoming, draft, potentials[name])
        for case in root.all("evidence/evidencecase")[:1]:
            for finding in case.all("finding"):
                incoming.place, draft = finding.line, incoming[finding["variable"]]
                incoming.findings[draft.id] = draft.observed(draft.state(finding["state"]))
        return incoming.finish("", _comment(net))


def _declare(incoming: Incoming, variable: Element) -> None:
    name, role = variable["name"], variable.get("role", CHANCE)
    if role not in (CHANCE, DECISION, UTILITY) or (variable.get("type") == "numeric" and role != UTILITY):
        raise no_numbers(name, "a numeric variable", "OpenMarkov")
    draft = incoming.declare(name, [state["name"] for state in variable.all("states/state")], role)
    draft.describe("", _comment(variable))
    if (place := variable.first("coordinates")).tag:
        draft.set_centre(*shaped(draft, numbers_in(f"{place['x']} {place['y']}"), (2,)).tolist())
    thresholds = variable.all("thresholds/threshold")
    if variable.get("type") == "discretized" and len(thresholds) == len(draft.states) + 1:
        edges = numbers_in(" ".join(threshold["value"] for threshold in thresholds))
        draft.details["intervals"] = Intervals(
            tuple(edges.tolist()), thresholds[1].get("belongsto") == "left"
        )
    purpose = {
        each.get("name"): each.get("value") for each in variable.all("additionalproperties/property")
    }.get("Purpose")
    if purpose == "Disease":
        draft.details["diagnosis"] = Diagnosis(Role.FAULT, tuple(range(1, len(draft.states))))
    elif purpose in _OBSERVED:
        draft.details["diagnosis"] = Diagnosis(Role.OBSERVATION)


def _define(incoming: Incoming, child: Draft, potential: Element) -> None:
    if any(element.tag == "uncertainvalues" for element in potential.descendants()):
        incoming.drop("the uncertainty about the numbers", child.name)
    if potential["type"] == "ICIModel":
        child.definition = _noisy_max(incoming, child, potential)
    elif potential["type"] == "Sum":
        child.definition = UtilitySum((1.0,) * len(child.parents))
    else:
        values = np.zeros(shape_of(child.parents, child))
        labelled = {each.first("label").text: each for each in potential.descendants() if each.all("label")}
        _Filler(incoming, child, values, labelled).fill(potential, {})
        incoming.fill(child, values)


def _table(child: Draft, parents: Sequence[Draft], potential: Element) -> Floats:
    """The file has the child fastest and the last parent slowest."""
    values = shaped(child, numbers_in(potential.first("values").text), shape_of(parents[::-1], child))
    return values.transpose([*reversed(range(len(parents))), len(parents)])


def _noisy_max(incoming: Incoming, child: Draft, potential: Element) -> NoisyMax:
    model = potential.first("model").text
    if model not in _GATES:
        raise no_numbers(child.name, f"a canonical model of type {quoted(model)}", "OpenMarkov")
    parts = {tuple(_names(part)[1:]): part for part in potential.all("subpotentials/potential")}
    no_effect = _GATES[model].weakest_first(np.eye(1, len(child.states))[0])

    def rows(key: tuple[str, ...], count: int) -> Floats:
        if key not in parts:
            return np.tile(no_effect, (count, 1))
        incoming.place = parts[key].line
        return incoming.distributions(child, numbers_in(parts[key].first("values").text), count)

    return _GATES[model].of(
        [rows((parent.name,), len(parent.states)) for parent in child.parents], rows((), 1)[0]
    )


class _Filler:
    """Writes a potential into the part of a table that the branches above it have chosen."""

    def __init__(
        self, incoming: Incoming, child: Draft, values: Floats, labelled: dict[str, Element]
    ) -> None:
        self._incoming, self._child, self._values, self._labelled = incoming, child, values, labelled
        self._axes = {parent.name: axis for axis, parent in enumerate(child.parents)}

    def _axis(self, name: str) -> int:
        if name not in self._axes:
            raise BNError(f"{quoted(name)} is not a parent of {quoted(self._child.name)}.")
        return self._axes[name]

    def fill(self, potential: Element, chosen: dict[int, list[int]]) -> None:
        child, kind, shape = self._child, potential["type"], self._values.shape
        self._incoming.place = potential.line
        if kind == "Tree/ADD":
            axis = self._axis(potential.first("topvariable")["name"])
            left = set(range(shape[axis]))  # no state is taken twice, so no cell is written twice
            if axis in chosen:
                raise BNError(f"the tree of {quoted(child.name)} splits twice on one variable.")
            for branch in potential.all("branches/branch"):
                states = {
                    child.parents[axis].state(state["name"]) for state in branch.all("states/state")
                } & left
                left -= states
                if states:
                    target = self._labelled.get(branch.first("reference").text, branch)
                    self.fill(target.first("potential"), {**chosen, axis: sorted(states)})
            return
        if kind in _TABLES:
            axes = [self._axis(name) for name in _names(potential) if name != child.name]
            if len(set(axes)) < len(axes):
                raise BNError(f"{quoted(child.name)} cannot have the same parent twice.")
            table = _table(child, [child.parents[axis] for axis in axes], potential)
            table = np.expand_dims(
                table.transpose([*np.argsort(axes), len(axes)]), tuple(set(self._axes.values()) - set(axes))
            )
        elif kind == "Uniform":
            table = np.full(shape[-1], 1 / shape[-1] if child.kind == CHANCE else 0)
        elif kind == "Delta" and potential.all("state"):
            table = np.eye(
                1, shape[-1], child.state(potential.first("state").text or potential.first("state")["name"])
            )[0]
        else:
            raise no_numbers(child.name, f"defined by a potential of type {quoted(kind)}", "OpenMarkov")
        part = np.ix_(*(chosen.get(axis, range(size)) for axis, size in enumerate(shape))) if chosen else ...
        self._values[part] = np.broadcast_to(table, shape)[part]
