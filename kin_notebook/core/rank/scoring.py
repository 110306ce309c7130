"""BM25 for every sentence of some sources, with credit for what stands around it."""

from collections.abc import Iterator, Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from kin_notebook.core.rank.folding import DIVIDER, Codes
from kin_notebook.core.rank.index import BLOCK, Index
from kin_notebook.core.rank.terms import Numbers, Terms

Scores = NDArray[np.float64]

P = dict(
    k=0.9,
    b=0.4,
    pk=1.2,
    pb=0.5,
    before=0.3,
    after=0.3,
    para=1.0,
    head=0.2,
    sec=0.0,
    doc=0.5,
    cost=0.0,
    far=0.0,
    idf=1.0,
)


def score_sentences(indexes: Sequence[Index], terms: Terms) -> Scores:
    """A score for each sentence of each index in turn; 0 unless a word of the question is in it or nearby."""
    sizes = [len(index.starts) for index in indexes]
    total = sum(sizes)
    if not total or not len(terms):
        return np.zeros(total)
    firsts = np.cumsum([0, *sizes[:-1]])
    lengths, sure, sentences, found, counts = _count_terms(indexes, terms)
    source_of = np.repeat(np.arange(len(indexes)), sizes)
    paragraph_of = np.zeros(total, np.intp)
    paragraph_of[_numbered([index.paragraphs for index in indexes], firsts)] = 1
    paragraph_of = paragraph_of.cumsum() - 1

    def bm25(group_of: Numbers, saturation: float, length_effect: float) -> Scores:
        """Each sentence's share in the score of its group."""
        group_lengths = np.bincount(group_of, lengths)
        groups = group_of[sentences]
        heads = np.flatnonzero((np.diff(groups, prepend=-1) != 0) | (np.diff(found, prepend=-1) != 0))
        groups, term, count = groups[heads], found[heads], np.add.reduceat(counts, heads)
        relative = group_lengths[groups] * (len(group_lengths) / int(lengths.sum()))
        damping = saturation * (1 - length_effect + length_effect * relative)
        weights = terms.weights * _rarity(np.bincount(term, minlength=len(terms)), len(group_lengths))
        gains = weights[term] * count * (1 + saturation) / (count + damping)
        return np.bincount(groups, gains, len(group_lengths))[group_of]

    if not sure.any():
        return np.zeros(total)
    own = bm25(np.arange(total), P["k"], P["b"])
    scores = own + P["para"] * bm25(paragraph_of, P["pk"], P["pb"])
    joined = source_of[1:] == source_of[:-1]
    scores[1:] += P["before"] * own[:-1] * joined
    scores[:-1] += P["after"] * own[1:] * joined
    if P["far"]:
        scores[2:] += P["far"] * P["before"] * own[:-2]
        scores[:-2] += P["far"] * P["after"] * own[2:]
    heading_of = np.full(total, -1)
    headings = _numbered([index.headings for index in indexes], firsts)
    heading_of[headings] = headings
    heading_of = np.maximum.accumulate(heading_of)
    has_heading = heading_of >= firsts[source_of]
    scores += P["head"] * own[heading_of] * has_heading
    if len(indexes) > 1:
        scores += P["doc"] * bm25(source_of, P["pk"], 0.75)
    if P["cost"]:
        scores *= (lengths + 50.0) ** -P["cost"]
    near = (np.bincount(paragraph_of, sure) > 0)[paragraph_of] | (sure[heading_of] & has_heading)
    near[1:] |= sure[:-1] & joined
    near[:-1] |= sure[1:] & joined
    return np.round(scores * near, 4)


def _numbered(sentences: Sequence[NDArray[np.int32]], firsts: Numbers) -> Numbers:
    """Sentence numbers within each source, as numbers across all of them."""
    return np.concatenate(sentences) + np.repeat(firsts, [len(part) for part in sentences])


def _rarity(holders: Numbers, total: int) -> Scores:
    # Rounded, because the last bits of a logarithm differ between machines.
    return np.array(
        [round(log(1 + (total - count + 0.5) / (count + 0.5)) ** P["idf"], 6) for count in holders.tolist()]
    )


def _count_terms(
    indexes: Sequence[Index], terms: Terms
) -> tuple[Numbers, NDArray[np.bool_], Numbers, Numbers, Numbers]:
    """Each sentence's length and whether it has a sure match; then (sentence, term, count), by term and sentence."""
    lengths, sure, keys, counts = [], [], [], []
    first = 0
    for codes in _batches(indexes):
        dividers = np.flatnonzero(codes == DIVIDER)
        hits = terms.find(codes)
        sentences = dividers.searchsorted(hits.positions) - 1
        lengths.append(np.diff(dividers, append=len(codes)))
        sure.append(np.bincount(sentences[hits.sure], minlength=len(dividers)) > 0)
        pairs, repeats = np.unique((hits.terms << 32) + sentences + first, return_counts=True)
        keys.append(pairs)
        counts.append(repeats)
        first += len(dividers)
    pairs = np.concatenate(keys)
    order = pairs.argsort(kind="stable")
    pairs = pairs[order]
    return np.concatenate(lengths), np.concatenate(sure), pairs & 0xFFFFFFFF, pairs >> 32, np.concatenate(counts)[order]


def _batches(indexes: Sequence[Index]) -> Iterator[Codes]:
    """Small pages go together, since each call to numpy has its price."""
    batch: list[Codes] = []
    size = 0
    for index in indexes:
        for block in index.blocks:
            batch.append(block)
            size += len(block)
            if size >= BLOCK:
                yield np.concatenate(batch)
                batch, size = [], 0
    if batch:
        yield np.concatenate(batch)
