"""The sections that a report can have, in their order."""

import datetime
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from bnengine import __version__
from bnengine.errors import BNError, quoted
from bnengine.inference.methods import obstacle_to_beliefs
from bnstudio.project.document import Document
from bnstudio.project.problems import unfinished_notice
from bnstudio.project.report import case, model
from bnstudio.project.report.blocks import Block, Heading, texts
from bnstudio.project.report.subject import Subject
from bnstudio.project.roles import has_faults


@dataclass(frozen=True)
class Section:
    """`lack` says what a document needs before it can have this section, given whether a target is chosen."""

    title: str
    blocks: Callable[[Subject], Iterator[Block]]
    lack: Callable[[Document, bool], str] = lambda document, has_target: ""


def _not_ordinary(document: Document) -> str:
    return "Needs a discrete network without slices." * bool(
        document.network.is_continuous or document.network.slices
    )


def _no_case(document: Document, has_target: bool) -> str:
    is_case = document.evidence or (has_faults(document.network) and not document.network.slices)
    return obstacle_to_beliefs(document.network) or "Needs a finding, or nodes marked as faults." * (
        not is_case
    )


def _no_scenarios(document: Document, has_target: bool) -> str:
    has_any = len(document.cases) > 1 or any(each.expectations for each in document.cases)
    return _not_ordinary(document) or "Needs two saved cases, or one that expects an answer." * (not has_any)


def _no_target(document: Document, has_target: bool) -> str:
    return _not_ordinary(document) or "Needs a target." * (not (has_target or has_faults(document.network)))


SECTIONS = {
    "case": Section("The case and its diagnosis", case.case, _no_case),
    "diagram": Section("Diagram", model.diagram),
    "beliefs": Section("Beliefs", case.beliefs, lambda document, _: obstacle_to_beliefs(document.network)),
    "scenarios": Section("Cases side by side", case.scenarios, _no_scenarios),
    "sensitivity": Section("Sensitivity", case.sensitivity, _no_target),
    "validation": Section(
        "Validation",
        model.validation,
        lambda document, _: "Needs a validation that was kept." * (not document.history.validation),
    ),
    "methods": Section("Methods", model.methods),
    "nodes": Section("Nodes and their sources", model.dictionary),
    "tables": Section("Tables", model.tables),
}


def title_of(document: Document) -> str:
    return document.network.name or "Bayesian network"


def report_blocks(subject: Subject, chosen: Collection[str] | None = None) -> list[Block]:
    """Without a choice, every section that the document can have."""
    document, network = subject.document, subject.network
    lacks = {key: section.lack(document, subject.target is not None) for key, section in SECTIONS.items()}
    for key in chosen or ():
        if key not in SECTIONS:
            raise BNError(f"There is no section {quoted(key)}. Choose from: {', '.join(SECTIONS)}.")
        if lacks[key]:
            raise BNError(f"This report cannot have the section {quoted(key)}. {lacks[key]}")
    blocks: list[Block] = [
        Heading(title_of(document), 1),
        *texts(
            f"{network.size_text} · {datetime.date.today().isoformat()} · BN Studio {__version__}",
            kind="muted",
        ),
        *texts(network.description),
        *texts(obstacle_to_beliefs(network) or unfinished_notice(network), kind="warning"),
    ]
    wanted = [
        key for key in SECTIONS if not lacks[key] and len(network) and (chosen is None or key in chosen)
    ]
    for done, key in enumerate(wanted):
        subject.progress.report(f"Preparing the report: {SECTIONS[key].title.lower()}", done / len(wanted))
        blocks += SECTIONS[key].blocks(subject)
    return blocks
