"""The inspector dock: the selected node's details, or the network's when no node is selected."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from bnengine.errors import BNError, counted
from bnstudio.control.controller import Controller
from bnstudio.project import edits, roles
from bnstudio.project.document import Document, ends
from bnstudio.project.facts import facts
from bnstudio.project.numbers import amount, parse_amount
from bnstudio.ui.data_grid import show_data
from bnstudio.ui.panels.states_editor import StatesEditor
from bnstudio.ui.panels.swatches import Swatches
from bnstudio.ui.widgets import STRETCH, TextArea, button, column, configured, label, panel, row, show_text

TextEdit = Callable[..., Document]


class Field(QWidget):
    """A captioned text that becomes an undo step when it is left. A refusal appears below it."""

    def __init__(self, controller: Controller, caption: str, hint: str = "", lines: int = 1) -> None:
        super().__init__()
        self._controller, self._caption = controller, caption
        self._edit: TextEdit | None = None
        self._value = ""
        self.editor: QLineEdit | TextArea = QLineEdit() if lines == 1 else TextArea()
        self.editor.setAccessibleName(caption)
        self.editor.setPlaceholderText(hint)
        if lines > 1:
            self.editor.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 14)
        self.problem = label(role="error", wrap=True)
        self.setLayout(column(label(caption, "muted"), self.editor, self.problem, spacing=3))
        self.editor.editingFinished.connect(self._keep)

    def show_value(self, value: str, edit: TextEdit, same_subject: bool) -> None:
        """`edit(document, text=...)` stores the text. Typing under way survives changes to other things."""
        self._edit = edit
        if value != self._value or not same_subject:
            self._value = value
            self._revert()
        self.problem.hide()

    def _revert(self) -> None:
        self.editor.setText(self._value)
        if isinstance(self.editor, QLineEdit) and not self.editor.hasFocus():
            self.editor.setCursorPosition(0)

    def _keep(self) -> None:
        if self._edit and self.editor.text() != self._value:
            self._controller.apply(
                f"Change {self._caption.lower()}", partial(self._edit, text=self.editor.text()), self._refuse
            )

    def _refuse(self, error: BNError) -> None:
        self._revert()
        show_text(self.problem, str(error))


class Inspector(QScrollArea):
    def __init__(self, controller: Controller, fit_editor: QWidget) -> None:
        """`fit_editor` shows itself for a continuous node."""
        super().__init__()
        configured(self, widgetResizable=True, windowTitle="Network", focusPolicy=Qt.FocusPolicy.NoFocus)
        self._controller = controller
        self._subject: object = None
        self.node_fields = {
            "name": Field(controller, "Name"),
            "title": Field(controller, "Title", "Shown instead of the name"),
            "description": Field(controller, "Description", "What does this node mean?", 4),
            "source": Field(controller, "Source", "Where do its numbers come from?", 2),
        }
        self.confidence = Field(controller, "Confidence, in cases", "How many cases is each row worth?")
        self.network_fields = {
            "name": Field(controller, "Name", "Untitled"),
            "description": Field(controller, "Description", "What is this model for?", 7),
        }
        self.states, self._swatches = StatesEditor(controller), Swatches(controller)
        self._summary, self._data_summary = label(role="muted", wrap=True), label(wrap=True)
        view = button("View", lambda: show_data(self, controller.document.data))
        detach = button(
            "Remove", lambda: controller.apply("Remove attached data", partial(edits.attach_data, data=None))
        )
        self._data = panel(
            column(label("Attached data", "muted"), self._data_summary, row(view, detach, STRETCH), spacing=4)
        )
        name, title, *texts = self.node_fields.values()
        self.facts = label(role="muted", wrap=True)
        self._node_page = panel(
            column(name, fit_editor, title, self.states, self.facts, *texts, self.confidence, spacing=10)
        )
        self._colour = panel(column(label("Colour", "muted"), self._swatches, spacing=3))
        self._network_page = panel(column(*self.network_fields.values(), self._data, spacing=10))
        layout = column(self._node_page, self._network_page, self._summary, self._colour, STRETCH, spacing=10)
        layout.setContentsMargins(10, 2, 10, 10)
        self.setWidget(panel(layout))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(258)
        controller.document_changed.connect(self._refresh)
        controller.selection_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        node, selection, document = (
            self._controller.selected_node,
            self._controller.selection,
            self._controller.document,
        )
        subject = node.id if node else "network"
        same, self._subject = subject == self._subject, subject
        if node:
            for key, field in self.node_fields.items():
                field.show_value(
                    getattr(node, key), partial(edits.describe_node, node=node.id, field=key), same
                )
            self.confidence.show_value(
                amount(node.confidence, 12) if node.confidence else "",
                lambda document, text: roles.set_confidence(document, [node.id], parse_amount(text)),
                same,
            )
            self.confidence.setVisible(node.is_chance)
            self.states.show_node(node)
            self.states.setVisible(not (node.is_utility or node.is_continuous))
            show_text(self.facts, " ".join(facts(document.network, node)))
        else:
            for key, field in self.network_fields.items():
                field.show_value(
                    getattr(document.network, key), partial(edits.describe_network, field=key), same
                )
        if (data := document.data) is not None:
            self._data_summary.setText(
                f"{data.source}: {counted(len(data), 'row')}, {counted(len(data.columns), 'column')}"
            )
        self._swatches.refresh()
        show_text(self._summary, "" if node else self._describe())
        self.setWindowTitle("Node" if node else "Selection" if selection else "Network")
        self._node_page.setVisible(node is not None)
        self._network_page.setVisible(not selection)
        self._data.setVisible(data is not None)
        self._colour.setVisible(bool(selection.nodes))

    def _describe(self) -> str:
        selection, network = self._controller.selection, self._controller.document.network
        if not selection:
            return f"{network.size_text}.\nSelect a node to edit it."
        if selection.nodes:
            return f"{counted(len(selection.nodes), 'node')} selected. Edit > Align lines them up."
        if selection.arcs:
            arcs = [
                " → ".join(network.by_id[node].label for node in ends(arc))
                + ", in the next slice" * (arc[0] < 0)
                for arc in sorted(selection.arcs)[:8]
            ]
            return "\n".join(
                [*arcs, "", "Delete removes an arc. The parent is then averaged out of its child's table."]
            )
        return "Double-click a note to change its text."
