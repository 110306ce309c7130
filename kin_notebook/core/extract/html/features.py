"""Stage 3: named numbers that describe each run. None of them depends on a language or a site."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kin_notebook.core.extract.html.layout import ANCESTOR_LEVELS, CHARACTER_KINDS, Floats, Layout, Places
from kin_notebook.core.extract.html.outline import BIT, HEADING_BITS, SETTINGS

Features = dict[str, NDArray[Any]]

_SETTING_BITS = np.array(list(BIT.values()))[:, None]
# Text counts as prose from this many characters on, outside links.
_PROSE_FROM = 40


def run_features(page: Layout, name_scores: Floats, path_scores: Floats, text_scores: Floats) -> Features:
    """What can be said of a run before any run has been judged. The scores are those of the gram models."""
    sizes, count = page.sizes, len(page.sizes)
    linked = sizes * page.link_shares
    prose = np.maximum(sizes - linked - _PROSE_FROM, 0)
    copies = np.bincount(page.copies)[page.copies]
    features: Features = {
        "size": sizes,
        "link_share": page.link_shares,
        "pieces": page.piece_counts,
        "last_character": page.last_characters,
        "text_score": text_scores,
        "title_share": page.title_shares,
        "summary_share": page.summary_shares,
        "copies": copies,
        "is_repeat": page.copies != np.arange(count),
        "position": np.arange(count, dtype=np.float32) / count,
        "prose_before": _share_before(prose),
        "page_prose": np.full(count, prose.sum()),
        "is_heading": page.settings & HEADING_BITS > 0,
    }
    features.update(_rows("{}_share", CHARACTER_KINDS[1:-1], page.characters[1:-1] / sizes))
    features.update(_rows("in_{}", SETTINGS, page.settings & _SETTING_BITS > 0))
    features.update(_name_features(page, name_scores, path_scores))
    features.update(_neighbours(features, ("size", "link_share", "text_score", "path_score", "is_heading"), (-1, 1)))
    features.update(_neighbours(features, ("size",), (-2, 2)))

    in_paragraphs = sizes * features["in_paragraph"]
    amounts = [sizes, prose, linked, sizes * text_scores, in_paragraphs, sizes * (copies > 1), features["is_heading"]]
    size, held_prose, held_links, held_score, paragraphs, copied, headings = page.totals(np.array(amounts, np.float32))
    runs = (page.end_runs - page.first_runs).astype(np.float32)
    prose_shares = held_prose / (held_prose[0] + 1)
    features.update(
        _around(
            page,
            runs=runs,
            size=size,
            mean_size=size / runs,
            prose_share=prose_shares,
            link_share=held_links / size,
            text_score=held_score / size,
            paragraph_share=paragraphs / size,
            copied_share=copied / size,
            heading_share=headings / runs,
            name_score=name_scores[page.name_ids],
        )
    )
    like_counts = np.bincount(page.likes)[page.likes]
    like_sizes = _like_totals(page, sizes)
    features["like_runs"] = like_counts
    features["like_mean_size"] = like_sizes / like_counts
    features["like_prose_share"] = _like_totals(page, prose) / (held_prose[0] + 1)
    features["like_link_share"] = _like_totals(page, linked) / like_sizes
    features["like_text_score"] = _like_totals(page, sizes * text_scores) / like_sizes
    for setting in ("article", "main", "story"):
        features[f"page_prose_in_{setting}"] = np.full(
            count, (prose * features[f"in_{setting}"]).sum() / (held_prose[0] + 1)
        )

    headline = int(
        np.argmax(page.title_shares + 0.4 * features["in_h1"] + 0.15 * features["is_heading"] - 0.2 * page.link_shares)
    )
    features.update(_against("headline", page, headline, prose, prose_shares))
    likely_prose = prose * squash(features["path_score"] + text_scores)
    features["likely_prose_before"] = _share_before(likely_prose)
    features.update(_core_features("core", page, likely_prose))
    return features


def context_features(page: Layout, chances: Floats) -> Features:
    """How the runs around each run were judged in the first round."""
    sizes, count = page.sizes, len(page.sizes)
    content = sizes * chances
    features: Features = {"chance": chances, "content_before": _share_before(content)}
    features["page_content"] = np.full(count, content.sum())
    features["page_certainty"] = np.full(count, (content * chances).sum() / (content.sum() + 1))
    features.update(_neighbours(features, ("chance",), (-3, -2, -1, 1, 2, 3)))
    places = np.arange(count)
    running = np.zeros((2, count + 1))
    np.cumsum([content, sizes], axis=1, out=running[:, 1:], dtype=np.float64)
    for width in (4, 12):
        before = running[:, :-1] - running.take(places - width, 1, mode="clip")
        after = running.take(places + width + 1, 1, mode="clip") - running[:, 1:]
        features[f"chance_of_{width}_before"] = before[0] / (before[1] + 1)
        features[f"chance_of_{width}_after"] = after[0] / (after[1] + 1)
    sure = (chances > 0.6) & (sizes > _PROSE_FROM)
    features["runs_since_content"] = places - np.maximum.accumulate(np.where(sure, places, -1000))
    features["runs_until_content"] = np.minimum.accumulate(np.where(sure, places, count + 1000)[::-1])[::-1] - places
    heading = np.maximum.accumulate(np.where(page.settings & HEADING_BITS, places, 0))
    features["heading_chance"] = chances[heading]
    features["runs_since_heading"] = places - heading
    features["section_chance"] = np.bincount(heading, content)[heading] / np.bincount(heading, sizes)[heading]
    size, held, summed = page.totals(np.array([sizes, content, chances]))
    features.update(
        _around(
            page,
            chance=held / size,
            mean_chance=summed / (page.end_runs - page.first_runs).astype(np.float32),
            content_share=held / (held[0] + 1),
        )
    )
    like_content = _like_totals(page, content)
    features["like_chance"] = like_content / _like_totals(page, sizes)
    features["like_content_share"] = like_content / (held[0] + 1)
    features.update(_core_features("content_core", page, content * chances))
    return features


def path_weights(page: Layout) -> Floats:
    """How much each element's name says about the runs in it: one around the whole page says nothing."""
    size = page.totals(page.sizes)
    weights: Floats = np.minimum(4 * (1 - size / size[0]), 1)
    return weights


