"""Fields that the wizards share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QHeaderView,
    QLayout,
    QSpinBox,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)
from shiboken6 import isValid

from bnengine.errors import BNError
from bnengine.learning.settings import ESTIMATES, Estimator
from bnengine.model.network import Network
from bnstudio.control.workspace import Workspace
from bnstudio.project import transfer
from bnstudio.project.document import Document
from bnstudio.ui.dialogs import FileChooser, show_list
from bnstudio.ui.sharing import as_shown, share
from bnstudio.ui.widgets import column, combo, configured, frame, label

_PRIORS = {
    "laplace": "Laplace: in each cell",
    "bdeu": "BDeu: spread over each table",
    "current": "The current tables: in each row",
}


def titled(choices: Mapping[str, str]) -> dict[str, str]:
    return {key: text[0].upper() + text[1:] for key, text in choices.items()}


def whole(name: str, value: int, least: int, most: int, **more: object) -> QSpinBox:
    return configured(
        QSpinBox(), accessibleName=name, minimum=least, maximum=most, value=value, minimumWidth=100, **more
    )


def real(
    name: str, value: float, least: float, most: float, decimals: int = 2, step: float = 1
) -> QDoubleSpinBox:
    return configured(
        QDoubleSpinBox(),
        accessibleName=name,
        decimals=decimals,
        minimum=least,
        maximum=most,
        value=value,
        singleStep=step,
        minimumWidth=100,
    )


def seed_field(value: int = 0) -> QSpinBox:
    return whole("Seed", min(value, 10**9), 0, 10**9, toolTip="The same data and seed give the same result")


def rule_choice() -> QComboBox:
    return combo("Predict the state that is", {"map": "most probable (MAP)", "ml": "best at explaining (ML)"})


def form(*fields: QWidget, caption_width: int = 150) -> QFormLayout:
    """Each field beside its accessible name."""
    layout = QFormLayout(horizontalSpacing=14, verticalSpacing=6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
    for field in fields:
        caption = label(field.accessibleName())
        caption.setMinimumWidth(caption_width)
        field.setFixedWidth(230 if caption_width else 190)
        layout.addRow(caption, field)
    return layout


def card(title: str, *parts: QWidget | QLayout | None, grow: object = None) -> QFrame:
    return frame("card", column(label(title, "strong"), *parts, margin=14, spacing=8, grow=grow))


def listing_view(name: str, headings: Sequence[str]) -> QTreeWidget:
    """A list whose first column takes the spare room."""
    view = configured(QTreeWidget(), accessibleName=name, rootIsDecorated=False, uniformRowHeights=True)
    set_headings(view, headings)
    share(view, lambda: as_shown(view))
    return view


def set_headings(view: QTreeWidget, headings: Sequence[str]) -> None:
    view.setColumnCount(len(headings))
    view.setHeaderLabels(headings)
    view.header().setStretchLastSection(False)
    view.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    if len(headings) < 8:
        view.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)


def fill(view: QTreeWidget, rows: Iterable[Sequence[str]], numbers: bool = False) -> list[QTreeWidgetItem]:
    """With `numbers`, the columns after the first are set to the right."""
    view.clear()
    items = [QTreeWidgetItem(list(cells)) for cells in rows]
    for item in (view.headerItem(), *items) if numbers else ():
        for place in range(1, view.columnCount()):
            item.setTextAlignment(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    view.addTopLevelItems(items)
    return items


def choose_network(
    owner: QWidget, workspace: Workspace, chooser: FileChooser, title: str, then: Callable[[Document], object]
) -> None:
    def use(outcome: tuple[Document, list[str]]) -> None:
        if isValid(owner):
            then(outcome[0])

    def refuse(error: BNError) -> None:
        if isValid(owner):
            show_list(owner, title, [str(error)])

    def read(path: Path) -> None:
        workspace.jobs.run(lambda progress: transfer.read_document(path, progress, False), use, refuse)

    chooser.to_open(title, {"Networks": transfer.EXTENSIONS}, read, owner)


class NetworkChoice(QComboBox):
    """None, the open network, or one from a file."""

    def __init__(self, name: str, workspace: Workspace, chooser: FileChooser) -> None:
        super().__init__()
        configured(self, accessibleName=name)
        self._workspace, self._chooser = workspace, chooser
        self._networks: list[Network | None] = [None]
        self.addItems(["None", "From a file…"])
        if len(network := workspace.controller.document.network):
            self._offer("The open network", network)
        self.activated.connect(self._ask)

    @property
    def network(self) -> Network | None:
        return self._networks[self.currentIndex()]

    def _offer(self, text: str, network: Network) -> int:
        self.insertItem(len(self._networks), text)
        self._networks.append(network)
        return len(self._networks) - 1

    def _ask(self, index: int) -> None:
        if index == len(self._networks):
            self.setCurrentIndex(0)
            choose_network(self, self._workspace, self._chooser, self.accessibleName(), self._use)

    def _use(self, document: Document) -> None:
        self.setCurrentIndex(self._offer(document.network.name, document.network))


class EstimatorFields:
    def __init__(self, with_current: bool) -> None:
        self.estimate = combo("Estimate", titled(ESTIMATES))
        self.prior = combo(
            "Prior", {key: text for key, text in _PRIORS.items() if with_current or key != "current"}
        )
        self.weight = real("Imagined cases", 1, 0, 10**6)
        self.weight.setToolTip("The prior's weight. It keeps what has not been seen from being ruled out.")
        self.layout = form(self.estimate, self.prior, self.weight)
        self.estimate.currentIndexChanged.connect(
            lambda: self._show_prior(self.estimate.currentData() != "mle")
        )

    def _show_prior(self, shown: bool) -> None:
        for field in (self.prior, self.weight):
            self.layout.setRowVisible(field, shown)

    @property
    def value(self) -> Estimator:
        return Estimator(self.estimate.currentData(), self.prior.currentData(), self.weight.value())
