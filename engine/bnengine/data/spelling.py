"""Decides which cell texts mean the same state, and which mean a gap."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal

MISSING_MARKERS = frozenset(
    "? * NA na N/A n/a #N/A NaN nan NAN NULL null #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL!".split()  # noqa: SIM905
)

_NUMBER = re.compile(r"[-+]?(?:\d{1,40}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,3})?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
_SCALES = [
    scale.split(", ")
    for scale in (
        "none, zero, very low, low, mild, small, normal, medium, moderate, large, high, severe, very high",
        "strongly disagree, disagree, neutral, agree, strongly agree",
        "never, rarely, sometimes, often, always",
        "very poor, poor, fair, good, very good, excellent",
    )
]
_FORMULA = re.compile(r"'*[=+\-@\t\r].", re.DOTALL)


def number_in(text: str) -> Decimal | None:
    text = text.replace("．", ".")  # as typed beside full-width digits
    if not _NUMBER.fullmatch(text):
        return None
    return Decimal(text.replace(",", "" if _THOUSANDS.fullmatch(text) else "."))


def meaning(text: str) -> str | Decimal:
    """Equal for spellings of one state: `Yes` and `yes`, or `1` and `1.0`."""
    number = number_in(text)
    return text.casefold() if number is None else number


def guarded(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and number_in(text) is None else text


def tidied(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", cell).replace("\0", "").split())
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def natural_order(text: str) -> tuple[object, ...]:
    number = number_in(text)
    if number is not None:
        return (0, number)
    return (1, re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold()), text)


def _case_matters(texts: Sequence[str]) -> bool:
    """Alleles and genotypes, such as A and a or AA, Aa and aa, differ by case alone."""
    folded = {text.casefold() for text in texts}
    return all(map(_GENOTYPE.fullmatch, folded)) or (len(folded) == 1 and len(texts[0]) == 1)


def grouped(
    uses: Mapping[str, int], chosen: Mapping[str, Sequence[str]], numerals: Mapping[str, str]
) -> dict[str, list[str]]:
    """Each state with the texts that spell it: the `chosen` states, and then the others in a natural order.

    `numerals` gives numbers in their plain spelling. The order of the rows makes no difference.
    """
    exact = _case_matters(list(uses))

    def key(text: str) -> object:
        return text if exact else meaning(numerals.get(text, text))

    groups: dict[str, list[str]] = {state: [] for state in chosen}
    state_of = {state: state for state in chosen} | {
        text: state for state in chosen for text in chosen[state]
    }
    alike = {key(text): state for text, state in state_of.items()}
    for text in sorted(uses, key=lambda text: (len(text), -uses[text], text)):
        state = state_of.get(text) or alike.setdefault(key(text), numerals.get(text, text))
        groups.setdefault(state, []).append(text)
    others = sorted(groups.keys() - chosen.keys(), key=natural_order)
    for scale in _SCALES:
        if all(state.casefold() in scale for state in others):
            others.sort(key=lambda state: scale.index(state.casefold()))
            break
    return {state: groups[state] for state in (*chosen, *others)}
