"""Choosing a report's sections beside a preview of its pages."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QScrollArea, QWidget

from bnengine import files
from bnengine.errors import BNError, counted
from bnengine.progress import Progress
from bnstudio.control.jobs import Latest
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document
from bnstudio.project.edits import describe_network
from bnstudio.project.report.blocks import Block
from bnstudio.project.report.pages import Page, report_pages
from bnstudio.project.report.sections import SECTIONS, report_blocks, title_of
from bnstudio.project.report.subject import Subject
from bnstudio.project.roles import has_faults
from bnstudio.ui.analyses.choices import TargetChoice
from bnstudio.ui.dialogs import Dialog, default_button
from bnstudio.ui.exporting import Exporting
from bnstudio.ui.messages import ProgressBar
from bnstudio.ui.painting import ShapePainter
from bnstudio.ui.reports.output import paint_page, size_of, usual_paper, write_pdf
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, button, column, configured, label, panel, row, set_role

_GAP = 14


class _Sheets(QWidget):
    """Pages, one under another. Those lately in view are kept as pixmaps."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Preview")
        self.pages: list[Page] = []
        self._drawn = lru_cache(maxsize=6)(self._draw)

    def show_pages(self, pages: list[Page]) -> None:
        self.pages = pages
        self._measure()
        self.update()

    def _size(self, page: Page) -> QSizeF:
        return QSizeF(*page.size) * min((self.width() - 2 * _GAP) / page.size[0], 1)

    def _measure(self) -> None:
        self._drawn.cache_clear()
        self.setMinimumHeight(round(sum(self._size(page).height() + _GAP for page in self.pages)) + _GAP)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def _draw(self, number: int) -> QPixmap:
        page, ratio = self.pages[number], self.devicePixelRatioF()
        pixmap = QPixmap((self._size(page) * ratio).toSize())
        pixmap.fill(Qt.GlobalColor.white)
        with QPainter(pixmap) as painter:
            painter.scale(*[pixmap.width() / page.size[0]] * 2)
            paint_page(painter, page, ShapePainter())
        pixmap.setDevicePixelRatio(ratio)
        return pixmap

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.colours.track))
            y = float(_GAP)
            for number, size in enumerate(map(self._size, self.pages)):
                sheet = QRectF(QPointF((self.width() - size.width()) / 2, y), size).toRect()
                y += size.height() + _GAP
                if sheet.intersects(event.rect()):
                    painter.drawPixmap(sheet.topLeft(), self._drawn(number))


