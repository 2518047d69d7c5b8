"""Gives any table or plot its commands: copy it, or save it for a spreadsheet or as a picture."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QListView, QTableView, QWidget

from bnengine.data.spelling import number_in
from bnstudio.control.controller import Notice
from bnstudio.control.workspace import Workspace
from bnstudio.project.drawing.shapes import Picture
from bnstudio.project.listing import Entry, Listing
from bnstudio.ui.exporting import Exporting, write_picture
from bnstudio.ui.painting import image_of
from bnstudio.ui.widgets import popup_menu

EXACT = Qt.ItemDataRole.UserRole + 100  # under which a cell can keep all the digits of its number


class Sharing(QObject):
    """A child of the main window, through which its tables and plots reach the clipboard and files."""

    def __init__(self, window: QWidget, workspace: Workspace, exporting: Exporting) -> None:
        super().__init__(window)
        self._workspace, self._exporting = workspace, exporting

    def _copied(self, what: str) -> None:
        self._workspace.controller.noticed.emit(Notice(f"Copied the {what}.", "done"))

    def copy_table(self, source: QWidget, table: Listing) -> None:
        def keep(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._copied("table")

        self._workspace.jobs.run(lambda _: table.text(), keep)

    def copy_picture(self, source: QWidget, picture: Picture) -> None:
        def keep(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._copied("picture")

        self._workspace.jobs.run(lambda _: image_of(picture, 2), keep)

    def save_table(self, source: QWidget, table: Listing) -> None:
        kinds = {"CSV": [".csv"], "Excel workbook": [".xlsx"]}
        self._exporting.ask(
            kinds,
            lambda _, path, progress: table.write(path, progress),
            source.accessibleName(),
            source.window(),
        )

    def save_picture(self, source: QWidget, picture: Picture) -> None:
        kinds = {"PNG image": [".png"], "SVG drawing": [".svg"]}
        self._exporting.ask(
            kinds,
            lambda _, path, progress: write_picture(picture, path, progress),
            source.accessibleName(),
            source.window(),
        )


def share(
    widget: QWidget,
    table: Callable[[], Listing | None] | None = None,
    picture: Callable[[], Picture | None] | None = None,
    has_menu: bool = False,
) -> None:
    """Ctrl+C runs the first command. A widget that `has_menu` of its own lists its `actions()` there instead."""

    def run(method: Callable[..., None], content: Callable[[], object]) -> None:
        top = widget
        while parent := top.parentWidget():
            top = parent
        if (made := content()) is not None:
            method(top.findChild(Sharing), widget, made)

    def show_menu(position: QPoint) -> None:
        menu = popup_menu(widget)
        menu.addActions(widget.actions())
        menu.popup(
            (widget.viewport() if isinstance(widget, QAbstractItemView) else widget).mapToGlobal(position)
        )

    commands = [
        ("Copy the table", Sharing.copy_table, table),
        ("Save the table as CSV or Excel…", Sharing.save_table, table),
        ("Copy as a picture", Sharing.copy_picture, picture),
        ("Save as PNG or SVG…", Sharing.save_picture, picture),
    ]
    is_plot = not isinstance(widget, QAbstractItemView)
    for text, method, content in commands[2:] + commands[:2] if is_plot else commands:
        if content:
            action = QAction(text, widget, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda _=False, method=method, content=content: run(method, content))
            if not (has_menu or widget.actions()):
                action.setShortcut(QKeySequence.StandardKey.Copy)
            widget.addAction(action)
    if not has_menu:
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(show_menu)


def as_shown(view: QAbstractItemView) -> Listing:
    """A view's texts. Those that are set to the right are read as the numbers that they show."""
    model, across, down = view.model(), Qt.Orientation.Horizontal, Qt.Orientation.Vertical

    def entry(row: int, place: int) -> Entry:
        index = model.index(row, place)
        if isinstance(exact := index.data(EXACT), float):
            return exact
        text, alignment = str(index.data() or ""), index.data(Qt.ItemDataRole.TextAlignmentRole)
        number = (
            number_in(text.removesuffix("%"))
            if alignment and int(alignment) & Qt.AlignmentFlag.AlignRight.value
            else None
        )
        return text if number is None else float(number / 100 if text.endswith("%") else number)

    if isinstance(view, QListView):
        return Listing([view.accessibleName()], [[entry(row, 0) for row in range(model.rowCount())]])
    rows, places = range(model.rowCount()), range(model.columnCount())
    names = [[str(model.headerData(row, down)) for row in rows]] * (
        isinstance(view, QTableView) and not view.verticalHeader().isHidden()
    )
    headings = [*[""] * len(names), *(str(model.headerData(place, across) or "") for place in places)]
    return Listing(headings, [*names, *([entry(row, place) for row in rows] for place in places)])
