"""The panel's controls. Each draws a part of the snapshot, and hands what the user does to the model."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import anywidget
import ipywidgets as widgets
import traitlets

from kin_notebook.api import setup
from kin_notebook.api.configuration import settings_text
from kin_notebook.api.setup import Json
from kin_notebook.display import html


def box(css_class: str, *children: Any) -> Any:
    return widgets.Box(children).add_class(css_class)


def markup(safe_html: str = "") -> Any:
    return widgets.HTML(safe_html).add_class("kin-text")


def disclosure(title: str, content: Any) -> Any:
    """An Accordion can't be opened from the keyboard; this can."""
    toggle = widgets.ToggleButton(description=title).add_class("kin-disclosure")
    content.layout.display = "none"
    toggle.observe(lambda change: setattr(content.layout, "display", None if change.new else "none"), "value")
    return box("kin-stack", toggle, content)


class Feedback:
    """What the last action came to, beside its control."""

    def __init__(self) -> None:
        self.view, self.waiting = markup(), False
        self.clear()

    def clear(self) -> None:
        self._set("")

    def wait(self) -> None:
        self.waiting = True
        self._set('<progress aria-label="Working"></progress>')

    def show(self, message: str | None, *, ok: bool) -> None:
        self.waiting = False
        self._set(html.output(html.note(message, "ok" if ok else "error")) if message else "")

    def _set(self, safe_html: str) -> None:
        self.view.value = f'<div role="status">{safe_html}</div>'


class Act(Protocol):
    def __call__(self, feedback: Feedback, action: Callable[[], Any], *, slow: bool = False) -> None: ...


class Entry(anywidget.AnyWidget):
    """A labelled box whose text reaches Python as a message, on Enter.

    What is typed is never a trait, since traits are saved in the notebook: a Password widget would leak a key.
    """

    _esm = Path(__file__).with_name("panel_entry.js").read_text(encoding="utf-8")
    label = traitlets.Unicode().tag(sync=True)
    badge = traitlets.Unicode().tag(sync=True)
    hint = traitlets.Unicode().tag(sync=True)
    placeholder = traitlets.Unicode().tag(sync=True)
    saved = traitlets.Unicode().tag(sync=True)  # the value in force, for what is not secret
    secret = traitlets.Bool().tag(sync=True)
    locked = traitlets.Bool().tag(sync=True)
    button = traitlets.Unicode().tag(sync=True)  # with none, leaving the box sends it

    def __init__(self, on_text: Callable[[str], None], **traits: Any) -> None:
        super().__init__(**traits)
        self._on_text = on_text
        self.on_msg(self._receive)

    def _receive(self, _: object, content: Json, buffers: object) -> None:
        try:
            self._on_text(str(content["text"]))
        finally:
            self.send("received")


class Picker:
    def __init__(self, act: Act) -> None:
        self._act, self._feedback, self._hint = act, Feedback(), markup()
        self._drawing_thread: int | None = None
        self.menu = widgets.Dropdown(description="Provider")
        self.menu.observe(self._choose, "value")
        self.view = box("kin-field", self.menu, self._hint, self._feedback.view)

    def draw(self, snapshot: Json) -> None:
        providers, chosen = {each["id"]: each for each in snapshot["providers"]}, snapshot["chosen"] or ""
        labels = {"": "Automatic"} | {name: f"{each['label']} · {_state_of(each)}" for name, each in providers.items()}
        labels.setdefault(chosen, f"{chosen} · not installed here")
        self._select([(label, name) for name, label in labels.items()], chosen)
        described = providers.get(chosen, {}).get("description", "")
        hint = described if chosen else "Uses your own keys, or your team’s gateway."
        self._hint.value = f'<div class="kin-hint">{html.text(hint)}</div>'

    def _select(self, options: Any, chosen: str) -> None:
        self._drawing_thread = threading.get_ident()  # new options reset the value, which is no choice of the user's
        try:
            self.menu.options = tuple(options)
            self.menu.value = chosen
        finally:
            self._drawing_thread = None

    def _choose(self, change: Any) -> None:
        if self._drawing_thread != threading.get_ident() and change.new is not None:
            self._act(self._feedback, partial(self._save, change.new))

    def _save(self, provider: str) -> None:
        setup.choose_provider(provider)  # its message would only repeat the card


