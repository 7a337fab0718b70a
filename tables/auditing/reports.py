"""The report of an audit."""

from ..registry import Views, not_yet
from .kinds import AUDIT

VIEWS = (Views(AUDIT, not_yet, not_yet),)
