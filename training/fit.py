"""Examples to a model."""

from collections.abc import Sequence

import numpy as np

from kin_notebook.core.extract.html.features import context_features, squash
from kin_notebook.core.extract.html.forest import Forest
from kin_notebook.core.extract.html.layout import Floats
from kin_notebook.core.extract.html.model import SECOND_ROUND_FROM, Model, first_features, table_of
from training.examples import Example
from training.linear import fit_gram_weights
from training.trees import fit_forest

_FOLDS = 4
_FIRST_ROUND = {"trees": 40, "rate": 0.2}
_SECOND_ROUND = {"trees": 100, "rate": 0.08}
# Lighter runs are sampled, and weighted up to match, which makes training several times quicker.
_LIGHTEST = 0.008


def fit_model(examples: Sequence[Example]) -> Model:
    """Each stage learns from scores that the stage before gave to domains it had not seen, as it will in use."""
    folds = [example.sample.fold(_FOLDS) for example in examples]

    def without(fold: int) -> list[int]:
        return [place for place, own in enumerate(folds) if own != fold]

    grams = [fit_gram_weights([examples[place] for place in without(fold)]) for fold in range(_FOLDS)]
    tables = [
        table_of(first_features(example.page, grams[fold])) for example, fold in zip(examples, folds, strict=True)
    ]

    def first_round(places: Sequence[int]) -> Forest:
        return fit_round(
            [(examples[place], tables[place], examples[place].weights) for place in places], **_FIRST_ROUND
        )

    forests = [first_round(without(fold)) for fold in range(_FOLDS)]
    rows = []
    for example, table, fold in zip(examples, tables, folds, strict=True):
        chances = squash(forests[fold].score(table))
        wider = np.concatenate([table, table_of(context_features(example.page, chances))])
        rows.append((example, wider, example.weights * (chances >= SECOND_ROUND_FROM)))
    return Model(fit_gram_weights(examples), first_round(range(len(examples))), fit_round(rows, **_SECOND_ROUND))


def fit_round(rows: Sequence[tuple[Example, Floats, Floats]], trees: int, rate: float) -> Forest:
    """Each row is an example, its table of features and its weights."""
    random = np.random.default_rng(0)
    parts = []
    for example, table, weights in rows:
        taken = random.random(len(weights)) * _LIGHTEST < weights
        parts.append((table[:, taken], example.labels[taken], np.maximum(weights[taken], _LIGHTEST)))
    table, labels, weights = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
    return fit_forest(table, labels, weights, trees, rate)
