"""The parts behind one window."""

from pathlib import Path

from PySide6.QtCore import QSettings

from bnstudio.control.beliefs import Beliefs
from bnstudio.control.controller import Controller
from bnstudio.control.jobs import Jobs
from bnstudio.control.project_file import ProjectFile
from bnstudio.control.recovery import Recovery
from bnstudio.control.watching import Intervals, watch_checks, watch_problems
from bnstudio.project.answers import Engines


class Workspace:
    def __init__(self, home: Path) -> None:
        """`home` is the folder for settings and autosaved drafts."""
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat)
        self.controller = Controller()
        self.beliefs = Beliefs(self.controller)
        self.jobs = Jobs(self.controller, self.controller.report)
        self.engines = Engines()
        self.problems = watch_problems(self.controller, self.jobs)
        self.checks = watch_checks(self.controller, self.jobs, self.engines)
        self.intervals = Intervals(self.controller, self.jobs, self.engines, self.beliefs)
        self.file = ProjectFile(self.controller, self.jobs, self.settings)
        self.recovery = Recovery(self.controller, self.file, self.jobs, home / "drafts")

    def close(self) -> None:
        """End every thread; Qt aborts if one is destroyed while it runs."""
        self.controller.undo_stack.blockSignals(True)  # it announces its own destruction
        self.recovery.timer.stop()
        self.jobs.close()
        self.beliefs.close()
        self.recovery.close()
        self.settings.sync()
