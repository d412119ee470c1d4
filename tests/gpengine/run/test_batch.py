import hashlib
import threading

import numpy as np
import pytest

from gpengine import Experiment
from gpengine.cancellation import Cancellation
from gpengine.problems.evaluation.buffer_sizes import BufferSizes
from gpengine.records import ENGINE_VERSION
from gpengine.run.batch import Batch
from tests.gpengine.runs import results
from tests.helpers import small, wait_until

MUTATIONS = {"subtree_mutation": 0.3, "point_mutation": 0.3, "shrink_mutation": 0.3}


@pytest.mark.parametrize("value_bytes", [1, 100_000, 300_000])
@pytest.mark.parametrize(
    "setup",
    [
        {"problem": "even-9-parity", "stages": [{"cases": 300, "generations": 4}]},
        {"problem": "half-adder-4", "stages": [{"parts": 3, "generations": 4}]},
        {"problem": "keijzer-6", "stages": [{"cases": 30, "pick": "redrawn"}]},
    ],
    ids=str,
)
def test_results_do_not_depend_on_buffers_or_batches(setup, value_bytes):
    experiment = small(adfs=[2, 3], generations=25, **setup)
    together = results(Batch(experiment, 5, range(1, 5)).run())
    tiny = BufferSizes(
        nodes_per_individual=1, value_bytes=value_bytes, least_value_words=1, program_codes=1
    )
    apart = [results(Batch(experiment, 5, range(n, n + 1), sizes=tiny).run()) for n in range(1, 5)]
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


@pytest.mark.parametrize(
    ("setup", "digest"),
    [
        ({"stages": [{"cases": 8, "generations": 3}]}, "a704d76c82aaaff0"),
        ({"stages": [{"ladder": True}], "search": "steady-state"}, "3c2bd5eeeecf87d1"),
        (
            {"stages": [{"parts": 2, "generations": 2}, {"pick": "automatic"}], "elitism": 2},
            "82d179dffdf1a9ac",
        ),
        (
            {"stages": [{"cases": 8, "pick": "redrawn"}], "selection": "lexicase"},
            "6d486b2a3335fe98",
        ),
        (
            {"problem": "santa-fe-ant", "adfs": False, "crossover": 0.1, **MUTATIONS},
            "5e81638c7dc9b35f",
        ),
    ],
    ids=str,
)
def test_other_results_for_a_seed_need_another_engine_version(setup, digest):
    experiment = small(**{"problem": "even-4-parity", "adfs": True} | setup)
    runs = Batch(experiment, experiment.seed(1), range(1, 21)).run()
    found = hashlib.sha256(np.concatenate(runs.programs).tobytes()).hexdigest()[:16]
    assert (ENGINE_VERSION, found) == (1, digest)


@pytest.mark.parametrize(
    "setup",
    [
        {"problem": "multiplexer-20", "adfs": [10, 10]},
        {"problem": "quartic", "adfs": [3] * 16, "functions": ["+"]},
    ],
    ids=str,
)
def test_cancelling_does_not_wait_for_a_generation_that_would_take_hours(setup):
    batch = Batch(Experiment(name="slow", **setup), 1, range(1), cancellation := Cancellation())

    def cancel_once_scoring():
        wait_until(lambda: batch.individuals_so_far > 0)
        cancellation.cancel()

    threading.Thread(target=cancel_once_scoring).start()
    assert not len(batch.run().outcomes)


def test_waiting_for_saturation_is_no_stall():
    stage = {"cases": 2, "generations": 8, "saturation": 1}
    runs = Batch(small(stages=[stage], give_up_after=2, tournament=1), 1, range(20)).run()
    assert all(history["stage"][-1] == 1 for history in runs.histories)
