"""Hugin propagation that stores messages only. Cliques are walked in blocks and never held whole.

A link joins a clique to its parent (always the first), a child, a table or a wanted marginal.
All their numbers lie in one array. In log space the same loops add and log-add.
"""

import math

import numpy as np

from bnengine.arrays import Floats, Ints, Maps
from bnengine.jit import kernel, subroutine

BLOCK = 1024

# Modes. All but the first work in logarithms, and the last takes maxima where the others sum.
LINEAR, LOGS, MAXIMA = range(3)

# Columns of `links`. UP is where the message towards the root lies and DOWN the one from it, or -1.
UP, DOWN, SIZE, FIRST_VARIABLE = range(4)
# Columns of `cliques`. Both tables end in a row that closes the last range.
FIRST_LINK, FIRST_AXIS = range(2)
# Columns of `cursors`, followed by the link's stride along each of the clique's axes.
_SOURCE, _TARGET, _OFFSET, _PATTERN, STRIDES = range(5)
_CONSTANT, _CONTIGUOUS, _SCATTERED = range(3)


@subroutine
def _map_links(
    clique: int, cliques: Ints, links: Ints, variables: Ints, sizes: Ints, cursors: Ints, maps: Maps
) -> tuple[int, int]:
    """Give each link its index for every entry of a block. Returns the block's length and the axes outside it."""
    first_axis = cliques[clique, FIRST_AXIS]
    axes = cliques[clique + 1, FIRST_AXIS] - first_axis
    outer, length = axes - 1, sizes[variables[first_axis + axes - 1]]
    while outer > 0 and length * sizes[variables[first_axis + outer - 1]] <= BLOCK:
        outer -= 1
        length *= sizes[variables[first_axis + outer]]
    first = cliques[clique, FIRST_LINK]
    count = cliques[clique + 1, FIRST_LINK] - first
    for link in range(count):
        for axis in range(axes):
            stride, found = links[first + link, SIZE], 0
            for place in range(links[first + link, FIRST_VARIABLE], links[first + link + 1, FIRST_VARIABLE]):
                stride //= sizes[variables[place]]
                if variables[place] == variables[first_axis + axis]:
                    found = stride
            cursors[link, STRIDES + axis] = found
        start, filled, constant, contiguous = link * length, 1, True, True
        maps[start] = 0
        for axis in range(axes - 1, outer - 1, -1):
            stride = cursors[link, STRIDES + axis]
            constant, contiguous = constant and stride == 0, contiguous and stride == filled
            grown = filled * sizes[variables[first_axis + axis]]
            for entry in range(start, start + grown - filled):
                maps[np.uint64(entry + filled)] = maps[np.uint64(entry)] + stride
            filled = grown
        cursors[link, _PATTERN] = _CONSTANT if constant else _CONTIGUOUS if contiguous else _SCATTERED
        cursors[link, _OFFSET] = 0
    for axis in range(outer):  # two spare rows count the blocks, like an odometer
        cursors[count, axis], cursors[count + 1, axis] = 0, sizes[variables[first_axis + axis]]
    return length, outer


@subroutine
def _next_block(count: int, outer: int, cursors: Ints) -> bool:
    """Move every link on to the next block. False after the last."""
    for axis in range(outer - 1, -1, -1):
        wraps = cursors[count, axis] == cursors[count + 1, axis] - 1
        move = -cursors[count, axis] if wraps else 1
        cursors[count, axis] += move
        for link in range(count):
            cursors[link, _OFFSET] += move * cursors[link, STRIDES + axis]
        if not wraps:
            return True
    return False


@subroutine
def _multiply(
    count: int, length: int, cursors: Ints, maps: Maps, values: Floats, block: Floats, mode: int
) -> bool:
    """Fill the block with the product of its sources. False if a zero makes that needless."""
    scale = 0.0 if mode else 1.0
    for link in range(count):
        if cursors[link, _SOURCE] >= 0 and cursors[link, _PATTERN] == _CONSTANT:
            value = values[cursors[link, _SOURCE] + cursors[link, _OFFSET]]
            scale = scale + value if mode else scale * value
    if scale == (-np.inf if mode else 0.0):
        return False
    for entry in range(length):
        block[entry] = scale
    for link in range(count):
        if cursors[link, _SOURCE] < 0 or cursors[link, _PATTERN] == _CONSTANT:
            continue
        base, start = np.uint64(cursors[link, _SOURCE] + cursors[link, _OFFSET]), np.uint64(link * length)
        if mode:
            for entry in range(length):
                block[entry] += values[base + maps[start + np.uint64(entry)]]
        elif cursors[link, _PATTERN] == _CONTIGUOUS:
            for entry in range(length):
                block[entry] *= values[base + np.uint64(entry)]
        else:
            for entry in range(length):
                block[entry] *= values[base + maps[start + np.uint64(entry)]]
    return True


