import re

import pytest
from nbformat import v4
from playwright.sync_api import expect

from tests.support.harbour import KEY, USER_CODE, Gateway, pieces_of, serve_search
from tests.support.site import Response, article

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=window.ran=1>"


def cell_listing(sources, omitted=0, code="pages"):
    metadata = {"kin_notebook": {"sources": sources, "omitted": omitted}}
    return v4.new_code_cell(code, outputs=[v4.new_output("display_data", {}, metadata=metadata)])


def test_a_key_saved_in_the_sidebar_reaches_a_running_kernel(lab, site):
    serve_search(site, lab.server.home, with_key=False)
    lab.new_notebook("%load_ext kin_notebook", "%web_status")
    lab.run_all()
    expect(lab.cell(1)).to_contain_text("Search is off")

    lab.command("kin-notebook:settings")
    picker = lab.sidebar.get_by_label("Provider", exact=True)
    expect(picker).to_be_focused()
    picker.select_option(label="Harbour · not set up")
    expect(lab.sidebar.locator(".kin-status")).to_contain_text("Harbour is chosen but not set up")
    lab.page.keyboard.press("Tab")
    lab.page.keyboard.type("not-the-key\n")
    lab.sidebar.get_by_role("button", name="Test Harbour").press("Enter")
    expect(lab.sidebar.get_by_role("alert")).to_contain_text("the key was refused")

    field = lab.sidebar.get_by_label("Harbour API key", exact=True)
    field.fill(KEY)
    assert not pieces_of(KEY, lab.page.content())
    field.press("Enter")
    expect(field).to_have_value("")
    expect(lab.sidebar).to_contain_text("Saved.")
    lab.sidebar.get_by_role("button", name="Test Harbour").press("Enter")
    expect(lab.sidebar).to_contain_text("Harbour answered.")
    lab.run_cell(1)
    expect(lab.cell(1)).to_contain_text("Search is local: queries go straight to Harbour")

    lab.sidebar.get_by_role("button", name="Remove Harbour API key").click()
    expect(lab.sidebar.locator(".kin-status")).to_contain_text("Search · off")


def test_logging_in_to_a_gateway_and_out(lab, site):
    gateway = Gateway(site)
    lab.command("kin-notebook:settings")
    lab.sidebar.get_by_label("Team gateway").fill(gateway.url)
    lab.page.keyboard.press("Enter")
    expect(lab.sidebar).to_contain_text(USER_CODE)
    gateway.decision = "approved"
    expect(lab.sidebar.locator(".kin-status.kin-tone-good")).to_contain_text("Gateway · connected")
    lab.sidebar.get_by_role("button", name="Log out").click()
    expect(lab.sidebar).to_contain_text("hosted search has ended")


def test_a_hostile_result_is_inserted_as_one_plain_fetch(lab, site):
    site.add("*", article())
    hostile = site.url("/a{open('pwned','w')}\"\\?x=!touch$HOME;--into=y?")
    hits = [{"url": hostile, "title": f"{MARKUP}\nimport os", "snippet": MARKUP}, {"url": site.url("/b"), "title": "B"}]
    serve_search(site, lab.server.home, hits)
    lab.new_notebook("")
    lab.command("kin-notebook:search")
    lab.page.keyboard.type("ships\n")
    expect(lab.sidebar.locator(".kin-hit").first).to_contain_text(f"{MARKUP} import os")
    lab.sidebar.get_by_role("button", name="Insert a cell").first.press("Enter")
    lab.page.keyboard.press("ArrowDown")
    lab.page.keyboard.press("Enter")
    expect(lab.notebook.locator(".jp-Cell")).to_have_count(3)

    target = "/a%7Bopen(%27pwned%27,%27w%27)%7D%22%5C?x=!touch$HOME;--into=y?"
    fetches = [f"%web_fetch {site.url(path)}" for path in (target, "/b")]
    assert lab.cell_sources() == ["%load_ext kin_notebook", *fetches]
    lab.run_all()
    assert [each.target for each in site.requests][-2:] == [target, "/b"]
    assert not (lab.server.root / "pwned").exists()
    assert lab.page.evaluate("window.ran") is None


