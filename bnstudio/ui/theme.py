"""Light and dark looks: Fusion, an explicit palette, one style sheet and themed icons."""

from dataclasses import asdict
from string import Template

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication

from bnstudio.project.drawing.colours import DARK, LIGHT, Colours, mix
from bnstudio.ui.busy import show_busy
from bnstudio_resources import FOLDER

CHOICES = ("system", "light", "dark")


class _Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.choice = ""

    def choose(self, choice: str) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        colours = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
        unchanged = self.choice and colours is self.colours
        self.choice, self.colours = choice, colours
        if unchanged:
            return
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        show_busy()
        application.setPalette(_palette(colours))
        application.setStyleSheet(_style_sheet(colours))
        qtawesome.reset_cache()
        for window in application.topLevelWidgets():
            targets: list[QAction | QAbstractButton] = [
                *window.findChildren(QAction),
                *window.findChildren(QAbstractButton),
            ]
            for target in targets:
                if named := target.property("themed_icon"):
                    self.set_icon(target, *named.split())
        self.changed.emit()

    def follow_system(self) -> None:
        self.choose(self.choice)

    def icon(self, name: str, role: str = "muted") -> QIcon:
        """A Material Design icon in one of the theme's colours."""
        colours = self.colours
        faded = mix(colours.window, colours.muted, 0.4)
        icon: QIcon = qtawesome.icon(f"mdi6.{name}", color=getattr(colours, role), color_disabled=faded)
        return icon

    def set_icon(self, target: QAction | QAbstractButton, name: str, role: str = "muted") -> None:
        """Give an action or button an icon that follows the theme."""
        target.setProperty("themed_icon", f"{name} {role}")
        target.setIcon(self.icon(name, role))


theme = _Theme()


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.surface), QColor(colours.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colours.text),
        ((role.Base, role.ToolTipBase), colours.surface),
        ((role.AlternateBase,), colours.header),
        ((role.Highlight, role.Link, role.Accent), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
        ((role.PlaceholderText,), mix(colours.surface, colours.muted, 0.8)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(mix(colours.window, colours.muted, 0.55)))
    return palette


def _style_sheet(colours: Colours) -> str:
    return Template((FOLDER / "style.qss").read_text("utf-8")).substitute(
        asdict(colours),
        folder=FOLDER.as_posix(),
        hover=mix(colours.window, colours.text, 0.07),
        selected=colours.tint(colours.accent),
        accent_hover=mix(colours.accent, colours.text, 0.15),
        danger_wash=colours.tint(colours.danger, 0.1),
        evidence_wash=colours.tint(colours.evidence, 0.12),
        faded=mix(colours.window, colours.muted, 0.55),
        caution=colours.caution,
    )
