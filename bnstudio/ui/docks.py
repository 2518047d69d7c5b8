"""The panels round the canvas, and their remembered arrangement."""

from functools import partial

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from bnstudio.ui.commands.registry import Command
from bnstudio.ui.widgets import configured, menu_text

Area = Qt.DockWidgetArea


class Docks:
    """Docks are hidden on the start page, so their arrangement is stored whenever they are put away."""

    def __init__(self, window: QMainWindow, settings: QSettings) -> None:
        self._window, self._settings = window, settings
        self._docks: dict[str, tuple[QDockWidget, Area, int, bool]] = {}
        self._out = False
        window.setCorner(Qt.Corner.BottomLeftCorner, Area.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)

    def add(self, name: str, content: QWidget, area: Area, size: int, shown: bool = True) -> None:
        dock = configured(QDockWidget(content.windowTitle() or name), objectName=name)
        dock.setFeatures(
            QDockWidget.DockWidgetFeature.DockWidgetClosable | QDockWidget.DockWidgetFeature.DockWidgetMovable
        )
        dock.setWidget(content)
        content.windowTitleChanged.connect(lambda title: dock.setWindowTitle(menu_text(title)))
        self._window.addDockWidget(area, dock)
        dock.hide()
        self._docks[name] = dock, area, size, shown

    def bring_out(self) -> None:
        if not self._out:
            self._out = True
            state = self._settings.value("docks")
            if not (isinstance(state, QByteArray) and self._window.restoreState(state)):
                self.reset()

    def put_away(self) -> None:
        if self._out:
            self._out = False
            self._settings.setValue("docks", self._window.saveState())
            for dock, *_ in self._docks.values():
                dock.hide()

    def reset(self) -> None:
        first_in: dict[Area, QDockWidget] = {}
        for dock, area, _, shown in self._docks.values():
            self._window.addDockWidget(area, dock)
            if first_in.setdefault(area, dock) is not dock:
                self._window.tabifyDockWidget(first_in[area], dock)
            dock.setVisible(shown)
        for dock, area, size, _ in (entry for entry in self._docks.values() if entry[3]):
            self._window.resizeDocks(
                [dock],
                [size],
                Qt.Orientation.Vertical if area == Area.BottomDockWidgetArea else Qt.Orientation.Horizontal,
            )

    def focus(self, name: str, widget: QWidget) -> None:
        dock = self._docks[name][0]
        dock.show()
        dock.raise_()
        widget.setFocus()

    def commands(self) -> list[Command]:
        def is_shown(dock: QDockWidget) -> bool:
            return not dock.isHidden()

        def toggle(dock: QDockWidget) -> None:
            dock.setVisible(dock.isHidden())

        toggles = [
            Command(
                f"dock.{name.split()[0].lower()}",
                f"{name} panel",
                partial(toggle, dock),
                checked=partial(is_shown, dock),
            )
            for name, (dock, *_, shown) in self._docks.items()
            if shown
        ]
        return [*toggles, Command("dock.reset", "Reset the panels", self.reset)]
