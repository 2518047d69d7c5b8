"""Turns declared commands into actions, and keeps them enabled when they apply."""

import fnmatch
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar, QWidget

from bnengine.model.network import Network
from bnstudio.ui.picker import Choice
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import configured

SEPARATOR = "-"


class Needs(Enum):
    NOTHING = auto()
    PROJECT = auto()
    NODES = auto()
    DISCRETE = auto()  # a network that is not continuous, though it may be empty
    STATES = auto()  # some discrete nodes
    NUMBERS = auto()  # a continuous network

    @classmethod
    def met_by(cls, network: Network | None) -> set["Needs"]:
        if network is None:
            return {cls.NOTHING}
        kind = {cls.NUMBERS} if network.is_continuous else {cls.DISCRETE, cls.STATES}
        return {cls.NOTHING, cls.PROJECT, cls.NODES, *kind} - (
            set() if len(network) else {cls.NODES, cls.STATES}
        )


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
    needs: Needs = Needs.PROJECT


class Registry(QObject):
    def __init__(
        self,
        window: QWidget,
        canvas: QWidget,
        network: Callable[[], Network | None],
        attempt: Callable[[Callable[[], object]], None],
    ) -> None:
        super().__init__(window)
        self._window, self._canvas, self._network, self._attempt = window, canvas, network, attempt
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
            self._attempt(command.run)
            self.refresh()

        action.triggered.connect(run)
        return action

    def refresh(self) -> None:
        met = Needs.met_by(self._network())
        for command in self._commands:
            action = self.actions[command.id]
            action.setEnabled(command.needs in met and (not command.enabled or bool(command.enabled())))
            if command.checked:
                action.setChecked(command.checked())

    def named(self, pattern: str) -> list[QAction]:
        """The command with this id, or with a * all that match."""
        names = fnmatch.filter(self.actions, pattern) if "*" in pattern else [pattern]
        return [self.actions[name] for name in names]

    def fill(self, holder: QMenu | QToolBar, ids: str) -> None:
        """Add the commands named in a space-separated list."""
        for name in ids.split():
            if name == SEPARATOR:
                holder.addSeparator()
            else:
                holder.addActions(self.named(name))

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
