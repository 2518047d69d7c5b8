"""Puts the parts of the import page together."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from bnengine.data.choices import EXTENSIONS, Dialect
from bnengine.data.table import DataTable
from bnengine.errors import counted, listing
from bnengine.model.network import Network
from bnstudio.control.importing import Import
from bnstudio.control.jobs import Jobs
from bnstudio.project.examples import SAMPLE_DATA
from bnstudio.ui.busy import show_busy
from bnstudio.ui.data_grid import DataGrid
from bnstudio.ui.dialogs import FileChooser, show_list
from bnstudio.ui.importing.column_editor import ColumnEditor
from bnstudio.ui.importing.column_list import ColumnList
from bnstudio.ui.importing.dialect_bar import DialectBar
from bnstudio.ui.widgets import ElidedLabel, button, column, label, panel, row, set_role

_WELCOME = (
    "Choose a table with one row per case and one column per variable.\n"
    "It can be a CSV or other text file, a Netica case file, an Excel or LibreOffice workbook, or Parquet."
)


class DataPage(QWidget):
    """With a `network`, columns and states are matched to its nodes."""

    def __init__(self, jobs: Jobs, chooser: FileChooser, network: Network | None = None) -> None:
        super().__init__()
        show_busy()  # the wizard round it has hundreds of widgets
        self.source = source = Import(self, jobs, network)
        self._file, self.message = ElidedLabel("strong"), label(_WELCOME, "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.columns, self.editor, self.grid = ColumnList(source), ColumnEditor(source), DataGrid()
        self.notes = ElidedLabel("muted")
        self._all_notes = button("", lambda: show_list(self, "How the file was read", self._notes()))
        self._all_notes.setStyleSheet("padding: 2px 10px")
        above = QSplitter(childrenCollapsible=False, handleWidth=12)
        preview = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        for splitter, parts, sizes in (
            (above, (self.columns, self.editor), [600, 420]),
            (preview, (above, self.grid), [290, 130]),
        ):
            for part in parts:
                splitter.addWidget(part)
            splitter.setSizes(sizes)
        self._body = QStackedWidget()
        self._body.addWidget(self.message)
        self._body.addWidget(
            panel(column(preview, row(self.notes, self._all_notes, grow=self.notes), grow=preview))
        )
        self.choose = button(
            "Choose a file…",
            lambda: chooser.to_open("Choose the data", {"Tables": EXTENSIONS}, self.read, self),
        )
        top = row(self.choose, self._file, spacing=10, grow=self._file)
        if network is None:
            top.insertWidget(1, button("Use the sample data", lambda: self.read(SAMPLE_DATA)))
        bar = DialectBar(source)
        self.setLayout(column(top, bar, self._body, spacing=10, grow=self._body))
        QShortcut(QKeySequence.StandardKey.Undo, self, source.undo)
        source.changed.connect(self._refresh)
        self.columns.currentItemChanged.connect(self._show_column)
        self.columns.needs_a_node.connect(self.editor.node.showPopup)

    @property
    def table(self) -> DataTable:
        assert self.source.preview
        return self.source.preview.reading.table

    def read(self, path: Path) -> None:
        self.source.read(path, Dialect())

    def _notes(self) -> list[str]:
        network, preview = self.source.network, self.source.preview
        assert preview
        fed = {node.id for node in preview.nodes.values()}
        unfed = [node.label for node in network or () if node.id not in fed and not node.is_utility]
        return [*[f"No column for {listing(unfed)}."] * bool(unfed), *self.table.notes]

    def _refresh(self) -> None:
        source = self.source
        assert source.path
        self._body.setCurrentIndex(source.preview is not None)
        if source.preview is None:
            self._file.setText(source.path.name)
            self.message.setText(source.problem or f"Reading {source.path.name}…")
            set_role(self.message, "error" if source.problem else "muted")
            return
        sheet, notes = source.preview.reading.sheet, self._notes()
        rows = len(next(iter(sheet.columns.values())).indexes)
        used = sum(map(source.is_used, sheet.columns))
        self._file.setText(
            f"{source.path.name}: {counted(rows, 'row')}, using {used:,} of {counted(len(sheet.columns), 'column')}"
        )
        self.notes.setText(" ".join(notes[:8]) or "Every row and value was read as it stands.")
        self._all_notes.setText(f"Show {counted(len(notes), 'note')}")
        self._all_notes.setVisible(bool(notes))
        self.columns.refresh()
        self.grid.show_table(self.table)
        self._show_column()

    def _show_column(self) -> None:
        self.editor.show_column(heading := self.columns.heading)
        if heading and self.source.preview and (shown := self.source.preview.reading.coded[heading].column):
            self.grid.reveal(shown.name)
