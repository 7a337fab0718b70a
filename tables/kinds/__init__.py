"""Every kind of dataset that can be stored, by name."""

from .shoes import CHECK, SHOES
from .table import SWEEP, TABLE

KINDS = {kind.name: kind for kind in (TABLE, SWEEP, SHOES, CHECK)}
