"""The panels round the canvas, and their remembered arrangement."""

from functools import partial

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from bnstudio.ui.analyses.live import LiveAnalysis
from bnstudio.ui.commands.registry import Command
from bnstudio.ui.widgets import configured, menu_text

Area = Qt.DockWidgetArea
_ARRANGEMENT = 2  # raise it with each new dock, which an older arrangement would leave out of the tabs


class Docks:
    """Docks are hidden on the start page, so their arrangement is stored whenever they are put away."""

    def __init__(self, window: QMainWindow, settings: QSettings) -> None:
        self._window, self._settings = window, settings
        self._docks: dict[str, tuple[QDockWidget, Area, int, bool]] = {}
        self._out = False
        self._in_front: set[str] = set()
        self._widths: dict[str, int] = {}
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
        if isinstance(content, LiveAnalysis):
            dock.visibilityChanged.connect(content.come_forward)
        if area == Area.RightDockWidgetArea:
            dock.visibilityChanged.connect(partial(self._fit, name))

    def bring_out(self) -> None:
        if not self._out:
            self._out = True
            state = self._settings.value("docks")
            if not (isinstance(state, QByteArray) and self._window.restoreState(state, _ARRANGEMENT)):
                self.reset()

    def close_analyses(self) -> None:
        """Analyses that were opened for another project would pile up, and take room from the canvas."""
        for dock, _, _, is_usual in self._docks.values():
            if self._out and not is_usual:
                dock.hide()

    def put_away(self) -> None:
        if self._out:
            self._out = False
            self._settings.setValue("docks", self._window.saveState(_ARRANGEMENT))
            for dock, *_ in self._docks.values():
                dock.hide()

    def reset(self) -> None:
        first_in: dict[Area, QDockWidget] = {}
        for dock, area, _, shown in self._docks.values():
            self._window.addDockWidget(area, dock)
            if first_in.setdefault(area, dock) is not dock:
                self._window.tabifyDockWidget(first_in[area], dock)
            dock.setVisible(shown)
        self._widths.clear()
        for dock in first_in.values():
            dock.raise_()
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

    def _fit(self, name: str, visible: bool) -> None:
        """Each tab of a side has a width of its own: its first, or the one that it was dragged to."""
        dock, _, size, _ = self._docks[name]
        if not self._out or self._window.dockWidgetArea(dock) not in (
            Area.LeftDockWidgetArea,
            Area.RightDockWidgetArea,
        ):
            return
        if visible:
            across = Qt.Orientation.Horizontal
            QTimer.singleShot(
                0, dock, lambda: self._window.resizeDocks([dock], [self._widths.get(name, size)], across)
            )
            self._in_front.add(name)
        elif name in self._in_front:
            self._in_front.discard(name)
            self._widths[name] = dock.width()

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
