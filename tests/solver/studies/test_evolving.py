from itertools import count

import numpy as np
import pytest

from bjlab.sim.runtime.streams import generator
from bjlab.solver import evolve, exact_ev
from bjlab.solver.studies.evolving import Breeding, chances_to_breed, gene_pool
from bjlab.solver.studies.racing import race
from bjlab.solver.valuing.grading import grade
from bjlab.tables import Rules
from bjlab.tables.strategy.cells import HANDS, SHAPE
from bjlab.tables.strategy.policy import chart_policy

SMALL = {"population": 12, "rounds": 500, "seed": 1}


def plays_in(rules, hand):
    breeding = Breeding(rules)
    charts = map(gene_pool(rules).chart, breeding.random_charts(100, generator((1,))))
    return {chart[hand, "A"] for chart in charts}


@pytest.mark.parametrize(
    ("rules", "hand", "plays"),
    [
        ("", "hard 11", "S H Dh Ds"),
        ("", "pair 8", "S H Dh P"),
        ("", "hard 20", "S H"),
        ("D10", "hard 9", "S H"),
        ("ND LS", "hard 16", "S H Rh Rs"),
        ("ND ES10", "hard 16", "S H"),
        ("classroom", "pair 8", "S H"),
    ],
)
def test_random_charts_use_the_plays_that_the_rules_allow(rules, hand, plays):
    assert plays_in(Rules.parse(rules), hand) == set(plays.split())


@pytest.mark.parametrize("game", ["", "H17 LS RSA HSA", "D10 NDAS ES10 ENHC", "classroom"])
def test_policies_that_are_put_together_from_genes_are_those_of_their_charts(game):
    rules = Rules.parse(game)
    pool = gene_pool(rules)
    population = Breeding(rules).random_charts(20, generator((1,)))
    expected = [chart_policy(pool.chart(genes), rules).actions for genes in population]
    assert np.array_equal(pool.actions(population), expected)


@pytest.mark.parametrize("crossover", ["uniform", "one-point"])
def test_children_share_out_their_parents_rows(crossover):
    mothers, fathers = np.zeros((100, *SHAPE), int), np.ones((100, *SHAPE), int)
    children = Breeding(Rules(), crossover=crossover).crossed(mothers, fathers, generator((1,)))
    assert np.all(children[:100] + children[100:] == 1)
    assert np.all(children == children[..., :1])
    cuts = np.count_nonzero(np.diff(children[..., 0]), axis=1)
    assert np.all(cuts == 1) if crossover == "one-point" else cuts.mean() > len(HANDS) / 3


def test_mutation_changes_cells_and_whole_charts_at_the_given_rates():
    breeding, source = Breeding(Rules(), mutation=0.05, chart_mutation=0.03), generator((1,))
    genes = breeding.random_charts(4000, source)
    changed = (breeding.mutated(genes, source) != genes).mean(axis=(1, 2))
    redrawn = changed > 0.5
    assert redrawn.mean() == pytest.approx(0.03, abs=4 * np.sqrt(0.03 / 4000))
    assert changed[~redrawn].mean() == pytest.approx(0.05, abs=4 * np.sqrt(0.05 / 4000 / 360))


def test_the_elite_go_on_unchanged():
    breeding, source = Breeding(Rules(), population=5, mutation=1, elite=2), generator((1,))
    genes = breeding.random_charts(5, source)
    after = breeding.next_generation(genes, np.array([0.5, 0.9, 0.6, 0.8, 0.7]), source)
    assert after.shape == genes.shape
    assert np.array_equal(after[:2], genes[[1, 3]])


def test_fitter_charts_breed_more():
    assert chances_to_breed(np.linspace(0.9, 1, 11))[7:] * 6 == pytest.approx([0, 1, 2, 3])
    assert chances_to_breed(np.ones(4)) == pytest.approx([0.25] * 4)


def test_evolution_improves_a_chart_and_reports_it_exactly():
    result = evolve(rounds=5000, generations=30, seed=1)
    # Over 24 seeds, it starts at -0.377 (SD 0.027) and ends at -0.173 (SD 0.019). The bar is
    # more than 4 SD from each.
    assert result.best_ev[0] < -0.258 < result.best_ev[-1]
    assert result.ev == result.best_ev[-1] == exact_ev(strategy=result)
    assert abs(result.fitness - 1 - result.ev) < 4 * result.fitness_stderr
    assert np.all(result.best_fitness > result.mean_fitness)
    marked = result.wrong.to_series()
    assert set(marked.index[marked]) == {(m.hand, m.upcard) for m in grade(result).mistakes}


def test_it_stops_after_its_generations():
    result = evolve(generations=4, **SMALL)
    assert (result.stopped_by, result.sizes["generation"]) == ("generations", 4)


def test_it_stops_at_the_first_chart_to_reach_the_target():
    result = evolve(target_fitness=0.75, **SMALL)
    assert result.stopped_by == "target-fitness"
    assert result.best_fitness[:-1].max() < 0.75 <= result.fitness


def test_it_stops_when_the_record_has_stood_long_enough():
    result = evolve(stagnation=3, **SMALL)
    assert result.stopped_by == "stagnation"
    assert result.best_fitness.argmax("generation") == result.sizes["generation"] - 1 - 3


def test_it_stops_when_time_is_up():
    assert evolve(seconds=0.001, generations=1000, **SMALL).stopped_by == "time"


def test_ctrl_c_keeps_the_last_whole_generation(monkeypatch):
    expected = evolve(generations=3, **SMALL)
    breed = Breeding.next_generation
    calls = count(1)

    def interrupt_the_third(*arguments):
        if next(calls) == 3:
            raise KeyboardInterrupt
        return breed(*arguments)

    monkeypatch.setattr(Breeding, "next_generation", interrupt_the_third)
    result = evolve(generations=100, **SMALL)
    assert result.stopped_by == "interrupt"
    assert result.play.equals(expected.play)


@pytest.mark.filterwarnings("ignore:.*have been cancelled")
def test_ctrl_c_stops_the_workers_too():
    def interrupt(share):
        if share:
            raise KeyboardInterrupt

    result = evolve(generations=10**6, progress=interrupt, jobs=2, **SMALL)
    assert result.stopped_by == "interrupt"
    assert result.play.equals(evolve(generations=result.sizes["generation"], **SMALL).play)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_defaults_beat_minus_two_percent(seed):
    assert evolve(seed=seed).ev > -0.02


@pytest.mark.slow
def test_cell_by_cell_wins_the_race():
    result = race(runs=1, generations=20, seed=1).squeeze("run")
    solving = result.method == "Solving cell by cell"
    cells, evolved = result.isel(point=solving), result.isel(point=~solving)
    assert cells.rounds[0] < evolved.rounds.min()
    assert cells.cost.max() < evolved.cost.min()
    assert cells.cost[-1] < 1e-4
