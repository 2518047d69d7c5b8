"""The wizard's first page: how the file was read, with every guess open to change."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QSplitter, QStackedWidget, QWidget

from bnengine.data.dialect import EXTENSIONS, SEPARATORS, Dialect
from bnengine.data.table import DataTable
from bnengine.errors import BNError, counted
from bnengine.progress import Progress
from bnstudio.control.jobs import Job, Jobs
from bnstudio.project.examples import SAMPLE_DATA
from bnstudio.ui.data_grid import DataGrid
from bnstudio.ui.dialogs import FileChooser, show_list
from bnstudio.ui.widgets import STRETCH, ElidedLabel, button, column, configured, label, panel, row, set_role
from bnstudio.ui.wizards.column_list import ColumnList

_WELCOME = "Choose a CSV or TSV file with one row per case and one column per variable."


def _read(path: Path, dialect: Dialect, progress: Progress) -> tuple[DataTable, Dialect]:
    from bnengine.data.reading import read_with_dialect  # loads pyarrow

    reading = read_with_dialect(path, dialect, progress)
    return reading.table, reading.dialect


class DataPage(QWidget):
    changed = Signal()

    def __init__(self, jobs: Jobs, chooser: FileChooser) -> None:
        super().__init__()
        self._jobs = jobs
        self._path: Path | None = None
        self._reading: Job | None = None
        self.table: DataTable | None = None
        self._file, self.message = ElidedLabel("strong"), label(_WELCOME, "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.separator = configured(QComboBox(), accessibleName="Separator")
        self.separator.addItems(list(SEPARATORS.values()))
        self._first_line = configured(
            QSpinBox(), minimum=1, maximum=1_000_000, accessibleName="First line", keyboardTracking=False
        )
        self._header = configured(QCheckBox("The first row names the columns"), checked=True)
        self._options = panel(
            row(
                label("Separator", "muted"),
                self.separator,
                label("   Table starts at line", "muted"),
                self._first_line,
                label(" "),
                self._header,
                STRETCH,
            )
        )
        self._options.setEnabled(False)
        self.columns, self._grid = ColumnList(), DataGrid()
        self._notes = label(role="muted", wrap=True)
        self._all_notes = button(
            "All notes",
            lambda: show_list(self, "How the file was read", self.table.notes if self.table else ()),
        )
        preview = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        preview.addWidget(self.columns)
        preview.addWidget(self._grid)
        self._body = QStackedWidget()
        self._body.addWidget(self.message)
        self._body.addWidget(
            panel(column(preview, row(self._notes, self._all_notes, grow=self._notes), grow=preview))
        )
        choose = button(
            "Choose a file…",
            lambda: chooser.to_open("Choose the data", {"Tables": EXTENSIONS}, self.read, self),
        )
        sample = button("Use the sample data", lambda: self.read(SAMPLE_DATA))
        self.setLayout(
            column(
                row(choose, sample, self._file, spacing=10, grow=self._file),
                self._options,
                self._body,
                spacing=10,
                grow=self._body,
            )
        )
        self.separator.activated.connect(lambda: self._reread(Dialect(self._separator())))
        self._first_line.valueChanged.connect(lambda line: self._reread(Dialect(self._separator(), line)))
        self._header.clicked.connect(
            lambda on: self._reread(Dialect(self._separator(), self._first_line.value(), on))
        )
        self.columns.itemChanged.connect(self.changed)

    def _separator(self) -> str:
        return list(SEPARATORS)[self.separator.currentIndex()]

    def read(self, path: Path) -> None:
        self._path = path
        self._reread(Dialect())

    def cancel(self) -> None:
        if self._reading:
            self._reading.cancel()

    def _reread(self, dialect: Dialect) -> None:
        assert self._path
        path = self._path
        self.cancel()
        self._file.setText(path.name)
        self._say(f"Reading {path.name}…", "muted")
        self._reading = self._jobs.run(
            lambda progress: _read(path, dialect, progress), self._show, self._refuse
        )

    def _say(self, text: str, role: str) -> None:
        self.table = None
        self.message.setText(text)
        set_role(self.message, role)
        self._body.setCurrentIndex(0)
        self._options.setEnabled(True)
        self.changed.emit()

    def _refuse(self, error: BNError) -> None:
        self._say(str(error), "error")

    def _show(self, outcome: tuple[DataTable, Dialect]) -> None:
        table, dialect = outcome
        self.table = table
        self.separator.setCurrentIndex(list(SEPARATORS).index(dialect.separator or ","))
        self._first_line.blockSignals(True)
        self._first_line.setValue(dialect.first_line or 1)
        self._first_line.blockSignals(False)
        self._header.setChecked(bool(dialect.has_header))
        self._file.setText(
            f"{table.source}: {counted(len(table), 'row')}, {counted(len(table.columns), 'column')}"
        )
        self._notes.setText(" ".join(table.notes[:3])[:400] or "Every row and value was read as it stands.")
        self._all_notes.setVisible(len(table.notes) > 3 or sum(map(len, table.notes)) > 390)
        self.columns.show_table(table)
        self._grid.show_table(table)
        self._body.setCurrentIndex(1)
        self.changed.emit()
