"""XDSL to a network."""

import json
import math
from dataclasses import replace

import numpy as np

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
    shape_of,
    shaped,
)
from bnengine.formats.markup import Element
from bnengine.model.decisions import UtilitySum
from bnengine.model.definition import Definition
from bnengine.model.evidence import Case
from bnengine.model.intervals import Intervals, number_text
from bnengine.model.node import Diagnosis, Role, Transition
from bnengine.model.noisy_max import NoisyMax
from bnengine.model.table import Deterministic

PLAIN_COLOUR = "e5f6f7"
ROLES = {"target": Role.FAULT, "observation": Role.OBSERVATION}
OWN_PROPERTIES = ("source", "levels", "intervals", "closed", "state_titles", "cost", "repair_costs")
"""Kept as user properties, which GeNIe shows and saves."""

_KINDS = {
    **dict.fromkeys(("cpt", "deterministic", "noisymax"), CHANCE),
    **dict.fromkeys(("decision", "list"), DECISION),
    **dict.fromkeys(("utility", "mau"), UTILITY),
}
_NAMED = {"equation": "an equation node", "noisyadder": "a noisy-adder node"}
_KNOWN = {
    "state",
    "parents",
    "probabilities",
    "resultingstates",
    "strengths",
    "parameters",
    "utilities",
    "weights",
    "property",
    "intervals",
    "pointvalues",
}
_MOST_SLICES = 10**6
_SUBMODEL_GAP = 90


def _text(element: Element) -> str:
    return element.text.replace("\\n", "\n")


def _properties(element: Element) -> dict[str, str]:
    return {each.get("id"): _text(each) for each in element.all("property")}


def _described(comment: str, properties: dict[str, str]) -> str:
    return "\n".join(
        [comment, *(f"{key}: {text}" for key, text in properties.items() if key not in OWN_PROPERTIES)]
    )


def read(root: Element) -> NetworkFile:
    incoming, genie, dynamic = Incoming(int), root.first("extensions/genie"), root.first("dynamic")
    looks = {look.get("id"): look for look in genie.descendants() if look.tag == "node"}
    elements = root.first("nodes").children
    with incoming.located():
        for element in elements:
            incoming.place = element.line
            _declare(incoming, element, looks.get(element["id"], Element("", {}, 0)), bool(dynamic.tag))
        for element in elements:
            incoming.place = element.line
            draft = incoming[element["id"]]
            incoming.link(draft, element.first("parents").text.split(), element.tag == "noisymax")
            if draft.kind == CHANCE:
                draft.definition = _chance(incoming, draft, list(draft.parents), element)
            elif draft.kind == UTILITY:
                _utility(incoming, draft, element)
        for element in dynamic.children:
            _transition(incoming, element)
        for element in root.all("observationcost/node"):
            _cost(incoming, element)
        for element in root.all("cases/case"):
            _case(incoming, element)
        _place(incoming, genie)
        incoming.place = dynamic.line
        slices = dynamic.get("numslices", "10") if dynamic.tag else "0"
        if not (slices.isascii() and slices.isdigit() and len(slices) < 9 and int(slices) <= _MOST_SLICES):
            raise BNError(f"the number of slices must be a whole number up to {_MOST_SLICES:,}.")
        name = genie.get("name") or root.get("id")
        description = _described(_text(genie.first("comment")), _properties(root.first("properties")))
        return incoming.finish(name * (name != "Unnamed"), description, int(slices))


def _declare(incoming: Incoming, element: Element, look: Element, is_dynamic: bool) -> None:
    name, properties, listed = element["id"], _properties(element), element.all("state")
    if element.tag not in _KINDS:
        raise no_numbers(name, _NAMED.get(element.tag, f"a node of type {quoted(element.tag)}"), "GeNIe")
    if (plate := element.get("dynamic")) not in ("", "plate"):
        raise Unsupported(f"{quoted(name)} is an {plate} node. In GeNIe, unroll the network and open that.")
    edges = numbers_in(element.first("intervals").text or properties.get("intervals", "")).tolist()
    levels = numbers_in(element.first("pointvalues").text or properties.get("levels", "")).tolist()
    intervals = Intervals(tuple(edges), properties.get("closed") == "right") if edges else None
    states = [state.get("id") for state in listed]
    if not any(states):
        states = intervals.ranges if intervals else list(map(number_text, levels)) or states
    draft = incoming.declare(name, states, _KINDS[element.tag])
    comment = _described(_text(look.first("comment")), properties)
    draft.describe(_text(look.first("name")), comment, properties.get("source", ""))
    repair_costs = numbers_in(properties.get("repair_costs", "")).tolist()
    diagnosis = Diagnosis(
        ROLES.get(element.get("diagtype"), Role.NONE),
        tuple(k for k, state in enumerate(listed) if state.get("fault") == "true"),
        float(numbers_in(element.get("obscost") or properties.get("cost", ""))[:1].sum()),
        element.get("mandatory") == "true",
        tuple(repair_costs) if len(repair_costs) == len(listed) else (),
    )
    draft.details.update(diagnosis=diagnosis, static=is_dynamic and not plate)
    # GeNIe keeps properties as they are when the states are edited, so they may no longer fit.
    titles, count = _titles(properties.get("state_titles", "")), len(states)
    for key, value, size in (
        ("levels", tuple(levels), len(levels)),
        ("intervals", intervals, len(edges) - 1),
        ("state_titles", titles, len(titles)),
    ):
        if size == count:
            draft.details[key] = value
        elif value:
            incoming.drop(f"{key.replace('_', ' ')} that do not match the states", name)
    if (colour := look.first("interior").get("color")) != PLAIN_COLOUR:
        draft.set_colour(colour)
    for tag in {part.tag for part in element.children} - _KNOWN - {"expression"}:
        incoming.drop(f"the <{tag}>", name)


