"""A failure that one can work from."""

import pandas as pd
import pytest

from bjlab.solver import audit
from bjlab.tables import load
from support.engine import log_of, rules_of_engine
from support.reference import DATA


@pytest.fixture(scope="module")
def failed():
    return audit(log_of(1000, "hits hard 17 with an ace"), rules_of_engine(), min_rounds=5000)


def test_what_the_faults_share_is_said(failed):
    assert (
        failed.fault_shared.item() == f"all {failed.fault_count.item()} dealer's hands hold an ace"
    )


@pytest.mark.parametrize("shown", [repr, str, lambda result: result._repr_html_()])
def test_a_failed_audit_starts_with_its_reasons(failed, shown):
    start = " ".join(shown(failed)[:500].split())
    assert f"first at line {failed.fault_line.item()}" in start and "Too few rounds" in start


def test_a_failed_check_starts_with_its_reasons():
    passed = load(DATA / "format-2" / "check.nc")
    found = {"failed_cell": ("failure", ["hard 16 v 10"]), "reason": ("failure", ["<far> out"])}
    failed = passed.drop_dims("failure").assign(found | {"passed": False})
    assert repr(failed).startswith("Check failed.\n  hard 16 v 10: <far> out.")
    assert "&lt;far&gt; out" in failed._repr_html_()
    assert repr(passed).startswith("<xarray")


def test_any_part_of_a_failed_audit_and_an_old_one_can_be_printed(failed):
    old = load(DATA / "format-2" / "audit.nc")
    for part in (failed.sel(role="upcard"), failed.isel(fault=0), failed[["passed"]], old):
        assert repr(part).startswith("<xarray" if part else "Audit failed.")


@pytest.mark.parametrize("name", ["faults.csv", "faults.jsonl"])
def test_every_fault_is_written(name, tmp_path, monkeypatch):
    monkeypatch.setattr("bjlab.tables.auditing.record_batches.BATCH", 100)
    log, path = log_of(500, "pays 6:5"), tmp_path / name
    result = audit(iter(log.to_dict("records")), rules_of_engine(), faults=path)
    faults = pd.read_csv(path) if name.endswith("csv") else pd.read_json(path, lines=True)
    assert faults.line.tolist() == (log.index[log.net == 1.2 * log.bet] + 1).tolist()
    assert "{round}: {reason}".format(**faults.iloc[0]) == result.fault_reason.item()
    assert "tried only on lines 1 to 100" in result.explanation.item()


def test_a_log_with_no_fault_leaves_none_in_the_file(tmp_path):
    (path := tmp_path / "faults.csv").write_text("An earlier run's")
    assert audit(log_of(10), rules_of_engine(), faults=path)
    assert path.read_text("utf-8").split() == ["line,kind,round,reason"]
