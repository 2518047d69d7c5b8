"""A table being imported: the user's choices so far, and what they give."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from bnengine.data.choices import ColumnChoice, Dialect, Kind
from bnengine.data.matching import matched_columns, recoded
from bnengine.errors import BNError, listing, quoted
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.progress import Progress
from bnstudio.control.jobs import Job, Jobs

if TYPE_CHECKING:
    from bnengine.data.reading import Reading
    from bnengine.data.sheet import Sheet


@dataclass(frozen=True)
class Preview:
    """When reading for a network: the node that each heading feeds, and why any of them cannot."""

    reading: "Reading"
    nodes: Mapping[str, Node]
    problems: Mapping[str, str]


def _preview(
    sheet: "Sheet",
    choices: Mapping[str, ColumnChoice],
    network: Network | None,
    earlier: "Reading | None",
    progress: Progress,
) -> Preview:
    from bnengine.data.reading import prepared  # loads pyarrow

    reading, nodes, problems = prepared(sheet, choices, progress, earlier=earlier), {}, {}
    headings = {
        part.column.name: heading
        for heading, part in reading.coded.items()
        if part.column and part.kind in (Kind.STATES, Kind.NUMBERS)
    }
    for name, column in matched_columns(network, list(headings)).items() if network else ():
        assert network
        nodes[headings[column]] = network[name]
        try:
            recoded(network[name], replace(reading.table[column], name=headings[column]))
        except BNError as error:
            problems[headings[column]] = str(error)
    for each in reading.table.columns:
        each.counts  # noqa: B018 - counted here, off the window's thread
    return Preview(reading, nodes, problems)


class Import(QObject):
    """`preview` is None while the file is being read, or if it cannot be; `problem` then says why."""

    changed = Signal()
    refused = Signal(str)  # a choice that could not be made

    def __init__(self, parent: QObject, jobs: Jobs, network: Network | None) -> None:
        super().__init__(parent)
        self._jobs, self.network = jobs, network
        self._job: Job | None = None
        self._history: list[Mapping[str, ColumnChoice]] = []
        self._choices: Mapping[str, ColumnChoice] = {}
        self.path: Path | None = None
        self.asked = Dialect()
        self.preview: Preview | None = None
        self.problem = ""

    @property
    def is_ready(self) -> bool:
        """Whether the data can be used as it stands."""
        if self.preview is None or self._job or self.preview.problems:
            return False
        return any(map(self.is_used, self.preview.reading.coded))

    @property
    def obstacle(self) -> str:
        """Which columns must be mended before the data can be used."""
        unfit = listing(map(quoted, self.preview.problems if self.preview else ()))
        return unfit and f"Match the values of {unfit} to states, or untick it."

    def is_used(self, heading: str) -> bool:
        assert self.preview
        part = self.preview.reading.coded[heading]
        if self.network:
            return heading in self.preview.nodes
        return part.kind in (Kind.STATES, Kind.NUMBERS) and not part.objection

    def choice(self, heading: str) -> ColumnChoice:
        return self._choices.get(heading, ColumnChoice())

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def read(self, path: Path, dialect: Dialect) -> None:
        """Choices are kept for the columns that are still there."""
        kept, network = self._choices if path == self.path else {}, self.network

        def work(progress: Progress) -> Preview:
            from bnengine.data.sheet import read_sheet  # loads pyarrow

            sheet = read_sheet(path, dialect, progress)
            return _preview(
                sheet, {k: v for k, v in kept.items() if k in sheet.columns}, network, None, progress
            )

        self.path, self.asked, self.preview, self.problem, self._history = path, dialect, None, "", []
        self._start(work, self._fail)

    def choose(self, heading: str, **changes: Any) -> None:
        choices = {**self._choices, heading: replace(self.choice(heading), **changes)}
        assert self.preview
        for other, part in self.preview.reading.coded.items():
            node = self.preview.nodes.get(other)
            rival = part.kind is Kind.WEIGHT is changes.get("kind") or (
                node and node.name == changes.get("name")
            )
            if rival and other != heading:
                choices[other] = replace(self.choice(other), kind=Kind.IGNORED, name="")
        self._history.append(self._choices)
        self._apply(choices)

    def reset(self, heading: str) -> None:
        self._history.append(self._choices)
        self._apply({other: choice for other, choice in self._choices.items() if other != heading})

    def undo(self) -> None:
        if self._history and self.preview:
            self._apply(self._history.pop())

    def _apply(self, choices: Mapping[str, ColumnChoice]) -> None:
        assert self.preview
        earlier, network, self._choices = self.preview.reading, self.network, choices
        self._start(
            lambda progress: _preview(earlier.sheet, choices, network, earlier, progress), self._refuse
        )

    def _start(self, work: Callable[[Progress], Preview], on_error: Callable[[BNError], None]) -> None:
        self.cancel()
        self._job = self._jobs.run(work, self._show, on_error)
        if self.preview is None:
            self.changed.emit()

    def _show(self, preview: Preview) -> None:
        self._job, self.preview, self._choices = None, preview, preview.reading.choices
        self.changed.emit()

    def _fail(self, error: BNError) -> None:
        self._job, self._choices, self.problem = None, {}, str(error)
        self.changed.emit()

    def _refuse(self, error: BNError) -> None:
        assert self.preview
        del self._history[-1:]
        self._show(self.preview)
        self.refused.emit(str(error))
