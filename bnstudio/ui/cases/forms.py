"""Naming a case, and saying what is expected of it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from bnengine.data.spelling import natural_order
from bnengine.edits.cells import parse_share
from bnengine.errors import BNError, quoted
from bnengine.model.evidence import Claim, Expectation
from bnengine.model.meanings import fault_states, usual_state
from bnengine.model.network import unused_name
from bnstudio.control.controller import Controller
from bnstudio.project import saved_cases
from bnstudio.project.document import Document
from bnstudio.project.numbers import decimal
from bnstudio.ui.dialogs import Form
from bnstudio.ui.widgets import TextArea, column, combo, configured, label, row

_CLAIMS = {Claim.FIRST.value: "ranks first", Claim.ABOVE.value: "is above", Claim.BELOW.value: "is below"}


def _ask_name(
    owner: QWidget, controller: Controller, title: str, texts: tuple[str, str], edit: Callable[..., Document]
) -> None:
    name = configured(QLineEdit(texts[0]), accessibleName="Name of the case")
    name.selectAll()
    description = configured(TextArea(), plainText=texts[1], accessibleName="Description", maximumHeight=80)

    def keep() -> None:
        after = edit(controller.document, name=name.text(), description=description.text())
        controller.apply(title, lambda _: after)

    Form(
        owner, title, column(label("Name", "muted"), name, label("Description", "muted"), description), keep
    ).open()


def ask_to_save(owner: QWidget, controller: Controller) -> None:
    cases = controller.document.cases
    name = unused_name(f"Case {len(cases) + 1}", [case.name for case in cases])
    _ask_name(owner, controller, "Save the findings as a case", (name, ""), saved_cases.save_case)


def ask_to_rename(owner: QWidget, controller: Controller, place: int) -> None:
    case = controller.document.cases[place]
    _ask_name(
        owner,
        controller,
        "Rename the case",
        (case.name, case.description),
        partial(saved_cases.describe_case, place=place),
    )


def ask_expectation(
    owner: QWidget, controller: Controller, place: int, earlier: Expectation | None = None
) -> None:
    """Add one to a case, or change an `earlier` one."""
    network, case = controller.document.network, controller.document.cases[place]
    nodes = sorted(
        (node for node in network if node.is_chance),
        key=lambda node: (not fault_states(node), node.id in case.findings, natural_order(node.label)),
    )
    if not nodes:
        raise BNError("There is no node to expect anything of.")
    subject, state = combo("Node", {node.id: node.label for node in nodes}), combo("State", {})
    claim = combo("Claim", _CLAIMS)
    bound = configured(QLineEdit("80%"), accessibleName="Bound", maximumWidth=80)

    def list_states() -> None:
        node = network.by_id[subject.currentData()]
        state.clear()
        state.addItems(node.state_labels)
        state.setCurrentIndex(usual_state(node))

    subject.currentIndexChanged.connect(list_states)
    claim.currentIndexChanged.connect(lambda: bound.setEnabled(claim.currentData() != Claim.FIRST))
    list_states()
    bound.setEnabled(False)
    if earlier:
        subject.setCurrentIndex(subject.findData(earlier.node))
        state.setCurrentIndex(earlier.state)
        claim.setCurrentIndex(claim.findData(earlier.claim.value))
        bound.setText(f"{decimal(100 * (0.8 if earlier.claim is Claim.FIRST else earlier.bound), 12, 100)}%")

    def keep() -> None:
        limit = parse_share(bound.text()) if bound.isEnabled() else 0.0
        expected = Expectation(subject.currentData(), state.currentIndex(), Claim(claim.currentData()), limit)
        listed = [expected if each == earlier else each for each in case.expectations] + [expected]
        controller.apply(
            "Expect an answer", partial(saved_cases.set_expectations, place=place, expectations=listed)
        )

    meaning = "A fault ranks first among all faults, and any other state among those of its node."
    body = column(
        label(f"For {quoted(case.name)}, expect that", wrap=True),
        row(subject, state, claim, bound),
        label(meaning, "muted", wrap=True),
        spacing=10,
    )
    Form(owner, "Expect an answer", body, keep).open()
