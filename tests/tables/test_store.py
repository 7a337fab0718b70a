import errno
import os
import random
import sys
import tempfile
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import netCDF4
import pytest
import xarray as xr

from bjlab.solver import bust_odds, check, exact_ev, grade, simulate
from bjlab.tables import InputError, Rules, load, rules_of, save
from bjlab.tables.registry import MODULE_OF_KIND, views_of
from bjlab.tables.results.schema import FORMAT_VERSION
from support import reference


@pytest.fixture
def path(netcdf_folder, rough_table):
    save(rough_table, netcdf_folder / "table.nc")
    return netcdf_folder / "table.nc"


def test_every_result_comes_back_exactly(path, rough_table, exact_table):
    passed = check(exact_table, rounds=1e4, seed=2**100)
    failed = check(exact_table.assign(round_ev=1.0), rounds=1e4, seed=1)
    for result in (rough_table, exact_table, passed, failed, bust_odds(), simulate(rounds=1000)):
        save(result, path)
        xr.testing.assert_identical(load(path), result)
        assert {name: v.dtype.kind for name, v in load(path).variables.items()} == {
            name: v.dtype.kind for name, v in result.variables.items()
        }


def test_a_user_whose_name_is_not_ascii_stores_a_table(tmp_path, monkeypatch, rough_table):
    home = tmp_path / "José 李"
    home.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(home))
    monkeypatch.chdir(home)
    save(rough_table, "table.nc")
    xr.testing.assert_identical(load("table.nc"), rough_table)


def test_plain_xarray_reads_it(path, rough_table):
    xr.testing.assert_equal(xr.load_dataset(path), rough_table)


def test_a_file_that_another_tool_edited_is_read_as_edited(path):
    with netCDF4.Dataset(path, "r+") as file:
        file["round_ev"][...] = 0.5
    assert load(path).round_ev == 0.5
    xr.load_dataset(path).assign(round_ev=0.25).to_netcdf(path)
    assert load(path).round_ev == 0.25


OLD_FILES = sorted(reference.DATA.glob("format-*/*.nc"))


def test_every_kind_has_a_stored_file():
    assert {path.stem for path in OLD_FILES} == set(MODULE_OF_KIND)


@pytest.mark.parametrize("old", OLD_FILES, ids=lambda old: f"{old.parent.name}/{old.stem}")
def test_a_file_of_every_kind_and_format_opens_whole(old):
    stored = xr.load_dataset(old)
    loaded = load(old)
    assert old.parent.name == f"format-{stored.format_version}"
    assert loaded.kind == old.stem
    assert loaded.attrs.items() >= (stored.attrs | {"format_version": FORMAT_VERSION}).items()
    xr.testing.assert_equal(xr.Dataset({name: loaded[name] for name in stored.data_vars}), stored)


@pytest.mark.parametrize("kind", ["table", "counts", "bets", "shoes"])
def test_an_old_result_is_stored_in_the_current_format(kind, path):
    old = reference.DATA / "format-1" / f"{kind}.nc"
    save(xr.load_dataset(old), path)
    assert xr.load_dataset(path).format_version == FORMAT_VERSION
    xr.testing.assert_identical(load(path), load(old))


def test_a_format_1_run_had_one_seat_and_the_usual_start():
    run = load(reference.DATA / "format-1" / "counts.nc")
    assert (run.spots, run.others, run.start, run.true_count) == (1, 0, 0, 1)


def test_a_format_2_table_keeps_its_added_rows():
    table = load(reference.DATA / "format-2" / "table.nc")
    assert rules_of(table) == Rules.parse("spanish-21")
    assert table.play.sel(hand="doubled hard 17", upcard="A") == "Rs"
    assert exact_ev(strategy=table) == pytest.approx(table.round_ev.item(), abs=1e-11)


def test_a_table_must_have_the_rows_of_its_rules(path, exact_table):
    spanish = load(reference.DATA / "format-2" / "table.nc")
    with pytest.raises(InputError, match="no row 'doubled hard 15'"):
        save(spanish.drop_sel(hand="doubled hard 15"), path)
    with pytest.raises(InputError, match="plays for '3-card hard 6', which is no row of 2D"):
        save(spanish.assign_coords(rules=exact_table.rules), path)


def test_a_format_1_table_opens_for_good():
    table = load(reference.DATA / "format-1" / "table.nc")
    assert rules_of(table) == Rules(decks=6, surrender="late")
    assert (table.luck_kept, table.seed, table.method) == (1, "1", "simulate")
    assert table.play.sel(hand="hard 16", upcard="10") == "Rh"
    assert exact_ev(strategy=table) == pytest.approx(
        reference.game_ev("6d-s17-ls", "basic"), abs=2e-5
    )
    assert check(table, rounds=1e6, seed=1).passed


