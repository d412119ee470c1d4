"""Success counts against ECJ's at the same settings, and against Walker's figure 8.3."""

import numpy as np
import pytest
from scipy.stats import chi2_contingency, fisher_exact

from gpengine import Experiment
from gpengine.stats import computational_effort
from sessions import Session, run

SIGNIFICANCE = 0.01
RUNS = [1000, pytest.param(20_000, marks=pytest.mark.slow)]

# ECJ's runs, those solved by generations 10 to 50, and the mean size in generation 0.
ECJ = [
    ({"problem": "even-3-parity"}, 2000, [1790, 1936, 1956, 1965, 1968], 21.8),
    ({"problem": "even-4-parity"}, 500, [2, 51, 101, 144, 168], 21.1),
    ({"problem": "even-4-parity", "adfs": [3, 3]}, 400, [27, 84, 133, 151, 163], 59.8),
    ({"problem": "santa-fe-ant"}, 500, [28, 51, 68, 74, 77], 36.9),
    ({"problem": "quartic"}, 1000, [186, 286, 328, 371, 396], 11.5),
]


def measure(runs, **setup):
    with Session.in_memory() as session:
        session.add([Experiment(name="reference", runs=runs, **setup)])
        run(session)
        histories = [session.details("reference", n).history for n in range(1, min(runs, 500) + 1)]
        return session.outcomes("reference"), histories


@pytest.mark.parametrize("runs", RUNS)
@pytest.mark.parametrize(("setup", "their_runs", "their_counts", "their_size"), ECJ, ids=str)
def test_successes_agree_with_ecj(runs, setup, their_runs, their_counts, their_size):
    is_ant = setup["problem"] == "santa-fe-ant"
    runs = runs // 4 if is_ant else runs  # Its runs take longest.
    outcomes, histories = measure(runs, **setup)
    ours = np.diff([0, *outcomes.successes_by_generation(50)[10::10], runs])
    theirs = np.diff([0, *their_counts, their_runs])
    assert chi2_contingency([ours, theirs]).pvalue > SIGNIFICANCE
    assert np.mean([each["mean_size"][0] for each in histories]) == pytest.approx(their_size, 0.01)


@pytest.mark.parametrize("runs", RUNS)
def test_figure_8_3(runs):
    outcomes, _ = measure(runs, problem={"name": "even-4-parity", "first_cases": 4}, adfs=True)
    for generation, theirs in ((4, 491), (7, 500)):
        ours = outcomes.successes_by_generation(generation)[-1]
        assert fisher_exact([[ours, runs - ours], [theirs, 500 - theirs]]).pvalue > SIGNIFICANCE
    assert computational_effort(outcomes).generation in (3, 4)


def test_even_5_parity_bloats_as_it_does_in_ecj():
    _, histories = measure(300, problem="even-5-parity")
    sizes = [history["mean_size"][50] for history in histories if len(history) == 51]
    assert abs(np.mean(sizes) - 305) < 3 * np.std(sizes) / np.sqrt(len(sizes))