def test_inserting_with_no_notebook_open_makes_one(lab, site):
    serve_search(site, lab.server.home, [{"url": site.url("/c"), "title": "Cargo"}])
    lab.command("kin-notebook:search")
    lab.page.keyboard.type("cargo\n")
    lab.sidebar.get_by_role("button", name="Insert a cell that fetches Cargo").click()
    expect(lab.notebook.locator(".jp-Cell")).to_have_count(2)
    assert lab.cell_sources() == ["%load_ext kin_notebook", f"%web_fetch {site.url('/c')}"]


def test_sources_are_listed_lead_to_their_cells_and_are_checked(lab, site):
    found, fetched = site.add("/found", article()), site.add("/fetched", article())
    serve_search(site, lab.server.home, [{"url": found}])
    lab.new_notebook("%load_ext kin_notebook", "hits = %web_search ships", "x = 1", f"%web_fetch {fetched}")
    lab.run_all()
    lab.show_sidebar()
    rows, time = lab.sidebar.locator(".kin-source"), r"\d{4}-\d\d-\d\d \d\d:\d\d UTC"
    expect(rows).to_have_text([re.compile(f"/foundharbour{time}"), re.compile(f"/fetchedok{time}")])
    assert lab.cell(1).bounding_box()["height"] == lab.cell(2).bounding_box()["height"]

    rows.first.get_by_role("button").press("Enter")
    expect(lab.cell(1)).to_have_class(re.compile("jp-mod-active"))
    lab.page.keyboard.press("ArrowDown")
    lab.page.keyboard.press("Enter")
    expect(lab.cell(3)).to_have_class(re.compile("jp-mod-active"))

    site.add("/fetched", Response("Gone", 410))
    lab.sidebar.get_by_role("button", name="Check all").click()
    expect(rows).to_contain_text(["now alive", "Now dead"])
    lab.sidebar.get_by_role("button", name="1 dead").click()
    expect(rows).to_have_text([re.compile("/fetched")])
    lab.command("notebook:clear-all-cell-outputs")
    expect(lab.sidebar).to_contain_text("No sources yet")


def test_a_hostile_notebook_gets_only_text_and_web_links(lab, site):
    odd = [None, 7, {"url": 7}, {"url": "javascript:window.ran=1"}, {"url": "https://ada:pw@example.org/"}]
    loud = {"url": site.url(f"/{MARKUP}\u202e"), "provider": MARKUP, "status": "__proto__", "retrieved_at": {}}
    lab.new_notebook(
        cell_listing([*odd, loud], 20, MARKUP), cell_listing("no list"), cell_listing([], "many"), kernel=False
    )
    lab.show_sidebar()
    row = lab.sidebar.locator(".kin-source")
    expect(row).to_have_count(1)
    expect(row).to_contain_text(f"%E2%80%AE{MARKUP}__proto__")
    expect(lab.sidebar).to_contain_text("This list lacks 25 sources")
    expect(lab.sidebar.locator("img")).to_have_count(0)
    assert lab.page.evaluate("window.ran") is None
    assert site.requests == []


def test_a_long_list_is_shown_in_parts_and_checked_whole(lab, site):
    serve_search(site, lab.server.home)
    site.add("*", article())
    urls = [site.url(f"/{number}", f"h{number % 30}.example.org") for number in range(230)]
    lab.new_notebook(*["x = 1"] * 40, cell_listing([{"url": url} for url in urls], code="far_down"), kernel=False)
    lab.command("kin-notebook:check")
    expect(lab.sidebar.get_by_role("button", name="230 alive")).to_be_visible()
    expect(lab.sidebar.locator(".kin-source")).to_have_count(200)
    lab.sidebar.get_by_role("button", name="Show more").click()
    expect(lab.sidebar.locator(".kin-source")).to_have_count(230)
    lab.sidebar.locator(".kin-source").last.get_by_role("button").click()
    expect(lab.notebook.get_by_text("far_down")).to_be_in_viewport()


def test_the_palette_leads_to_the_search_box_and_a_failure_is_explained(lab):
    lab.command("apputils:activate-command-palette")
    lab.page.keyboard.type("Search the Web\n")
    expect(lab.sidebar.get_by_label("Search the web")).to_be_focused()
    lab.page.keyboard.type("timber\n")
    expect(lab.sidebar.get_by_label("Search", exact=True).get_by_role("alert")).to_contain_text("Search is off")
