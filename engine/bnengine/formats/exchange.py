"""What every format reads into and writes from."""

from dataclasses import dataclass, field

from bnengine.model.diagram import Diagram
from bnengine.model.evidence import Case, Findings
from bnengine.model.network import Network


@dataclass(frozen=True)
class NetworkFile:
    """A file's content. Placements are the nodes' centres, and `notes` lists what reading changed or left out."""

    network: Network
    diagram: Diagram = field(default_factory=Diagram)
    findings: Findings = field(default_factory=dict)
    cases: tuple[Case, ...] = ()
    notes: tuple[str, ...] = ()
