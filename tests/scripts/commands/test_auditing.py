"""`audit`, `deal`, and `check` on a CSV of values."""

import os
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

from bjlab.solver import advise, solve
from bjlab.tables import Rules, export, load
from support.engine import log_of
from support.reference import DATA
from support.slow import slow


@contextmanager
def as_standard_input(text):
    """It must fit in a pipe's buffer."""
    own, (reading, writing) = os.dup(0), os.pipe()
    with os.fdopen(writing, "w") as pipe:
        pipe.write(text)
    os.dup2(reading, 0)
    try:
        yield
    finally:
        os.dup2(own, 0)
        os.close(own)
        os.close(reading)


class TestAudit:
    @pytest.mark.parametrize(("rounds", "looks_fair"), [(1, False), (300, True)])
    def test_cards_are_called_fair_only_if_a_bias_could_show(self, bjlab, rounds, looks_fair):
        bjlab(f"deal --rounds {rounds} --seed 1 -o hands.csv")
        outcome = bjlab("audit hands.csv")
        assert (outcome.code, "the cards look fair" in outcome.out) == (0, looks_fair)

    @pytest.mark.parametrize(
        "name", ["hands.csv", slow("hands.jsonl"), slow("hands.csv.gz"), "hands.jsonl.gz"]
    )
    def test_a_dealt_log_passes(self, bjlab, name):
        dealt = bjlab(f"deal --rules spanish-21 --rounds 2000 --seed 1 --json -o {name}").json
        outcome = bjlab(f"audit {name} --rules spanish-21 --json")
        assert (outcome.code, outcome.json["passed"], outcome.json["faults"]) == (0, True, [])
        assert (outcome.json["rounds"], outcome.json["net"]) == (2000, pytest.approx(dealt["net"]))
        assert len(outcome.json["tests"]) == 72
        assert {each["kind"] for each in outcome.json["patterns"]} == {"clumps", "repeats"}

    def test_a_pass_fits_a_screen_and_says_what_it_could_not_show(self, bjlab):
        log_of(1000).rename(columns={"net": "profit"}).to_csv("log.csv")
        outcome = bjlab("audit log.csv --decks 6 --surrender late --column net=profit -o a.nc")
        assert outcome.code == 0 and load("a.nc")
        assert "would most likely miss a shortage of tens under" in outcome.out
        assert "Tested: ranks, luck, busts, clumps, repeats, big bets." in outcome.out
        assert "to go on: faces, suits." in outcome.out
        assert len(outcome.out.splitlines()) <= 24

    def test_a_failure_names_the_line_the_rule_and_the_tilt(self, bjlab):
        log_of(2000, "pays 6:5", missing=[10] * 30).to_csv("log.csv")
        outcome = bjlab("audit log.csv --decks 6 --surrender late")
        fault = bjlab("audit log.csv --decks 6 --surrender late --json").json["faults"][0]
        assert outcome.code == 1
        assert (
            f"Wrong payout: {fault['count']} rounds, first at line {fault['line']}" in outcome.out
        )
        assert "every natural was paid 6:5" in outcome.out
        assert len(outcome.out.splitlines()) <= 24
        assert "Were the cards fair? No." in outcome.out and "rank 10" in outcome.out

    def test_a_failure_is_written_as_markdown_for_a_jobs_summary(self, bjlab):
        log_of(200, "pays 6:5").to_csv("log.csv")
        outcome = bjlab("audit log.csv --decks 6 --surrender late --json -o report.md")
        summary = Path("report.md").read_text("utf-8")
        fault = outcome.json["faults"][0]
        assert outcome.code == 1 and "**Audit failed.** The rules were broken." in summary
        assert f"{fault['count']} rounds, first at line {fault['line']}" in summary

    def test_mistakes_fail_only_a_limit(self, bjlab):
        bjlab("deal --strategy stand-at-17 --rounds 500 --seed 1")
        assert bjlab("audit hands.csv").code == 0
        outcome = bjlab("audit hands.csv --max-cost 0.1%")
        assert outcome.code == 1 and "more than the 0.1% allowed" in outcome.out

    def test_a_short_log_fails_only_a_limit(self, bjlab):
        log_of(3).to_csv("log.csv")
        assert bjlab("audit log.csv --rules", "6D LS", "--min-rounds", "3").code == 0
        outcome = bjlab("audit log.csv --decks 6 --surrender late --min-rounds 1e3")
        assert outcome.code == 1 and "the log has 3, and at least 1,000" in outcome.out

    def test_a_pipe_is_read_explained_and_its_faults_listed(self, bjlab):
        with as_standard_input(log_of(100, "pays 6:5").to_csv()):
            outcome = bjlab("audit - --decks 6 --surrender late --faults faults.csv")
        assert outcome.code == 1 and "every natural was paid 6:5" in outcome.out
        assert f"Wrong payout: {len(pd.read_csv('faults.csv'))} rounds" in outcome.out

    def test_stacked_cards_are_not_tested(self, bjlab):
        Path("log.csv").write_text("dealer,hands,actions,net,covers\n" + "K 9,K K,S,1,a\n" * 99)
        unasked = bjlab("audit log.csv")
        assert unasked.code == 1 and "give --stacked" in unasked.err
        outcome = bjlab("audit log.csv --stacked")
        assert (outcome.code, outcome.err) == (0, "") and "fair? Not tested" in outcome.out
        assert bjlab("audit log.csv --stacked --json").json["cards_fair"] is None

    @pytest.mark.parametrize(
        ("line", "cause"),
        [
            ("audit empty.csv --faults empty.csv", "is the log itself"),
            ("audit empty.csv --faults none/faults.csv", "there is no folder"),
            ("audit empty.csv --round-to 0", "the chip to round to"),
            ("audit empty.csv", "empty.csv: line 1, column 1: the file is empty"),
            ("audit none.csv", "cannot read none.csv"),
            ("audit empty.csv --column net", "as in net=profit"),
            ("audit empty.csv --column gain=profit", "must be one of dealer"),
            ("deal -o hands.xlsx", "must be one of .csv"),
            ("deal --rounds 1e9", "from 1 to 10,000,000"),
        ],
    )
    def test_bad_input_is_refused(self, bjlab, line, cause):
        Path("empty.csv").touch()
        assert bjlab(line).refused(cause)


