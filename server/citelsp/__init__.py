"""Find missing citations in manuscripts. The names in `__all__` are the API; every submodule is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

from citelsp.errors import CitelspError

if TYPE_CHECKING:
    from citelsp.api import Finding, Report, Suggestion, check, check_text

__all__ = ["CitelspError", "Finding", "Report", "Suggestion", "check", "check_text"]

if not TYPE_CHECKING:  # so that a type checker still catches a misspelt name

    def __getattr__(name: str) -> object:
        """Loaded on first use, because every command and the server start by importing this package."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("citelsp.api"), name)


def __dir__() -> list[str]:
    return __all__
