"""Edits to the cases that a document keeps. A case is known by its place."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from bnengine.errors import BNError, TooLargeError, quoted
from bnengine.limits import MAX_CASES
from bnengine.model.evidence import Case, Expectation
from bnengine.model.network import unused_name
from bnstudio.project.document import Document


def current_case(document: Document) -> Case | None:
    """The first whose findings are those entered."""
    return next((case for case in document.cases if case.findings == document.findings), None)


def add_cases(document: Document, cases: Iterable[Case]) -> Document:
    """A name that is taken gets a number."""
    kept = list(document.cases)
    taken = {case.name for case in kept}
    for case in cases:
        kept.append(replace(case, name=unused_name(case.name, taken)))
        taken.add(kept[-1].name)
    if len(kept) > MAX_CASES:
        raise TooLargeError(f"A project can keep {MAX_CASES:,} cases. To answer more, score a file of cases.")
    return replace(document, cases=tuple(kept))


def _checked_name(name: str, others: Iterable[Case]) -> str:
    if not (name := name.strip()):
        raise BNError("A case needs a name.")
    if any(case.name == name for case in others):
        raise BNError(f"There is already a case called {quoted(name)}.")
    return name


def save_case(document: Document, name: str, description: str = "") -> Document:
    if document.network.slices:
        raise BNError("A case holds the findings of one time. Unroll the network to keep cases.")
    return add_cases(
        document, [Case(_checked_name(name, document.cases), dict(document.findings), description.strip())]
    )


def _with_case(document: Document, place: int, case: Case) -> Document:
    return replace(document, cases=(*document.cases[:place], case, *document.cases[place + 1 :]))


def describe_case(document: Document, place: int, name: str, description: str) -> Document:
    name = _checked_name(name, remove_cases(document, [place]).cases)
    return _with_case(
        document, place, replace(document.cases[place], name=name, description=description.strip())
    )


def update_case(document: Document, place: int) -> Document:
    """Give it the findings that are entered."""
    return _with_case(document, place, replace(document.cases[place], findings=dict(document.findings)))


def remove_cases(document: Document, places: Collection[int]) -> Document:
    return replace(
        document, cases=tuple(case for place, case in enumerate(document.cases) if place not in places)
    )


def set_expectations(document: Document, place: int, expectations: Iterable[Expectation]) -> Document:
    return _with_case(
        document, place, replace(document.cases[place], expectations=tuple(dict.fromkeys(expectations)))
    )