@pytest.mark.parametrize(
    ("error", "raised", "words"),
    [
        (KeyboardInterrupt("stop"), KeyboardInterrupt, "stop"),
        (OSError(errno.ENOSPC, "No space left"), InputError, "No space left"),
    ],
)
def test_a_failed_write_leaves_the_old_file_whole(
    path, exact_table, monkeypatch, error, raised, words
):
    def fail(descriptor):
        raise error

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised, match=words):
        save(exact_table, path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("name", ["p\\q", "Björn 表", "caf\udce9"], ids=ascii)
def test_any_folder_that_the_system_allows_will_do(tmp_path, exact_table, name):
    (tmp_path / "p" / "q").mkdir(parents=True)
    try:
        (tmp_path / name).mkdir()
    except OSError:
        pytest.skip("this system has no such folder")
    save(exact_table, tmp_path / name / "x.nc")
    xr.testing.assert_identical(load(tmp_path / name / "x.nc"), exact_table)
    assert list((tmp_path / "p" / "q").iterdir()) == []


@pytest.mark.slow
def test_threads_save_load_and_grade_at_once(path, rough_table):
    def work(place):
        own = path.with_stem(str(place))
        save(load(path), own)
        return load(own), grade(own).ev

    with ThreadPoolExecutor(4) as pool:
        for table, ev in pool.map(work, range(8)):
            xr.testing.assert_identical(table, rough_table)
            assert ev == grade(rough_table).ev


def test_a_verdict_is_true_only_if_it_passed_even_once_stored(path, exact_table):
    for table, passed in ((exact_table, True), (exact_table.assign(round_ev=1.0), False)):
        verdict = check(table, rounds=1e4, seed=1)
        save(verdict, path)
        for each in (verdict, verdict.copy(), load(path)):
            assert isinstance(each, xr.Dataset) and bool(each) is passed


def test_a_passed_check_that_xarray_stored_again_is_whole(path, exact_table):
    passed = check(exact_table, rounds=1e4, seed=1)
    save(passed, path)
    xr.load_dataset(path).to_netcdf(path)
    xr.testing.assert_identical(load(path), passed)
    assert load(path) and load(path).reason.dtype.kind == "U"


@pytest.mark.skipif(sys.platform == "win32", reason="there it is refused")
def test_a_file_that_is_open_elsewhere_is_replaced(path, exact_table):
    with xr.open_dataset(path):
        save(exact_table, path)
    assert load(path).method == "exact"


@pytest.mark.parametrize("kept", [0, 5, 30, 0.5, -100])
def test_a_truncated_file_is_called_so(path, kept):
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * kept) if kept == 0.5 else kept])
    with pytest.raises(InputError, match="truncated"):
        load(path)


def test_a_flipped_bit_is_called_damage(path):
    content, draw = path.read_bytes(), random.Random(1)
    for at in [0, 9, 30, len(content) - 1, *draw.sample(range(len(content) - 50), 200)]:
        path.write_bytes(content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :])
        with pytest.raises(InputError, match="damaged"):
            load(path)


@pytest.mark.slow
def test_without_its_seal_a_flipped_bit_is_harmless_or_called_damage(path):
    content = (reference.DATA / "format-1" / "table.nc").read_bytes()
    content, refusals = content[: content.rindex(b"bjlab-sha256:")], []
    path.write_bytes(content)
    table = load(path)
    for at in random.Random(1).sample(range(len(content)), 30):
        path.write_bytes(content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :])
        try:
            xr.testing.assert_identical(load(path), table)
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 10 and all("damaged" in refusal for refusal in refusals)


def test_a_foreign_file_is_called_so(path):
    path.write_text("hand,2,3\n")
    with pytest.raises(InputError, match="not a bjlab file"):
        load(path)
    xr.Dataset({"rain": ("day", [1.0])}).to_netcdf(path)
    with pytest.raises(InputError, match="not a bjlab dataset"):
        load(path)


def test_a_newer_format_is_called_so(path, rough_table):
    rough_table.assign_attrs(format_version=FORMAT_VERSION + 1).to_netcdf(path)
    with pytest.raises(InputError, match=r"newer .* upgrade"):
        load(path)


def test_nonsense_edited_into_a_table_is_named(path, rough_table):
    rough_table.assign_attrs(confidence=95).to_netcdf(path)
    with pytest.raises(InputError, match="confidence is 95"):
        load(path)
    rough_table.play[0, 0] = "X"
    rough_table.to_netcdf(path)
    with pytest.raises(InputError, match="hard 4 v 2: 'X' is not a play"):
        load(path)


def test_loading_takes_memory_in_proportion_to_the_file(path):
    tracemalloc.start()
    load(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10**7


def test_a_part_of_a_table_is_not_stored_as_one(path, rough_table):
    for part in (
        rough_table.drop_vars("tie"),
        rough_table.sel(upcard=["2"]),
        rough_table.isel(upcard=[0] * 10),
    ):
        with pytest.raises(InputError, match="not a whole table"):
            save(part, path)


EXPORTED = {suffix for kind in MODULE_OF_KIND for suffix in views_of(kind).extensions}


@pytest.mark.parametrize("suffix", sorted(EXPORTED - {".nc"} | {".CSV", ".json"}))
def test_save_refuses_the_name_of_another_format(exact_table, tmp_path, suffix):
    mine = tmp_path / f"mine{suffix}"
    mine.write_bytes(b"mine")
    with pytest.raises(InputError, match="use export"):
        save(exact_table, mine)
    assert mine.read_bytes() == b"mine"
