"""Sizes past which work is refused before anything is allocated. docs/limits.md lists them."""

import math
from collections.abc import Sequence

from bnengine.errors import BNError, TooLargeError, quoted

MAX_NODES = 20_000
MAX_STATES = 30_000  # coded data holds a state in 16 bits
MAX_PARENTS = 40
MAX_RULE_PARENTS = 200
MAX_TABLE_CELLS = 10_000_000
MAX_NETWORK_CELLS = 100_000_000
MAX_NETWORK_FILE_BYTES = 256 * 2**20
MAX_NESTING = 100
MAX_FILE_PARTS = 2_000_000  # elements or statements
MAX_DATA_FILE_BYTES = 2**30
MAX_DATA_COLUMNS = 5_000
MAX_DATA_CELLS = 1_000_000_000
MAX_SHEET_CELLS = 40_000_000
MAX_COPIED_CELLS = 2_000_000  # on the clipboard
MAX_BINS = 100
MAX_EXACT_ENTRIES = 1_000_000_000  # in all the cliques of one query
MAX_EXACT_BYTES = 1_500_000_000
MAX_JOINT_CELLS = MAX_TABLE_CELLS
MAX_EXPLANATIONS = 1_000
MAX_SLICES = 1_000_000
MAX_INTERFACE_STATES = 2**16  # of the nodes that link two slices; past it the network is unrolled
MAX_COURSE_CELLS = 200_000_000
MAX_WALKED_NODES, MAX_WALKED_ENTRIES = 100, 10_000_000
MAX_CASES = 10_000  # saved in a project
MAX_CONTINUOUS_NODES = 2_000
MAX_COPULA_CELLS = 16_384  # in one Bernstein grid
MAX_KNOTS = 500  # of one estimated marginal
MAX_LEARNED_COLUMNS = 2_000
MAX_REPEATS = 10_000  # restarts, resamples, folds or rounds of EM


def memory_text(byte_count: int) -> str:
    if byte_count >= 10**21:
        return f"10^{int(math.log10(byte_count))} bytes"
    unit = min(int(math.log10(max(byte_count, 1))) // 3, 6)
    return f"{byte_count / 1000**unit:.3g} {('bytes', 'kB', 'MB', 'GB', 'TB', 'PB', 'EB')[unit]}"


def check_table_size(name: str, shape: Sequence[int]) -> int:
    """The cells in the table of node `name`, whose last axis holds its own states, if it is within the limits."""
    _check_family(name, shape, MAX_PARENTS)
    return _check_cells(name, math.prod(shape), ", or a noisy-OR or gate, which needs no table")


def check_rule_size(name: str, shape: Sequence[int], cells: int) -> int:
    _check_family(name, shape, MAX_RULE_PARENTS)
    return _check_cells(name, cells, "")


def _check_family(name: str, shape: Sequence[int], most_parents: int) -> None:
    if shape[-1] > MAX_STATES:
        raise TooLargeError(f"{quoted(name)} would have {shape[-1]:,} states; the limit is {MAX_STATES:,}.")
    if len(shape) - 1 > most_parents:
        raise TooLargeError(
            f"{quoted(name)} would have {len(shape) - 1} parents; the limit is {most_parents}."
        )


def _check_cells(name: str, cells: int, other_remedy: str) -> int:
    if cells > MAX_TABLE_CELLS:
        raise TooLargeError(
            f"The table of {quoted(name)} would have {cells:,} cells ({memory_text(8 * cells)}); "
            f"the limit is {MAX_TABLE_CELLS:,}. Use fewer parents or fewer states{other_remedy}."
        )
    return cells


def check_network_size(nodes: int, cells: int) -> None:
    if nodes > MAX_NODES:
        raise TooLargeError(f"The network would have {nodes:,} nodes; the limit is {MAX_NODES:,}.")
    if cells > MAX_NETWORK_CELLS:
        raise TooLargeError(
            f"The network's tables would have {cells:,} cells ({memory_text(8 * cells)}); "
            f"the limit is {MAX_NETWORK_CELLS:,}."
        )


def check_slices(slices: int) -> int:
    if not 1 <= slices <= MAX_SLICES:
        raise BNError(f"A dynamic network has from 1 to {MAX_SLICES:,} slices, not {slices:,}.")
    return slices


def check_course_size(slices: int, numbers_per_slice: int) -> None:
    if (cells := slices * numbers_per_slice) > MAX_COURSE_CELLS:
        raise TooLargeError(
            f"{slices:,} slices would take {memory_text(8 * cells)}; the limit is {memory_text(8 * MAX_COURSE_CELLS)}."
        )


def check_data_size(rows: int, columns: int, working_columns: int = 0) -> None:
    if columns > MAX_DATA_COLUMNS:
        raise TooLargeError(f"The data has {columns:,} columns; the limit is {MAX_DATA_COLUMNS:,}.")
    if rows * max(columns + working_columns, 1) > MAX_DATA_CELLS:
        raise TooLargeError(
            f"{rows:,} rows of {columns:,} columns would take {memory_text(2 * rows * (columns + working_columns))}; "
            f"the limit is {MAX_DATA_CELLS:,} cells."
        )
