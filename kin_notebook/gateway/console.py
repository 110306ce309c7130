"""The operator's console: plain forms, with no scripts."""

from importlib.resources import files

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from kin_notebook.core.errors import KinError, UsageError
from kin_notebook.core.search.registry import installed
from kin_notebook.gateway.console_gate import HOME, Gate, Visit
from kin_notebook.gateway.devices import normal_code
from kin_notebook.gateway.limits import Limits
from kin_notebook.gateway.refusal import RefusalError
from kin_notebook.gateway.store import Store

_DEVICES = "/console/devices"
_READ_OR_SEND = ["GET", "POST"]


class Console:
    def __init__(self, store: Store, limits: Limits) -> None:
        self._keys, self._devices, self._limits = store.keys, store.devices, limits
        gate = Gate(store.operator)
        self.routes = [
            Route("/", _home),
            Route("/console", _home),
            Route("/console/style.css", _style),
            Route("/console/sign-in", _home),
            Route("/console/sign-in", gate.guard(gate.sign_in, public=True), methods=["POST"]),
            Route("/console/sign-out", gate.guard(gate.sign_out), methods=["POST"]),
            Route(HOME, gate.guard(self._providers)),
            Route(HOME + "/{provider}/{action}", gate.guard(self._change_key), methods=_READ_OR_SEND),
            Route(_DEVICES, gate.guard(self._decide), methods=_READ_OR_SEND),
            Route(_DEVICES + "/{code}/revoke", gate.guard(self._revoke), methods=_READ_OR_SEND),
        ]

    async def _providers(self, visit: Visit) -> Response:
        return visit.page("providers", rows=self._keys.rows(), broken=installed().broken)

    async def _change_key(self, visit: Visit) -> Response:
        """Adding, replacing and removing each have a page of their own, so none happens by a slip."""
        name, action = (visit.request.path_params[part] for part in ("provider", "action"))
        provider = next((row.provider for row in self._keys.rows() if row.provider.id == name), None)
        if provider is None or action not in ("add", "replace", "remove"):
            raise RefusalError(404, "not_found", "There is no such page.")
        if visit.request.method != "POST":
            return visit.page("key", provider=provider, action=action)
        try:
            if action == "remove":
                return visit.done(self._keys.remove(provider), HOME)
            typed = {each: visit.form.get(f"field_{each.name}", "") for each in provider.fields}
            given = {each.name: text for each, text in typed.items() if text or each.required}
            if not given:
                raise UsageError("Enter the key.")
            return visit.done(self._keys.save(provider, given, replacing=action == "replace"), HOME)
        except KinError as error:
            return visit.page("key", 400, provider=provider, action=action, error=str(error))

    async def _decide(self, visit: Visit) -> Response:
        form, typed, error = visit.form, visit.request.query_params.get("code", ""), None
        if visit.request.method == "POST":
            typed = form.get("code", "")
            try:
                if form.get("decision") == "approve":
                    return visit.done(self._devices.approve(typed, web_scope="web_scope" in form), _DEVICES)
                if all(login.code != normal_code(typed) for login in self._devices.waiting()):
                    raise UsageError("No login is waiting with that code.")
                return visit.done(self._devices.revoke(normal_code(typed)), _DEVICES)
            except KinError as refusal:
                error = str(refusal)
        waiting = self._devices.waiting()
        return visit.page(
            "devices",
            400 if error else 200,
            error=error,
            typed=typed[:20],
            web_scope=not error or "web_scope" in form,
            asking=next((login for login in waiting if login.code == normal_code(typed)), None),
            waiting=len(waiting),
            devices=self._devices.listed(),
            limits=self._limits,
        )

    async def _revoke(self, visit: Visit) -> Response:
        code = visit.request.path_params["code"]
        device = next((each for each in self._devices.listed() if each.code == code and not each.revoked_at), None)
        if device is None:
            raise RefusalError(404, "not_found", "No active device has that code. It may be revoked already.")
        if visit.request.method != "POST":
            return visit.page("revoke", device=device)
        return visit.done(self._devices.revoke(code), _DEVICES)


async def _home(request: Request) -> Response:
    return RedirectResponse(HOME, 303)


async def _style(request: Request) -> Response:
    return Response(files("kin_notebook.gateway").joinpath("templates/style.css").read_bytes(), media_type="text/css")