def _state_of(provider: Json) -> str:
    return "ready" if provider["configured"] else "on the gateway" if provider["hosted"] else "not set up"


class FieldRow:
    def __init__(self, provider: Json, field: Json, act: Act) -> None:
        name, self.feedback = field["name"], Feedback()
        save = setup.save_key if field["secret"] else setup.set_value
        self.entry = Entry(
            lambda text: act(self.feedback, partial(save, name, text)),
            label=f"{provider['label']} {field['label']}",
            secret=field["secret"],
            button="Save",
        )
        self.test = widgets.Button(description="Test", tooltip="Makes one small search, which the provider may bill")
        try_it = partial(setup.try_provider, provider["id"])
        self.test.on_click(lambda _: act(self.feedback, try_it, slow=True))
        self.remove = widgets.Button(description="Remove")
        self.remove.on_click(lambda _: act(self.feedback, partial(setup.remove_key, name)))
        self._is_first = field is provider["fields"][0]  # a provider has one Test button
        self._row = box("kin-row", self.entry)
        self.view = box("kin-field", self._row, self.feedback.view)

    def draw(self, field: Json, *, key_optional: bool) -> None:
        entry, origin = self.entry, field["origin"]
        with entry.hold_sync():
            entry.badge = "saved" if origin in ("credentials file", "settings") else origin or ""
            entry.saved, entry.hint = field["value"] or "", "" if field["set"] else field["help"]
            if field["secret"]:
                unset = "A key is optional with the gateway" if key_optional else "Paste it, then Enter"
                entry.placeholder = "Paste to replace it" if field["set"] else unset
        can_remove = field["secret"] and origin == "credentials file"
        can_test = field["set"] and self._is_first
        self._row.children = [entry, *[self.test] * can_test, *[self.remove] * can_remove]


class LimitRow:
    def __init__(self, limit: Json, act: Act) -> None:
        self.feedback = Feedback()
        self.entry = Entry(
            lambda text: act(self.feedback, partial(setup.set_value, limit["name"], text)),
            label=limit["name"],
            hint=limit["help"],
            placeholder=settings_text(limit["default"]),
        )
        self.view = box("kin-field", self.entry, self.feedback.view)

    def draw(self, limit: Json) -> None:
        self.entry.saved = settings_text(limit["value"])


class GatewayRow:
    def __init__(self, act: Act) -> None:
        self._act, self.feedback, self.code = act, Feedback(), markup()
        self._leave: Callable[[], Any] | None = None
        self.entry = Entry(self._proceed, label="Team gateway", placeholder="https://…")
        self.view = box("kin-field", self.entry, self.code, self.feedback.view)

    def draw(self, gateway: Json) -> None:
        pending, logged_in = gateway["pending"], gateway["logged_in"]
        self._leave = setup.cancel_login if pending else setup.log_out if logged_in else None
        with self.entry.hold_sync():
            self.entry.saved, self.entry.locked = gateway["url"] or "", self._leave is not None
            self.entry.button = "Cancel" if pending else "Log out" if logged_in else "Log in"
            self.entry.badge = "logged in" if logged_in else ""
        self.code.value = _code_html(pending) if pending else ""

    def _proceed(self, url: str) -> None:
        self._act(self.feedback, self._leave or partial(setup.begin_login, url), slow=True)


def _code_html(pending: Json) -> str:
    code = f'<div class="kin-user-code">{html.text(pending["user_code"])}</div>'
    waiting = f"Waiting for them to {html.link(pending['verification_uri'], 'approve it')}. Cells can run meanwhile."
    return f'<div class="kin-code-note" role="status">Give this code to the gateway’s operator:{code}{waiting}</div>'
