"""What a node's states stand for: absence, or faults."""

from itertools import chain

from bnengine.model.node import Node, Role

_PRESENT = "present yes true positive abnormal failed faulty broken down on high 1"
_ABSENT = (
    "absent no false none negative normal ok okay healthy working works fine good intact off never f n 0"
)


def absent_state(node: Node) -> int:
    """The one state that is no fault, or else one whose name says so, or else the last."""
    faults, states = node.diagnosis.faults, range(len(node.states))
    if faults and len(faults) == len(states) - 1:
        return next(state for state in states if state not in faults)
    names = [label.strip().casefold().replace("_", " ") for label in node.state_labels]
    named = (names.index(word) for word in _ABSENT.split() if word in names)
    negated = (state for state, name in enumerate(names) if name.startswith(("no ", "not ", "non")))
    others = (1 - state for state, name in enumerate(names) if len(names) == 2 and name in _PRESENT.split())
    return next(chain(named, negated, others, [states[-1]]))


def present_states(node: Node) -> tuple[bool, ...]:
    absent = absent_state(node)
    return tuple(state != absent for state in range(len(node.states)))


def fault_states(node: Node) -> tuple[int, ...]:
    """None unless it has that role. If it names none, all but its absent state."""
    if node.diagnosis.role is not Role.FAULT or not node.is_chance:
        return ()
    return node.diagnosis.faults or tuple(k for k, present in enumerate(present_states(node)) if present)


def usual_state(node: Node) -> int:
    """The one that people ask about: its first fault, or else its first that is not absence."""
    return (*fault_states(node), int(absent_state(node) == 0 and len(node.states) > 1))[0]
