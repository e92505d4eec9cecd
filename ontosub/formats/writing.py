"""The documented import path of `Change` and `patch`. It belongs to the layer of `ontosub.export`."""

from ontosub.export import Change, patch

__all__ = ["Change", "patch"]
