import pytest

from kin_notebook.core.rank.budget import estimate_tokens, within_tokens


@pytest.mark.parametrize(("text", "tokens"), [("", 0), ("heat pump", 3), ("1,234.56", 4), ("цена", 2), ("热泵销量", 4)])
def test_estimate(text, tokens):
    assert estimate_tokens(text) == tokens


@pytest.mark.parametrize(
    ("last", "cut"),
    [
        ("Pumps sold well. Then sales fell sharply.", "Pumps sold well."),
        ("No. Pumps sold remarkably well in the north", "No. Pumps sold"),
        ("热泵很好。销量下降了很多", "热泵很好。"),
        ("x" * 100, "x" * 24),
    ],
)
def test_the_last_text_is_cut_at_the_best_bound(last, cut):
    assert within_tokens(["four", last, "more"], 7) == ["four", cut]


def test_no_empty_text_is_added_when_the_budget_is_spent():
    assert within_tokens(["four", "more"], 1) == ["four"]
