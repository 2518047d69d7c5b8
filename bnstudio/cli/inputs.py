"""The document that a command works on."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from bnengine.errors import listing, quoted
from bnengine.progress import Progress
from bnstudio.cli.evidence import parse_findings
from bnstudio.cli.terminal import note
from bnstudio.project import transfer
from bnstudio.project.document import Document
from bnstudio.project.problems import unfinished_notice


def read(path: Path, progress: Progress, lay_out: bool = False) -> Document:
    document, notes = transfer.read_document(path, progress, lay_out)
    note(filter(None, [*notes, unfinished_notice(document.network)]))
    return document


def read_with_evidence(options: Namespace, progress: Progress, lay_out: bool = False) -> Document:
    document = read(options.file, progress, lay_out)
    given = parse_findings(document.network, options.evidence, options.likelihood)
    saved = (
        {} if options.no_saved_evidence else {k: v for k, v in document.findings.items() if k not in given}
    )
    if saved:
        names = listing(quoted(document.network.by_id[node].name) for node in saved)
        note([f"Using the project's saved evidence on {names}; --no-saved-evidence leaves it out."])
    return replace(document, findings=saved | given)
