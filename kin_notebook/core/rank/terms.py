"""A question as weighted character n-grams, which stand in for a stemmer and a word splitter in any language."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from math import ceil, sqrt

import numpy as np

from kin_notebook.core.rank.folding import UNSPACED_GRAM, fold
from kin_notebook.core.rank.function_words import FUNCTION_WORDS

GRAM = 4  # four codes fill a 64-bit integer

_NEVER = 1 << 30
_UNSPACED_WEIGHT, _IDEOGRAPH_WEIGHT, _PHRASE_WEIGHT = 0.5, 0.25, 0.2
_CAPITALS = re.compile(r"\b[A-Z]{2,}\b|(?<=\w )A\b")

_Term = tuple[str, float, int]


class Terms:
    """The distinct n-grams of one question."""

    def __init__(self, question: str) -> None:
        weights: dict[str, float] = {}
        runs: dict[str, int] = {}
        for gram, weight, run in _question_terms(question):
            weights[gram] = max(weight, weights.get(gram, 0))
            runs[gram] = min(run, runs.get(gram, _NEVER))
        self.grams = list(weights)
        self.weights = np.array(list(weights.values()))
        self.sure_runs = list(runs.values())  # this many hits in a row, from this one on, are a word and no accident

    def __len__(self) -> int:
        return len(self.grams)


def _question_terms(question: str) -> Iterator[_Term]:
    words = _words(question)
    # Only the language that fits best has a say: "die" and "war" mean something in English.
    ignored = max(_function_words(), key=lambda language: len(language.intersection(words)))
    # In capitals they are names: WHO, US, IT, vitamin A.
    if not question.isupper():
        ignored -= set(_words(" ".join(_CAPITALS.findall(question))))
    if ignored.issuperset(words):
        ignored = frozenset()
    for word in words:
        if length := int(UNSPACED_GRAM[ord(word[0])]):
            yield from _unspaced_terms(word, length)
        elif word not in ignored:
            yield from _word_terms(word)
    # N-grams across the space between two words favour the question's own phrases.
    for left, right in pairwise(words):
        if left not in ignored or right not in ignored:
            for gram in _grams(f" {left}"[-2:] + " " + f"{right} "[:2], GRAM):
                yield gram, _PHRASE_WEIGHT, _NEVER


def _word_terms(word: str) -> Iterator[_Term]:
    grams = _grams(f" {word} ", GRAM)
    # Most of a word is that word, inflected or in a compound. A short word or a number has to be whole.
    if len(word) < GRAM or word.isdecimal():
        runs = [len(grams)]
    else:
        from_start, from_within = max(4, ceil(len(word) * 0.6)), max(5, ceil(len(word) * 0.7))
        runs = [from_start - 2, *[from_within - 3] * (len(word) - from_within + 1)]
    for place, gram in enumerate(grams):
        yield gram, 1 / sqrt(len(grams)), runs[place] if place < len(runs) else _NEVER


def _unspaced_terms(run: str, length: int) -> Iterator[_Term]:
    for gram in _grams(run, length):
        yield gram, _UNSPACED_WEIGHT, 1 if length == 2 or len(run) <= length else 2
    if length == 2:
        yield from ((character, _IDEOGRAPH_WEIGHT, _NEVER) for character in run)


def _grams(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(max(1, len(text) - length + 1))]


def _words(text: str) -> list[str]:
    return "".join(map(chr, fold([text]).tolist())).split()[1:]


@cache
def _function_words() -> list[frozenset[str]]:
    return [frozenset(_words(words)) for words in FUNCTION_WORDS.values()]
