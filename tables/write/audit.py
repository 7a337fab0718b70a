"""The report of an audit."""

from ..results.kinds.audit import AUDIT
from .formats import Views, not_yet

VIEWS = (Views(AUDIT, not_yet, not_yet),)
