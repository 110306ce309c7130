"""Logins under way, and the devices that they became. A device is known by the code that it was approved with."""

import re
import secrets
import time
from dataclasses import dataclass

from kin_notebook.core import clock
from kin_notebook.core.errors import UsageError
from kin_notebook.gateway.database import Database, digest
from kin_notebook.gateway.refusal import RefusalError

CODE_SECONDS = 900
POLL_SECONDS = 2

_ALPHABET = "BCDFGHJKLMNPQRSTVWXZ"  # RFC 8628's: no vowels, so no words, and nothing to mistake for a digit
_MAX_LOGINS = 2_000
_DEVICES = "SELECT code, name, web_scope, created_at, revoked_at, used_at, (day IS ?) * day_calls, calls FROM devices"


@dataclass(frozen=True, slots=True)
class Device:
    code: str
    name: str
    web_scope: bool
    created_at: str
    revoked_at: str | None
    used_at: str | None
    today: int
    total: int

    @property
    def state(self) -> str:
        return "revoked" if self.revoked_at else "web scope" if self.web_scope else "no web scope"


@dataclass(frozen=True, slots=True)
class WaitingLogin:
    code: str
    name: str  # the device's own claim
    address: str
    minutes_left: int


class Devices:
    def __init__(self, database: Database) -> None:
        self._database = database

    def begin_login(self, name: str, address: str) -> tuple[str, str]:
        """The user code, and the secret device code."""
        database, secret = self._database, secrets.token_urlsafe(32)
        name = re.sub(r"[^\w .@-]", "", name[:64]).strip() or "unnamed"
        with database.change():
            database.rows("DELETE FROM logins WHERE expires < ?", time.time())
            if database.row("SELECT count(*) FROM logins")[0] >= _MAX_LOGINS:
                raise RefusalError(429, "rate_limited", "Too many logins are waiting. Try again later.", wait=60)
            code = _new_code()
            while database.row(
                "SELECT 1 FROM logins WHERE code = ?1 UNION SELECT 1 FROM devices WHERE code = ?1", code
            ):
                code = _new_code()
            database.rows(
                "INSERT INTO logins (code, secret_hash, name, address, expires) VALUES (?, ?, ?, ?, ?)",
                *(code, digest(secret), name, address, time.time() + CODE_SECONDS),
            )
        return code, secret

    def redeem(self, secret: str) -> tuple[str, bool]:
        """The device key, which is given out this once, and whether it has web scope."""
        database, now = self._database, time.time()
        login = database.row("SELECT * FROM logins WHERE secret_hash = ?", digest(secret))
        if login is None:
            raise RefusalError(400, "invalid_grant", "This code is unknown, used or long expired.")
        if login["state"] == "denied":
            raise RefusalError(400, "access_denied", "The operator denied this login.")
        if login["expires"] < now:
            raise RefusalError(400, "expired_token", "This code has expired.")
        if login["state"] == "waiting":
            database.rows("UPDATE logins SET polled = ? WHERE code = ?", now, login["code"])
            if now - login["polled"] < POLL_SECONDS * 0.8:  # the slack is for the network's jitter
                raise RefusalError(400, "slow_down", "Poll less often.")
            raise RefusalError(400, "authorization_pending", "The operator has not approved this code yet.")
        key = f"kin_{secrets.token_urlsafe(32)}"
        with database.change():
            if not database.row("DELETE FROM logins WHERE code = ? AND state = 'approved' RETURNING 1", login["code"]):
                raise RefusalError(400, "access_denied", "The operator denied this login.")
            database.rows(
                "INSERT INTO devices (code, key_hash, name, web_scope, created_at) VALUES (?, ?, ?, ?, ?)",
                *(login["code"], digest(key), login["name"], login["web_scope"], clock.now()),
            )
        return key, bool(login["web_scope"])

    def waiting(self) -> list[WaitingLogin]:
        now = time.time()
        rows = self._database.rows(
            "SELECT * FROM logins WHERE state = 'waiting' AND expires > ? ORDER BY -expires", now
        )
        return [WaitingLogin(r["code"], r["name"], r["address"], int(r["expires"] - now) // 60 + 1) for r in rows]

    def approve(self, typed: str, *, web_scope: bool) -> str:
        code, now = normal_code(typed), time.time()
        with self._database.change():
            login = self._database.row(
                "UPDATE logins SET state = 'approved', web_scope = ?, expires = max(expires, ?)"
                " WHERE code = ? AND state = 'waiting' AND expires > ? RETURNING name",
                *(web_scope, now + 60, code, now),  # a last-second approval must still reach the device
            )
        if login is None:
            raise UsageError("No login is waiting with that code. It may be mistyped, expired or decided already.")
        return f"Approved {code} ({login['name']}), {'with' if web_scope else 'without'} web scope."

    def revoke(self, code_or_name: str) -> str:
        """A login that has no key yet is denied."""
        database, code = self._database, normal_code(code_or_name)
        with database.change():
            if login := database.row("UPDATE logins SET state = 'denied' WHERE code = ? RETURNING name", code):
                return f"Denied {code} ({login['name']})."
            active = [each for each in self.listed() if not each.revoked_at]
            found = [each for each in active if each.code == code] or [e for e in active if e.name == code_or_name]
            if not found:
                raise UsageError("No active device or waiting login has that code or name.")
            if found[1:]:
                raise UsageError(f"Several devices have that name. Give a code: {', '.join(e.code for e in found)}.")
            database.rows("UPDATE devices SET revoked_at = ? WHERE code = ?", clock.now(), found[0].code)
        return f"Revoked {found[0].code} ({found[0].name})."

    def listed(self) -> list[Device]:
        rows = self._database.rows(f"{_DEVICES} ORDER BY revoked_at IS NOT NULL, rowid DESC", _today())
        return [Device(*row) for row in rows]

    def holder_of(self, key: str) -> Device | None:
        row = self._database.row(f"{_DEVICES} WHERE key_hash = ? AND revoked_at IS NULL", _today(), digest(key))
        return Device(*row) if row else None

    def count_call(self, device: Device, quota: int) -> bool:
        """False, counting nothing, once today's quota is spent."""
        return bool(
            self._database.row(
                "UPDATE devices SET day_calls = (day IS ?1) * day_calls + 1, day = ?1, calls = calls + 1, used_at = ?2"
                " WHERE code = ?3 AND (day IS ?1) * day_calls < ?4 RETURNING 1",
                *(_today(), clock.now(), device.code, quota),
            )
        )


def normal_code(typed: str) -> str:
    """People type codes in any case, with any dash or none."""
    letters = re.sub(r"[^A-Z0-9]", "", typed[:64].upper())
    return f"{letters[:4]}-{letters[4:]}"


def _new_code() -> str:
    return normal_code("".join(secrets.choice(_ALPHABET) for _ in range(8)))


def _today() -> str:
    return clock.now()[:10]
