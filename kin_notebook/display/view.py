"""The bounded view of a capture, which is what is shown and what a model is given."""

from dataclasses import dataclass

from kin_notebook.core.research.passages import Excerpt, find_excerpts
from kin_notebook.core.settings.schema import Settings
from kin_notebook.core.store.capture import Capture
from kin_notebook.core.store.spill import Spilled, spill
from kin_notebook.display.places import page_name
from kin_notebook.display.text import clean, counted, one_line

TRUNCATED = "... [content truncated]"
NO_MATCH = "No passage matches the focus. Try other words, or read the page without a focus."


@dataclass(frozen=True, slots=True)
class View:
    capture: Capture
    focus: str | None = None
    excerpts: tuple[Excerpt, ...] = ()
    shown_chars: int = 0
    spilled: Spilled | None = None  # set when something is left out

    @property
    def opening(self) -> str:
        return self.capture.document.text[: self.shown_chars]

    @property
    def extent(self) -> str:
        total = len(self.capture.document.text)
        if self.focus is not None:
            return f"{counted(len(self.excerpts), 'passage')}, {self.shown_chars:,} of {total:,} characters"
        if self.spilled:
            return f"the first {self.shown_chars:,} of {total:,} characters"
        return f"all {counted(total, 'character')}{' that could be read' if self.capture.document.gaps else ''}"

    @property
    def marker(self) -> str | None:
        """Says that something is left out, and how to get it."""
        if self.spilled is None:
            return f"{TRUNCATED} {self.capture.document.gaps[0]}" if self.capture.cut else None
        return truncation_marker(self.spilled, 0 if self.focus else self.shown_chars)

    @property
    def inline(self) -> str:
        document = self.capture.document
        if document.status != "ok":
            return clean(f"error: {document.error}")
        if self.focus is None:
            parts = [self.opening]
        else:
            parts = [part for lead, each in self.with_leads() for part in (lead, each.text) if part] or [NO_MATCH]
        return clean("\n\n".join([*parts, self.marker] if self.marker else parts))

    def with_leads(self) -> list[tuple[str, Excerpt]]:
        """Each excerpt, after a line that marks the gap before it and names its place."""
        text, leads, end = self.capture.document.text, [], 0
        for each in self.excerpts:
            skipped = bool(text[end : min(each.start, end + 200)].strip())
            place = page_name(each.page, each.page_label) if each.page else None
            if each.heading and not each.text.startswith("#"):
                place = one_line(each.heading, 100)
            lead = f"[… {place}]" if place else "[…]"
            leads.append((lead if skipped else "", each))
            end = each.end
        return leads


def view_of(capture: Capture, focus: str | None, max_chars: int, settings: Settings) -> View:
    document = capture.document
    if document.status != "ok":
        return View(capture, focus)
    if focus is None:
        excerpts, shown = [], _cut_point(document.text, max_chars)
        whole = shown == len(document.text)
    else:
        excerpts = find_excerpts([document], focus, max_chars)
        shown = sum(len(each.text) for each in excerpts)
        whole = len(excerpts) == 1 and excerpts[0].text == document.text.strip()
    return View(capture, focus, tuple(excerpts), shown, None if whole else spill(document.text, capture.url, settings))


def truncation_marker(spilled: Spilled, offset: int) -> str:
    if spilled.ref is None:
        return f"{TRUNCATED} No spill was written: {spilled.why_not}."
    part = f"Only the first {spilled.kept_chars:,} of {spilled.total_chars:,} characters were kept"
    if offset >= spilled.kept_chars:
        return f"{TRUNCATED} {part}, as {spilled.ref}."
    call = f'read_spill("{spilled.ref}", offset={offset})' if offset else f'read_spill("{spilled.ref}")'
    return f"{TRUNCATED} {part if spilled.kept_chars < spilled.total_chars else 'For the rest'}: {call}"


def _cut_point(text: str, max_chars: int) -> int:
    """At a line or a word if one is near, so that no figure is shown with its last digits missing."""
    if len(text) <= max_chars:
        return len(text)
    for boundary in ("\n", " "):
        if (at := text.rfind(boundary, max(max_chars * 4 // 5, max_chars - 400), max_chars + 1)) > 0:
            return at
    return max_chars
