"""Compared games, on the screen and as JSON."""

import math
from typing import Any

from rich.console import RenderableType

from ....tables import rules_of
from ....tables.counting.kinds import BETS, COUNTS, system_in
from ....tables.counting.labels import ramp_in_dollars, wonging_phrases
from ....tables.counting.reports import stakes_in_words
from ....tables.counting.systems import in_shoe, reckoning_of
from ....tables.lazy import Dataset
from ....tables.results.rows import records, rivals_of, signed
from ....tables.write.labels import (
    dollars,
    short_percent,
)
from ...terminal.results import fields_of
from ...terminal.screen import columns, facts, print_json, show
from .priced import Unpriced, priced_fields

Results = dict[int, dict[str, Dataset]]  # By a row's number, and then by kind

_HEADER = ["", "Game", "Dealt", "Indices", "Pace", "Win per hour", "SD", "SCORE", "Ruin"]
_OWN_KEYS = ("game", "penetration", "spots", "start", "rounds_per_hour", "indices")
_NO_ERRORS = (
    "Every figure assumes a player who makes no errors in counting or in play, "
    "no cover and no early shuffles."
)


def print_ranked(ranked: Dataset, results: Results) -> None:
    """The best game gives the `rules` that every command's object has."""
    rows, games = records(ranked, "game"), []
    for row, rivals in zip(rows, rivals_of(ranked), strict=True):
        own = results[row["number"]]
        game = {key: row[key] for key in _OWN_KEYS} | {
            "rules": rules_of(own[COUNTS.name]).to_dict()
        }
        if row["reason"]:
            game |= priced_fields(Unpriced(own[COUNTS.name], row["reason"]))
            game |= {key: row[key] for key in ("score", "score_low", "score_high")}
        else:
            game |= priced_fields(own[BETS.name])
        games.append(game | {"tied_with": rivals})
    best = results[rows[0]["number"]][COUNTS.name]
    print_json(rules_of(best), **fields_of(ranked), games=games)


def show_ranked(ranked: Dataset, results: Results) -> None:
    made, rows = ranked.attrs, list(enumerate(records(ranked, "game"), start=1))
    runs = [own[COUNTS.name] for own in results.values()]
    counts = dict.fromkeys(reckoning_of(in_shoe(system_in(run), rules_of(run))) for run in runs)
    summary = {
        "Count": "; ".join(counts),
        "Stakes": stakes_in_words(ranked),
        "Player": ", ".join(wonging_phrases(ranked)),
        "Others": str(made["others"] or ""),
        "Played": f"{made['rounds']:,} rounds of each, seed {made['seed']}",
    }
    table = columns(_HEADER, ([str(rank), *_figures(row)] for rank, row in rows), left=2)
    for column in table.columns:  # Large sums must not crowd out the game's name.
        column.no_wrap = column.header not in ("Game", "Win per hour")
    bets = columns(
        ["", "Start", "Bets, and the count from which each is made"], _bets(rows), left=3
    )
    key = (
        "Dealt is the penetration, Pace the rounds in an hour, SD the swing of an hour, and Start "
        "the running count of a new shoe. Games with no ramp are ranked by SCORE. Intervals have "
        f"{short_percent(made['confidence'])} confidence, and are the runs' error."
    )
    summary = {label: text for label, text in summary.items() if text}
    show(facts(summary), "", table, "", bets, "", *_ties(ranked), *_doubts(rows), _NO_ERRORS, key)


def _figures(row: dict[str, Any]) -> list[str]:
    game = row["game"] + (f", {row['spots']} spots" if row["spots"] > 1 else "")
    dealt = short_percent(row["penetration"])
    setting = [game, dealt, str(row["indices"]), f"{round(row['rounds_per_hour'], 1):g}"]
    if row["reason"]:
        score = f"{row['score']:.1f}" if math.isfinite(row["score"]) else "loses"
        return [*setting, "no ramp", "", score]
    win, reach = row["win_per_hour"], row["win_per_hour_high"] - row["win_per_hour"]
    interval = dollars(reach, cents=True) if reach >= 0 else "unknown"
    figures = [f"${row['sd_per_hour']:,.0f}", f"{row['score']:.1f}", f"{row['risk_of_ruin']:.1%}"]
    return [*setting, f"{dollars(win, cents=True)} ± {interval}", *figures]


def _bets(rows: list[tuple[int, dict[str, Any]]]) -> list[list[RenderableType]]:
    lines = []
    for rank, row in rows:
        bets = row["reason"] or ramp_in_dollars(row["ramp"], row["unit"])
        lines.append([str(rank), signed(row["start"]), bets])
    return lines


def _doubts(rows: list[tuple[int, dict[str, Any]]]) -> list[str]:
    """A ramp is fitted to its run, so it can seem to win by luck alone."""
    ranks = [str(rank) for rank, row in rows if not (row["reason"] or row["ci_low"] > 0)]
    return [f"These may not win at all, and need more --rounds: {', '.join(ranks)}."] * bool(ranks)


def _ties(ranked: Dataset) -> list[str]:
    pairs = [
        f"{rank} and {rival}"
        for rank, rivals in enumerate(rivals_of(ranked), start=1)
        for rival in rivals
        if rival > rank
    ]
    return [f"These cannot be told apart without more --rounds: {', '.join(pairs)}."] * bool(pairs)
