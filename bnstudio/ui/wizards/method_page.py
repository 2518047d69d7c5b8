"""How to learn: the method with the settings that it uses, beside what is known already."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from bnengine.data.table import DataTable
from bnengine.errors import BNError
from bnengine.learning import settings
from bnengine.learning.constraints import constraints_of
from bnengine.learning.settings import Method
from bnengine.limits import MAX_REPEATS
from bnstudio.control.workspace import Workspace
from bnstudio.ui.dialogs import FileChooser
from bnstudio.ui.widgets import STRETCH, column, combo, label, row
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
        "PC on the numbers (no bins)",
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


class MethodPage(QWidget):
    def __init__(self, workspace: Workspace, chooser: FileChooser) -> None:
        super().__init__()
        self.algorithm = combo("Method", {key: title for key, (title, _) in ALGORITHMS.items()})
        self.target, self.score = (
            combo("Column to predict", {}),
            combo("Score", fields.titled(settings.SCORES)),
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
            "Which columns depend on which?", fields.form(self.algorithm), self._about, self._form, STRETCH
        )
        left = column(graph, fields.card("How strongly?", self.estimator.layout), spacing=12, grow=graph)
        graph.setFixedWidth(428)
        self.setLayout(row(left, self.knowledge, spacing=12, grow=self.knowledge))
        for box in (self.algorithm, self.score):
            box.currentIndexChanged.connect(self._show_what_applies)
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        algorithm, score = self.algorithm.currentData(), self.score.currentData()
        scored, tested = algorithm in settings.SCORED, algorithm in settings.BY_TESTS
        self._about.setText(ALGORITHMS[algorithm][1])
        tests = fields.titled(
            settings.TESTS_OF_NUMBERS if algorithm == "continuous-pc" else settings.TESTS_OF_STATES
        )
        if self.test.currentData() not in tests:
            self.test.clear()
            for key, title in tests.items():
                self.test.addItem(title, key)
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
        self.knowledge.show_columns(self._columns)

    def method(self) -> Method:
        """Raises if the settings contradict each other."""
        method = replace(
            self.knowledge.method(),
            algorithm=self.algorithm.currentData(),
            score=self.score.currentData(),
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
