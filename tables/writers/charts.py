from .formats import Formats

FORMATS: dict[str, Formats] = {"table": {}}
VALUE_FORMATS: Formats = {}
