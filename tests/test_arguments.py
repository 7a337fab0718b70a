"""What users really pass by mistake gets an `InputError`. Python reports the rest."""

import inspect
import math
import pickle
import re
from fractions import Fraction

import numpy as np
import pytest
import xarray as xr

from bjlab import sim, solver, tables
from bjlab.tables import Chart, CountingSystem, InputError, Rules, load, save
from support import reference
from support.slow import slow

PUBLIC = {name: getattr(m, name) for m in (tables, sim, solver) for name in m.__all__}
CHART = Chart.stand_at(17)
METHODS = {
    "Chart.stand_at": Chart.stand_at,
    "Chart.replace": CHART.replace,
    "Chart[]": CHART.__getitem__,
    "Rules.parse": Rules.parse,
}
CALLABLES = METHODS | {
    name: thing
    for name, thing in PUBLIC.items()
    if not (inspect.isclass(thing) and issubclass(thing, Exception))
}
TABLE, RUN, SWEEP = (
    load(reference.DATA / "format-1" / f"{kind}.nc") for kind in ("table", "counts", "sweep")
)
ROUGH = {"precision": 0.5, "tolerance": 0.5}

# Good values, for small work. Other arguments keep their defaults.
GOOD = {
    "Chart": {"plays": CHART.plays},
    "Chart.replace": {"changes": {}},
    "Chart.stand_at": {"points": 17},
    "Chart[]": {"cell": ("hard 16", "10")},
    "Rules.parse": {"shorthand": "6D"},
    "advise": {"cards": "10,6", "upcard": "10"},
    "audit": {"log": solver.deal(rounds=10, seed=1)},
    "best_ramp": {"run": RUN, "spread": (1, 12)},
    "check": {"table": TABLE, "rounds": 10**4},
    "compare_games": {"games": ["1D"], "rounds": 100},
    "deal": {"rounds": 10},
    "evolve": {"population": 4, "rounds": 100, "generations": 1},
    "export": {"dataset": TABLE, "path": "out.csv"},
    "find_indices": {"rounds": 1000},
    "grade": {"strategy": CHART},
    "hit_until_bust": {"games": 100},
    "load": {"path": reference.DATA / "format-1" / "table.nc"},
    "par_sheet": {"rounds": 10**4},
    "play_shoes": {"rules": Rules(), "strategy": CHART, "rounds": 100},
    "plot": {"result": TABLE},
    "price_ramp": {"run": RUN},
    "read_chart": {"path": reference.DATA / "charts" / "one-block.csv"},
    "report": {"result": TABLE},
    "rule_effects": {"games": SWEEP},
    "rules_of": {"dataset": TABLE},
    "save": {"dataset": TABLE, "path": "out.nc"},
    "side_odds": {"bet": "over-13"},
    "simulate": {"strategy": CHART, "rounds": 100},
    "simulate_cell": {"hand": 16, "upcard": 10, "trials": 100},
    "simulate_counting": {"strategy": CHART, "rounds": 100},
    "solve": {"method": "exact"},
    "sweep": {"vary": {"decks": [1]}},
    "threshold": {"stand_at": 17, "experiments": 1},
    "trip": {"strategy": CHART, "trips": 100},
}
WRONG = {"text": "no", "a missing number": math.nan}  # "no" would count as true.
PLAIN = re.compile(r"(<class ')?(int|float|bool)('>)?( \| None)?")
ARGUMENTS = [
    (name, argument.name)
    for name, function in CALLABLES.items()
    for argument in inspect.signature(function).parameters.values()
    if PLAIN.fullmatch(str(argument.annotation)) or argument.name in ("rules", "method")
]


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def outcome(name, **arguments):
    try:
        CALLABLES[name](**GOOD.get(name, {}) | arguments)
    except InputError:
        return "refused"
    except Exception as error:
        return repr(error)
    return "accepted"


