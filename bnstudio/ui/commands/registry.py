"""Turns declared commands into actions, and keeps them enabled when they apply."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar, QWidget

from bnengine.errors import BNError
from bnstudio.ui.picker import Choice
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import configured

SEPARATOR = "-"


@dataclass(frozen=True)
class Command:
    """`keys` work anywhere in the window, or only while the canvas has the focus if `on_canvas`."""

    id: str
    text: str
    run: Callable[[], object]
    icon: str = ""
    keys: tuple[str, ...] = ()
    enabled: Callable[[], object] | None = None
    checked: Callable[[], bool] | None = None
    on_canvas: bool = False
    needs_network: bool = True


class Registry(QObject):
    def __init__(
        self, window: QWidget, canvas: QWidget, is_open: Callable[[], bool], report: Callable[[BNError], None]
    ) -> None:
        super().__init__(window)
        self._window, self._canvas, self._is_open, self._report = window, canvas, is_open, report
        self._commands: list[Command] = []
        self.actions: dict[str, QAction] = {}

    def add(self, commands: Iterable[Command]) -> None:
        for command in commands:
            self._commands.append(command)
            self.actions[command.id] = self._action(command)

    def _action(self, command: Command) -> QAction:
        action = configured(
            QAction(command.text, self), checkable=command.checked is not None, objectName=command.id
        )
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(command.text.rstrip("…") + (f"  ({keys})" if keys else ""))
        if command.icon:
            theme.set_icon(action, command.icon)
        if command.on_canvas:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        (self._canvas if command.on_canvas else self._window).addAction(action)

        def run() -> None:
            try:
                command.run()
            except BNError as error:
                self._report(error)
            self.refresh()

        action.triggered.connect(run)
        return action

    def refresh(self) -> None:
        is_open = self._is_open()
        for command in self._commands:
            action = self.actions[command.id]
            action.setEnabled(
                (is_open or not command.needs_network) and (not command.enabled or bool(command.enabled()))
            )
            if command.checked:
                action.setChecked(command.checked())

    def fill(self, holder: QMenu | QToolBar, ids: str) -> None:
        """Add the commands named in a space-separated list."""
        for name in ids.split():
            if name == SEPARATOR:
                holder.addSeparator()
            else:
                holder.addAction(self.actions[name])

    def family(self, prefix: str) -> str:
        """The ids that start with a prefix, as `fill` takes them."""
        return " ".join(name for name in self.actions if name.startswith(prefix))

    def choices(self) -> list[Choice]:
        return [
            Choice(
                command.text,
                action.shortcut().toString(QKeySequence.SequenceFormat.NativeText),
                action.trigger,
            )
            for command in self._commands
            if (action := self.actions[command.id]).isEnabled()
        ]
