"""A column's cells as they were typed, each distinct text held once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow
import pyarrow.compute
from numpy.typing import NDArray

from bnengine.arrays import Flags, Ints
from bnengine.data.spelling import tidied

_FEW = 16  # this many passes over bytes are quicker than widening them for bincount


@dataclass(frozen=True)
class RawColumn:
    """Distinct cell texts, and each row's index into them."""

    cells: pyarrow.Array
    indexes: NDArray[np.integer]

    @classmethod
    def of(cls, coded: pyarrow.DictionaryArray) -> "RawColumn":
        return cls(
            coded.dictionary, coded.indices.to_numpy().astype(np.min_scalar_type(len(coded.dictionary)))
        )

    @classmethod
    def joined(cls, batches: Sequence["RawColumn"]) -> "RawColumn":
        if len(batches) == 1:
            return batches[0]
        whole = cls.of(pyarrow.concat_arrays([batch.cells for batch in batches]).dictionary_encode())
        recodings = np.split(whole.indexes, np.cumsum([len(batch.cells) for batch in batches]))
        parts = [recoding.take(batch.indexes) for recoding, batch in zip(recodings, batches, strict=False)]
        return cls(whole.cells, np.concatenate(parts))

    @cached_property
    def trimmed(self) -> pyarrow.Array:
        return pyarrow.compute.utf8_trim_whitespace(self.cells)

    @cached_property
    def filled(self) -> Flags:
        filled: Flags = pyarrow.compute.not_equal(self.trimmed, "").to_numpy(zero_copy_only=False)
        return np.broadcast_to(True, len(self.indexes)) if filled.all() else filled.take(self.indexes)

    @cached_property
    def uses(self) -> Ints:
        if len(self.cells) > _FEW:
            return np.bincount(self.indexes, minlength=len(self.cells))
        return np.array([np.count_nonzero(self.indexes == k) for k in range(len(self.cells))], np.int64)

    def text(self, row: int) -> str:
        return tidied(self.cells[int(self.indexes[row])].as_py())

    def is_unique(self, row: int) -> bool:
        return int(np.count_nonzero(self.indexes == self.indexes[row])) == 1