@pytest.mark.filterwarnings("ignore::bjlab.tables.AssumptionWarning")
@pytest.mark.parametrize(("name", "argument"), ARGUMENTS)
def test_a_number_a_switch_or_a_game_is_not_taken_from_any_value(name, argument):
    outcomes = {kind: outcome(name, **{argument: value}) for kind, value in WRONG.items()}
    assert outcomes == dict.fromkeys(WRONG, "refused")


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: sim.play_shoes(Rules(), "basic"), "must be a Chart"),
        (lambda: sim.play_shoes(6, CHART), "shorthand such as"),
        (lambda: tables.rules_of("x.nc"), "as `load` gives"),
        (lambda: solver.best_ramp(RUN, 12), r"as in \(1, 12\)"),
        (lambda: solver.price_ramp(RUN, [1, 2, 4]), "0:1,2:4"),
        (lambda: solver.bust_odds(after_peek="no"), "True, False"),
        (lambda: solver.solve(TABLE), "not a Dataset"),
        (lambda: solver.simulate(TABLE, 1000), "any other setting is given by name"),
        (lambda: solver.side_odds("6D", "21+3"), "no side bet '6D'"),
        (lambda: save("out.nc", TABLE), "path must be text"),
        (lambda: save(TABLE.assign_attrs(note=None), "out.nc"), "cannot hold"),
        (lambda: CountingSystem(7), "ten tags"),
        (lambda: Rules(deck=6), "one of decks, .* not 'deck'"),
        (lambda: Chart("chart.csv"), r"read_chart\(path\)"),
        (lambda: CHART[16, 10], "'hard 16'"),
        (lambda: solver.sweep(decks=[1, 2]), r"vary={'decks': \[1, 2\]}"),
    ],
)
def test_a_likely_slip_is_told_what_to_give(call, remedy):
    with pytest.raises(InputError, match=remedy):
        call()


@pytest.mark.parametrize(
    "name",
    [name for name, thing in CALLABLES.items() if "rules" in inspect.signature(thing).parameters],
)
def test_a_rule_given_as_an_argument_is_told_what_to_write(name):
    with pytest.raises(InputError, match=re.escape("write rules=Rules(decks=6, soft17='hit')")):
        PUBLIC[name](decks=6, soft17="hit")


def test_any_other_unknown_argument_is_left_to_python():
    with pytest.raises(TypeError, match="hands"):
        solver.simulate(hands=100)


def test_a_public_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(solver.solve)) is solver.solve


def test_a_warning_points_at_the_line_that_called_bjlab():
    with pytest.warns(tables.AssumptionWarning, match="seed") as caught:
        solver.solve(method="exact", seed=1)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("kind", [Fraction, np.float32])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("simulate", {"penetration": 0.5, "confidence": 0.75, "rounds": 1000}),
        ("simulate", {"rounds_per_shoe": 4}),
        ("simulate_counting", {"penetration": 0.5}),
        slow("find_indices", {"penetration": 0.5}),
        slow("solve", {"method": "simulate", "confidence": 0.75, **ROUGH}),
        ("sweep", {"confidence": 0.75}),
        ("price_ramp", {"bankroll": 100.5, "confidence": 0.75}),
        ("threshold", {"bet": 0.5, "confidence": 0.75}),
        ("trip", {"unit": 2.5, "bankroll": 50, "rounds_per_hour": 60.5, "penetration": 0.5}),
        ("hit_until_bust", {"confidence": 0.75}),
        slow("evolve", {"mutation": 0.25, "target_fitness": 0.5}),
    ],
)
def test_a_setting_of_any_numeric_type_is_saved(name, settings, kind):
    given = {
        key: value if isinstance(value, str) else kind(value) for key, value in settings.items()
    }
    result = CALLABLES[name](**GOOD[name] | given)
    save(result, "out.nc")
    xr.testing.assert_identical(load("out.nc"), result)
    assert all(result.attrs[key] == settings[key] for key in settings.keys() & result.attrs.keys())
