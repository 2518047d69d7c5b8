"""DNE to a network."""

import math
import re
from collections.abc import Sequence

import numpy as np

from bnengine.errors import BNError, FileFormatError, quoted
from bnengine.formats.blocks import Block, read_blocks
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.incoming import (
    CHANCE,
    DECISION,
    UTILITY,
    Draft,
    Incoming,
    Unsupported,
    is_number,
    no_numbers,
    one_line,
    shape_of,
    shaped,
)
from bnengine.formats.scanner import LONG_STRING, Scanner
from bnengine.limits import check_table_size
from bnengine.model.definition import Definition
from bnengine.model.evidence import Finding
from bnengine.model.intervals import Intervals, number_text
from bnengine.model.node import Transition
from bnengine.model.table import Deterministic

_KINDS = {"NATURE": CHANCE, "DECISION": DECISION, "UTILITY": UTILITY}
_UNDEFINED = ("@undef", "@imposs", "*")
_SLICES = 10
_TEXT_BOX_HALF = 100, 20  # Netica gives a caption's centre


def read(text: str) -> NetworkFile:
    scanner = Scanner(text, string=LONG_STRING)
    nets = read_blocks(scanner).find("bnet")
    if len(nets) != 1:
        raise FileFormatError(f"expected one “bnet” but found {len(nets)}.")
    incoming, net, variables = Incoming(scanner.line_of), nets[0], []
    with incoming.located():
        for block in net.blocks:
            incoming.place = block.place
            kind = block.text("kind").upper() or "NATURE"
            if block.keyword == "define" or (block.keyword == "node" and len(block.words) > 2):
                raise Unsupported("it uses inheritance (define). Open it in Netica and save it again.")
            if kind == "DISCONNECTED":
                raise Unsupported(
                    f"{quoted(block.words[-1])} is a disconnected link, so this is a fragment of a model. "
                    "In Netica, connect it to its parents and save the whole."
                )
            if block.keyword == "node" and kind == "CONSTANT":
                _caption(incoming, block)
            elif block.keyword == "node":
                variables.append((block, _declare(incoming, block, kind)))
        for block, draft in variables:
            incoming.place = block.place
            _define(incoming, block, draft)
            _finding(incoming, block, draft)
        _colour(incoming, net)
        name = net.text("title") or net.words[-1]
        slices = _SLICES * any("transition" in draft.details for _, draft in variables)
        return incoming.finish(name * (name != "Unnamed"), net.text("comment"), slices)


def _centre(block: Block) -> Sequence[float]:
    centres = (visual.numbers("center").tolist() for visual in block.find("visual"))
    return next((centre for centre in centres if len(centre) == 2), ())


def _caption(incoming: Incoming, block: Block) -> None:
    title, value = block.text("title") or block.words[-1], block.text("value")
    x, y = _centre(block) or (0, 0)
    text = "\n".join([f"{title} = {value}" if value else title, block.text("comment")])
    incoming.add_text_box(x - _TEXT_BOX_HALF[0], y - _TEXT_BOX_HALF[1], text)


def _declare(incoming: Incoming, block: Block, kind: str) -> Draft:
    name, levels = block.words[-1], block.numbers("levels").tolist()
    if kind not in _KINDS:
        raise no_numbers(name, f"of kind {kind}", "Netica")
    states, titles = block.names("states"), tuple(map(one_line, block.names("statetitles")))
    intervals = None
    if kind == "UTILITY":
        titles, levels = (), []
    elif block.text("discrete").upper() == "FALSE":
        if len(levels) < 2:
            raise no_numbers(name, "a continuous node without intervals", "Netica")
        intervals, levels = Intervals(tuple(levels), right_closed=False), []
    if not states and all(titles) and titles:
        states, titles = list(titles), ()
    if not states:
        count = check_table_size(name, [max(int(np.nan_to_num(block.numbers("numstates")[:1].sum())), 0)])
        states = (
            intervals.ranges
            if intervals
            else list(map(number_text, levels)) or [f"state{k}" for k in range(count)]
        )
    draft = incoming.declare(name, states, _KINDS[kind])
    draft.describe(block.text("title"), block.text("comment"))
    draft.details.update(
        levels=tuple(levels), intervals=intervals, state_titles=titles if any(titles) else ()
    )
    draft.node()  # refuses levels or titles that do not match the states
    if centre := _centre(block):
        draft.set_centre(*centre)
    return draft


