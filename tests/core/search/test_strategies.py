import threading

import pytest

from kin_notebook import web_search
from kin_notebook.api.loop import run
from kin_notebook.api.mode import current_runtime
from kin_notebook.core.errors import ConfigError, SearchError, UsageError
from kin_notebook.core.search.operations import search_context
from tests.support.search import BRAVE, DOWN, EXA, brave_page, exa_page, urls_at

pytest_plugins = ["tests.support.search"]


@pytest.mark.parametrize(("strategy", "path"), [("auto", BRAVE), ("semantic", EXA)])
def test_an_ordinary_call_is_billed_once(with_both, strategy, path):
    assert len(web_search("pumps", strategy=strategy)) == 10
    assert with_both.paths() == [path]


@pytest.mark.parametrize(("reply", "why"), [(DOWN, "failed"), (brave_page([]), "found nothing")])
def test_auto_turns_to_the_other_lane_and_says_so(with_both, reply, why):
    with_both.add(BRAVE, reply)
    frame = web_search("pumps")
    assert set(frame.provider) == {"exa"}
    assert f"Brave {why}, so Exa was asked." in frame.attrs["notes"]
    with_both.requests.clear()
    assert web_search("pumps", cursor=frame.attrs["next_cursor"]).url[0] == "https://e.example.org/10"
    assert with_both.paths() == [EXA]


@pytest.mark.parametrize("strategy", ["auto", "diverse"])
@pytest.mark.parametrize("other", [DOWN, exa_page([])])
def test_a_failure_never_becomes_an_empty_result(with_both, strategy, other):
    with_both.add(BRAVE, DOWN)
    with_both.add(EXA, other)
    with pytest.raises(SearchError, match=r"Brave failed.*Exa"):
        web_search("pumps", strategy=strategy)


def test_a_named_provider_is_the_only_one_asked(with_both):
    with_both.add(BRAVE, DOWN)
    with pytest.raises(SearchError):
        web_search("pumps", provider="brave")
    with pytest.raises(UsageError, match="it alone is asked"):
        web_search("pumps", provider="brave", strategy="diverse")
    assert set(with_both.paths()) == {BRAVE}


def test_diverse_asks_at_once_and_deals_each_url_once(with_both):
    both_asked = threading.Barrier(2, timeout=5)
    with_both.add(BRAVE, lambda _: (both_asked.wait(), brave_page(urls_at("x", [1, 2, 3, 4])))[1])
    with_both.add(EXA, lambda _: (both_asked.wait(), exa_page(["http://x.example.org/1/", *urls_at("x", [9])]))[1])
    frame = web_search("pumps", strategy="diverse")
    assert list(frame.url) == urls_at("x", [1, 9, 2, 3, 4])
    assert list(frame.provider[:3]) == ["brave", "exa", "brave"]


def test_diverse_returns_the_rest_and_names_the_failure(with_both):
    with_both.add(EXA, DOWN)
    frame = web_search("pumps", strategy="diverse")
    assert (len(frame), set(frame.provider)) == (10, {"brave"})
    assert frame.attrs["notes"][0].startswith("Exa failed")


def test_diverse_context_is_dealt_too(with_both):
    answer = run(search_context(current_runtime(), "pumps", strategy="diverse", count=3))
    assert [each.provider for each in answer.sources] == ["brave", "exa", "exa"]


@pytest.mark.parametrize("strategy", ["semantic", "diverse"])
def test_one_key_allows_only_auto(with_brave, strategy):
    with pytest.raises(ConfigError, match="EXA_API_KEY"):
        web_search("pumps", strategy=strategy)
    assert not with_brave.requests


@pytest.mark.parametrize(("strategy", "total"), [("auto", 45), ("semantic", 30), ("diverse", 75)])
def test_cursors_reach_every_result_once(with_both, strategy, total):
    urls, positions, cursor = [], [], None
    while cursor or not urls:
        frame = web_search("pumps", count=7, strategy=strategy, cursor=cursor)
        urls += list(frame.url)
        positions += list(frame.position)
        cursor = frame.attrs["next_cursor"]
    assert len(set(urls)) == total
    assert positions == list(range(1, total + 1))


def test_a_failed_later_page_is_named_and_can_be_resumed(with_brave):
    working = with_brave.routes[BRAVE]
    with_brave.add(BRAVE, lambda request: working(request) if request.query["offset"] == "0" else DOWN)
    frame = web_search("pumps", count=20, pages=2)
    assert len(frame) == 20
    assert frame.attrs["notes"][0].startswith("Brave failed")
    with_brave.add(BRAVE, working)
    assert web_search("pumps", cursor=frame.attrs["next_cursor"]).url[0] == "https://b.example.org/20"


def test_a_cursor_serves_only_its_own_search(with_both):
    cursor = web_search("pumps").attrs["next_cursor"]
    with pytest.raises(UsageError, match="another query"):
        web_search("valves", cursor=cursor)
    with pytest.raises(UsageError, match="does not use"):
        web_search("pumps", cursor=cursor, provider="exa")
