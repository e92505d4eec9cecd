"""Tracks the proposal that each tab displays, so that two reviewers are not given the same one."""

import threading
import time
from typing import NamedTuple

from ontosub.review.actions import ActionContext

RESERVATION_TIMEOUT = 300
"""Seconds after a tab's last interaction until its proposal is available to others."""


class _Reservation(NamedTuple):
    owner: tuple[str, str]
    key: str
    expiry: float


class Reservations:
    """Advisory and in memory: a reservation changes which proposal is offered next, and never blocks an action."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        """Held from choosing a proposal until reserving it."""
        self._by_tab: dict[str, _Reservation] = {}

    def reserve_key(self, tab_id: str, context: ActionContext, key: str) -> None:
        """Replace the reservation of `tab_id` with the proposal `key`, for the reviewer in `context`."""
        owner = context.reviewer, context.client_id
        self._by_tab[tab_id] = _Reservation(owner, key, time.monotonic() + RESERVATION_TIMEOUT)

    def get_reserved_keys(self, tab_id: str, context: ActionContext) -> set[str]:
        """Return the proposal keys that other tabs hold for reviewers other than the one in `context`."""
        return {
            key
            for other_tab_id, (owner, key, expiry) in self._by_tab.copy().items()
            if other_tab_id != tab_id and owner != (context.reviewer, context.client_id) and expiry > time.monotonic()
        }
