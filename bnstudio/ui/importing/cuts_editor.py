"""How a column of numbers is cut into states."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from bnengine.data.choices import BINNINGS, Binning
from bnengine.data.spelling import number_in
from bnengine.data.table import Column
from bnengine.errors import quoted
from bnengine.limits import MAX_BINS
from bnengine.model.intervals import number_text
from bnstudio.control.importing import Import
from bnstudio.ui.importing.histogram import CutsHistogram
from bnstudio.ui.widgets import STRETCH, column, combo, configured, label, panel, row


class CutsEditor(QWidget):
    def __init__(self, source: Import, complain: Callable[[str], None]) -> None:
        super().__init__()
        self._source, self._complain = source, complain
        self._heading, self._binning, self._cuts = "", Binning(), tuple[float, ...]()
        titles = {
            method: title if method == "k-means" else title[0].upper() + title[1:]
            for method, title in BINNINGS.items()
        }
        self.method = combo("Cut by", titles, self._use_method)
        self.count = configured(
            QSpinBox(),
            minimum=2,
            maximum=MAX_BINS,
            suffix=" states",
            accessibleName="States",
            keyboardTracking=False,
        )
        self.target = combo("To predict", {}, lambda target: self._use(Binning("mdl", target=target)))
        self.histogram = CutsHistogram()
        self.points = configured(
            QLineEdit(), accessibleName="Cut points", toolTip="Numbers with spaces between them"
        )
        self.missing = configured(
            QLineEdit(),
            accessibleName="Missing values",
            placeholderText="such as -999",
            maximumWidth=120,
            toolTip="Numbers that stand for a gap, with spaces between them",
        )
        points = row(label("Drag or type cuts", "muted"), self.points)
        self._cutting = panel(row(self.method, self.count, self.target, STRETCH))
        self._points = panel(points)
        footer = row(self._points, label("Gaps", "muted"), self.missing, grow=self._points)
        self.setLayout(column(self._cutting, self.histogram, footer, grow=self.histogram))
        self.count.valueChanged.connect(lambda count: self._use(replace(self._binning, count=count)))
        self.histogram.cuts_chosen.connect(self._cut_at)
        self.points.editingFinished.connect(self._type_cuts)
        self.missing.editingFinished.connect(self._type_missing)

    def show_column(self, heading: str, shown: Column) -> None:
        preview = self._source.preview
        assert preview and shown.numbers is not None and shown.intervals and shown.binning
        node = preview.nodes.get(heading)
        intervals = node.intervals if node else shown.intervals
        self._heading, self._binning = heading, shown.binning
        self._cuts = intervals.edges[1:-1] if intervals else ()
        method = self._binning.method
        self.method.setCurrentIndex(self.method.findData(method))
        self.count.blockSignals(True)
        self.count.setValue(self._binning.count)
        self.count.blockSignals(False)
        self.count.setVisible(method not in ("mdl", "cuts"))
        self.target.clear()
        for other in (
            other for other in preview.reading.coded if other != heading and self._source.is_used(other)
        ):
            self.target.addItem(f"to predict {other}", other)
        self.target.setCurrentIndex(self.target.findData(self._binning.target))
        self.target.setVisible(method == "mdl")
        self.histogram.show_numbers(shown.numbers, self._cuts)
        self.points.setText("  ".join(map(number_text, self._cuts)))
        self.missing.setText("  ".join(self._source.choice(heading).missing))
        self._cutting.setVisible(not self._source.network)
        for control in (self.histogram, self._points):
            control.setEnabled(not self._source.network)  # the node's own intervals decide

    def _use(self, binning: Binning) -> None:
        self._source.choose(self._heading, binning=binning)

    def _use_method(self, method: str) -> None:
        if method == "cuts":
            self._cut_at(self._cuts or (self.histogram.scale.value(0.5),))
        elif method != "mdl":
            self._use(Binning(method, self._binning.count))
        elif self.target.count():
            self._use(Binning(method, target=self.target.itemData(self.target.count() - 1)))
        else:
            self._complain("Supervised MDL needs another column to predict.")

    def _cut_at(self, cuts: tuple[float, ...]) -> None:
        self._use(Binning("cuts", self._binning.count, cuts=tuple(sorted(set(cuts)))))

    def _type_cuts(self) -> None:
        if self.points.isModified():
            self.points.setModified(False)
            words = [word.rstrip(",") for word in self.points.text().replace(";", " ").split()]
            numbers = [
                float(number)
                for number in map(number_in, words)
                if number is not None and abs(number) < 1e150
            ]
            if 0 < len(words) == len(numbers) < MAX_BINS:
                self._cut_at(tuple(numbers))
            else:
                self._complain(
                    f"Type cut points with spaces between them, such as 18 40 65, not {quoted(self.points.text())}."
                )

    def _type_missing(self) -> None:
        if self.missing.isModified():
            self.missing.setModified(False)
            self._source.choose(
                self._heading, missing=tuple(word.rstrip(",") for word in self.missing.text().split())
            )
