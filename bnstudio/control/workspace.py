"""The parts behind one window."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QSettings

from bnengine.errors import BNError
from bnengine.progress import Progress
from bnstudio.control.beliefs import Beliefs
from bnstudio.control.controller import Controller
from bnstudio.control.jobs import Jobs
from bnstudio.control.project_file import ProjectFile
from bnstudio.control.recovery import Recovery
from bnstudio.control.refitting import Refitting
from bnstudio.control.watching import Intervals, watch_checks, watch_problems
from bnstudio.project.answers import Engines
from bnstudio.project.document import Document

LOG = "errors.log"


class Workspace:
    def __init__(self, home: Path) -> None:
        """`home` is the folder for settings, autosaved drafts and the log."""
        self.home = home
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat)
        self.controller = Controller()
        self.engines = Engines()
        self.beliefs = Beliefs(self.controller, self.engines)
        self.jobs = Jobs(self.controller, self.controller.report)
        self.problems = watch_problems(self.controller, self.jobs)
        self.checks = watch_checks(self.controller, self.jobs, self.engines)
        self.intervals = Intervals(self.controller, self.jobs, self.engines, self.beliefs)
        self.refitting = Refitting(self.controller, self.jobs)
        self.file = ProjectFile(self.controller, self.jobs, self.settings)
        self.recovery = Recovery(self.controller, self.file, self.jobs, home / "drafts")

    def warm_up(self) -> None:
        """Load, on a worker, what the window's thread would otherwise stop for at the first plot."""
        self.jobs.run(lambda _: import_module("pyqtgraph"), lambda _: None, announce=False)

    def derive(
        self, work: Callable[[Document, Progress], Document], use: Callable[[Document], object]
    ) -> None:
        """Work out the next document in the background. It is used only if this one is still on show."""
        document = self.controller.document

        def offer(derived: Document) -> None:
            if self.controller.document is document:
                use(derived)
            else:
                self.controller.report(
                    BNError("The project changed in the meantime, so that was not done. Ask again.")
                )

        self.jobs.run(lambda progress: work(document, progress), offer)

    def close(self) -> None:
        """End every thread; Qt aborts if one is destroyed while it runs."""
        self.controller.undo_stack.blockSignals(True)  # it announces its own destruction
        self.recovery.timer.stop()
        self.jobs.close()
        self.beliefs.close()
        self.recovery.close()
        self.settings.sync()
