"""Searches in a recording.

A request holds the caller's arguments, and nothing about keys or routes, which differ between readers. A cell
that sets search_provider is part of the notebook, though, so a search under such a choice is filed under it.
The first answer is filed under the bare arguments as well, for a reader whose kernel made no such choice.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from kin_notebook.core import notes
from kin_notebook.core.errors import ReplayMissError, UsageError
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.search.arguments import Arguments
from kin_notebook.core.settings.layers import kernel_values
from kin_notebook.core.settings.schema import Settings
from kin_notebook.core.store.capture import fetch_call
from kin_notebook.core.store.outcome import Call, Outcome

if TYPE_CHECKING:
    from kin_notebook.core.search.route import Route

_CHOICE = "search_provider"
_UNSET = "none"

_chosen_by_cell: list[str] = []


def remember_choice(provider: str | None) -> None:
    """For a choice that the kernel's own settings don't show: one that was saved, or taken back."""
    if provider or _chosen_by_cell:
        _chosen_by_cell[:] = [provider or _UNSET]


async def recorded(arguments: Arguments, runtime: Runtime, live: Callable[[], Awaitable[Outcome]]) -> Outcome:
    recorder = runtime.recorder
    if recorder.mode == "live":
        return await live()
    bare = Call(arguments.operation, arguments.as_json(), f'web_{arguments.operation} of "{arguments.query}"')
    choice = None if arguments.provider else _choice(runtime.settings)
    call = replace(bare, request=bare.request | {_CHOICE: choice}) if choice else bare
    try:
        if outcome := recorder.replayed(call):
            return outcome
    except ReplayMissError:
        if _route(arguments, runtime).offline:
            return _dated_by_its_pages(await live(), runtime)
        if first := _held(bare, runtime):
            return _in_place_of(choice, first)
        raise
    held, first = _held(call, runtime), _held(bare, runtime)
    if not _route(arguments, runtime).available:  # this reader could do no better than the recording
        if held and not held.lasting:
            return held
        if first and not held:
            return _in_place_of(choice, first)
    outcome = await live()
    await recorder.keep(call, outcome)
    if choice and (first is None or _is_superseded(first, choice)):
        await recorder.keep(bare, replace(outcome, result=outcome.result | {_CHOICE: choice}))
    return outcome


def _held(call: Call, runtime: Runtime) -> Outcome | None:
    return runtime.recorder.recording.find(call) if runtime.recorder.recording else None


def _dated_by_its_pages(outcome: Outcome, runtime: Runtime) -> Outcome:
    """An offline search of the recording is not itself recorded, so the clock would differ on every run."""
    pages = outcome.result.get("hits") or outcome.result.get("sources") or []
    captures = (_held(fetch_call(page["url"]), runtime) for page in pages)
    newest = max((str(each.result.get("retrieved_at")) for each in captures if each), default="")
    return replace(outcome, result=outcome.result | {"retrieved_at": newest})


def _is_superseded(first: Outcome, choice: str) -> bool:
    """Never one that was filed for its own sake, as some cell shows it."""
    return _CHOICE in first.result and (first.result[_CHOICE] == choice or not first.lasting)


def _in_place_of(choice: str | None, first: Outcome) -> Outcome:
    if choice != _UNSET:
        notes.post_once(f"A search was replayed as it was recorded, which was not under search_provider={choice}.")
    return first


def _choice(settings: Settings) -> str | None:
    if _CHOICE in kernel_values:
        return settings.search_provider
    return next((each for each in _chosen_by_cell if each in (settings.search_provider, _UNSET)), None)


def _route(arguments: Arguments, runtime: Runtime) -> "Route":
    from kin_notebook.core.search.route import Route, current_route  # a replay needs no providers

    try:
        return current_route(runtime.settings, arguments.provider)
    except UsageError:  # the author's provider is not installed here
        return Route("off")
