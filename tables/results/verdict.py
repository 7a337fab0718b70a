"""The result of a test, which is true only if the test passed, and else says why it failed."""

from contextlib import suppress

import xarray as xr

from ..reporting import report
from ..write.report.document import Report
from ..write.report.parts import Outcome


class Verdict(xr.Dataset):
    """A dataset whose truth is that of its variable `passed`. Any other dataset is always true.

    One that failed is shown with its report first, so a failed `assert` gives its reasons.
    """

    __slots__ = ()

    def __bool__(self) -> bool:
        return bool(self["passed"].all()) if "passed" in self else super().__bool__()

    def __repr__(self) -> str:
        if self._has_failed():
            return f"{self._report()!r}\n\n{super().__repr__()}"
        return super().__repr__()

    def _repr_html_(self) -> str:
        if self._has_failed():
            return self._report()._repr_html_() + super()._repr_html_()
        return super()._repr_html_()

    def _has_failed(self) -> bool:
        return "passed" in self and not self

    def _report(self) -> Report:
        """Return the report, or the bare verdict if a selection has dropped some of its figures."""
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            return report(self)
        verdict = f"{str(self.attrs.get('kind', 'it')).capitalize()} failed."
        return Report(verdict, [Outcome(False, verdict)])
