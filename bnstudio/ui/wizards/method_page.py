"""How to learn: the method with the settings that it uses, beside what is known already."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from bnengine.data.table import FEWEST_VALUES, DataTable, is_measured
from bnengine.errors import BNError, listing, quoted
from bnengine.learning import settings
from bnengine.learning.constraints import constraints_of
from bnengine.learning.settings import Method
from bnengine.limits import MAX_REPEATS
from bnengine.model.continuous import COPULAS, MARGINALS
from bnstudio.control.workspace import Workspace
from bnstudio.ui.dialogs import FileChooser
from bnstudio.ui.widgets import STRETCH, column, combo, configured, label, panel, row, show_text
from bnstudio.ui.wizards import fields
from bnstudio.ui.wizards.knowledge import KnowledgeCard

ALGORITHMS = {
    "best": (
        "Best search",
        "Tries many orderings of the columns, which frees it from the dead ends where hill climbing stops. "
        "The score charges for every extra number, so an arc must earn its place.",
    ),
    "hc": (
        "Hill climbing",
        "Adds, removes or reverses the arc that most improves the score, until none does.",
    ),
    "tabu": ("Tabu search", "Climbs, and then walks on past the top without undoing its recent steps."),
    "annealing": ("Simulated annealing", "Climbs, and then makes random changes, ever less willing to lose."),
    "pc": (
        "PC (independence tests)",
        "Removes each edge that a test finds no need for, and directs what the tests allow. "
        "It assumes that no common cause is missing from the data.",
    ),
    "fci": (
        "FCI (hidden causes)",
        "Like PC, but allows for common causes that were not recorded, and marks where they may lie.",
    ),
    "continuous-pc": (
        "Continuous PC",
        "PC for columns of measurements, by their ranks. The Bernstein-Hellinger test sees dependence of any shape. "
        "Rank partial correlation is far quicker, but sees only rising and falling.",
    ),
    "chow-liu": (
        "Chow-Liu tree",
        "The likeliest graph in which each node has one parent. The target, if any, is its root.",
    ),
    "forest": ("Chow-Liu forest", "A tree without the arcs that do not pay their way under the score."),
    "naive-bayes": (
        "Naive Bayes",
        "A classifier in which the target is the only parent of every other column.",
    ),
    "tan": ("Naive Bayes with a tree (TAN)", "Naive Bayes, with the likeliest tree among the other columns."),
}


_CONTINUOUS = (*settings.SEARCHES, "continuous-pc")
_ABOUT_RANKS = (
    "Scores each graph as a Gaussian copula on the ranks. It is quick, but sees only rising and falling; "
    "Continuous PC sees any shape."
)


def _offer(box: QComboBox, choices: Mapping[str, str]) -> None:
    """The choice stays if it is still among them."""
    if [box.itemData(place) for place in range(box.count())] != list(choices):
        chosen = box.currentData()
        with QSignalBlocker(box):
            box.clear()
            for key, title in choices.items():
                box.addItem(title, key)
            box.setCurrentIndex(max(box.findData(chosen), 0))


class MethodPage(QWidget):
    def __init__(self, workspace: Workspace, chooser: FileChooser) -> None:
        super().__init__()
        self.algorithm = combo("Method", {})
        self.continuous = QCheckBox("Keep numbers continuous")
        self.continuous.setToolTip(
            "Learns a copula network, with a density for each node instead of intervals"
        )
        self.left_out = configured(label(role="caution", wrap=True), visible=False)
        self.marginal, self.copula = (
            combo("Marginals", fields.titled(MARGINALS)),
            combo("Copulas", fields.titled(COPULAS)),
        )
        self.target, self.score = (
            combo("Column to predict", {}),
            combo("Score", fields.titled({k: v for k, v in settings.SCORES.items() if k != "copula"})),
        )
        self.sample_size = fields.real("Equivalent sample size", Method.sample_size, 0.01, 10**6)
        self.prior_network = fields.NetworkChoice("Prior network", workspace, chooser)
        self.restarts, self.seed = fields.whole("Restarts", 0, 0, MAX_REPEATS), fields.seed_field()
        self.test = combo("Test", {})
        self.alpha = fields.real("Significance level", Method.alpha, 0.0001, 0.5, 4, 0.01)
        self.estimator, self.knowledge = fields.EstimatorFields(False), KnowledgeCard(workspace, chooser)
        self._about = label(role="muted", wrap=True)
        self._form = fields.form(
            self.target,
            self.score,
            self.sample_size,
            self.prior_network,
            self.restarts,
            self.test,
            self.alpha,
            self.seed,
        )
        graph = fields.card(
            "Which columns depend on which?",
            self.continuous,
            self.left_out,
            fields.form(self.algorithm),
            self._about,
            self._form,
            STRETCH,
        )
        self._tables, self._copulas = (
            panel(self.estimator.layout),
            panel(fields.form(self.marginal, self.copula)),
        )
        for form in (self._tables, self._copulas):
            form.layout().setContentsMargins(0, 0, 0, 0)  # type: ignore[union-attr]
        left = column(
            graph, fields.card("How strongly?", self._tables, self._copulas), spacing=12, grow=graph
        )
        graph.setFixedWidth(428)
        self.setLayout(row(left, self.knowledge, spacing=12, grow=self.knowledge))
        for box in (self.algorithm, self.score):
            box.currentIndexChanged.connect(self._show_what_applies)
        self.continuous.toggled.connect(self._show_what_applies)
        self.continuous.clicked.connect(self._show_columns)
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        continuous = self.continuous.isChecked()
        offered = _CONTINUOUS if continuous else [key for key in ALGORITHMS if key != "continuous-pc"]
        _offer(self.algorithm, {key: ALGORITHMS[key][0] for key in offered})
        algorithm, score = self.algorithm.currentData(), self.score.currentData()
        scored, tested = algorithm in settings.SCORED and not continuous, algorithm in settings.BY_TESTS
        self._about.setText(_ABOUT_RANKS if continuous and not tested else ALGORITHMS[algorithm][1])
        self._tables.setVisible(not continuous)
        self._copulas.setVisible(continuous)
        _offer(
            self.test, fields.titled(settings.TESTS_OF_NUMBERS if continuous else settings.TESTS_OF_STATES)
        )
        self.knowledge.start.setEnabled(tested or algorithm in settings.SEARCHES)
        for field, applies in (
            (self.target, algorithm not in settings.SEARCHES and not tested),
            (self.score, scored),
            (self.sample_size, scored and score in ("bd", "bdeu")),
            (self.prior_network, scored and score == "bd"),
            (self.restarts, algorithm in settings.SEARCHES),
            (self.test, tested),
            (self.alpha, tested),
        ):
            self._form.setRowVisible(field, applies)

    def show_table(self, table: DataTable) -> None:
        self._columns, chosen = [c for c in table.columns if not c.objection], self.target.currentData()
        self.target.clear()
        for name in ("", *(c.name for c in self._columns)):
            self.target.addItem(name or "None", name)
        self.target.setCurrentIndex(max(self.target.findData(chosen), 0))
        self._coarse = [c.name for c in self._columns if not is_measured(c.numbers)]
        has_numbers = len(self._coarse) < len(self._columns)
        self.continuous.setChecked(self.continuous.isChecked() and has_numbers)
        self.continuous.setVisible(has_numbers)
        self._show_columns()

    def _show_columns(self) -> None:
        names, remark = self.columns()
        show_text(self.left_out, remark)
        self.knowledge.show_columns(
            [c for c in self._columns if names is None or c.name in names], not self.continuous.isChecked()
        )

    def columns(self) -> tuple[list[str] | None, str]:
        """Those to learn from, unless it is all that are in use, and what to say of the others."""
        if not (self.continuous.isChecked() and self._coarse):
            return None, ""
        names = [c.name for c in self._columns if c.name not in self._coarse]
        return (
            names,
            f"Left out, as a continuous node needs {FEWEST_VALUES} different numbers: "
            f"{listing(map(quoted, self._coarse), 4)}. A discrete network can use any column.",
        )

    def method(self) -> Method:
        """Raises if the settings contradict each other."""
        method = replace(
            self.knowledge.method(),
            algorithm=self.algorithm.currentData(),
            score="copula" if self.continuous.isChecked() else self.score.currentData(),
            marginal=self.marginal.currentData(),
            copula=self.copula.currentData(),
            sample_size=self.sample_size.value(),
            restarts=self.restarts.value(),
            test=self.test.currentData(),
            alpha=self.alpha.value(),
            target="" if self.target.isHidden() else self.target.currentData(),
            estimator=self.estimator.value,
            seed=self.seed.value(),
        )
        if method.needs_prior_network and self.prior_network.network is None:
            raise BNError("Choose a prior network for the BD score, or use BDeu.")
        constraints_of(method, [c.name for c in self._columns], [len(c.states) for c in self._columns])
        return method
