"""BM25 for every sentence of some sources, with credit for what stands around it.

Every machine must get the same scores, so the arithmetic on arrays keeps to what IEEE 754 defines exactly.
"""

from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from kin_notebook.core.rank.index import Index
from kin_notebook.core.rank.matching import Matches, Numbers, match
from kin_notebook.core.rank.terms import Terms

Scores = NDArray[np.float64]

# What a sentence gets of the scores around it.
_PREVIOUS, _NEXT, _PARAGRAPH, _HEADING, _SOURCE = 0.35, 0.2, 1.2, 0.25, 0.5
_SATURATION, _LENGTH_EFFECT = 1.0, 0.45  # BM25's k1 and b
_FIRST_MENTION = 0.3  # a text explains a thing where it brings it up
_USUAL_LENGTH = 150


def score_sentences(indexes: Sequence[Index], terms: Terms) -> Scores:
    """A score for each sentence of each index in turn; 0 unless a word of the question is in it or nearby."""
    sizes = [len(index.starts) for index in indexes]
    total = sum(sizes)
    blocks = [block for index in indexes for block in index.blocks]
    if not blocks or not len(terms) or not (matches := match(blocks, terms)).sure.any():
        return np.zeros(total)
    firsts = np.cumsum([0, *sizes[:-1]])
    source_of = np.repeat(np.arange(len(indexes)), sizes)
    paragraphs = _numbered([index.paragraphs for index in indexes], firsts)
    paragraph_of = np.bincount(paragraphs, minlength=total).cumsum() - 1
    headings = _numbered([index.headings for index in indexes], firsts)
    heading_of = np.append(-1, headings)[np.bincount(headings, minlength=total).cumsum()]
    has_heading = heading_of >= firsts[source_of]
    same_source = source_of[1:] == source_of[:-1]

    own = _bm25(matches, terms, np.arange(total), source_of)
    scores = own + _PARAGRAPH * _bm25(matches, terms, paragraph_of, source_of)
    scores[1:] += _PREVIOUS * own[:-1] * same_source
    scores[:-1] += _NEXT * own[1:] * same_source
    scores += _HEADING * own[heading_of] * has_heading
    if len(indexes) > 1:
        scores += _SOURCE * _bm25(matches, terms, source_of, source_of)
    # A long sentence takes more of the budget, so it has to be a little better.
    scores /= np.sqrt(np.sqrt(np.sqrt(matches.lengths / _USUAL_LENGTH + 1 / 3)))

    sure = matches.sure
    near = (np.bincount(paragraph_of, sure) > 0)[paragraph_of] | (sure[heading_of] & has_heading)
    near[1:] |= sure[:-1] & same_source
    near[:-1] |= sure[1:] & same_source
    return np.round(scores * near, 4)


def _bm25(matches: Matches, terms: Terms, group_of: Numbers, source_of: Numbers) -> Scores:
    """For each sentence, the score of its group of sentences."""
    group_lengths = np.bincount(group_of, matches.lengths)
    heads = _run_starts(matches.terms, group_of[matches.sentences])
    sentences, term, count = matches.sentences[heads], matches.terms[heads], np.add.reduceat(matches.counts, heads)
    groups = group_of[sentences]

    relative_lengths = group_lengths[groups] * (len(group_lengths) / int(matches.lengths.sum()))
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_lengths)
    weights = terms.weights * _rarity(np.bincount(term, minlength=len(terms)), len(group_lengths))
    gains = weights[term] * count * (1 + _SATURATION) / (count + damping)

    debuts = np.zeros(len(term), np.intp)
    debuts[_run_starts(term, source_of[sentences])] = 1
    places = np.arange(len(term))
    earlier_mentions = places - np.maximum.accumulate(debuts * places)
    gains *= 1 + _FIRST_MENTION / (1 + earlier_mentions / 2)
    return np.bincount(groups, gains, len(group_lengths)).astype(np.float64, copy=False)[group_of]


def _run_starts(first: Numbers, second: Numbers) -> Numbers:
    """Where either of two columns changes."""
    changes = np.ones(len(first), np.bool_)
    changes[1:] = (first[1:] != first[:-1]) | (second[1:] != second[:-1])
    return np.flatnonzero(changes)


def _numbered(sentences: Sequence[NDArray[np.int32]], firsts: Numbers) -> Numbers:
    """Sentence numbers within each source, as numbers across all of them."""
    return np.concatenate(sentences) + np.repeat(firsts, [len(part) for part in sentences])


def _rarity(holders: Numbers, total: int) -> Scores:
    # Rounded, because the last bits of a logarithm differ between machines.
    return np.array([round(log(1 + (total - count + 0.5) / (count + 0.5)), 6) for count in holders.tolist()])
