"""A search that no recording answers: find the route, check what it allows, and ask."""

from kin_notebook.core.errors import ConfigError
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.search.answers import context_json, search_json
from kin_notebook.core.search.arguments import Arguments
from kin_notebook.core.search.route import current_route
from kin_notebook.core.search.rules import check_storable, check_strategy
from kin_notebook.core.search.strategies import line_up, run_context, run_search
from kin_notebook.core.store.outcome import Json


async def ask(arguments: Arguments, runtime: Runtime) -> Json:
    settings = runtime.settings
    route = current_route(settings, arguments.provider)
    if not route.available:
        raise ConfigError(route.problem)
    check_strategy(route, arguments.strategy)
    if runtime.recorder.mode == "record":
        check_storable(line_up(route.providers, arguments), settings.storage_rights, route.hosted)
    if arguments.operation == "search":
        return search_json(await run_search(route.accounts, arguments, runtime))
    return context_json(await run_context(route.accounts, arguments, runtime))
