"""The evidence commands of a node's context menu, on the canvas and in the panel."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from bnengine.errors import quoted
from bnengine.model.node import Node
from bnstudio.control.controller import Controller
from bnstudio.project import findings
from bnstudio.ui.panels.likelihood import ask_likelihood
from bnstudio.ui.widgets import add_action

_MOST_STATES = 100


def add_evidence_actions(
    menu: QMenu, owner: QWidget, controller: Controller, node: Node, state: int | None
) -> None:
    """With a `state` under the pointer, the commands are for that one; otherwise each offers them all."""
    finding = controller.document.findings.get(node.id)
    for verb, toggle, marked in (
        (
            "Observe",
            findings.toggle_observed,
            {finding.state} if finding and not finding.is_intervention else set(),
        ),
        (
            "Do: set to",
            findings.toggle_intervened,
            {finding.state} if finding and finding.is_intervention else set(),
        ),
        ("Rule out", findings.toggle_ruled_out, finding.excluded if finding else set()),
    ):
        holder = menu.addMenu(verb) if state is None else menu
        for k in range(min(len(node.states), _MOST_STATES)) if state is None else [state]:
            text = node.state_labels[k] if state is None else f"{verb} {quoted(node.state_labels[k])}"
            action = add_action(
                holder,
                text,
                partial(controller.apply, "Change evidence", partial(toggle, node=node.id, state=k)),
            )
            action.setCheckable(k in marked)
            action.setChecked(k in marked)
    add_action(menu, "Enter a likelihood…", lambda: ask_likelihood(owner, controller, node))
    add_action(menu, "Take the finding back", partial(retract, controller, [node.id]), finding is not None)


def clear(controller: Controller) -> None:
    controller.apply("Take back evidence", findings.clear)


def retract(controller: Controller, nodes: list[int]) -> None:
    controller.apply("Take back evidence", lambda document: findings.retract(document, nodes))
