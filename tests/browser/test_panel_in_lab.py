import pytest
from playwright.sync_api import expect

from tests.support.harbour import KEY, USER_CODE, Gateway, pieces_of, serve_search

pytestmark = pytest.mark.browser

WAIT_FOR_THE_TEST = """
import os, time
print("running")
while not os.path.exists("release"):
    time.sleep(0.02)
"""


def test_a_typed_key_never_reaches_the_saved_notebook(lab, site):
    serve_search(site, lab.server.home, [{"url": site.url("/ships"), "title": "Ships of 2026"}], with_key=False)
    lab.new_notebook("%load_ext kin_notebook", "%web_config", WAIT_FOR_THE_TEST, "%web_search ships")
    lab.run_cell(0)
    lab.run_cell(1)
    panel = lab.notebook.locator(".kin-panel")
    panel.get_by_role("combobox").select_option(label="Harbour · not set up")
    expect(panel).to_contain_text("Ships, and <b>more</b>.")
    field = panel.get_by_label("Harbour API key")

    lab.run_cell(2, wait=False)
    expect(lab.cell(2).locator(".jp-OutputArea")).to_contain_text("running")
    field.fill(KEY)
    field.blur()
    saves = [lab.save()]
    field.press("Enter")
    expect(field).to_have_value("")
    saves.append(lab.save())
    expect(lab.cell(2).locator(".jp-InputPrompt")).to_have_text("[*]:")
    (lab.server.root / "release").touch()

    expect(panel).to_contain_text("Harbour · connected")
    panel.get_by_role("button", name="Test").press("Enter")
    expect(panel).to_contain_text("Harbour answered.")
    lab.run_cell(3)
    expect(lab.cell(3)).to_contain_text("Ships of 2026")
    saves.append(lab.save())

    assert all("application/vnd.jupyter.widget-state+json" in each and "Harbour API key" in each for each in saves)
    assert not pieces_of(KEY, "".join([*saves, lab.page.content(), lab.server.log.read_text()]))
    panel.get_by_role("button", name="Remove").click()
    expect(panel).to_contain_text("Harbour is chosen but not set up")


def test_cells_run_while_a_login_waits_and_a_limit_is_saved(lab, site):
    gateway = Gateway(site)
    lab.new_notebook("%load_ext kin_notebook", "%web_search", "6 * 7")
    lab.run_all()
    panel = lab.notebook.locator(".kin-panel")
    panel.get_by_label("Team gateway").fill(gateway.url)
    lab.page.keyboard.press("Enter")
    expect(panel).to_contain_text(USER_CODE)
    lab.run_cell(2)
    expect(lab.cell(2).locator(".jp-InputPrompt")).to_have_text("[4]:")
    gateway.decision = "approved"
    expect(panel.locator(".kin-card.kin-good")).to_contain_text("Gateway · connected")
    expect(panel.get_by_label("Brave API key")).to_have_attribute("placeholder", "A key is optional with the gateway")

    expect(panel.get_by_label("Exa API key")).to_be_hidden()
    panel.get_by_role("button", name="Keys for other providers").press("Space")
    expect(panel.get_by_label("Exa API key")).to_be_visible()

    panel.get_by_label("timeout").fill("45")
    lab.page.keyboard.press("Enter")
    expect(panel).to_contain_text("Saved.")
    assert "timeout = 45" in (lab.server.home / "notebook.toml").read_text()
