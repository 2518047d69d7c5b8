"""Asks for uncertain evidence: how well each state would explain what was seen."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QScrollArea, QSlider, QWidget

from bnengine.errors import BNError, quoted
from bnengine.model.node import Node
from bnstudio.control.controller import Controller
from bnstudio.project import findings
from bnstudio.ui.dialogs import Form
from bnstudio.ui.widgets import column, configured, label, panel

_EXPLANATION = (
    "For each state: how likely is what you saw, if that state is true? Only the ratios matter. "
    "They are combined with the network's own belief, so the bars will differ from them."
)


def _weight(text: str) -> float:
    plain = text.strip().replace(",", ".")
    try:
        top, _, bottom = plain.replace("%", "/100").partition("/")
        return float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        raise BNError(f"{quoted(text)} is not a number.") from None


def _linked_slider(field: QLineEdit, state: str) -> QSlider:
    slider = configured(
        QSlider(Qt.Orientation.Horizontal),
        maximum=100,
        accessibleName=state,
        focusPolicy=Qt.FocusPolicy.NoFocus,
    )

    def follow(text: str) -> None:
        try:
            slider.setValue(round(100 * min(1, max(0, _weight(text)))))
        except BNError:
            return  # half typed

    follow(field.text())
    field.textEdited.connect(follow)
    slider.actionTriggered.connect(lambda _: field.setText(f"{slider.sliderPosition() / 100:g}"))
    return slider


def ask_likelihood(owner: QWidget, controller: Controller, node: Node) -> None:
    finding = controller.document.findings.get(node.id)
    grid = QGridLayout()
    grid.setHorizontalSpacing(12)
    grid.setContentsMargins(0, 0, 4, 0)
    fields = []
    for place, state in enumerate(node.state_labels):
        fields.append(
            configured(
                QLineEdit(f"{finding.weights[place] if finding else 1:.12g}"),
                accessibleName=f"Likelihood of {state}",
                maximumWidth=80,
            )
        )
        for position, widget in enumerate((label(state[:40]), _linked_slider(fields[-1], state), fields[-1])):
            grid.addWidget(widget, place, position)
    grid.setRowStretch(len(fields), 1)
    scroll = configured(QScrollArea(), widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
    scroll.setWidget(panel(grid))
    scroll.setMinimumSize(400, min(grid.sizeHint().height() + 4, 340))

    def keep() -> None:
        after = findings.set_likelihood(
            controller.document, node.id, [_weight(field.text()) for field in fields]
        )
        controller.apply("Enter likelihood", lambda _: after)

    body = column(
        label(node.label, "heading", wrap=True),
        label(_EXPLANATION, "muted", wrap=True),
        scroll,
        spacing=10,
        grow=scroll,
    )
    Form(owner, "Enter a likelihood", body, keep).open()
    fields[0].setFocus()
    fields[0].selectAll()
