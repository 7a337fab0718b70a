from .formats import Formats

FORMATS: dict[str, Formats] = {}
