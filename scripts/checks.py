"""The exit code of a test. Commands take it from `presenting`."""

from .presenting import FAILED, exit_code

__all__ = ["FAILED", "exit_code"]
