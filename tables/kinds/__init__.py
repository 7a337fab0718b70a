"""Every kind of dataset that can be stored, by name."""

from . import counting, studies
from .busts import BUST_ODDS
from .shoes import CHECK, SHOES
from .table import SWEEP, TABLE

KINDS = {
    kind.name: kind
    for kind in (TABLE, SWEEP, SHOES, CHECK, BUST_ODDS, *studies.KINDS, *counting.KINDS)
}
