import hashlib
import threading

import numpy as np
import pytest
from hypothesis import given, settings

from gpengine import Experiment
from gpengine.cancellation import Cancellation
from gpengine.evolution.batch import Batch
from gpengine.memory import Room
from gpengine.program import Program
from gpengine.records import ENGINE_VERSION
from tests.gpengine.interpreter import cases_of, parse_program, size, wrong_cases
from tests.gpengine.strategies import experiments, rooms, seeds
from tests.gpengine.textbook_gp import TextbookRun
from tests.helpers import small, wait_until


def best_program(experiment, codes):
    language = experiment.language
    branches = [branch.name for branch in language.branches]
    return parse_program(Program.decode(codes, language.primitives, branches))


def results(runs):
    fields = [field for field in runs.outcomes.dtype.names if field != "cpu_seconds"]
    return [
        (outcome, history.tolist(), codes.tolist())
        for outcome, history, codes in zip(
            runs.outcomes[fields].tolist(), runs.histories, runs.programs, strict=True
        )
    ]


def assert_same_as_textbook(experiment, seed, room):
    runs = Batch(experiment, seed, range(1, 3), room=room).run()
    for number, (outcome, history, codes) in enumerate(zip(*runs, strict=True), start=1):
        expected = TextbookRun(experiment, seed, number)
        assert (outcome["solved"], outcome["generation"]) == (expected.solved, expected.generation)
        assert outcome["individuals"] == len(expected.history) * experiment.population
        assert outcome["adjusted"] == pytest.approx(expected.adjusted)
        assert outcome["best_fitness"] == expected.best_fitness
        assert best_program(experiment, codes) == expected.best
        for field in history.dtype.names:
            assert history[field] == pytest.approx([entry[field] for entry in expected.history])
    assert number == 2


@settings(max_examples=200)
@given(experiments(), seeds, rooms)
def test_runs_are_those_of_textbook_gp(experiment, seed, room):
    assert_same_as_textbook(experiment, seed, room)


@pytest.mark.slow
@settings(max_examples=150)
@given(experiments(population=60, generations=16), seeds, rooms)
def test_longer_runs_are_those_of_textbook_gp(experiment, seed, room):
    assert_same_as_textbook(experiment, seed, room)


@pytest.mark.parametrize(
    "setup",
    [
        {"problem": "even-4-parity"},
        {"problem": "even-4-parity", "adfs": [3, 3]},
        {"problem": "even-5-parity", "adfs": True, "stages": [{"cases": 16, "generations": 20}]},
        {"problem": "even-8-parity", "adfs": True, "stages": [{"cases": 70, "generations": 9}]},
        {"problem": "majority-5"},
        {"problem": "multiplexer-6", "stages": [{"cases": 32, "generations": 5}]},
        {"problem": "multiplexer-11"},
        {"problem": {"name": "multiplexer-20", "first_cases": 200}},
    ],
    ids=str,
)
def test_interpreter_confirms_best_programs_at_full_size(setup):
    experiment = Experiment(name="full", **setup)
    cases = cases_of(experiment.problem)
    for outcome, history, codes in zip(*Batch(experiment, 1, range(1, 4)).run(), strict=True):
        program = best_program(experiment, codes)
        errors = sum(wrong_cases(program, cases))
        assert errors == outcome["best_fitness"] == history["best_fitness"].min()
        assert outcome["best_hits"] == len(cases) - errors
        assert outcome["best_size"] == sum(map(size, program.values()))
        assert outcome["solved"] == (errors == 0)


def test_cost_of_a_hand_over_at_generation_3_and_an_end_at_10():
    stage = {"cases": 16, "generations": 3}
    experiment = small(problem="even-5-parity", stages=[stage], generations=10, population=100)
    runs = Batch(experiment, 1, range(1, 2)).run()
    assert runs.histories[0]["stage"].tolist() == [0] * 3 + [1] * 8
    assert runs.outcomes[["individuals", "adjusted", "goal_only"]].tolist() == [(1100, 1000, 800)]


def test_a_stage_that_is_passed_at_once_gives_the_greatest_adjusted_cost():
    experiment = small(problem="even-6-parity", stages=[{"cases": 1, "generations": 5}])
    [outcome] = Batch(experiment, 1, range(1, 2)).run().outcomes
    assert outcome["adjusted"] == experiment.greatest_adjusted == 1100 + 100 / 64


@pytest.mark.parametrize("value_bytes", [1, 100_000, 300_000])
def test_results_do_not_depend_on_buffers_or_batches(value_bytes):
    stage = {"cases": 300, "generations": 4}
    experiment = small(problem="even-9-parity", adfs=[2, 3], stages=[stage], generations=25)
    together = results(Batch(experiment, 5, range(1, 5)).run())
    tiny = Room(
        nodes_per_individual=1, value_bytes=value_bytes, least_value_words=1, program_codes=1
    )
    apart = [results(Batch(experiment, 5, range(n, n + 1), room=tiny).run()) for n in range(1, 5)]
    assert together == [run for [run] in apart]
    assert len({str(run[1:]) for run in together}) == 4


def test_a_cancelled_batch_returns_only_whole_runs():
    cancellation = Cancellation()
    experiment = small(problem="even-5-parity")
    batch = Batch(experiment, 1, range(1, 200_000), cancellation)

    def cancel_once_under_way():
        wait_until(lambda: batch.state.progress["generation"][0] > 0)
        cancellation.cancel()

    threading.Thread(target=cancel_once_under_way).start()
    runs = results(batch.run())
    assert len(runs) < 199_999
    assert runs == results(Batch(experiment, 1, range(1, len(runs) + 1)).run())


def test_cpu_time_is_recorded():
    runs = Batch(Experiment(name="timed", problem="even-5-parity"), 1, range(1, 11)).run()
    assert runs.outcomes["cpu_seconds"].min() >= 0
    assert runs.outcomes["cpu_seconds"].sum() > 0


def test_other_results_for_a_seed_need_another_engine_version():
    experiment = small(problem="even-4-parity", adfs=True, stages=[{"cases": 8, "generations": 3}])
    runs = Batch(experiment, experiment.seed(1), range(1, 21)).run()
    digest = hashlib.sha256(np.concatenate(runs.programs).tobytes()).hexdigest()[:16]
    assert (ENGINE_VERSION, digest) == (1, "a704d76c82aaaff0")
