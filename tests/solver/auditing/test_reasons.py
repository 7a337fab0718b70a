"""A failure that one can work from."""

import pandas as pd
import pytest

from bjlab.solver import audit
from bjlab.tables import load, report
from bjlab.tables.reporting import json_fields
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
    start = " ".join(shown(failed).partition("xarray")[0].split())
    assert f"first at line {failed.fault_line.item()}" in start and "Too few rounds" in start


def test_a_failed_check_starts_with_its_reasons():
    passed = load(DATA / "format-2" / "check.nc")
    failure = {"failed_test": "value", "failed_cell": "hard 16 v 10", "reason": "<far> out"}
    variables = {name: ("failure", [text]) for name, text in failure.items()}
    failed = passed.drop_dims("failure").assign(variables | {"passed": False})
    start, _, _ = repr(failed).partition("<xarray")
    assert start.strip() == str(report(failed)).strip()
    assert "Check failed." in start and "hard 16 v 10" in start and "<far> out" in start
    assert "&lt;far&gt; out" in failed._repr_html_()
    assert repr(passed).startswith("<xarray")


def test_any_part_of_a_failed_audit_and_an_old_one_can_be_printed(failed):
    old = load(DATA / "format-2" / "audit.nc")
    for part in (failed.sel(role="upcard"), failed.isel(fault=0), failed[["passed"]], old):
        assert repr(part).startswith("<xarray" if part else "Audit failed.")


@pytest.mark.parametrize("stored", ["format-2", "format-3"])
def test_a_stored_audit_has_a_report_and_json(stored):
    result = load(DATA / stored / "audit.nc")
    assert str(report(result)).startswith("Audit passed." if result else "Audit failed.")
    assert f"{result.net.item():+,.2f}" in str(report(result))
    assert json_fields(result)["tests"][-1]["observed"] == result.observed[-1, -1]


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
