"""One column of text to states, numbers or weights."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow
import pyarrow.compute

from bnengine.arrays import Codes, Floats, frozen
from bnengine.data import numerals
from bnengine.data.choices import ColumnChoice, Kind
from bnengine.data.raw import RawColumn
from bnengine.data.sheet import Sheet
from bnengine.data.spelling import MISSING_MARKERS, grouped, number_in, tidied
from bnengine.data.suitability import (
    are_measurements,
    objection_to_numbers,
    objection_to_states,
    suspected_gap_code,
)
from bnengine.data.table import EMPTY, Column
from bnengine.errors import BNError, counted, listing, quoted
from bnengine.limits import MAX_STATES

_WEIGHT_NAME = "numcases"  # Netica's
_MOST_WORDS = 1000  # that are told apart among the gaps of a column of numbers
_SAMPLE = 2000


@dataclass(frozen=True)
class Coded:
    """`column` is None if the texts are too many to be states. Numbers are not yet cut.

    `spellings` has the texts behind each state, and `uses` the rows that hold each of those and each marker.
    """

    kind: Kind
    column: Column | None
    objection: str
    notes: tuple[str, ...]
    has_numbers: bool
    spellings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    uses: Mapping[str, int] = field(default_factory=dict)


def coded(sheet: Sheet, heading: str, choice: ColumnChoice) -> Coded:
    coder = _Coder(sheet, heading, choice)
    kind = Kind(choice.kind or (Kind.WEIGHT if heading.lower() == _WEIGHT_NAME else coder.guess()))
    result = (
        coder.as_numbers()
        if kind in (Kind.NUMBERS, Kind.WEIGHT) or (kind is Kind.IGNORED and coder.guess() is Kind.NUMBERS)
        else coder.as_states()
    )
    if choice.kind and result.column is None and kind is Kind.STATES:
        raise BNError(
            f"{quoted(heading)} has more than {MAX_STATES:,} different values, too many for states."
        )
    if kind is Kind.WEIGHT:
        coder.check_weights(result)
    if (
        choice.kind in (Kind.STATES, Kind.NUMBERS)
        and result.column
        and len(result.column.codes) > coder.gap_rows
    ):
        result = replace(result, objection="", column=replace(result.column, objection=""))
    return replace(result, kind=kind)


class _Coder:
    """Works on the column's distinct cells, and looks at each of them in Python only if they are few."""

    def __init__(self, sheet: Sheet, heading: str, choice: ColumnChoice) -> None:
        self._raw: RawColumn = sheet.columns[heading]
        self._name, self._choice, self._notes = choice.name or heading, choice, list[str]()
        cells, uses = self._raw.trimmed, self._raw.uses
        spoken_for = {
            *choice.kept,
            *choice.states,
            *(text for texts in choice.states.values() for text in texts),
        }
        self._markers = (MISSING_MARKERS - spoken_for) | set(choice.missing)
        listed = pyarrow.array([*self._markers, ""], cells.type)
        self._is_value = (uses > 0) & ~pyarrow.compute.is_in(cells, listed).to_numpy(zero_copy_only=False)
        values = cells.filter(self._is_value)
        self._decimal = self._choose_decimal(sheet, values)
        self._numbers = np.full(len(cells), np.nan)
        if not np.isnan(numerals.values_of(values[:_SAMPLE], self._decimal)).all():
            self._numbers[self._is_value] = numerals.values_of(values, self._decimal)
        sentinels = [float(number) for text in choice.missing if (number := number_in(text)) is not None]
        self._is_value &= ~np.isin(self._numbers, sentinels)  # -200 also stands for -200.0
        self._numbers[~self._is_value] = np.nan
        self._is_word = self._is_value & np.isnan(self._numbers)
        self._distinct = np.unique(self._numbers[~np.isnan(self._numbers)])
        self.gap_rows = int(uses[~self._is_value].sum())

    def _choose_decimal(self, sheet: Sheet, values: pyarrow.Array) -> str:
        if sign := sheet.dialect.decimal or numerals.decimal_sign(values[:_SAMPLE]):
            return sign
        doubtful = numerals.first_doubtful(values[:_SAMPLE])
        sign = sheet.usual_decimal or ("," if "," in doubtful and sheet.dialect.separator == ";" else ".")
        if "," in doubtful or (doubtful and sign == ","):
            reading = numerals.plain_spelling(pyarrow.array([doubtful]), sign)[0].as_py()
            self._notes.append(
                f"{quoted(self._name)}: read {quoted(doubtful)} as {reading}. If that is wrong, set the decimal sign."
            )
        return sign

    def _texts(self, which: np.ndarray, most: int | None = None) -> list[str]:
        return [tidied(cell) for cell in self._raw.cells.take(np.flatnonzero(which)[:most]).to_pylist()]

    def _mostly_numbers(self) -> bool:
        uses = self._raw.uses
        return are_measurements(self._distinct) and uses[self._is_word].sum() < uses[self._is_value].sum() / 2

    def _near_numbers(self) -> list[str]:
        """Texts such as “<5” hold a measurement, so reading them as gaps would bias the rest."""
        return [word for word in self._texts(self._is_word, _MOST_WORDS) if re.search(r"\d", word)]

    def guess(self) -> Kind:
        if self._choice.binning or (
            not self._choice.states and self._mostly_numbers() and not self._near_numbers()
        ):
            return Kind.NUMBERS
        return Kind.STATES

    def _gaps(self, which: np.ndarray) -> tuple[Codes, tuple[str, ...], dict[str, int]]:
        """A code for each distinct cell, negative for `which`; the markers among those; and their uses."""
        which = which & (self._raw.uses > 0)
        places, texts = np.flatnonzero(which)[:_MOST_WORDS], self._texts(which, _MOST_WORDS)
        uses = self._count(texts, places)
        markers = tuple(sorted(uses))
        code_of = {marker: -2 - k for k, marker in enumerate(markers)}
        codes = np.where(which, EMPTY, 0).astype(np.int16)
        codes[places] = [code_of.get(text, EMPTY) for text in texts]
        if markers:
            found = listing(f"{quoted(marker)} in {counted(uses[marker], 'row')}" for marker in markers)
            self._notes.append(f"{quoted(self._name)}: read {found} as missing.")
        return codes, markers, uses

    def _count(self, texts: list[str], places: np.ndarray) -> dict[str, int]:
        uses: dict[str, int] = {}
        for text, count in zip(texts, self._raw.uses[places].tolist(), strict=True):
            if text:
                uses[text] = uses.get(text, 0) + count
        return uses

    def as_numbers(self) -> Coded:
        if not len(self._distinct):
            raise BNError(f"{quoted(self._name)} holds no numbers.")
        codes, markers, uses = self._gaps(np.isnan(self._numbers))
        numbers: Floats = frozen(self._numbers.take(self._raw.indexes))
        objection = objection_to_numbers(self._name, numbers, self._distinct)
        if code := suspected_gap_code(numbers, self._distinct):
            self._notes.append(
                f"{quoted(self._name)}: {code} lies far from the rest. If it means a gap, list it as missing."
            )
        column = Column(
            self._name, ("any",), frozen(codes.take(self._raw.indexes)), markers, objection, numbers
        )
        return Coded(Kind.NUMBERS, column, objection, tuple(self._notes), True, {}, uses)

    def as_states(self) -> Coded:
        count, filled = int(self._is_value.sum()), len(self._raw.indexes) - self.gap_rows
        has_numbers, objection = bool(len(self._distinct)), ""
        if self._mostly_numbers() and (strays := self._near_numbers()):
            objection = f"mixes numbers with {listing(map(quoted, strays), 4)}"
        if count > MAX_STATES:
            objection = objection or objection_to_states(
                self._name, self._texts(self._is_value, _SAMPLE), count, filled
            )
            return Coded(Kind.STATES, None, objection, (), has_numbers)
        places, texts = np.flatnonzero(self._is_value), self._texts(self._is_value)
        uses, plain = self._count(texts, places), {}
        if has_numbers and not self._is_word.any():
            spelled = numerals.plain_spelling(self._raw.trimmed.take(places), self._decimal).to_pylist()
            plain = {
                text: to
                for text, to in zip(texts, spelled, strict=True)
                if to and not re.search("[%$€£¥]", text)
            }
            objection = objection_to_numbers(
                self._name, self._numbers.take(self._raw.indexes), self._distinct
            )
        spellings = grouped(uses, self._choice.states, plain)
        merged = [
            f"{quoted(text)} as {quoted(state)}"
            for state, group in spellings.items()
            for text in group
            if state not in (text, plain.get(text))
        ]
        if merged:
            self._notes.append(f"{quoted(self._name)}: read {listing(merged, 4)}.")
        codes, markers, gap_uses = self._gaps(~self._is_value)
        code_of = {text: code for code, group in enumerate(spellings.values()) for text in group}
        codes[places] = [code_of.get(text, EMPTY) for text in texts]
        objection = objection or objection_to_states(self._name, list(spellings), len(spellings), filled)
        column = Column(
            self._name, tuple(spellings), frozen(codes.take(self._raw.indexes)), markers, objection
        )
        return Coded(
            Kind.STATES, column, objection, tuple(self._notes), has_numbers, spellings, uses | gap_uses
        )

    def check_weights(self, result: Coded) -> None:
        assert result.column and result.column.numbers is not None
        if len(bad := np.flatnonzero(~(result.column.numbers >= 0))):
            raise BNError(
                f"A weight must be a number of zero or more, but case {bad[0] + 1:,} has "
                f"{quoted(self._raw.text(int(bad[0])))} in {quoted(self._name)}."
            )
        if not result.column.numbers.any():
            raise BNError(f"The weights in {quoted(self._name)} are all zero.")
