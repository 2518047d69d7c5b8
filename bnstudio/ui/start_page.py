"""What the window shows while no network is open."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QPushButton, QScrollArea, QWidget

from bnstudio.control.project_file import ProjectFile
from bnstudio.project.drawing.picture import picture
from bnstudio.project.examples import Example, gallery
from bnstudio.ui.opening import Opening
from bnstudio.ui.picture_view import PictureView
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, ElidedLabel, column, configured, label, panel, row
from bnstudio_resources import FOLDER

_WIDTH = 1080
_MOST_RECENT, _ACROSS = 3, 5


def _tile(name: str, content: QLayout, height: int, on_click: Callable[[], object]) -> QPushButton:
    tile = configured(QPushButton(), accessibleName=name)
    tile.setCursor(Qt.CursorShape.PointingHandCursor)
    tile.setProperty("role", "tile")
    tile.setLayout(content)
    tile.setFixedHeight(height)
    tile.clicked.connect(lambda: on_click())
    for child in tile.findChildren(QWidget):
        child.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return tile


class StartPage(QScrollArea):
    def __init__(self, file: ProjectFile, opening: Opening) -> None:
        super().__init__()
        configured(self, widgetResizable=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self._file, self._opening = file, opening
        self._icons: dict[str, QLabel] = {}
        self._previews: list[tuple[Example, PictureView]] = []
        logo = QLabel(pixmap=QIcon(str(FOLDER / "icon.svg")).pixmap(QSize(56, 56), self.devicePixelRatioF()))
        title = column(
            label("BN Studio", "title"),
            label("Draw a Bayesian network, click the evidence, read the answer.", "muted"),
            spacing=0,
        )
        actions = row(
            self._action("New network", "Draw one from what you know", "vector-polyline-plus", opening.new),
            self._action(
                "Open…", "From GeNIe, Netica, Hugin and more", "folder-open-outline", opening.choose
            ),
            self._action(
                "Learn from data…", "Find the network in a CSV file", "table-arrow-right", opening.learn
            ),
            spacing=14,
        )
        self._recent_rows = row(spacing=14)
        self._recent = panel(column(label("Recent", "strong"), self._recent_rows, spacing=8))
        tiles = QGridLayout()
        tiles.setSpacing(12)
        for place, example in enumerate(gallery()):
            tiles.addWidget(self._example(example), *divmod(place, _ACROSS))
            tiles.setColumnStretch(place % _ACROSS, 1)
        examples = column(label("Examples", "strong"), tiles, spacing=8)
        content = panel(
            column(
                STRETCH,
                row(logo, title, STRETCH, spacing=14),
                actions,
                self._recent,
                examples,
                STRETCH,
                STRETCH,
                margin=16,
                spacing=14,
            )
        )
        content.setMaximumWidth(_WIDTH)
        content.setMinimumWidth(_WIDTH - 300)
        centred = row(STRETCH, content, STRETCH)
        centred.setStretch(1, 100)
        self.setWidget(panel(centred))
        file.recent_changed.connect(self._list_recent)
        theme.changed.connect(self._draw)
        self._list_recent()
        QTimer.singleShot(0, self, self._draw)

    def _action(self, name: str, summary: str, icon: str, run: Callable[[], object]) -> QPushButton:
        self._icons[icon] = QLabel()
        texts = column(STRETCH, label(name, "strong"), label(summary, "muted", wrap=True), STRETCH, spacing=1)
        content = row(self._icons[icon], texts, spacing=12, grow=texts)
        content.setContentsMargins(14, 4, 8, 4)
        return _tile(name, content, 72, run)

    def _example(self, example: Example) -> QPushButton:
        preview = PictureView(example.title, hint="")
        self._previews.append((example, preview))
        summary = label(example.summary, "muted", wrap=True)
        summary.setFixedHeight(2 * summary.fontMetrics().lineSpacing() + 2)
        summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        content = column(preview, label(example.title, "strong"), summary, margin=10, spacing=1, grow=preview)
        return _tile(example.title, content, 176, partial(self._opening.example, example))

    def _draw(self) -> None:
        for icon, holder in self._icons.items():
            holder.setPixmap(theme.icon(icon, "accent").pixmap(QSize(30, 30), self.devicePixelRatioF()))
        for example, preview in self._previews:
            preview.show_picture(picture(example.diagram(), None, theme.colours, titles_only=True))

    def _list_recent(self) -> None:
        while item := self._recent_rows.takeAt(0):
            if holder := item.widget():
                holder.hide()
                holder.deleteLater()
        tiles = []
        for path in self._file.recent[:_MOST_RECENT]:
            name, folder = ElidedLabel(), ElidedLabel("muted")
            name.setText(path.name)
            folder.setText(str(path.parent))
            content = column(name, folder, spacing=0)
            content.setContentsMargins(14, 5, 10, 5)
            tiles.append(_tile(path.name, content, 48, partial(self._opening.open, path)))
        for place in range(3):
            self._recent_rows.addWidget(panel(column(*tiles[place::3], STRETCH, spacing=8)), 1)
        self._recent.setVisible(bool(tiles))
