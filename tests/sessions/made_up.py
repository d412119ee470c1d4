"""Sessions with chosen outcomes, for testing what is said of them."""

import numpy as np

from gpengine.records import OUTCOME
from sessions import Session
from sessions.storage.details import PackedRuns
from tests.helpers import small


def session_with(*entries, path=None):
    """Each entry is (name, runs solved at generation 5, runs done, other settings)."""
    session = Session.write(path) if path else Session.in_memory()
    session.add([small(name, **{"runs": done} | settings) for name, _, done, settings in entries])
    for name, solved, done, _ in entries:
        outcomes = np.zeros(done, OUTCOME)
        outcomes["run"] = np.arange(1, done + 1)
        outcomes["solved"][:solved] = True
        outcomes["generation"] = np.where(outcomes["solved"], 5, 10)
        for cost in ("individuals", "adjusted", "goal_only"):
            outcomes[cost] = session.experiments[name].settings.population * (
                outcomes["generation"] + 1
            )
        outcomes["best_fitness"] = ~outcomes["solved"]
        session.save_runs([PackedRuns(name, outcomes, [b""] * done, [b""] * done)])
    return session