class TestCheckValues:
    HANDS = (("10,6", "10"), ("7,5,4", "10"), ("8,8", "A"), ("A7", "2"))

    def by_column(self, rules=None):
        rows = [{"cards": c, "upcard": u, **advise(c, u, rules).values} for c, u in self.HANDS]
        return pd.DataFrame(rows)

    @pytest.mark.parametrize("table", [slow("exact_table"), "rough_table"])
    def test_our_own_values_pass_and_changed_ones_fail(self, bjlab, table, request):
        export(request.getfixturevalue(table), "values.csv", values=True)
        values = pd.read_csv("values.csv")
        assert bjlab("check values.csv --json").json["values_compared"] == len(values)
        assert bjlab("check values.csv").code == 0
        values.loc[7, "ev"] += 0.1
        values.to_csv("values.csv")
        outcome = bjlab("check values.csv --json")
        assert (outcome.code, [each["line"] for each in outcome.json["failures"]]) == (1, [9])

    def test_the_play_after_else_is_named_where_it_matters(self, bjlab):
        export(solve("LS", method="exact"), "values.csv", values=True)
        values = pd.read_csv("values.csv").drop(columns="play")
        values.to_csv("values.csv")
        outcome = bjlab("check values.csv --json --surrender late --within 1e-7 -o report.md")
        assert (outcome.code, outcome.json["else_plays"]) == (0, {"hard 16 v 10": "Rs"})
        summary = Path("report.md").read_text("utf-8")
        assert "**Check passed.**" in summary and "plays hard 16 v 10 as Rs" in summary
        assert (
            bjlab("check values.csv --json --surrender late --within 5%").json["else_plays"] == {}
        )

    def test_the_rows_that_a_casino_game_adds_are_compared(self, bjlab):
        export(load(DATA / "format-2" / "table.nc"), "values.csv", values=True)
        outcome = bjlab("check values.csv --rules spanish-21 --json")
        assert (outcome.code, outcome.json["values_skipped"]) == (0, 0)

    def test_grade_names_the_evs_that_it_leaves_out_of_anothers_file(self, bjlab, exact_table):
        export(exact_table, "values.csv", values=True)
        assert bjlab("grade values.csv").err == ""
        Path("theirs.csv").write_text(Path("values.csv").read_text().replace("trials", "n"))
        assert "left out: 'action', 'ev'" in bjlab("grade theirs.csv").err

    @pytest.mark.parametrize("game", [slow("6D H17 LS"), "1D ES", slow("european")])
    def test_cards_take_an_action_in_each_column_or_on_each_row(self, bjlab, game):
        wide = self.by_column(Rules.parse(game))
        tall = wide.melt(["cards", "upcard"], var_name="action", value_name="EV")
        for frame in (wide, tall):
            frame.round(5).to_csv("values.csv", sep=";", decimal=",")
            outcome = bjlab("check values.csv --json --rules", game)
            assert (outcome.code, outcome.json["values_compared"]) == (0, tall.EV.count())
        assert "Check failed." in bjlab("check values.csv").out

    def test_a_value_is_held_to_its_stderr_or_else_to_within(self, bjlab):
        values = self.by_column().assign(hit=lambda frame: frame.hit + 0.003)
        values.to_csv("values.csv")
        assert [bjlab(f"check values.csv --within {x}").code for x in (0.002, 0.004)] == [1, 0]
        for stderr, code in ((0.001, 0), (0.0005, 1)):
            values.assign(hit_stderr=stderr).to_csv("values.csv")
            assert bjlab("check values.csv --within 0.004").code == code

    def test_nan_fails_where_the_rules_offer_the_choice(self, bjlab):
        Path("values.csv").write_text("cards,upcard,stand,hit,split\nK 6,T,-0.54,NaN,nan\n")
        found = bjlab("check values.csv --within 1% --json").json
        assert [each["action"] for each in found["failures"]] == ["hit"]
        assert (found["passed"], found["values_skipped"]) == (False, 0)

    def test_what_the_rules_do_not_allow_is_named_and_not_compared(self, bjlab):
        Path("values.csv").write_text("hand,dealer,stand,surrender\nH16,T,-54%,-0.5\n21,T,0.96,\n")
        outcome = bjlab("check values.csv --within 1%")
        assert outcome.code == 0 and "2, such as surrender on hard 16 v 10 at line 2" in outcome.err

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            ("hand,2,3\n16,S,S", "EVs need a row for each hand and upcard"),
            ("hand,upcard,play\n16,2,S", "use `bjlab grade`"),
            ("hand,upcard,hit\nK K K,2,-1", "row 2, column 1: 'K K K' is not a hand"),
            ("hand,upcard,hit\n16,2,lots", "row 2, column 3: 'lots'"),
            ("hand,upcard,action,ev\n16,2,jump,0", "row 2, column 3: 'jump'"),
            ("hand,upcard,hit\n16,2,", "no values"),
            ("hand,upcard,split\nK 6,2,0", "none of its values"),
        ],
    )
    def test_a_file_that_cannot_be_compared_is_refused(self, bjlab, text, cause):
        Path("values.csv").write_text(text)
        assert bjlab("check values.csv").refused(cause)

    SPLITS = 'DEALER,PLAYER,STAND,HIT,DASNO,DASYES\n10,"8,8",-0.5369,-0.5354,0.9,0.9\n'

    def test_columns_that_could_be_a_legal_action_must_be_named(self, bjlab):
        Path("values.csv").write_text(self.SPLITS)
        outcome = bjlab("check values.csv --decks 6")
        assert outcome.refused("'DASNO' or 'DASYES'") and "--column split=DASYES" in outcome.err
        outcome = bjlab("check values.csv --decks 6 --column split=DASYES --json")
        assert (outcome.code, outcome.json["columns_unread"]) == (1, ["DASNO"])
        assert [failure["action"] for failure in outcome.json["failures"]] == ["split"]

    @pytest.mark.parametrize("options", ["--column split=none", "--split-hands 1"])
    def test_a_pass_names_the_numbers_that_it_did_not_read(self, bjlab, options):
        Path("values.csv").write_text(self.SPLITS)
        outcome = bjlab(f"check values.csv --decks 6 {options}")
        assert outcome.code == 0 and "not read: 'DASNO', 'DASYES'" in outcome.out

    def test_a_stored_table_takes_no_other_rules(self, bjlab):
        assert bjlab("check table.nc --decks 6").refused("a stored table has its own")
