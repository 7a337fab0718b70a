"""The report of a check."""

from ..registry import Views, not_yet
from ..results.kinds import CHECK

VIEWS = (Views(CHECK, not_yet, not_yet),)
