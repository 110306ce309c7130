"""BM25 for every sentence of some sources, with credit for what stands around it.

Every machine must get the same scores, so the arithmetic on arrays keeps to what IEEE 754 defines exactly.
"""

from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from kin_notebook.core.rank.index import Index
from kin_notebook.core.rank.matching import Matches, Numbers, Postings
from kin_notebook.core.rank.terms import Terms

Scores = NDArray[np.float64]

# What a sentence gets of the scores around it.
_PREVIOUS, _NEXT, _PARAGRAPH, _HEADING, _SOURCE = 0.35, 0.2, 1.2, 0.5, 0.5
_HEADING_REACH = 8  # sentences after which a heading counts for half as much
_SATURATION, _LENGTH_EFFECT = 1.0, 0.45  # BM25's k1 and b
_FIRST_MENTION = 0.3  # a text explains a thing where it brings it up
_USUAL_LENGTH = 150


def score_sentences(indexes: Sequence[Index], terms: Terms) -> Scores:
    """A score for each sentence of each index in turn; 0 unless a word of the question is in it or nearby."""
    sizes = [len(index.starts) for index in indexes]
    total = sum(sizes)
    blocks = [block for index in indexes for block in index.blocks]
    if not blocks or not len(terms) or not (matches := Matches(blocks, terms)).sure.any():
        return np.zeros(total)
    firsts = np.cumsum([0, *sizes[:-1]])
    source_of = np.repeat(np.arange(len(indexes)), sizes)
    paragraphs = _numbered([index.paragraphs for index in indexes], firsts)
    paragraph_of = np.bincount(paragraphs, minlength=total).cumsum() - 1
    headings = _numbered([index.headings for index in indexes], firsts)
    heading_of = np.append(-1, headings)[np.bincount(headings, minlength=total).cumsum()]
    has_heading = heading_of >= firsts[source_of]
    same_source = source_of[1:] == source_of[:-1]

    levels = [np.arange(total), paragraph_of, *([source_of] if len(indexes) > 1 else [])]
    own, of_paragraph, *of_source = _level_scores(matches, terms, levels, source_of)
    scores = own + _PARAGRAPH * of_paragraph
    scores[1:] += _PREVIOUS * own[:-1] * same_source
    scores[:-1] += _NEXT * own[1:] * same_source
    below_heading = np.arange(total) - heading_of
    scores += _HEADING * scores[heading_of] * (has_heading & (below_heading > 0)) / (1 + below_heading / _HEADING_REACH)
    scores += _SOURCE * sum(of_source)
    # A long sentence takes more of the budget, so it has to be a little better.
    scores /= np.sqrt(np.sqrt(np.sqrt(np.maximum(matches.lengths / _USUAL_LENGTH, 1 / 2))))

    sure = matches.sure
    near = (np.bincount(paragraph_of, sure) > 0)[paragraph_of] | (sure[heading_of] & has_heading)
    # Across a heading or a page break, a mere neighbour would be a passage of its own that says nothing to the point.
    opens = np.bincount(np.append(headings, _numbered([index.pages for index in indexes], firsts)), minlength=total)
    joined = same_source & (opens[1:total] == 0)
    near[1:] |= sure[:-1] & joined
    near[:-1] |= sure[1:] & joined
    scores[~near] = 0
    return scores.round(4)


def _level_scores(matches: Matches, terms: Terms, levels: list[Numbers], source_of: Numbers) -> list[Scores]:
    """For each way of grouping the sentences, the score of each sentence's group."""
    sizes = [np.bincount(group_of, matches.lengths) for group_of in levels]
    relative_lengths = [size.astype(np.float64) * (len(size) / int(matches.lengths.sum())) for size in sizes]
    scores = [np.zeros(len(size)) for size in sizes]
    for postings in matches.postings():
        for score, group_of, lengths in zip(scores, levels, relative_lengths, strict=True):
            score += np.bincount(*_bm25(postings, terms, group_of, lengths, source_of), minlength=len(score))
    return [score[group_of] for score, group_of in zip(scores, levels, strict=True)]


def _bm25(
    postings: Postings, terms: Terms, group_of: Numbers, relative_lengths: Scores, source_of: Numbers
) -> tuple[Numbers, Scores]:
    """Each group that holds a term, and what it gains by that."""
    heads = _run_starts(postings.terms, group_of[postings.sentences])
    sentences, term, count = postings.sentences[heads], postings.terms[heads], np.add.reduceat(postings.counts, heads)
    groups = group_of[sentences]

    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_lengths[groups])
    weights = terms.weights * _rarity(np.bincount(term, minlength=len(terms)), len(relative_lengths))
    gains = weights[term] * count * (1 + _SATURATION) / (count + damping)

    debuts = np.zeros(len(term), np.intp)
    debuts[_run_starts(term, source_of[sentences])] = 1
    places = np.arange(len(term))
    earlier_mentions = places - np.maximum.accumulate(debuts * places)
    gains *= 1 + _FIRST_MENTION / (1 + earlier_mentions / 2)
    return groups, gains


def _run_starts(first: Numbers, second: Numbers) -> Numbers:
    """Where either of two columns changes."""
    changes = np.ones(len(first), np.bool_)
    changes[1:] = (first[1:] != first[:-1]) | (second[1:] != second[:-1])
    return np.flatnonzero(changes)


def _numbered(sentences: Sequence[NDArray[np.int32]], firsts: Numbers) -> Numbers:
    """Sentence numbers within each source, as numbers across all of them."""
    return np.repeat(firsts, [len(part) for part in sentences]) + np.concatenate(sentences, dtype=np.intp)


def _rarity(holders: Numbers, total: int) -> Scores:
    # Rounded, because the last bits of a logarithm differ between machines.
    return np.array([round(log(1 + (total - count + 0.5) / (count + 0.5)), 6) for count in holders.tolist()])
