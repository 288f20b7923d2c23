"""The secret links of a shared table, and how much each may ask."""

import hmac
import secrets
import time
from collections.abc import Mapping

import attrs

from interpreter.limits import SEATS
from interpreter.tabletop.web.requests import DESIGNER, WATCHER

_KEY_BYTES = 24
_BURST, _A_SECOND, _AT_ONCE = 300, 60, 40  # requests


@attrs.define
class Link:
    key: str
    guest: int | None  # as for a `Request`
    under_way: int = 0
    _allowance: float = _BURST
    _last: float = 0.0

    def admits(self) -> bool:
        """Counts one more request, unless there have been too many."""
        now = time.monotonic()
        self._allowance, self._last = min(_BURST, self._allowance + (now - self._last) * _A_SECOND), now
        is_admitted = self._allowance >= 1 and self.under_way < _AT_ONCE
        self._allowance -= is_admitted
        return is_admitted


class Links:
    def __init__(self, keys: Mapping[str, str], address: str) -> None:
        """Those that `keys` lacks are made."""
        guests = {DESIGNER: None, **{str(seat): seat for seat in range(WATCHER, SEATS + 1)}}
        self._links = {
            name: Link(keys.get(name) or secrets.token_urlsafe(_KEY_BYTES), each) for name, each in guests.items()
        }
        self._address = address

    @property
    def keys(self) -> dict[str, str]:
        return {name: link.key for name, link in self._links.items()}

    def find(self, key: str) -> Link | None:
        given = key.encode(errors="replace")
        found = [link for link in self._links.values() if hmac.compare_digest(link.key.encode(), given)]
        return found[0] if found else None

    @property
    def own(self) -> str:
        return f"{self._address}#{self._links[DESIGNER].key}"

    def listed(self, humans: list[int]) -> dict[str, str]:
        """A browser sends nobody what follows "#", so the key is in no log and no referrer."""
        names = {f"Player {seat}": str(seat) for seat in humans} | {"Watchers": str(WATCHER), "Designer": DESIGNER}
        return {who: f"{self._address}#{self._links[name].key}" for who, name in names.items()}
