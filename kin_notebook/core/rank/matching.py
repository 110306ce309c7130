"""Which sentences hold which of a question's terms.

There is no inverted index: scanning folded text is quicker than building one, and takes a fraction of the memory.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kin_notebook.core.rank.folding import DIVIDER, Codes
from kin_notebook.core.rank.index import BLOCK
from kin_notebook.core.rank.terms import GRAM, Terms

Numbers = NDArray[np.intp]

_MIX = 0x9E3779B97F4A7C15
_SLOT_BITS = 15


@dataclass(frozen=True, slots=True)
class Matches:
    # One entry for each sentence:
    lengths: Numbers
    sure: NDArray[np.bool_]  # it has most of a word of the question, and not just stray n-grams
    # One entry for each term that a sentence holds, by term and then by sentence:
    terms: Numbers
    sentences: Numbers
    counts: Numbers


def match(blocks: Iterable[Codes], terms: Terms) -> Matches:
    """Sentences are numbered across the blocks. There must be a block and a term."""
    scanners = [_Scanner(terms, length) for length in sorted({len(gram) for gram in terms.grams})]
    lengths, sure, pairs, counts = [], [], [], []
    first = 0
    for codes in _batches(blocks):
        dividers = np.flatnonzero(codes == DIVIDER)
        lengths.append(np.append(dividers[1:], len(codes)) - dividers)
        sure.append(np.zeros(len(dividers), np.bool_))
        for scanner in scanners:
            positions, found, starts_word = scanner.scan(codes)
            sentences = dividers.searchsorted(positions) - 1
            sure[-1][sentences[starts_word]] = True
            distinct, repeats = np.unique((found << 32) + sentences + first, return_counts=True)
            pairs.append(distinct)
            counts.append(repeats)
        first += len(dividers)
    joined = np.concatenate(pairs)
    order = joined.argsort(kind="stable")
    joined = joined[order]
    return Matches(
        np.concatenate(lengths), np.concatenate(sure), joined >> 32, joined & 0xFFFFFFFF, np.concatenate(counts)[order]
    )


class _Scanner:
    """Finds the terms of one length."""

    def __init__(self, terms: Terms, length: int) -> None:
        keys = sorted((_pack(gram), number) for number, gram in enumerate(terms.grams) if len(gram) == length)
        self._keys = np.array([key for key, _ in keys], np.uint64)
        self._numbers = np.array([number for _, number in keys], np.intp)
        self._further = np.array([terms.sure_runs[number] - 1 for _, number in keys], np.intp)
        self._mask = np.uint64((1 << 16 * length) - 1)
        # Shifting the multiplier pushes the codes that follow a short term out of the product.
        self._multiplier = np.uint64((_MIX << 16 * (GRAM - length)) % (1 << 64))
        self._wanted = np.zeros(1 << _SLOT_BITS, np.bool_)
        self._wanted[self._slots(self._keys)] = True

    def scan(self, codes: Codes) -> tuple[Numbers, Numbers, NDArray[np.bool_]]:
        """For each hit: its position, its term, and whether a sure match starts there."""
        # Overlapping integers, one at each position: every 4-gram of the text, with nothing copied.
        windows = np.ndarray((len(codes) - GRAM + 1,), "<u8", codes.astype("<u2", copy=False), strides=(2,))
        positions = np.flatnonzero(self._wanted.take(self._slots(windows)))
        keys = windows[positions] & self._mask
        places = self._keys[:-1].searchsorted(keys)
        exact = self._keys[places] == keys
        positions, places = positions[exact], places[exact]
        # Hits are in order, so n of them are in a row if the nth is n - 1 positions on.
        further = self._further[places]
        last = np.arange(len(positions)) + further
        in_a_row = (last < len(positions)) & (positions.take(last, mode="clip") - positions == further)
        return positions, self._numbers[places], in_a_row

    def _slots(self, windows: NDArray[np.uint64]) -> NDArray[np.int64]:
        mixed = windows * self._multiplier
        mixed >>= np.uint64(64 - _SLOT_BITS)
        return mixed.view(np.int64)


def _pack(gram: str) -> int:
    return int.from_bytes(gram.encode("utf-16-le", "surrogatepass"), "little")


def _batches(blocks: Iterable[Codes]) -> Iterator[Codes]:
    """Small pages go together, since each call to numpy has its price."""
    batch: list[Codes] = []
    size = 0
    for block in blocks:
        batch.append(block)
        size += len(block)
        if size >= BLOCK:
            yield np.concatenate(batch)
            batch, size = [], 0
    if batch:
        yield np.concatenate(batch)
