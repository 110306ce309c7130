import json
import sys
from dataclasses import asdict, replace

import pytest

from kin_notebook import KinError, PublicWebSource, SourceOperationControlBounds, SourceOperationPolicy, web_crawl
from tests.support.site import article

POLICY = SourceOperationPolicy(
    timeout=5, crawl_timeout=20, max_bytes=100_000, user_agent="pipeline/1", max_results=3, max_pages=2, max_depth=1
)


@pytest.fixture
def bounds(tmp_path, monkeypatch):
    (tmp_path / "etc/kin").mkdir(parents=True)
    (tmp_path / "etc/kin/notebook.toml").write_text("[bounds]\nmax_pages = 3\n")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    return SourceOperationControlBounds.installed()


@pytest.fixture
def url(site):
    site.add("*", article(extra="".join(f'<a href="/{n}">{n}</a> ' for n in range(9))))
    return site.url()


def test_artifacts_are_json_and_carry_their_terms(site, url, bounds):
    captured = PublicWebSource().capture(url, policy=asdict(POLICY), bounds=asdict(bounds))
    traversed = PublicWebSource().traverse(url, policy=POLICY, bounds=bounds)
    for artifact in (captured, traversed):
        assert json.loads(json.dumps(artifact)) == artifact
        assert (artifact["policy"], artifact["bounds_digest"]) == (asdict(POLICY), bounds.digest)
    assert "timber" in captured["text"]
    assert (len(traversed["pages"]), traversed["ended_by"]) == (2, "max_pages")
    assert {request.headers["User-Agent"] for request in site.requests} == {"pipeline/1"}


def test_refusals_name_the_field_before_any_request(site, url, bounds):
    cases = {
        "policy.max_pages": (replace(POLICY, max_pages=4), bounds),
        "policy.user_agent": (replace(POLICY, user_agent="a\nb"), bounds),
        "policy.schema": (replace(POLICY, schema="SourceOperationPolicy/v2"), bounds),
        "policy.crawl_timeout is missing": ({"timeout": 1}, bounds),
        "bounds.digest": (POLICY, replace(bounds, digest="sha256:0")),
        "bounds.limits.max_pages": (POLICY, replace(bounds, limits={**bounds.limits, "max_pages": 99})),
    }
    for field, (policy, claimed) in cases.items():
        with pytest.raises(KinError, match=field):
            PublicWebSource().capture(url, policy=policy, bounds=claimed)
    assert site.requests == []


def test_installed_bounds_cap_the_ordinary_functions(url, bounds):
    found = web_crawl(url)
    assert (len(found), found.attrs["ended_by"]) == (3, "the host's max_pages")
