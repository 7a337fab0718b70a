"""Whatever has labels is read by them."""

import pandas as pd
import pytest
import xarray as xr

from bjlab.solver import best_ramp, check, exact_ev, price_ramp, rule_effects
from bjlab.tables import Chart, CountingSystem, InputError, Rules, export, load, save
from bjlab.tables.registry import MODULE_OF_KIND, views_of
from support import reference
from support.slow import slow_but


def stored(kind, version=1):
    return load(reference.DATA / f"format-{version}" / f"{kind}.nc")


def jumbled(dataset, dims):
    return dataset.isel(dict.fromkeys(dims, slice(None, None, -1))).transpose()


def respelled(table):
    frame = table.play.to_pandas().rename(index=str.title).set_axis(range(2, 12), axis=1)
    return frame.iloc[::-1, ::-1]


@pytest.mark.parametrize(
    "view",
    [
        lambda t: t.sortby("upcard"),
        lambda t: t.sortby("hand").transpose(),
        lambda t: t.play.sortby("upcard").T,
        lambda t: t.play.to_pandas().sort_index().sort_index(axis=1),
        lambda t: t.play.to_pandas().T,
        lambda t: t.play.to_series().sort_values(),
        lambda t: t.play.T.to_dataframe(),
        lambda t: pd.DataFrame(t.play.values),
        respelled,
    ],
)
def test_plays_in_any_order_are_the_same_strategy(exact_table, view):
    plays = view(exact_table)
    assert Chart(plays.play if isinstance(plays, xr.Dataset) else plays) == Chart(
        exact_table.play.values
    )
    assert exact_ev(strategy=plays) == pytest.approx(-0.001928, abs=5e-7)


def test_a_tables_plays_bring_its_rules():
    table = stored("table")
    assert exact_ev(strategy=table.play) == exact_ev(strategy=table) != exact_ev(Rules(), table)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda f: f.rename(columns={"A": "ten"}), "'ten' is no upcard"),
        (lambda f: f.rename(columns={"A": "K"}), "'10' is needed once, not 2"),
        (lambda f: f.drop("soft 18"), "'soft 18' is needed once, not 0"),
    ],
)
def test_labels_that_make_no_chart_are_named(exact_table, change, cause):
    with pytest.raises(InputError, match=cause):
        Chart(change(exact_table.play.to_pandas()))


@pytest.mark.parametrize("kind", slow_but(MODULE_OF_KIND, "table", "sweep"))
def test_a_result_in_any_order_is_stored_in_the_usual_one(kind, tmp_path):
    result = stored(kind, reference.first_format_since_2(kind))
    variables = {**views_of(kind).kind.variables, **views_of(kind).kind.optional}
    own = {dim for variable in variables.values() for dim in variable.dims}
    if "pays" in result:  # A side bet's outcomes have no order but that which its author gave.
        own.discard("outcome")
    save(jumbled(result, own & set(result.indexes)), tmp_path / "out.nc")
    back = load(tmp_path / "out.nc")
    xr.testing.assert_identical(back.transpose(*result.rules.dims, ...), result)


def test_a_table_in_any_order_is_checked_and_exported_alike(exact_table, tmp_path):
    other = jumbled(exact_table, exact_table.dims)
    assert check(other, rounds=1e4, seed=1)
    export(exact_table, tmp_path / "a.csv", values=True)
    export(other, tmp_path / "b.csv", values=True)
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()


def test_a_transposed_sweep_has_the_same_effects():
    games = stored("sweep")
    assert set(rule_effects(games.transpose())) == set(rule_effects(games))


def test_a_run_and_a_ramp_are_read_by_their_counts():
    run = stored("counts")
    other, priced = run.sortby("count", ascending=False), price_ramp(run, "0:1,2:4")
    xr.testing.assert_identical(price_ramp(other, "0:1,2:4"), priced)
    assert best_ramp(other, (1, 12)) == best_ramp(run, (1, 12))
    assert price_ramp(run, priced.bet[::-1]).win_per_100 == priced.win_per_100
    with pytest.raises(InputError, match="lacks some of its counts"):
        price_ramp(run.sel(count=slice(0, 3)))


def test_tags_are_read_by_their_cards():
    effects = stored("removal")
    for tags in (effects.tag, effects.tag.to_series(), effects.tag.sortby("card")):
        assert CountingSystem(tags).tags == CountingSystem.recorded_in(effects.attrs).tags


def test_a_whole_table_is_told_to_give_its_plays(exact_table):
    with pytest.raises(InputError, match=r"Chart\(table.play\)"):
        Chart(exact_table)
