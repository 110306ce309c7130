"""The best part of a sentence that is too long for the budget."""

import re
from itertools import accumulate

import numpy as np

from kin_notebook.core.rank.budget import estimate_tokens, fitting_length
from kin_notebook.core.rank.folding import fold
from kin_notebook.core.rank.matching import Matches
from kin_notebook.core.rank.sentences import Span, links_in
from kin_notebook.core.rank.terms import Terms

_WORD = re.compile(r"[^\s，、]+[，、]?|\S")


def best_excerpt(sentence: str, terms: Terms, max_chars: int, max_tokens: int) -> Span:
    """The run of whole words and links that fits and has most of the question, as near its middle as can be."""
    room = min(max_chars, len(sentence) * max_tokens // estimate_tokens(sentence)) or 1
    words = _words(sentence, room)
    gains = np.zeros(len(words))
    for found in Matches([fold([sentence[start:end] for start, end in words])], terms).postings():
        gains += np.bincount(
            found.sentences, (terms.weights[found.terms] / np.bincount(found.terms)[found.terms]), len(words)
        )
    totals = [0.0, *accumulate(gains.tolist())]
    _, first, last = max(
        (round(totals[last + 1] - totals[first], 4), -first, -last) for first, last in _runs(words, room)
    )
    matched = [place for place in range(-first, -last + 1) if gains[place]] or [-first]
    first, last = matched[0], matched[-1]
    for _ in words:
        if last + 1 < len(words) and words[last + 1][1] - words[first][0] <= room:
            last += 1
        if first and words[last][1] - words[first - 1][0] <= room:
            first -= 1
    start, end = words[first][0], words[last][1]
    return start, start + len(sentence[start : start + fitting_length(sentence[start:end], max_tokens)].rstrip())


def _runs(words: list[Span], room: int) -> list[Span]:
    """For each word, the longest run that ends with it and fits."""
    runs, first = [], 0
    for last, (_, end) in enumerate(words):
        while end - words[first][0] > room:
            first += 1
        runs.append((first, last))
    return runs


def _words(sentence: str, room: int) -> list[Span]:
    """A link that fits is one word; of one that doesn't, only the text is offered. No word is longer than the room."""
    masked = list(sentence)
    for start, end in links_in(sentence, 0, len(sentence)):
        if end - start <= room:
            masked[start:end] = "x" * (end - start)
        else:
            target = sentence.rindex("](", start, end)
            masked[target:end] = " " * (end - target)
            masked[sentence.index("[", start)] = " "
    words = [word.span() for word in _WORD.finditer("".join(masked))] or [(0, len(sentence))]
    step = max(1, room // 3)
    return [
        span
        for start, end in words
        for span in (
            [(start, end)] if end - start <= room else [(at, min(at + step, end)) for at in range(start, end, step)]
        )
    ]
