"""A log of play for any rules and strategy."""

from __future__ import annotations

from collections.abc import Iterator

from ...sim.auditing.cases import covering_rounds
from ...sim.auditing.deal import deal_rounds
from ...sim.engine.dealing import dealing_of
from ...sim.runtime.batches import Progress, Runner
from ...tables import Rules
from ...tables.auditing.writing import Columns
from ...tables.errors import note_unused, switch, whole_number
from ...tables.lazy import pd
from ..strategy import BASIC, Strategy, allow_strategy_alone, policy_of, rules_for

ROUNDS = 100_000
MAX_ROUNDS = 10**7  # `deal` holds its log in memory.


def deal(
    rules: Rules | str | None = None,
    strategy: Strategy = BASIC,
    *,
    rounds: float = ROUNDS,
    penetration: float | None = None,
    rounds_per_shoe: int | None = None,
    suits: bool = False,
    cover: bool = False,
    seed: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Deal a log of play, with a row for each round. It passes its audit.

    Args:
        rules: The game, or its shorthand. None takes a table's own, or else the defaults.
        strategy: `"basic"`, `"composition"`, `"stand-at-N"`, a file, a table, a `Chart`, or a
            function `f(cards, upcard, legal)` that names an action.
        rounds: How many to play, up to 10,000,000.
        penetration: The share of the shoe before the cut card. 0.75 unless the next is given.
        rounds_per_shoe: Shuffle after this many rounds, with no cut card.
        suits: Write real cards, such as `Qh`, and pay a suited bonus by them, not as its mean.
        cover: Stack the cards, for one round of each case that the rules have: every cell's every
            action, and the rare paths. A game with suited bonuses then has suits too.
        seed: The same seed gives the same rounds. None draws a new one, kept in `attrs["seed"]`.
        progress: Called with the share of the work that is done.

    Returns:
        The columns `shoe`, `cards` (in the order dealt), `dealer`, `hands`, `actions` and `net`.
        With `cover` there is also `covers`, which names the round's case.

    Raises:
        InputError: If an argument is of the wrong kind or out of range.

    Example:
        >>> deal(rounds=1000, seed=1).shape
        (1000, 6)
    """
    rules, strategy = allow_strategy_alone(rules, strategy)
    runner = Runner(seed, progress=progress)
    parts = deal_in_parts(
        runner, rules, strategy, rounds, penetration, rounds_per_shoe, suits=suits, cover=cover
    )
    log = pd.concat(map(pd.DataFrame, parts), ignore_index=True)
    log.attrs["seed"] = None if cover else runner.seed
    return log


def deal_in_parts(
    runner: Runner,
    rules: Rules | str | None,
    strategy: Strategy,
    rounds: float,
    penetration: float | None,
    rounds_per_shoe: int | None,
    *,
    suits: bool,
    cover: bool,
) -> Iterator[Columns]:
    """Yield the log that `deal` returns, and deal each part only when it is asked for."""
    rules = rules_for(strategy, rules)
    suits = switch("suits", suits)
    if switch("cover", cover):
        note_unused(
            "each case gets one stacked round",
            strategy=not (isinstance(strategy, str) and strategy == BASIC),
            rounds=rounds != ROUNDS,
            penetration=penetration is not None,
            rounds_per_shoe=rounds_per_shoe is not None,
            seed=runner.is_seeded,
        )
        yield covering_rounds(rules, suits=suits or rules.bonuses)
        return
    dealing = dealing_of(rules, penetration, rounds_per_shoe)
    rounds = whole_number("rounds, for a log,", rounds, 1, MAX_ROUNDS)
    policy = policy_of(strategy, rules)
    yield from deal_rounds(rules, policy, dealing, rounds, runner, suits=suits)