@subroutine
def _add_up(
    count: int, length: int, cursors: Ints, maps: Maps, values: Floats, block: Floats, mode: int
) -> None:
    """Add the block to each of its targets."""
    for link in range(count):
        if cursors[link, _TARGET] < 0:
            continue
        base, start = np.uint64(cursors[link, _TARGET] + cursors[link, _OFFSET]), np.uint64(link * length)
        if mode == MAXIMA:
            for entry in range(length):
                place = base + maps[start + np.uint64(entry)]
                values[place] = max(values[place], block[entry])
        elif mode:
            for entry in range(length):
                if block[entry] > -np.inf:
                    place = base + maps[start + np.uint64(entry)]
                    larger = max(values[place], block[entry])
                    values[place] = larger + math.log1p(math.exp(-abs(values[place] - block[entry])))
        elif cursors[link, _PATTERN] == _CONTIGUOUS:
            for entry in range(length):
                values[base + np.uint64(entry)] += block[entry]
        else:
            for entry in range(length):
                values[base + maps[start + np.uint64(entry)]] += block[entry]


@kernel
def propagate(
    steps: Ints,
    cliques: Ints,
    links: Ints,
    variables: Ints,
    sizes: Ints,
    values: Floats,
    all_cursors: Ints,
    all_maps: Maps,
    block: Floats,
    mode: int,
) -> None:
    """Run the steps: c collects clique c into its parent's link, and ~c distributes it to its other links.

    Targets must start at zero. A root's own link has one entry, which receives the tree's total.
    If there are cursors and maps for each clique, they are made once and serve later runs too.
    """
    for step in steps:
        collecting = step >= 0
        clique = step if collecting else ~step
        first = cliques[clique, FIRST_LINK]
        count = cliques[clique + 1, FIRST_LINK] - first
        is_kept = len(all_cursors) > 1
        cursors, maps = all_cursors[clique * is_kept], all_maps[clique * is_kept]
        if not (is_kept and cursors[-1, 0]):
            cursors[-1, 0], cursors[-1, 1] = _map_links(
                clique, cliques, links, variables, sizes, cursors, maps
            )
        length, outer = cursors[-1, 0], cursors[-1, 1]
        for link in range(1, count):
            cursors[link, _SOURCE] = links[first + link, UP]
            cursors[link, _TARGET] = -1 if collecting else links[first + link, DOWN]
        cursors[0, _SOURCE] = -1 if collecting else links[first, DOWN]
        cursors[0, _TARGET] = links[first, UP] if collecting or links[first, DOWN] < 0 else -1
        if cursors[0, _SOURCE] >= 0:  # what came down still holds what went up; 0/0 is 0
            up, down = np.uint64(links[first, UP]), np.uint64(links[first, DOWN])
            for entry in range(links[first, SIZE]):
                sent, came = values[up + np.uint64(entry)], values[down + np.uint64(entry)]
                if mode:
                    values[down + np.uint64(entry)] = came - sent if sent > -np.inf else came
                else:
                    values[down + np.uint64(entry)] = came / sent if sent > 0 else 0.0
        more = True
        while more:
            if _multiply(count, length, cursors, maps, values, block, mode):
                _add_up(count, length, cursors, maps, values, block, mode)
            more = _next_block(count, outer, cursors)


@kernel
def list_entries(
    cliques: Ints,
    links: Ints,
    variables: Ints,
    sizes: Ints,
    values: Floats,
    cursors: Ints,
    maps: Maps,
    block: Floats,
    renumbered: Maps,
    found: Ints,
    products: Floats,
    indexes: Maps,
) -> None:
    """Find the entries of each clique's product that are not zero. With no room in `products`, only count them.

    For each link that is not a table, `indexes` gets every entry's place in it, through `renumbered`.
    """
    written, indexed = 0, 0
    for clique in range(len(found)):
        first = cliques[clique, FIRST_LINK]
        count = cliques[clique + 1, FIRST_LINK] - first
        length, outer = _map_links(clique, cliques, links, variables, sizes, cursors, maps)
        for link in range(count):
            cursors[link, _SOURCE] = links[first + link, UP if link else DOWN]
            cursors[link, _TARGET] = links[first + link, DOWN]
        total, kept, more = found[clique], 0, True
        picks = maps[count * length :]
        while more:
            if _multiply(count, length, cursors, maps, values, block, LINEAR):
                picked = 0
                for entry in range(length):
                    picks[picked] = entry
                    picked += block[entry] > 0
                if len(products):
                    for entry in range(picked):
                        products[np.uint64(written + kept + entry)] = block[picks[entry]]
                    row = np.uint64(indexed + kept)
                    for link in range(count):
                        if cursors[link, _TARGET] >= 0:
                            base, start = (
                                np.uint64(cursors[link, _TARGET] + cursors[link, _OFFSET]),
                                np.uint64(link * length),
                            )
                            for entry in range(picked):
                                indexes[row + np.uint64(entry)] = renumbered[
                                    base + maps[start + picks[entry]]
                                ]
                            row += np.uint64(total)
                kept += picked
            more = _next_block(count, outer, cursors)
        found[clique] = kept
        written += kept
        for link in range(count):
            indexed += kept * (cursors[link, _TARGET] >= 0)
