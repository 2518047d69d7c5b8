"""The selected column: what it is, and its states or cut points."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from bnengine.data.choices import Kind
from bnengine.data.spelling import natural_order
from bnstudio.control.importing import Import
from bnstudio.ui.importing.column_list import usual_kind
from bnstudio.ui.importing.cuts_editor import CutsEditor
from bnstudio.ui.importing.values_editor import ValuesEditor
from bnstudio.ui.widgets import ElidedLabel, column, combo, label, row, show_text, tool_button

_KINDS = {Kind.STATES: "States", Kind.NUMBERS: "Numbers", Kind.WEIGHT: "Weight", Kind.IGNORED: "Left out"}


class ColumnEditor(QWidget):
    def __init__(self, source: Import) -> None:
        super().__init__()
        self._source, self._heading = source, ""
        self._title, self.problem = ElidedLabel("strong"), label(role="error", wrap=True)
        self.kind = combo("Type", {str(kind): title for kind, title in _KINDS.items()}, self._use_kind)
        nodes = sorted(
            (node for node in source.network or () if not node.is_utility),
            key=lambda node: natural_order(node.label),
        )
        self.node = combo(
            "Node", {"": "No node", **{node.name: node.label for node in nodes}}, self._use_node
        )
        if not source.network:
            self.node.hide()
        reset = tool_button(
            "restore", "Forget my choices for this column", lambda: source.reset(self._heading)
        )
        self.values, self.cuts = ValuesEditor(source), CutsEditor(source, self.complain)
        self._remark = label(role="muted", wrap=True)
        self._remark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        for page in (self.values, self.cuts, self._remark):
            self._pages.addWidget(page)
        top = row(self._title, self.node, self.kind, reset, grow=self._title)
        self.setLayout(column(top, self.problem, self._pages, grow=self._pages))
        self.setMinimumWidth(400)
        source.refused.connect(self.complain)

    def complain(self, text: str) -> None:
        show_text(self.problem, text)

    def show_column(self, heading: str | None) -> None:
        if heading is None or (preview := self._source.preview) is None:
            return
        self._heading, part, node = heading, preview.reading.coded[heading], preview.nodes.get(heading)
        left_out = (
            part.kind is not Kind.WEIGHT and not self._source.network and not self._source.is_used(heading)
        )
        self._title.setText(heading)
        self.kind.setCurrentIndex(list(_KINDS).index(Kind.IGNORED if left_out else part.kind))
        self.node.setCurrentIndex(self.node.findData(node.name if node else ""))
        self.complain(preview.problems.get(heading, ""))
        if part.kind is Kind.WEIGHT or not part.column:
            counting = "Each row counts as this many cases."
            self._remark.setText(
                counting if part.column else f"This column {part.objection}. That is too many for states."
            )
            self._pages.setCurrentWidget(self._remark)
        elif part.column.numbers is not None:
            self.cuts.show_column(heading, part.column)
            self._pages.setCurrentWidget(self.cuts)
        else:
            self.values.show_column(heading, part)
            self._pages.setCurrentWidget(self.values)

    def _use_kind(self, kind: str) -> None:
        self._source.choose(self._heading, kind=Kind(kind))

    def _use_node(self, name: str) -> None:
        assert self._source.preview
        part = self._source.preview.reading.coded[self._heading]
        self._source.choose(
            self._heading, name=name, kind=usual_kind(part) if name else Kind.IGNORED, states={}
        )
