"""Finding answers: tables, exact values, checks, grades, studies and counts."""

from ..tables.public import attach_public_names

# The stub lists the public names. Each is imported when it is first used.
__getattr__, __dir__, __all__ = attach_public_names(__name__, __file__)
