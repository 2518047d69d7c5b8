"""The manual, read offline from the same Markdown pages as the project's docs."""

import re
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QFont,
    QImage,
    QKeySequence,
    QShortcut,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QLineEdit, QTextBrowser, QTreeWidget, QTreeWidgetItem, QWidget

from bnstudio.ui.dialogs import Dialog
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import column, configured, label, panel, row, show_text, tool_button
from bnstudio_resources import MANUAL

CONTENTS = {
    "Start": ("first-model", "installing"),
    "Jobs": ("job-clinic", "job-scenarios", "job-fault-tree", "job-survey", "job-teaching"),
    "Guide": (
        "window",
        "diagnosis",
        "graphs-and-causes",
        "time",
        "data",
        "learning",
        "continuous",
        "reports",
    ),
    "Reference": ("formats", "methods", "limits", "command-line", "python", "benchmarks"),
    "For contributors": ("contributing", "architecture", "project-format"),
}
_PAGE = Qt.ItemDataRole.UserRole
_MARGIN, _PICTURE_WIDTH = 22, 780


def anchor_of(heading: str) -> str:
    """As a repository's web view makes it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class _Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="Page", openLinks=False)
        self.page = ""
        self.anchorClicked.connect(self._follow)
        self.sourceChanged.connect(self._dress)
        theme.changed.connect(self.reload)

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        else:
            self.setSource(self.source().resolved(link))

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Pictures are scaled here, as Qt would do it coarsely."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image, ratio = QImage(str(MANUAL / "images" / QUrl(name).fileName())), self.devicePixelRatioF()
        width = min(_PICTURE_WIDTH, round(image.width() / ratio**0.7), self.width() - 3 * _MARGIN)
        image = image.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image

    def _dress(self, source: QUrl) -> None:
        """Markdown has no style sheet, so the room round headings and in tables is set here."""
        document, colours, wanted = self.document(), theme.colours, None
        self.page = source.fileName().removesuffix(".md")  # `source()` is still the one before
        document.setDocumentMargin(_MARGIN)
        edit = QTextCursor(document)
        edit.beginEditBlock()
        for table in (frame for frame in document.rootFrame().childFrames() if isinstance(frame, QTextTable)):
            look = table.format()
            look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            look.setBorderBrush(QColor(colours.border))
            look.setBorder(1)
            look.setBorderCollapse(True)
            look.setCellPadding(5)
            look.setTopMargin(8)
            look.setBottomMargin(12)
            table.setFormat(look)
        block = document.begin()
        while block.isValid():
            cursor, style = QTextCursor(block), block.blockFormat()
            if style.headingLevel():
                style.setTopMargin(22 * (block.position() > 0))
                style.setBottomMargin(6)
                wanted = cursor if anchor_of(block.text()) == source.fragment() else wanted
            elif block.text() == "\N{OBJECT REPLACEMENT CHARACTER}":
                style.setTopMargin(10)
                style.setBottomMargin(10)
            elif style.hasProperty(style.Property.BlockCodeLanguage):
                style.setBackground(QColor(colours.header))
                style.setNonBreakableLines(False)
            cursor.setBlockFormat(style)
            block = block.next()
        edit.endEditBlock()
        if wanted:  # Qt scrolls to the top after this returns
            y = round(document.documentLayout().blockBoundingRect(wanted.block()).y()) - 8
            QTimer.singleShot(0, self, partial(self.verticalScrollBar().setValue, y))


class Manual(Dialog):
    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner, "BN Studio manual")
        self.reader = _Reader()
        self.search = configured(
            QLineEdit(), placeholderText="Search", accessibleName="Search the manual", clearButtonEnabled=True
        )
        self.pages = configured(
            QTreeWidget(),
            accessibleName="Pages",
            headerHidden=True,
            rootIsDecorated=False,
            itemsExpandable=False,
            indentation=10,
        )
        self._nothing = label(role="muted", wrap=True)
        self._texts = {
            page: (MANUAL / f"{page}.md").read_text("utf-8") for pages in CONTENTS.values() for page in pages
        }
        self._items: dict[str, QTreeWidgetItem] = {}
        for part, pages in CONTENTS.items():
            group = QTreeWidgetItem(self.pages, [part])
            group.setFlags(Qt.ItemFlag.ItemIsEnabled)
            group.setFont(0, QFont(self.font().families(), -1, QFont.Weight.DemiBold))
            for page in pages:
                self._items[page] = QTreeWidgetItem(
                    group, [self._texts[page].partition("\n")[0].removeprefix("# ")]
                )
                self._items[page].setData(0, _PAGE, page)
        self.pages.expandAll()
        back = tool_button("arrow-left", "Back", self.reader.backward)
        side = panel(column(row(back, self.search), self._nothing, self.pages, grow=self.pages))
        side.setFixedWidth(270)
        self.setLayout(row(side, self.reader, margin=12, spacing=12, grow=self.reader))
        self.fill_screen(1160, 860)
        self.pages.currentItemChanged.connect(self._turn)
        self.reader.sourceChanged.connect(self._mark)
        self.reader.backwardAvailable.connect(back.setEnabled)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self._filter("")

    def go_to(self, page: str) -> None:
        self.reader.setSource(QUrl.fromLocalFile(str(MANUAL / f"{page}.md")))

    def _turn(self, item: QTreeWidgetItem | None) -> None:
        if item and (page := item.data(0, _PAGE)) and self.reader.page != page:
            self.go_to(page)
            self._find()

    def _mark(self) -> None:
        self.pages.setCurrentItem(self._items[self.reader.page])

    def _filter(self, text: str) -> None:
        """Only the pages that have every word stay listed."""
        found = [
            page
            for page, own in self._texts.items()
            if all(word in own.casefold() for word in text.casefold().split())
        ]
        for page, item in self._items.items():
            item.setHidden(page not in found)
        for number, pages in enumerate(CONTENTS.values()):
            self.pages.setRowHidden(number, self.pages.rootIndex(), set(pages).isdisjoint(found))
        show_text(self._nothing, "" if found else "No page has all these words.")
        if text and found:  # to the page that has them together most often
            self.go_to(
                max(
                    found,
                    key=lambda page: " ".join(self._texts[page].casefold().split()).count(
                        text.casefold().strip()
                    ),
                )
            )
        self.reader.moveCursor(QTextCursor.MoveOperation.Start)
        self._find()

    def _find(self) -> None:
        """The next place that has the words, or else the first of them."""
        words = self.search.text().split()
        if words and not self.reader.find(" ".join(words)):
            self.reader.moveCursor(QTextCursor.MoveOperation.Start)
            _ = self.reader.find(" ".join(words)) or self.reader.find(words[0])


def show_manual(owner: QWidget, page: str) -> None:
    """One that is open already stays at its page."""
    if manual := owner.findChild(Manual):
        manual.raise_()
        manual.activateWindow()
    else:
        manual = Manual(owner)
        manual.show()
        manual.go_to(page)
