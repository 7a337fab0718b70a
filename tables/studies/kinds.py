"""The results of the classic studies."""

from ..game.cards import Total
from ..results.kinds import CELL, PLAY
from ..results.schema import Kind, Variable

_STAND_AT = ("stand_at",)
_TOTAL = ("total",)
_GENERATION = ("generation",)

THRESHOLD = Kind(
    "threshold",
    {
        "per_shoe": Variable(_STAND_AT, "mean winnings of a shoe, in dollars"),
        "stderr": Variable(_STAND_AT, "standard error of per_shoe"),
        "margin": Variable(_STAND_AT, "half-width of the interval for per_shoe"),
        "per_round": Variable(_STAND_AT, "mean winnings of a round, in dollars"),
        "per_round_margin": Variable(_STAND_AT, "half-width of the interval for per_round"),
        "best": Variable((), "the stand_at with the highest per_shoe", int),
        "shortfall": Variable(_STAND_AT, "the best's per_shoe less this one's, on the same shoes"),
        "shortfall_margin": Variable(_STAND_AT, "half-width of intervals that hold all at once"),
        "separated": Variable(
            (), "whether it has rivals, and all trail by over their margins", bool
        ),
        "first_experiment": Variable(("shoe", *_STAND_AT), "winnings of each shoe, in dollars"),
        "experiment_mean": Variable(("experiment", *_STAND_AT), "mean winnings of its shoes"),
        "quartiles": Variable(("quantile", *_STAND_AT), "of experiment_mean, with its extremes"),
    },
    settings=("seed", "confidence", "bet", "ace_scoring"),
)

HELD_TOTALS = (*map(Total, range(4, 22)), *(Total(points, soft=True) for points in range(12, 22)))

HIT_UNTIL_BUST = Kind(
    "hit-until-bust",
    {
        "visits": Variable(_TOTAL, "games in which the hand had this total", int),
        "busts": Variable(_TOTAL, "games in which it was the last total before the bust", int),
        "rate": Variable(_TOTAL, "busts over visits"),
        "ci_low": Variable(_TOTAL, "lower end of the Wilson interval for rate"),
        "ci_high": Variable(_TOTAL, "upper end of the Wilson interval for rate"),
        "exact_visits": Variable(_TOTAL, "exact chance that a game visits this total"),
        "exact_rate": Variable(_TOTAL, "exact chance that the next card busts this total"),
        "passes_half": Variable((), "the lowest total whose exact_rate is over one half", str),
    },
    settings=("seed", "confidence", "games"),
    labels={"total": tuple(map(str, HELD_TOTALS))},
)

EVOLUTION = Kind(
    "evolution",
    {
        "play": PLAY,
        "wrong": Variable(CELL, "whether the play would cost something in basic strategy", bool),
        "fitness": Variable((), "the chart's final bankroll over its initial one"),
        "fitness_stderr": Variable((), "standard error of fitness, had the chart not been picked"),
        "ev": Variable((), "the chart's exact mean result of a round"),
        "cost": Variable((), "exact EV of basic strategy, less ev"),
        "stopped_by": Variable((), "the condition that ended the run", str),
        "best_fitness": Variable(_GENERATION, "fitness of the fittest chart"),
        "mean_fitness": Variable(_GENERATION, "mean fitness of the population"),
        "best_ev": Variable(_GENERATION, "exact EV of the fittest chart"),
    },
    settings=("seed", "population", "rounds", "mutation", "chart_mutation", "elite", "crossover"),
)

_POINT = ("point",)

RACE = Kind(
    "race",
    {
        "method": Variable(_POINT, "how the chart was found", str),
        "step": Variable(_POINT, "the generation, or the least trials of a cell", int),
        "rounds": Variable(("run", *_POINT), "rounds played to find the chart", int),
        "cost": Variable(("run", *_POINT), "exact EV of basic strategy, less the chart's"),
    },
    settings=("seed",),
)
