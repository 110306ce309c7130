import json

import pytest

from kin_notebook.api import setup
from kin_notebook.core.errors import UsageError
from tests.support.search import BRAVE, BRAVE_KEY
from tests.support.site import Response

pytest_plugins = ["tests.support.search"]


def entry(name):
    return next(each for each in setup.snapshot()["providers"] if each["id"] == name)


def test_a_key_is_saved_tested_and_removed(services):
    assert not setup.snapshot()["connected"]
    assert (
        setup.save_key("brave_api_key", f" {BRAVE_KEY}\n")
        == "Saved. Search is local: queries go straight to Brave, with your own key."
    )
    assert setup.snapshot()["headline"] == "Brave · connected"
    assert (entry("brave")["active"], entry("brave")["fields"][0]["origin"]) == (True, "credentials file")
    assert setup.try_provider("brave")["ok"]
    services.add(BRAVE, Response({}, 401))
    assert "key was refused" in setup.try_provider("brave")["message"]
    assert setup.remove_key("brave_api_key") == "Removed. Search is off."
    assert not setup.try_provider("brave")["ok"]


def test_a_snapshot_is_the_same_whatever_the_key():
    snapshots = set()
    for key in ("short", BRAVE_KEY):
        setup.save_key("brave_api_key", key)
        snapshots.add(json.dumps(setup.snapshot()))
    assert len(snapshots) == 1


def test_a_key_in_the_environment_is_said_to_win(with_brave):
    assert "BRAVE_API_KEY is set in the environment" in setup.save_key("brave_api_key", "another-key")
    assert "still set" in setup.remove_key("brave_api_key")


def test_choices_fields_and_limits_are_saved(home):
    setup.set_value("searxng_url", "http://localhost:8080")
    setup.choose_provider("searxng")
    setup.set_value("timeout", "45")
    state = setup.snapshot()
    assert (state["chosen"], state["connected"], state["limits"][0]["value"]) == ("searxng", True, 45)
    assert entry("searxng")["fields"][0]["value"] == "http://localhost:8080"
    assert "searxng_url" in (home / "notebook.toml").read_text()


def test_keys_and_settings_do_not_mix():
    with pytest.raises(UsageError):
        setup.set_value("brave_api_key", BRAVE_KEY)
    with pytest.raises(UsageError):
        setup.save_key("notebook_gateway", BRAVE_KEY)


def test_a_snapshot_survives_corrupt_credentials(home):
    (home / "credentials.toml").write_text("= oops")
    assert "not valid TOML" in setup.snapshot()["detail"]
