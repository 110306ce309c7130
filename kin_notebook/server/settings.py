"""The model of status and settings, as routes."""

from kin_notebook.core.errors import UsageError
from kin_notebook.server.handler import Body, Reply

# The functions of the model that the sidebar may call, and the text that each takes.
ARGUMENTS = {
    "choose_provider": ("provider",),
    "set_value": ("name", "value"),
    "save_key": ("name", "key"),
    "remove_key": ("name",),
    "try_provider": ("provider",),
    "begin_login": ("url",),
    "finish_login": (),
    "cancel_login": (),
    "log_out": (),
}


def status() -> Reply:
    from kin_notebook.api import setup

    return setup.snapshot()


def providers() -> Reply:
    snapshot = status()
    return {name: snapshot[name] for name in ("route", "chosen", "providers", "broken")}


def act(action: str, body: Body) -> Reply:
    from kin_notebook.api import setup

    names = ARGUMENTS[action]
    if set(body) != set(names) or not all(isinstance(value, str) for value in body.values()):
        raise UsageError(f"{action} takes {' and '.join(names)}, as text." if names else f"{action} takes nothing.")
    if action == "set_value" and body["name"] not in _provider_settings():
        # The right to use the sidebar must not be the right to loosen the address guard.
        raise UsageError("Only a provider's own settings can be changed here. Use %web_config for the others.")
    outcome = getattr(setup, action)(**body)
    return outcome if isinstance(outcome, dict) else {"message": outcome}


def _provider_settings() -> list[str]:
    return [field["name"] for each in status()["providers"] for field in each["fields"] if not field["secret"]]