def _define(incoming: Incoming, block: Block, draft: Draft) -> None:
    names = block.names("parents")
    delays = shaped(
        draft, block.numbers("delays") if "delays" in block else np.zeros(len(names)), (len(names),)
    )
    if delays.any() and (not set(delays.tolist()) <= {0, 1} or draft.kind != CHANCE):
        raise Unsupported(
            f"{quoted(draft.name)} has time delays, and only chance nodes with a delay of 1 are supported. "
            "In Netica, expand time and open the result."
        )
    incoming.link(draft, [name for name, delay in zip(names, delays, strict=True) if not delay])
    has_table = "probs" in block or "functable" in block
    if "equation" in block and draft.kind != DECISION:
        if not has_table:
            raise Unsupported(
                f"{quoted(draft.name)} has an equation and no table. In Netica, choose Table > Equation to Table "
                "and save the file again."
            )
        stale = block.text("eqndirty").upper() == "TRUE"
        incoming.drop(
            "the equation, which Netica marks as newer than the table," if stale else "the equation",
            draft.name,
        )
    if not has_table:
        return
    incoming.place = block.fields["probs" if "probs" in block else "functable"][0]
    if draft.kind == DECISION:
        incoming.drop("the stored policy", draft.name)
    elif draft.kind == UTILITY:
        incoming.fill(draft, block.numbers("functable", _UNDEFINED))
    elif delays.any():
        incoming.reserve(draft, parents := [incoming[name] for name in names])
        order = np.argsort(delays, kind="stable").tolist()
        earlier = tuple(parents[axis].id for axis in order[len(draft.parents) :])
        draft.details["transition"] = Transition(
            earlier, _chance(incoming, block, draft, parents).with_parents_in(order)
        )
    else:
        draft.definition = _chance(incoming, block, draft, draft.parents)
        if "numcases" in block:
            incoming.set_experience(draft, block.numbers("numcases", _UNDEFINED))


def _chance(incoming: Incoming, block: Block, draft: Draft, parents: Sequence[Draft]) -> Definition:
    shape = shape_of(parents, draft)
    if "probs" not in block:
        words = block.names("functable")
        states = {word: _state(draft, word) for word in set(words)}
        return Deterministic.giving(
            shaped(draft, list(map(states.__getitem__, words)), shape[:-1]).tolist(), shape
        )
    numbers, rows = block.numbers("probs", _UNDEFINED), math.prod(shape[:-1])
    if numbers.size == rows * (shape[-1] - 1):  # old files leave out each row's last probability
        numbers = numbers.reshape(rows, shape[-1] - 1)
        numbers = np.column_stack([numbers, np.maximum(1 - numbers.sum(axis=1), 0).round(15)])
    return incoming.table(draft, parents, numbers)


def _state(draft: Draft, word: str) -> int:
    """By name, by `#index` or by value; -1 if it is undefined."""
    if word in _UNDEFINED:
        return -1
    if re.fullmatch("#[0-9]{1,6}", word) and int(word[1:]) < len(draft.states):
        return int(word[1:])
    if word not in draft.states and is_number(word):
        if intervals := draft.details["intervals"]:
            return int(intervals.states_of(np.array([float(word)]))[0])
        if float(word) in draft.details["levels"]:
            return int(draft.details["levels"].index(float(word)))
    return draft.state(word)


def _finding(incoming: Incoming, block: Block, draft: Draft) -> None:
    word = block.text("evidence") or block.text("value")
    if draft.kind == UTILITY:
        return
    if word and (state := _state(draft, word)) >= 0:
        incoming.findings[draft.id] = draft.observed(state)
    elif "likelihood" in block:
        try:
            incoming.findings[draft.id] = Finding.likelihood(
                draft.node(), block.numbers("likelihood").tolist()
            )
        except BNError:
            incoming.drop("the likelihood", draft.name)


def _colour(incoming: Incoming, net: Block) -> None:
    """The user's node sets give the colours; a later one has priority."""
    members = {block.words[-1]: block.names("nodes") for block in net.find("nodeset")}
    for look in (look for visual in net.find("visual")[:1] for look in visual.find("nodeset")):
        if "builtin" not in look and "disabled" not in look:
            for name in incoming.drafts.keys() & members.get(look.words[-1], ()):
                incoming[name].set_colour(look.text("color").lower().removeprefix("0x").zfill(6)[-6:])
