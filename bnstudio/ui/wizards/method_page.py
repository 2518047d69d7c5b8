"""The wizard's second page: what will be done, with the expert settings folded away."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QSpinBox, QToolButton, QWidget

from bnengine.limits import MAX_PARENTS
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, column, configured, frame, label, panel, row

_STEPS = (
    (
        "Which variables depend on which?  Hill climbing with BIC",
        "Starting with no arcs, it keeps adding, removing or reversing the arc that most improves the fit. "
        "BIC charges for every extra number, so an arc must earn its place.",
    ),
    (
        "How strongly?  Smoothed counts",
        "Each table is counted from the data. Every cell starts from an imagined case, so that nothing "
        "is ruled out just because it has not been seen.",
    ),
)


class MethodPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.max_parents = configured(
            QSpinBox(),
            minimum=1,
            maximum=MAX_PARENTS,
            value=MAX_PARENTS,
            accessibleName="Most parents",
            minimumWidth=100,
        )
        self.smoothing = configured(
            QDoubleSpinBox(),
            maximum=1000,
            singleStep=0.5,
            value=1,
            accessibleName="Smoothing",
            minimumWidth=100,
        )
        form = QFormLayout(horizontalSpacing=14)
        form.addRow("Most parents of one node", row(self.max_parents, STRETCH))
        form.addRow(
            "Imagined cases in each cell",
            row(self.smoothing, label("0 gives plain frequencies.", "muted"), STRETCH),
        )
        settings = panel(form)
        settings.hide()
        fold = configured(
            QToolButton(),
            text="Expert settings",
            checkable=True,
            toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon,
        )
        theme.set_icon(fold, "tune-variant")
        fold.toggled.connect(settings.setVisible)
        cards = [
            frame("card", column(label(title, "strong"), label(text, "muted", wrap=True), margin=16))
            for title, text in _STEPS
        ]
        self.setLayout(column(*cards, row(fold, STRETCH), settings, STRETCH, spacing=12))
