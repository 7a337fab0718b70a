"""The sample charts in tests/data/charts, and reading edited copies of them."""

import warnings

from bjlab.tables import Chart, read_chart

from .reference import DATA, GAMES, cells

GAME = "6d-s17-ls"
RULES = GAMES[GAME]
SOLVED = Chart(cells(GAME)[0])
BASIC = SOLVED.replace({("hard 16", "10"): "Rh"})  # As it is published, and as the samples have it
CHARTS = DATA / "charts"


def sample(name="one-block.csv"):
    return (CHARTS / name).read_text(encoding="utf-8")


def edited(old, new, name="one-block.csv"):
    assert old in sample(name)
    return sample(name).replace(old, new, 1)


def read_with_notes(path, rules=RULES):
    with warnings.catch_warnings(record=True, action="always") as notes:
        return read_chart(path, rules), [str(note.message) for note in notes]
