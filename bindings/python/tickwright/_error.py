"""The root of the exceptions."""

from typing import Any


class TickwrightError(Exception):
    """A call failed. Unless its class says otherwise, it has changed nothing."""

    details: dict[str, Any]
    """What its class says that it has, as JSON would hold it."""

    def __init__(self, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.details = details or {}
