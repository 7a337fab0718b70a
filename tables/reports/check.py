"""The report of a check."""

from ..results.kinds.simulation import CHECK
from ..write.formats import Views, not_yet

VIEWS = (Views(CHECK, not_yet, not_yet),)
