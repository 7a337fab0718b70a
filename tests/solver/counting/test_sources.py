"""Which source settles each part of a player's game."""

import pytest

from bjlab.scripts.commands.counting import SystemOptions
from bjlab.scripts.options import RuleOptions
from bjlab.solver import find_indices, price_ramp, simulate_counting, solve
from bjlab.solver.counting.sources import Settings, resolve_game
from bjlab.tables import CountingSystem, InputError, Rules

ZEN = CountingSystem("Zen", rounding="truncate")


@pytest.fixture(scope="module")
def sources():
    run = simulate_counting("6D H17", ZEN, penetration=0.5, others=3, rounds=1e4, seed=1)
    return {
        "strategy": solve("1D", method="exact"),
        "indices": find_indices("4D", "Zen", penetration=0.6, rounds=1000, seed=1),
        "ramp": price_ramp(run, "0:1,2:4", unit=25),
    }


@pytest.mark.parametrize(
    ("names", "decks", "penetration", "system", "pace"),
    [
        ([], 2, 0.75, None, 100),
        (["strategy"], 1, 0.75, None, 100),
        (["strategy", "indices"], 4, 0.6, CountingSystem("Zen"), 100),
        (["strategy", "indices", "ramp"], 6, 0.5, ZEN, 84),
    ],
)
def test_each_source_overrides_those_below_it(sources, names, decks, penetration, system, pace):
    game = resolve_game(Settings(), **{name: sources[name] for name in names})
    assert (game.rules.decks, game.penetration) == (decks, penetration)
    assert (game.system, game.rounds_per_hour) == (system, pace)


def test_what_is_asked_for_overrides_them_all(sources):
    game = resolve_game(Settings(rules="8D", system="Zen", others=0), **sources)
    assert (game.rules, game.system, game.others) == (Rules.parse("8D"), ZEN, 0)
    assert (game.ramp, game.unit) == ("0:1,2:4", 25)


def test_an_option_changes_only_its_own_part(sources):
    asked = Settings(rules=RuleOptions(decks="8"), system=SystemOptions(deck_estimate="half"))
    game = resolve_game(asked, **sources)
    assert game.rules == Rules.parse("8D H17")
    assert game.system == CountingSystem("Zen", rounding="truncate", deck_estimate="half")


def test_sources_with_different_tags_are_refused(sources):
    hi_lo = price_ramp(simulate_counting(rounds=1e4, seed=1))
    with pytest.raises(InputError, match="indices was made with Zen, not Hi-Lo"):
        resolve_game(Settings(), indices=sources["indices"], ramp=hi_lo)
