"""A question as weighted character n-grams, and where they occur in folded text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import ceil, sqrt

import numpy as np
from numpy.typing import NDArray

from kin_notebook.core.rank.folding import UNSPACED_GRAM, Codes, fold
from kin_notebook.core.rank.function_words import FUNCTION_WORDS

Numbers = NDArray[np.intp]

_GRAM = 4  # four codes fill a 64-bit integer
_NEVER = 1000
_MIX = 0x9E3779B97F4A7C15
_SLOT_BITS = 15
P = dict(phrase=0.5, power=0.5, first=1.0, last=1.0, stop=0.0, uni=0.5)


@dataclass(frozen=True, slots=True)
class Hits:
    """Occurrences of terms."""

    positions: Numbers
    terms: Numbers
    sure: NDArray[np.bool_]  # it starts a match of most of a word, and is no stray n-gram


class Terms:
    """The n-grams of one question, numbered."""

    def __init__(self, question: str) -> None:
        weights: dict[str, float] = {}
        runs: dict[str, int] = {}
        for gram, weight, run in _question_grams(question):
            weights[gram] = max(weight, weights.get(gram, 0))
            runs[gram] = min(run, runs.get(gram, _NEVER))
        grams = sorted(weights, key=lambda gram: (len(gram), _pack(gram)))
        self.weights = np.array([weights[gram] for gram in grams])
        self._runs = np.array([runs[gram] for gram in grams], np.intp)
        self._keys = np.array([_pack(gram) for gram in grams], np.uint64)
        lengths = [len(gram) for gram in grams]
        self._groups = []
        for length in sorted(set(lengths)):
            first, count = lengths.index(length), lengths.count(length)
            wanted = np.zeros(1 << _SLOT_BITS, np.bool_)
            wanted[_slots(self._keys[first : first + count], length)] = True
            self._groups.append((length, first, count, wanted))

    def __len__(self) -> int:
        return len(self.weights)

    def find(self, codes: Codes) -> Hits:
        # Overlapping integers, one at each position: every 4-gram of the text, with nothing copied.
        windows = np.ndarray((len(codes) - _GRAM + 1,), "<u8", codes.astype("<u2", copy=False), strides=(2,))
        found = []
        for length, first, count, wanted in self._groups:
            positions = np.flatnonzero(wanted.take(_slots(windows, length)))
            keys = windows[positions] & np.uint64((1 << 16 * length) - 1)
            terms = first + self._keys[first : first + count - 1].searchsorted(keys)
            exact = self._keys[terms] == keys
            positions, terms = positions[exact], terms[exact]
            # Hits are in order, so n of them are in a row if the nth is n - 1 positions on.
            further = self._runs[terms] - 1
            last = np.arange(len(positions)) + further
            sure = (last < len(positions)) & (positions.take(last, mode="clip") - positions == further)
            found.append((positions, terms, sure))
        return Hits(*map(np.concatenate, zip(*found, strict=True)))


def _pack(gram: str) -> int:
    return int.from_bytes(gram.encode("utf-16-le", "surrogatepass"), "little")


def _slots(windows: NDArray[np.uint64], length: int) -> NDArray[np.int64]:
    """A hash of each window's first `length` codes. Shifting the multiplier pushes the other codes out."""
    mixed = windows * np.uint64((_MIX << 16 * (_GRAM - length)) % (1 << 64))
    mixed >>= np.uint64(64 - _SLOT_BITS)
    return mixed.view(np.int64)


def _words(text: str) -> list[str]:
    return "".join(map(chr, fold([text]).tolist())).split()[1:]


@cache
def _function_words() -> list[frozenset[str]]:
    return [frozenset(_words(words)) for words in FUNCTION_WORDS.values()]


def _question_grams(question: str) -> Iterator[tuple[str, float, int]]:
    """Each n-gram, its weight, and how many n-grams in a row from it make a sure match."""
    words = _words(question)
    # Only the language that fits best has a say: "die" and "war" mean something in English.
    ignored = max(_function_words(), key=lambda language: len(language.intersection(words)))
    if ignored.issuperset(words):
        ignored = frozenset()
    for word in words:
        if length := int(UNSPACED_GRAM[ord(word[0])]):
            yield from _unspaced_grams(word, length)
        elif word not in ignored:
            yield from _word_grams(word)
        elif P["stop"]:
            yield from ((g, w * P["stop"], _NEVER) for g, w, _ in _word_grams(word))
    for left, right in pairwise(words):
        if P["phrase"] and not (left in ignored and right in ignored):
            for gram in _grams(f"{f' {left}'[-2:]} {f'{right} '[:2]}", _GRAM):
                yield gram, P["phrase"] * 0.4, _NEVER


def _word_grams(word: str) -> Iterator[tuple[str, float, int]]:
    grams = _grams(f" {word} ", _GRAM)
    # Most of a word is the word, inflected or in a compound. A short word or a number has to be whole.
    if len(word) < _GRAM or word.isdecimal():
        runs = [len(grams)]
    else:
        runs = [max(4, ceil(len(word) * 0.6)) - 2, *[max(5, ceil(len(word) * 0.7)) - 3] * (1 + len(word) // 4)]
    for place, gram in enumerate(grams):
        weight = len(grams) ** -P["power"] * (P["first"] if place == 0 else P["last"] if place == len(grams) - 1 else 1)
        yield gram, weight, runs[place] if place < len(runs) else _NEVER


def _unspaced_grams(run: str, length: int) -> Iterator[tuple[str, float, int]]:
    for gram in _grams(run, length):
        yield gram, 0.5, 1 if length == 2 or len(run) <= length else 2
    if length == 2:
        yield from ((character, 0.5 * P["uni"], _NEVER) for character in run)


def _grams(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(max(1, len(text) - length + 1))]
