"""Blackjack strategy solved by simulation, by exact enumeration and through whole shoes.

Every public name is here, as in `from bjlab import Rules, solve`. Each is imported when it is
first used, from `bjlab.tables` (rules, charts and files), `bjlab.sim` (play through shoes) or
`bjlab.solver` (strategies, checks and studies).
"""

import lazy_loader

_import_name, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib import metadata  # Slow to import

        return metadata.version("bjlab")
    return _import_name(name)