class ReportDialog(Dialog):
    def __init__(self, owner: QWidget, workspace: Workspace, exporting: Exporting) -> None:
        super().__init__(owner, "Report")
        self._workspace, self._exporting, self._latest = workspace, exporting, Latest(workspace.jobs)
        self._document, self._paper = exporting.document, usual_paper()
        left_out = str(workspace.settings.value("report/left_out", "")).split()
        self.boxes = {
            key: configured(QCheckBox(each.title), checked=key not in left_out)
            for key, each in SECTIONS.items()
        }
        self._lacks = {key: configured(label(role="muted", wrap=True), indent=22) for key in SECTIONS}
        self.sheets, self.status, self._bar = _Sheets(), label(role="muted", wrap=True), ProgressBar()
        self.title = configured(
            QLineEdit(title_of(self._document)), accessibleName="Title", placeholderText="Title"
        )
        self.title.editingFinished.connect(self._retitle)
        choices = column(self.title, spacing=5)
        for key, box in self.boxes.items():
            choices.addLayout(column(box, self._lacks[key], spacing=0))
            box.clicked.connect(self._choose)
            if key == "sensitivity" and not (
                self._document.network.is_continuous or self._document.network.slices
            ):
                target = TargetChoice(workspace.controller)
                target.setContentsMargins(22, 0, 0, 0)
                choices.addWidget(target)
                if has_faults(self._document.network) and workspace.controller.target is None:
                    choices.addWidget(
                        configured(label("With none, it is the leading fault.", "muted"), indent=22)
                    )
        side = panel(
            column(
                label("What should it say?", "heading"), choices, STRETCH, self._bar, self.status, spacing=12
            )
        )
        side.setFixedWidth(290)
        scroll = configured(QScrollArea(), widgetResizable=True, accessibleName="Pages")
        scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        scroll.setWidget(self.sheets)
        self._outputs = [
            button("Print…", self._print),
            button("Save as HTML…", partial(self._save, "HTML report", [".html", ".htm"])),
            default_button("Save as PDF…", partial(self._save, "PDF report", [".pdf"])),
        ]
        body = row(side, scroll, spacing=16, grow=scroll)
        self.setLayout(
            column(
                body,
                row(button("Cancel", self.reject), STRETCH, *self._outputs),
                margin=18,
                spacing=12,
                grow=body,
            )
        )
        self.fill_screen(1120, 860)
        workspace.controller.target_changed.connect(self._refresh)
        self.finished.connect(self._latest.cancel)
        self._refresh()

    def _retitle(self) -> None:
        """The title is the network's name, so the next report has it too."""
        if self.title.text().strip() != self._document.network.name:
            self._workspace.controller.apply(
                "Change the name", partial(describe_network, field="name", text=self.title.text())
            )
            self._document = self._exporting.document
            self._refresh()

    def _choose(self) -> None:
        left_out = [key for key, box in self.boxes.items() if box.isEnabled() and not box.isChecked()]
        self._workspace.settings.setValue("report/left_out", " ".join(left_out))
        self._refresh()

    def _blocks(self) -> Callable[[Progress], list[Block]]:
        document, engines, aimed = self._document, self._workspace.engines, self._workspace.controller.target
        chosen = [key for key, box in self.boxes.items() if box.isEnabled() and box.isChecked()]
        target = (aimed[0].name, aimed[0].states[aimed[1]]) if aimed else None
        return lambda progress: report_blocks(Subject(document, progress, target, engines), chosen)

    def _refresh(self) -> None:
        left_out = str(self._workspace.settings.value("report/left_out", "")).split()
        for key, box in self.boxes.items():
            lack = SECTIONS[key].lack(self._document, self._workspace.controller.target is not None)
            configured(box, enabled=not lack, checked=not lack and key not in left_out)
            configured(self._lacks[key], text=lack, visible=bool(lack))
        blocks, title, paper = self._blocks(), title_of(self._document), size_of(self._paper)

        self._say("Preparing the preview…", "muted", busy=True)
        self._latest.run(
            lambda progress: report_pages(title, blocks(progress), paper, progress), self._show, self._refuse
        ).progressed.connect(self._advance)

    def _say(self, text: str, role: str, busy: bool = False) -> None:
        set_role(self.status, role)
        self.status.setText(text)
        self._bar.setVisible(busy)
        self._bar.show_fraction(None)
        for each in self._outputs:
            each.setEnabled(role != "error")

    def _advance(self, activity: str, fraction: float | None) -> None:
        self._bar.show_fraction(fraction)

    def _show(self, pages: list[Page]) -> None:
        self.sheets.show_pages(pages)
        self._say(
            f"{counted(len(pages), 'page')} of {self._paper.name()}. As HTML it is one page, which needs no "
            "other file.",
            "muted",
        )

    def _refuse(self, error: BNError) -> None:
        self.sheets.show_pages([])
        self._say(str(error), "error")

    def _save(self, kind: str, suffixes: list[str]) -> None:
        self._retitle()
        blocks, title, paper = self._blocks(), title_of(self._document), self._paper

        def write(document: Document, path: Path, progress: Progress) -> None:
            from bnstudio.project.report.markup import page  # jinja2 is slow to load

            if suffixes == [".pdf"]:
                write_pdf(
                    title,
                    report_pages(title, blocks(progress), size_of(paper), progress),
                    paper,
                    path,
                    progress,
                )
            else:
                files.write_text(path, page(title, blocks(progress)))

        self._exporting.ask({kind: suffixes}, write, title, owner=self, when_chosen=self.accept)

    def _print(self) -> None:
        self._retitle()
        blocks, title = self._blocks(), title_of(self._document)
        self._exporting.print(
            self, lambda paper, progress: report_pages(title, blocks(progress), paper, progress), self.accept
        )
