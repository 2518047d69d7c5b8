"""What a report is about, with the answers that several of its sections need."""

from dataclasses import dataclass, field
from functools import cached_property

from bnengine.inference.methods import obstacle_to_beliefs
from bnengine.model.meanings import fault_states
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.project.answers import Answers, Engines, answered
from bnstudio.project.document import Document
from bnstudio.project.findings import clear


@dataclass
class Subject:
    """`target` is the node and state whose sensitivity is wanted."""

    document: Document
    progress: Progress
    target: tuple[str, str] | None = None
    engines: Engines = field(default_factory=Engines)

    @property
    def network(self) -> Network:
        return self.document.network

    @cached_property
    def answers(self) -> Answers | None:
        """None if no method can answer for this network. Raises if the evidence is impossible."""
        if obstacle_to_beliefs(self.network):
            return None
        answers = answered(self.document, self.engines, self.progress)
        answers.posteriors.check_possible()
        return answers

    @cached_property
    def priors(self) -> Answers | None:
        """None if they would only repeat the answers."""
        return answered(clear(self.document), self.engines, self.progress) if self.document.evidence else None

    @property
    def is_exact(self) -> bool:
        return bool(self.answers and not self.answers.posteriors.approximate)

    def leading_fault(self) -> tuple[str, str]:
        assert self.answers
        beliefs = self.answers.posteriors
        faults = [(node, state) for node in self.network for state in fault_states(node)]
        node, state = max(faults, key=lambda fault: beliefs[fault[0].name][fault[1]])
        return node.name, node.states[state]