def squash(scores: Floats) -> Floats:
    """The logistic function."""
    chances: Floats = 1 / (1 + np.exp(-scores.clip(-30, 30)))
    return chances


def _name_features(page: Layout, name_scores: Floats, path_scores: Floats) -> Features:
    weights = path_weights(page)
    named = name_scores[page.name_ids] * weights
    steps = path_scores[page.name_ids] * weights
    total, depth = page.inherited(np.array([steps, weights]), np.add).take(page.owners, 1)
    best, worst, worst_step = page.inherited(np.array([named, -named, -steps]), np.maximum).take(page.owners, 1)
    return {
        "path_score": total,
        "path_score_lead": total - (total * page.sizes).sum() / page.sizes.sum(),
        "depth": depth,
        "best_name": best,
        "worst_name": worst,
        "worst_step": worst_step,
        "own_name_score": named[page.owners],
    }


def _core_features(name: str, page: Layout, amounts: Floats) -> Features:
    """A run's place against the element that has most of these amounts as its children, and against its rivals."""
    direct = np.bincount(page.ancestors[1], amounts, len(page.parents))
    direct += np.bincount(page.ancestors[2], amounts, len(page.parents)) / 2
    core = int(direct.argmax())
    held = page.totals(amounts)
    shares = held / (held[0] + 1)
    members = amounts[page.first_runs[core] : page.end_runs[core]]
    features = _against(name, page, int(page.first_runs[core] + members.argmax()), amounts, shares)
    places = np.arange(len(amounts))
    features[f"runs_from_{name}_start"] = places - page.first_runs[core]
    features[f"runs_from_{name}_end"] = places - page.end_runs[core]
    features[f"{name}_share"] = np.full(len(amounts), shares[core])
    features.update(_rows(name + "_rivalry_{}", (1, 2), (direct / (direct[core] + 1))[page.ancestors[1:3]]))
    return features


def _against(name: str, page: Layout, landmark: int, amounts: Floats, shares: Floats) -> Features:
    """How far each run is from a landmark run, in the text and in the tree."""
    holders = (page.first_runs <= landmark) & (landmark < page.end_runs)
    common = page.inherited(np.where(holders, np.arange(len(holders), dtype=np.float32), 0), np.maximum)
    common_places: Places = common[page.ancestors[0]].astype(np.intp)
    steps = holders.cumsum()
    running = amounts.cumsum()
    return {
        f"runs_from_{name}": np.arange(len(amounts)) - landmark,
        f"prose_from_{name}": running - amounts - running[landmark],
        f"share_with_{name}": shares[common_places],
        f"steps_up_from_{name}": steps[-1] - steps[common_places],
        f"steps_down_from_{name}": (page.ancestors > common_places).sum(0),
    }


def _around(page: Layout, **values: NDArray[Any]) -> Features:
    """Values for each element, read off at each run's ancestors."""
    table = np.array(list(values.values()), np.float32).take(page.ancestors[1:], 1)
    names = [f"{name}_up_{level}" for name in values for level in range(1, ANCESTOR_LEVELS)]
    return dict(zip(names, table.reshape(len(names), -1), strict=True))


def _neighbours(features: Features, names: Sequence[str], offsets: Sequence[int]) -> Features:
    reach, count = max(offsets), len(features[names[0]])
    padded = np.zeros((len(names), count + 2 * reach), np.float32)
    padded[:, reach:-reach] = [features[name] for name in names]
    return {
        f"{name}_at_{offset}": row[reach + offset : reach + offset + count]
        for name, row in zip(names, padded, strict=True)
        for offset in offsets
    }


def _like_totals(page: Layout, values: Floats) -> NDArray[Any]:
    return np.bincount(page.likes, values)[page.likes]


def _share_before(amounts: Floats) -> Floats:
    running = amounts.cumsum()
    shares: Floats = (running - amounts / 2) / (running[-1] + 1)
    return shares


def _rows(pattern: str, names: Iterable[object], table: NDArray[Any]) -> Features:
    return dict(zip(map(pattern.format, names), table, strict=True))
