"""The columns of a file, each with its type, histogram and gaps, and a tick to use it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from bnengine.data.choices import Kind
from bnengine.errors import counted
from bnengine.model.intervals import number_text
from bnstudio.control.importing import Import
from bnstudio.ui.cpt.model import Index
from bnstudio.ui.importing.histogram import Scale
from bnstudio.ui.sharing import as_shown, share
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import configured, tooltip

if TYPE_CHECKING:
    from bnengine.data.coding import Coded

_COUNTS = Qt.ItemDataRole.UserRole
_MOST_BARS = 24


def usual_kind(part: "Coded") -> Kind:
    return Kind.NUMBERS if part.column and part.column.numbers is not None else Kind.STATES


class ColumnList(QTreeWidget):
    needs_a_node = Signal()

    def __init__(self, source: Import) -> None:
        super().__init__()
        share(self, lambda: as_shown(self))
        configured(self, accessibleName="Columns", rootIsDecorated=False, uniformRowHeights=True)
        self._source = source
        self._shown: dict[str, tuple[QTreeWidgetItem, object]] = {}
        self.setHeaderLabels(["Column", "Values", "Gaps", "Read as"])
        for place, width in enumerate((170, 90, 58)):
            self.setColumnWidth(place, width)
        self.setItemDelegateForColumn(1, _Histogram(self))
        self.itemChanged.connect(self._tick)

    @property
    def heading(self) -> str | None:
        return item.text(0) if (item := self.currentItem()) else None

    def refresh(self) -> None:
        assert self._source.preview
        coded = self._source.preview.reading.coded
        self.blockSignals(True)
        if list(self._shown) != list(coded):
            self.clear()
            self._shown = {heading: (QTreeWidgetItem(self, [heading]), None) for heading in coded}
            troubled = [*self._source.preview.problems, *filter(self._source.is_used, coded), *coded]
            self.setCurrentItem(self._shown[troubled[0]][0])
        for heading, part in coded.items():
            item, earlier = self._shown[heading]
            if part is not earlier and (column := part.column):
                counts = (
                    column.counts
                    if column.numbers is None
                    else Scale.of(column.numbers, ()).counts(_MOST_BARS)
                )
                item.setData(1, _COUNTS, counts[:_MOST_BARS].tolist())
                item.setText(2, f"{column.gaps:,}" if column.gaps else "")
            text, colour = self._summary(heading, part)
            item.setText(3, text)
            item.setToolTip(3, tooltip(text))
            item.setForeground(3, QColor(colour))
            used = self._source.is_used(heading) or part.kind is Kind.WEIGHT
            item.setCheckState(0, Qt.CheckState.Checked if used else Qt.CheckState.Unchecked)
            self._shown[heading] = item, part
        self.blockSignals(False)

    def _summary(self, heading: str, part: "Coded") -> tuple[str, str]:
        colours, preview, column = theme.colours, self._source.preview, part.column
        assert preview
        if part.kind in (Kind.IGNORED, Kind.WEIGHT):
            return "Left out" if part.kind is Kind.IGNORED else "The weight of each row", colours.muted
        if heading in preview.problems:
            return f"Does not fit the node {preview.nodes[heading].label}", colours.danger
        if self._source.network:
            node = preview.nodes.get(heading)
            return (
                (f"The node {node.label}", colours.text) if node else ("No node has this name", colours.muted)
            )
        if part.objection or not column:
            return f"Left out: it {part.objection}", colours.caution
        if column.intervals:
            return (
                f"Numbers, cut at {', '.join(map(number_text, column.intervals.edges[1:-1])) or 'no point'}",
                colours.text,
            )
        return f"{counted(len(column.states), 'state')}: {', '.join(column.states[:30])}", colours.text

    def _tick(self, item: QTreeWidgetItem) -> None:
        assert self._source.preview
        heading, ticked = item.text(0), item.checkState(0) == Qt.CheckState.Checked
        part = self._source.preview.reading.coded[heading]
        self.setCurrentItem(item)
        self._source.choose(heading, kind=usual_kind(part) if ticked else Kind.IGNORED)
        if ticked and self._source.network and part.kind is not Kind.IGNORED:
            self.needs_a_node.emit()


class _Histogram(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        counts, area = index.data(_COUNTS) or [], QRectF(option.rect).adjusted(8, 4, -8, -4)
        for place, count in enumerate(counts):
            step, height = (
                min(area.width() // len(counts), 14),
                max(area.height() * count / max(*counts, 1), 1),
            )
            painter.fillRect(
                QRectF(area.x() + place * step, area.bottom() - height, step - 1, height),
                QColor(theme.colours.bar),
            )