def _titles(text: str) -> tuple[str, ...]:
    try:
        return tuple(title for title in json.loads(text) if isinstance(title, str))
    except (ValueError, TypeError, RecursionError):
        return ()


def _chance(incoming: Incoming, draft: Draft, parents: list[Draft], element: Element) -> Definition:
    shape = shape_of(parents, draft)
    if element.tag == "deterministic":
        incoming.place = (results := element.first("resultingstates")).line
        states = list(map(draft.state, results.text.split()))
        shaped(draft, states, shape[:-1])
        return Deterministic.giving(states, shape)
    if element.tag != "noisymax":
        incoming.place = (table := element.first("probabilities")).line
        return incoming.table(draft, parents, numbers_in(table.text))
    incoming.place = element.first("parameters").line
    rows = incoming.distributions(draft, numbers_in(element.first("parameters").text), sum(shape[:-1]) + 1)
    given = NoisyMax.from_parameters(shape, rows)
    strengths = numbers_in(element.first("strengths").text).tolist() or [
        k for n in shape[:-1] for k in range(n)
    ]
    effects = []
    for effect in given.effects:
        order, strengths = strengths[: len(effect)], strengths[len(effect) :]
        if sorted(order) != list(range(len(effect))):
            raise BNError(f"the strengths of {quoted(draft.name)} must list each state of each parent once.")
        effects.append(effect[np.argsort(order)])  # the j-th distribution belongs to the state order[j]
    return NoisyMax.of(effects, given.leak)


def _utility(incoming: Incoming, draft: Draft, element: Element) -> None:
    if element.tag == "utility":
        incoming.fill(draft, numbers_in(element.first("utilities").text))
    elif element.all("expression") or any(parent.kind != UTILITY for parent in draft.parents):
        raise Unsupported(
            f"{quoted(draft.name)} combines utilities by an expression or by decisions. "
            "In GeNIe, give it plain weights."
        )
    else:
        weights = shaped(draft, numbers_in(element.first("weights").text), (len(draft.parents),))
        draft.definition = UtilitySum(tuple(weights.tolist()))


def _transition(incoming: Incoming, element: Element) -> None:
    incoming.place = element.line
    draft = incoming[element["id"]]
    if element.get("order") != "1" or _KINDS.get(element.tag) != CHANCE:
        raise Unsupported(
            f"{quoted(draft.name)} has a temporal arc of order {element.get('order')}, and only chance nodes with "
            "order 1 are supported. In GeNIe, unroll the network and open that."
        )
    earlier = [incoming[name] for name in element.first("parents").text.split()]
    incoming.reserve(draft, parents := [*draft.parents, *earlier])
    ids = tuple(parent.id for parent in earlier)
    draft.details["transition"] = Transition(ids, _chance(incoming, draft, parents, element))


def _cost(incoming: Incoming, element: Element) -> None:
    incoming.place = element.line
    draft, costs = incoming[element["id"]], set(numbers_in(element.first("costs").text).tolist())
    if len(costs) == 1:
        draft.details["diagnosis"] = replace(draft.details["diagnosis"], cost=costs.pop())
    else:
        incoming.drop("the costs that depend on other nodes", draft.name)


def _case(incoming: Incoming, element: Element) -> None:
    findings = {}
    for entry in element.all("evidence"):
        draft = incoming.drafts.get(entry.get("node"))
        if draft and entry.get("state") in draft.states and not entry.get("slice"):
            findings[draft.id] = draft.observed(draft.state(entry["state"]))
        else:
            incoming.drop(
                f"a finding on {quoted(entry.get('node'))} in the case by the name", element.get("name")
            )
    incoming.cases.append(Case(element.get("name"), findings, _text(element.first("comment"))))


def _corners(element: Element) -> list[float]:
    corners: list[float] = numbers_in(element.first("position").text).tolist()
    return corners if len(corners) == 4 and all(map(math.isfinite, corners)) else []


def _place(incoming: Incoming, genie: Element) -> None:
    """Each submodel has a page of its own, so they are set in rows below the main one, each under its name."""
    top = x = bottom = right = 0.0
    for page in (genie, *(element for element in genie.descendants() if element.tag == "submodel")):
        incoming.place = page.line
        parts = [
            (part, box)
            for part in page.children
            if part.tag in ("node", "textbox") and (box := _corners(part))
        ]
        if not parts:
            continue
        lefts, tops, rights, bottoms = zip(*(box for _, box in parts), strict=True)
        dx = dy = 0.0
        if page is genie:
            right = max(rights)
        else:
            if not top or x + max(rights) - min(lefts) > max(right, 1200):
                x, top = 0, bottom + _SUBMODEL_GAP
            dx, dy = x - min(lefts), top - min(tops)
            name = _text(page.first("name")) or page.get("id")
            incoming.add_text_box(x, top - _SUBMODEL_GAP / 2, f"{name}\n{_text(page.first('comment'))}")
            x += max(rights) - min(lefts) + _SUBMODEL_GAP
        bottom = max(bottom, max(bottoms) + dy)
        for part, (x1, y1, x2, y2) in parts:
            if part.tag == "textbox":
                incoming.add_text_box(x1 + dx, y1 + dy, _text(part.first("caption")))
            elif draft := incoming.drafts.get(part.get("id")):
                draft.set_centre((x1 + x2) / 2 + dx, (y1 + y2) / 2 + dy)
    if top:
        incoming.notes.append("Submodels are opened out below the main diagram, each under its name.")
