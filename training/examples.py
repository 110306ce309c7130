"""Corpus pages as the model sees them, with a label and a weight for each run."""

from dataclasses import dataclass

import numpy as np

from kin_notebook.core.extract.decoding import decode
from kin_notebook.core.extract.html.cleaning import visible_body
from kin_notebook.core.extract.html.layout import Floats, Layout, layout_of
from kin_notebook.core.extract.html.metadata import declarations, summary_in, titles_in
from kin_notebook.core.extract.html.outline import outline_of
from kin_notebook.core.extract.html.tree import parse_html
from training.corpus import Sample, plain, snippet_counts
from training.labels import coverage, holding

# A page with a short story and endless boilerplate must not outweigh the rest.
_HEAVIEST_PAGE = 5
_SNIPPET_WEIGHT = 0.15


@dataclass(frozen=True)
class Example:
    sample: Sample
    page: Layout
    labels: Floats
    weights: Floats


def example_of(sample: Sample) -> Example | None:
    tree = parse_html(sample.payload)
    declared = declarations(tree)
    outline = outline_of(visible_body(tree))
    if not outline.run_texts or sample.reference == "":
        return None
    page = layout_of(outline, titles_in(declared), summary_in(declared))
    if sample.reference is None:
        return Example(sample, page, *_weak_labels(sample, outline.run_texts, page))
    labels = coverage(outline.run_texts, sample.reference)
    if (labels * page.sizes).sum() < len(sample.reference) / 3:
        return None  # the content came from scripts
    return Example(sample, page, labels, _weights(page, labels))


def _weights(page: Layout, labels: Floats) -> Floats:
    """About what a mistake on each run costs in its page's F1, with a floor so that headings count."""
    weights: Floats = (page.sizes + 15) / ((labels * page.sizes).sum() + 500)
    return weights / max(1, weights.sum() / _HEAVIEST_PAGE)


def _weak_labels(sample: Sample, runs: list[str], page: Layout) -> tuple[Floats, Floats]:
    """Snippets label a few runs. trafilatura labels the rest, trusted as far as it agrees with the snippets."""
    opinion = _second_opinion(sample)
    labels = coverage(runs, opinion)
    _, intruders, misses = snippet_counts(opinion, sample)
    weights = _weights(page, labels) * np.float32(0.15 if intruders or misses else 0.7)
    for places in holding(runs, sample.unwanted):
        labels[places] = 0
        weights[places] += _SNIPPET_WEIGHT / max(len(places), 1)
    for places in holding(runs, sample.wanted):
        if places:
            best = max(places, key=lambda place: (labels[place], page.sizes[place]))
            labels[best] = 1
            weights[best] += _SNIPPET_WEIGHT
    return labels, weights


def _second_opinion(sample: Sample) -> str:
    import trafilatura

    return plain(trafilatura.extract(decode(sample.payload), output_format="markdown", include_comments=False) or "")
