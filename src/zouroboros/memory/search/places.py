"""Where a fact stands in the index.

The facts of a source have consecutive places, however sources interleave. A word's list of rowids therefore tells, with
no look-up, which matches are neighbours, which share a passage, and roughly how long each one is:

    rowid = | run | passage in the run (6 bits) | fact in the passage (6 bits) | size class (4 bits) |

A run holds one source, or one fact that has none. A source that outgrows its run goes on in a new one.
"""

from math import log2

SIZE_BITS, PASSAGE_BITS, RUN_BITS = 4, 6, 12
SIZE_MASK = (1 << SIZE_BITS) - 1
RUN = 1 << RUN_BITS
RUN_LENGTH = RUN - (1 << PASSAGE_BITS)
"""The last passage of a run stays empty, so that no fact is the neighbour of another source's."""
_CLASSES_PER_DOUBLING = 1.5
TYPICAL_LENGTHS: list[float] = [2 ** (size / _CLASSES_PER_DOUBLING) for size in range(SIZE_MASK + 1)]
"""In words, of each size class."""


def rowid(place: int, length: int) -> int:
    return place << SIZE_BITS | min(SIZE_MASK, round(_CLASSES_PER_DOUBLING * log2(length or 1)))


def position(place: int) -> int:
    """How many facts come before this one in its run."""
    return place % RUN


def run_of(place: int) -> int:
    """The first place of the run."""
    return place - position(place)
