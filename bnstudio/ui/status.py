"""The status bar's hint about what can be done next, and the zoom."""

from PySide6.QtWidgets import QWidget

from bnstudio.ui.canvas.camera import BARS_FROM
from bnstudio.ui.canvas.canvas import Canvas
from bnstudio.ui.widgets import ElidedLabel, label, row


class CanvasStatus(QWidget):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas = canvas
        self._hint, self._zoom = ElidedLabel("muted"), label(role="muted")
        layout = row(self._hint, self._zoom, grow=self._hint)
        layout.setContentsMargins(8, 0, 8, 0)
        self.setLayout(layout)
        for signal in (canvas.view_changed, canvas.tool_changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        canvas = self._canvas
        if canvas.arc_tool:
            hint = "Drag from a parent to its child, or click one and then the other. Esc puts the arc tool away."
        elif canvas.camera.zoom < BARS_FROM:
            hint = (
                "Scroll, or double-click a node, to zoom in on its states. Drag with the right button to pan."
            )
        elif canvas.controller.document.network.is_continuous:
            hint = "Click a curve to enter a value, or drag along it for a range. Or select a node and type."
        else:
            hint = "Click a state to observe it, or Shift-click to rule it out. F1 opens the manual."
        self._hint.setText(hint if canvas.scene.cards else "")
        self._zoom.setText(f"{canvas.camera.zoom:.0%}" if canvas.scene.cards else "")
