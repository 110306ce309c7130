"""Searches in a recording.

A request holds the caller's arguments, and nothing about keys or routes, which differ between readers. A cell
that sets search_provider is part of the notebook, though, so a search under such a choice is filed under it.
The first answer is filed under the bare arguments as well, for a reader whose kernel made no such choice.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from kin_notebook.core.errors import ReplayMissError
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.search.arguments import Arguments
from kin_notebook.core.settings.layers import kernel_values
from kin_notebook.core.settings.schema import Settings
from kin_notebook.core.store.outcome import Call, Outcome

_CHOICE = "search_provider"
_UNSET = "none"

_chosen_by_cell: list[str] = []


def remember_choice(provider: str | None) -> None:
    """For a choice that the kernel's own settings don't show: one that was saved, or taken back."""
    if provider or _chosen_by_cell:
        _chosen_by_cell[:] = [provider or _UNSET]


async def recorded(arguments: Arguments, runtime: Runtime, live: Callable[[], Awaitable[Outcome]]) -> Outcome:
    recorder = runtime.recorder
    bare = Call(arguments.operation, arguments.as_json(), f'web_{arguments.operation} of "{arguments.query}"')
    choice = None if arguments.provider else _choice(runtime.settings)
    call = replace(bare, request=bare.request | {_CHOICE: choice}) if choice else bare
    miss = None
    try:
        if outcome := recorder.replayed(call):
            return outcome
    except ReplayMissError as error:
        miss = error
    if recorder.mode == "live":
        return await live()

    from kin_notebook.core.search.route import current_route  # a replay needs no providers

    route = current_route(runtime.settings, None if miss and not _is_installed(arguments) else arguments.provider)
    if miss and route.offline and route.chosen == (arguments.provider or route.chosen):
        return await live()
    first = recorder.recording.find(bare) if recorder.recording else None
    if miss:
        if first is None:
            raise miss
        return first
    if not route.available and first and (call is not bare or not first.lasting):
        return first  # this reader could do no better
    outcome = await live()
    await recorder.keep(call, outcome)
    if choice and (first is None or first.result.get(_CHOICE) == choice):
        await recorder.keep(bare, replace(outcome, result=outcome.result | {_CHOICE: choice}))
    return outcome


def _choice(settings: Settings) -> str | None:
    if _CHOICE in kernel_values:
        return settings.search_provider
    return next((each for each in _chosen_by_cell if each in (settings.search_provider, _UNSET)), None)


def _is_installed(arguments: Arguments) -> bool:
    from kin_notebook.core.search.registry import installed

    return arguments.provider in installed().providers
