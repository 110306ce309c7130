"""The settings panel: a status card on the left; the provider, its keys, the gateway and the limits on the right."""

import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from kin_notebook.api import setup
from kin_notebook.api.setup import Json
from kin_notebook.core.errors import KinError
from kin_notebook.display import html
from kin_notebook.notebook.panel_rows import Feedback, FieldRow, GatewayRow, LimitRow, Picker, box, disclosure, markup

_STYLE = Path(__file__).with_name("panel.css").read_text(encoding="utf-8")
_WATCH_SECONDS = 1.0
# In place of the list of magics that would turn search on.
_STEPS_HERE = " pick a provider that is ready, paste a key, or log in to your team’s gateway."

_open: list["Panel"] = []


def open_panel() -> "Panel":
    """A kernel has one panel, however many cells show it."""
    if not _open or _open[0].closed.is_set():
        _open[:] = [Panel()]
    _open[0].refresh()
    return _open[0]


class Panel(widgets.Box):  # type: ignore[misc]
    def __init__(self) -> None:
        self.closed = threading.Event()
        self._drawing = threading.RLock()
        self._snapshot: Json | None = None
        self._feedback: Feedback | None = None
        self.card = widgets.HTML()
        self.picker, self.gateway = Picker(self._act), GatewayRow(self._act)
        self.fields: dict[str, FieldRow] = {}
        self.limits: dict[str, LimitRow] = {}
        self._chosen_fields, self._other_fields, self._limits = box("kin-stack"), box("kin-stack"), box("kin-limits")
        more = disclosure("Keys for other providers", self._other_fields)
        limits = box("kin-field", markup('<div class="kin-label">Limits</div>'), self._limits)
        self._form = box("kin-form", self.picker.view, self._chosen_fields, more, self.gateway.view, limits)
        super().__init__([widgets.HTML(f"<style>{_STYLE}</style>"), self.card, self._form])
        self.card.add_class("kin-card-holder")
        self.add_class("kin-panel")
        threading.Thread(target=self._watch, name="kin-notebook panel", daemon=True).start()

    def __repr__(self) -> str:
        # The same for everyone, since it is saved in the notebook.
        return "The settings panel, which needs a running notebook. Elsewhere, use web_config() and web_status()."

    def close(self) -> None:
        self.closed.set()
        super().close()

    def refresh(self) -> None:
        with self._drawing:
            try:
                snapshot = setup.snapshot()
            except KinError as error:
                self._snapshot = None
                self.card.value = _card("bad", "Status unknown", str(error))
            else:
                if snapshot != self._snapshot:
                    self._snapshot = snapshot
                    self._clear_feedback()  # "Logged in" must not outlast the login
                    self._draw(snapshot)
            self._form.layout.display = None if self._snapshot else "none"

    def _draw(self, snapshot: Json) -> None:
        badges = " ".join(map(html.provider_badge, snapshot["active"]))
        broken = (html.note(f"The plugin {each['name']} is broken: {each['error']}") for each in snapshot["broken"])
        tone = "good" if snapshot["connected"] else "plain"
        self.card.value = _card(tone, snapshot["headline"], snapshot["detail"], f"<div>{badges}</div>", *broken)
        self.picker.draw(snapshot)
        self.gateway.draw(snapshot["gateway"])
        self._draw_fields(snapshot)
        for limit in snapshot["limits"]:
            if limit["name"] not in self.limits:
                self.limits[limit["name"]] = LimitRow(limit, self._act)
            self.limits[limit["name"]].draw(limit)
        self._limits.children = [row.view for row in self.limits.values()]

    def _draw_fields(self, snapshot: Json) -> None:
        providers = snapshot["providers"]
        with_keys = [each for each in providers if any(field["secret"] for field in each["fields"])]
        shown = [each for each in providers if each["id"] == snapshot["chosen"]] or with_keys[:1]
        for provider in providers:
            for field in provider["fields"]:
                if field["name"] not in self.fields:
                    self.fields[field["name"]] = FieldRow(provider, field, self._act)
                self.fields[field["name"]].draw(field, key_optional=snapshot["key_optional"])
        others = [each for each in with_keys if each not in shown]
        for holder, group in ((self._chosen_fields, shown), (self._other_fields, others)):
            holder.children = [self.fields[field["name"]].view for each in group for field in each["fields"]]

    def _act(self, feedback: Feedback, action: Callable[[], Any], *, slow: bool = False) -> None:
        """What waits for the network runs on a thread, so that the kernel stays free."""
        if not slow:
            self._finish(feedback, action)
        elif not feedback.waiting:  # a double click must not be billed twice
            feedback.wait()
            threading.Thread(target=self._finish, args=(feedback, action), daemon=True).start()

    def _finish(self, feedback: Feedback, action: Callable[[], Any]) -> None:
        outcome = {"ok": False, "message": "That failed unexpectedly. The log has the traceback."}
        try:
            outcome = _outcome_of(action)
        finally:
            self._report(feedback, outcome)

    def _report(self, feedback: Feedback, outcome: Json) -> None:
        with self._drawing:
            self.refresh()
            self._clear_feedback()
            self._feedback = feedback
            feedback.show(outcome.get("message"), ok=outcome.get("ok", True))

    def _clear_feedback(self) -> None:
        if self._feedback and not self._feedback.waiting:
            self._feedback.clear()

    def _watch(self) -> None:
        """Follows what the sidebar, other cells and a gateway's operator change."""
        while not self.closed.wait(_WATCH_SECONDS):
            self.refresh()
            if (snapshot := self._snapshot) and snapshot["gateway"]["pending"]:
                outcome = _outcome_of(setup.finish_login)
                if outcome.get("done", True):
                    self._report(self.gateway.feedback, outcome)


def _outcome_of(action: Callable[[], Any]) -> Json:
    try:
        result = action()
    except KinError as error:
        return {"ok": False, "message": str(error)}
    return result if isinstance(result, dict) else {"message": result}


def _card(tone: str, headline: str, detail: str, *more_html: str) -> str:
    words = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.text(re.sub(r"(\n- .*)+", _STEPS_HERE, detail)))
    parts = f'<div class="kin-headline">{html.text(headline)}</div><div class="kin-detail">{words}</div>'
    return html.output(f'<div class="kin-card kin-{tone}" role="status">{parts}{"".join(more_html)}</div>')
