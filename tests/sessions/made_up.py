"""Sessions with chosen outcomes, for testing what is said of them."""

import numpy as np

from gpengine.records import CODE, HISTORY, OUTCOME, FinishedRuns
from sessions import Session
from sessions.storage.packing import pack_runs
from tests.helpers import small


def session_with(*entries, path=None):
    """Each entry is (name, runs solved at generation 5, runs done, other settings)."""
    session = Session.write(path) if path else Session.in_memory()
    session.add([small(name, **{"runs": done} | settings) for name, _, done, settings in entries])
    for name, solved, done, _ in entries:
        outcomes = np.zeros(done, OUTCOME)
        outcomes["run"] = np.arange(1, done + 1)
        outcomes["solved"][:solved] = True
        last = session.experiments[name].settings.generations
        outcomes["generation"] = np.where(outcomes["solved"], 5, last)
        for cost in ("individuals", "adjusted", "goal_only"):
            outcomes[cost] = session.experiments[name].settings.population * (
                outcomes["generation"] + 1
            )
        outcomes["best_fitness"] = ~outcomes["solved"]
        histories = [_history(outcome) for outcome in outcomes]
        programs = [np.zeros(0, CODE)] * done
        session.save_runs(
            [
                pack_runs(
                    session.experiments[name].settings, FinishedRuns(outcomes, histories, programs)
                )
            ]
        )
    return session


def _history(outcome):
    history = np.zeros(outcome["generation"] + 1, HISTORY)
    history["best_fitness"][:-1], history["best_fitness"][-1] = 1, outcome["best_fitness"]
    history["generation"] = np.arange(len(history))
    history["individuals"] = (history["generation"] + 1) * outcome["individuals"] // len(history)
    return history
