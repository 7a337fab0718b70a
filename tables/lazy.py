"""xarray, pandas, joblib and matplotlib, imported when first used. Quick commands need none.

A module takes `xr` from here, under `from __future__ import annotations`. Unlike an import under
`TYPE_CHECKING`, that leaves a name for `typing.get_type_hints` to find. A type alias is evaluated
at once, so it takes `Dataset`, `DataArray` or `DataFrame` instead.

`lazy_loader.load` would not do: `inspect` triggers the import through its entry in `sys.modules`,
it imports matplotlib to find a submodule, and on Python 3.11.7 two threads can race to load it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, ForwardRef

__all__ = ["DataArray", "DataFrame", "Dataset", "figures", "joblib", "pd", "xr"]


class _LazyModule:
    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):  # Tools such as doctest probe every global.
            raise AttributeError(attribute)
        return getattr(import_module(self.__name__), attribute)


if TYPE_CHECKING:
    import joblib
    import matplotlib.figure as figures
    import pandas as pd
    import xarray as xr
    from pandas import DataFrame
    from xarray import DataArray, Dataset
else:
    figures = _LazyModule("matplotlib.figure")
    joblib = _LazyModule("joblib")
    pd = _LazyModule("pandas")
    xr = _LazyModule("xarray")
    # From Python 3.14 these are evaluated in the module that uses them, which may lack `pd` or
    # `xr`. `__import__` works in any module.
    DataFrame = ForwardRef("__import__('pandas').DataFrame")
    DataArray = ForwardRef("__import__('xarray').DataArray")
    Dataset = ForwardRef("__import__('xarray').Dataset")
