"""A table of EVs may value its splits by either convention, but by one throughout."""

from pathlib import Path

import pytest

from support import reference

GAME = "1d-s17-ls"
COMPOSITION = [
    (row["cards"], row["upcard"], row["split"])
    for row in reference.rows("hands")
    if row["game"] == GAME and row["split"]
]
BEST = [row for row in reference.rows("best-splits") if row["game"] == GAME]
BEST_BY_CARDS = [(f"{row['pair']},{row['pair']}", row["upcard"], row["split"]) for row in BEST]
BEST_BY_ROW = [(f"pair {row['pair']}", row["upcard"], row["split"]) for row in BEST]


def check(bjlab, splits, options="--json"):
    lines = [f'"{hand}",{upcard},split,{ev}' for hand, upcard, ev in splits]
    Path("splits.csv").write_text("\n".join(["hand,upcard,action,ev", *lines]))
    return bjlab(f"check splits.csv --within 1e-9 {options} --rules", str(reference.GAMES[GAME]))


@pytest.mark.parametrize(
    ("splits", "convention", "name"),
    [
        (COMPOSITION, "always-resplit", "CDZ-"),
        (BEST_BY_CARDS, "best-play", "CDP1"),
        (BEST_BY_ROW, "best-play", "CDP1"),
    ],
)
def test_either_passes_and_is_named(bjlab, splits, convention, name):
    outcome = check(bjlab, splits)
    assert outcome.code == 0
    assert (outcome.json["splits"], outcome.json["values_compared"]) == (convention, 100)
    assert name in check(bjlab, splits, options="").out


def test_a_split_by_the_other_convention_fails(bjlab):
    outcome = check(bjlab, [*BEST_BY_CARDS, ("10,10", "6", 0.363571)])
    assert (outcome.code, outcome.json["splits"]) == (1, "best-play")
    (failure,) = outcome.json["failures"]
    assert (failure["line"], failure["exact_ev"]) == (102, pytest.approx(0.525105, abs=1e-6))


def test_a_file_with_no_splits_names_no_convention(bjlab):
    Path("stand.csv").write_text('cards,upcard,stand\n"10,6",10,-0.5410')
    assert bjlab("check stand.csv --decks 6 --json").json["splits"] is None
