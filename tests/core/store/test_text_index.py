import shutil
from pathlib import Path

import pytest

from kin_notebook import KinError, web_context, web_fetch, web_fetch_many, web_record, web_replay, web_search
from kin_notebook.core import clock
from tests.support.site import Response

TEXTS = {
    "/grant": "The subsidies for heat pumps ended in March.",
    "/ships": "Ships brought timber to the harbour.",
    "/ja": "ヒートポンプの補助金は三月に終了した。",
    "/zh": "热泵的销量去年增加了。",
}


def add(site, path, text):
    return site.add(path, Response(text, type="text/plain; charset=utf-8"))


def found(query):
    return ["/" + url.rpartition("/")[2] for url in web_search(query, provider="recording")["url"]]


@pytest.fixture
def recorded(site):
    web_record("evidence")
    web_fetch_many([*(add(site, path, text) for path, text in TEXTS.items()), site.url("/404")])
    site.requests.clear()


@pytest.mark.parametrize(
    ("query", "paths"),
    [
        ("When did the subsidy end?", ["/grant"]),
        ("補助金はいつ終了?", ["/ja"]),
        ("泵", ["/zh"]),
        ('timber" OR NEAR(* title:', ["/ships"]),
        ("zebra", []),
        ("?", []),
    ],
)
def test_it_finds_pages_with_no_request(recorded, site, query, paths):
    assert found(query) == paths
    assert site.requests == []


def test_context_reads_the_recorded_pages(recorded, site):
    quotes = web_context("what did the ships bring?", provider="recording")
    assert quotes[["text", "provider"]].values.tolist() == [[TEXTS["/ships"], "recording+local"]]
    assert site.requests == []


def test_later_pages_join_new_searches_but_not_recorded_ones(recorded, site):
    assert found("timber") == ["/ships"]
    web_fetch(add(site, "/mill", "The mill saws timber."))
    with web_record("evidence", refresh=True):
        web_fetch(add(site, "/ships", "Ships brought grain."))
    assert (found("timber"), found("saws timber"), found("grain")) == (["/ships"], ["/mill"], ["/ships"])


def test_an_index_that_is_damaged_or_came_from_elsewhere_is_rebuilt(recorded):
    found("timber")
    shutil.copytree("evidence", "clone")
    with web_replay("clone"):
        assert found("harbour") == ["/ships"]
    [index] = Path("evidence/index").iterdir()
    assert Path("clone/index", index.name).read_bytes() != index.read_bytes()
    index.write_bytes(b"junk" * 999)
    assert found("harbour") == ["/ships"]


def test_a_new_query_offline_shows_no_clock(recorded, site, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: "2099-01-01T00:00:00Z")
    with web_replay("evidence"):
        assert (
            web_search("timber", provider="recording")["retrieved_at"][0] == web_fetch(site.url("/ships")).retrieved_at
        )
        assert found("zebra") == []


def test_it_needs_a_recording():
    with pytest.raises(KinError, match="web_record"):
        found("timber")
