"""The wizard that tests predictions on rows which learning did not see."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QWidget

import bnengine as bn
from bnengine.data.matching import matched_columns
from bnengine.data.table import DataTable
from bnengine.errors import BNError
from bnengine.learning.assessment import Validation
from bnengine.learning.settings import Method
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.control.controller import Notice
from bnstudio.control.workspace import Workspace
from bnstudio.project.drawing.charts import series_colour
from bnstudio.project.learning import columns_for, method_for, with_validation
from bnstudio.project.methods import measures
from bnstudio.project.plots import validation_charts
from bnstudio.ui.dialogs import FileChooser
from bnstudio.ui.panels.swatches import swatch
from bnstudio.ui.plot import Plot
from bnstudio.ui.sharing import EXACT
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, ElidedLabel, column, combo, configured, label, panel, row
from bnstudio.ui.wizards import fields
from bnstudio.ui.wizards.method_page import ALGORITHMS
from bnstudio.ui.wizards.wizard import Wizard

_ABOUT = "Each row is predicted from its other columns, by a network that was learned without that row."
_THIS_GRAPH = "This graph"


class ValidationWizard(Wizard):
    HEADINGS = (
        "Which data should it be tested on?",
        "How well does it predict?",
        "Validating…",
        "How well it predicted",
    )
    VERBS = ("Validate", "", "Keep for the report")

    def __init__(self, owner: QWidget, workspace: Workspace, chooser: FileChooser) -> None:
        super().__init__(owner, "Validation", workspace, chooser, workspace.controller.document.network)
        record = self.document.learning
        self._method = self.document.method
        self.target, self.rule, self.seed = (
            combo("Column to predict", {}),
            fields.rule_choice(),
            fields.seed_field(self._method.seed),
        )
        self.prior_network = fields.NetworkChoice("Prior network", workspace, chooser)
        self.scheme = combo("Test by", {"folds": "Cross-validation", "hold-out": "Holding rows out"})
        self.folds, self.share = (
            fields.whole("Folds", 5, 2, 100),
            fields.whole("Rows held out", 25, 1, 99, suffix="%"),
        )
        self._form = fields.form(
            self.target,
            self.scheme,
            self.folds,
            self.share,
            self.rule,
            self.seed,
            *[self.prior_network] * self._method.needs_prior_network,
        )
        self._form.setRowVisible(self.share, False)
        self.scheme.currentIndexChanged.connect(self._show_scheme)
        own = ALGORITHMS[self._method.algorithm][0]
        caution = " (flatters it if it was learned from these rows)" * bool(record)
        self.candidates = {
            title: configured(QCheckBox(text), checked=checked)
            for title, text, checked in (
                (own, f"{own}, learning the graph afresh each time", bool(record)),
                (_THIS_GRAPH, f"This graph, with its tables fitted afresh{caution}", not record),
                *(
                    (ALGORITHMS[key][0], ALGORITHMS[key][0], key == "naive-bayes")
                    for key in ("naive-bayes", "tan")
                    if key != self._method.algorithm
                ),
            )
        }
        settings = column(
            fields.card("The test", label(_ABOUT, "muted", wrap=True), self._form),
            fields.card("What to test", *self.candidates.values()),
            STRETCH,
            spacing=12,
        )
        self.view = ValidationView()
        self.build(panel(settings), self.view)

    def _show_scheme(self, index: int) -> None:
        self._form.setRowVisible(self.folds, not index)
        self._form.setRowVisible(self.share, bool(index))

    def show_table(self, table: DataTable) -> None:
        network, selected = self.document.network, self.workspace.controller.selected_node
        columns = matched_columns(network, list(table.by_name))
        self.target.clear()
        for node, heading in columns.items():
            self.target.addItem(network[node].label, heading)
        wanted = columns.get(selected.name) if selected else self._method.target
        self.target.setCurrentIndex(max(self.target.findData(wanted), 0))

    def work(self) -> Callable[[Progress], Validation]:
        table, target = columns_for(self.document.network, self.table), self.target.currentData()
        method = method_for(self.document, self.table)
        known: dict[str, Method | Network] = {
            **{
                ALGORITHMS[key][0]: Method(key, target=target, gaps_as_state=method.gaps_as_state)
                for key in ("naive-bayes", "tan")
            },
            ALGORITHMS[self._method.algorithm][0]: method,
            _THIS_GRAPH: self.document.network,
        }
        if not (
            candidates := {title: known[title] for title, box in self.candidates.items() if box.isChecked()}
        ):
            raise BNError("Tick at least one thing to test.")
        prior_network = self.prior_network.network
        folds, hold_out = self.folds.value(), self.share.value() / 100 * self.scheme.currentIndex()
        rule, seed = self.rule.currentData(), self.seed.value()
        return lambda progress: bn.validate(
            table,
            target,
            candidates,
            folds=folds,
            hold_out=hold_out,
            rule=rule,
            seed=seed,
            prior_network=prior_network,
            progress=progress,
        )

    def show_outcome(self, outcome: Validation) -> None:
        self.view.show_validation(outcome)

    def keep(self) -> None:
        controller = self.workspace.controller
        controller.apply("Keep the validation", partial(with_validation, validation=self.view.validation))
        controller.noticed.emit(Notice("The validation is kept, and will be in the report.", "done"))
        self.accept()


class ValidationView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.measures, self.confusion = (
            fields.listing_view("Measures", [""]),
            fields.listing_view("Confusion matrix", [""]),
        )
        self._sentence, self._confusion_title = label(role="muted", wrap=True), ElidedLabel("strong")
        self.state = combo("State to plot", {}, self._plot)
        self.roc = Plot("ROC curve")
        self.calibration = Plot("Calibration")
        above, below = row(spacing=12), row(self.roc, self.calibration, spacing=12)
        above.addLayout(
            column(
                label("Higher accuracy and area are better; so are lower losses", "strong"), self.measures
            ),
            1,
        )
        above.addLayout(column(self._confusion_title, self.confusion), 1)
        self.measures.setMinimumWidth(580)
        for view in (self.measures, self.confusion):
            view.setFixedHeight(160)
        choice = row(label("ROC curve and calibration for", "strong"), self.state, STRETCH)
        self.setLayout(column(self._sentence, above, choice, below, spacing=8, grow=below))
        self.measures.currentItemChanged.connect(self._show_confusion)

    def show_validation(self, validation: Validation) -> None:
        self.validation = validation
        self._sentence.setText(" ".join([validation.sentence, *validation.notes]))
        headings, *rows = measures(validation)
        fields.set_headings(self.measures, headings)
        items = fields.fill(self.measures, rows, numbers=True)
        for number, item in enumerate(items):
            item.setIcon(
                0,
                swatch(
                    series_colour(number, theme.colours) if item is not items[-1] else theme.colours.outline
                ),
            )
        for item, each in zip(items, validation.assessments, strict=True):
            for place, value in enumerate((each.accuracy, each.auc, each.log_loss, each.brier), 1):
                item.setData(place, EXACT, value)
        self.measures.setCurrentItem(items[0])
        self.state.clear()
        for number, state in enumerate(validation.states):
            self.state.addItem(state, number)
        self._plot(0)

    def _show_confusion(self) -> None:
        assessment = self.validation.assessments[max(self.measures.currentIndex().row(), 0)]
        states = self.validation.states
        self._confusion_title.setText(f"{assessment.title}: true against predicted")
        fields.set_headings(self.confusion, ["True state", *states])
        rows = (
            [state, *(f"{count:,.0f}" for count in counts)]
            for state, counts in zip(states, assessment.confusion, strict=True)
        )
        for number, item in enumerate(fields.fill(self.confusion, rows, numbers=True), 1):
            item.setForeground(number, QColor(theme.colours.accent))

    def _plot(self, state: int) -> None:
        for plot, chart in zip(
            (self.roc, self.calibration), validation_charts(self.validation, state), strict=True
        ):
            plot.show_chart(chart)
