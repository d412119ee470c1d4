"""Exports runs in IOHprofiler's format, for IOHanalyzer and iohinspector.

Each experiment is an algorithm, each goal a function, and each individual an evaluation.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gpengine import InputError
from gpengine.records import Array
from sessions.experiments.stored import StoredExperiment
from sessions.session import Session

FORMAT_VERSION = "0.3.15"


def ioh_files(
    session: Session, experiments: Sequence[StoredExperiment]
) -> Iterator[tuple[str, str]]:
    """Yield each file's path and text. The paths have numbers, since a name could be anything."""
    goals = list(dict.fromkeys(stored.goal for stored in experiments))
    with_runs = (stored for stored in experiments if len(stored.runs))
    for number, stored in enumerate(with_runs, start=1):
        function = goals.index(stored.goal) + 1
        inputs = len(stored.settings.problem.definition.inputs)
        data_path = f"data_f{function}/IOHprofiler_f{function}_DIM{inputs}.dat"
        lines, runs = [], []
        for outcome, history in zip(stored.runs, session.histories(stored), strict=True):
            if not len(history) or not stored.knows("best_fitness"):
                raise InputError(f"{stored.name} was imported without each generation's fitness")
            points = _improvements(stored, outcome, history)
            evaluations, error = points[-1]
            total = int(outcome["individuals"])
            if evaluations < total:
                points.append((total, error))
            lines += ["evaluations raw_y", *(f"{at} {y!r}" for at, y in points)]
            best = {"evals": evaluations, "y": error, "x": []}
            runs.append({"instance": 1, "evals": total, "best": best})
        index = {
            "version": FORMAT_VERSION,
            "suite": "gptui",
            "function_id": function,
            "function_name": stored.goal,
            "maximization": False,
            "algorithm": {"name": stored.name, "info": stored.note},
            "attributes": ["evaluations", "raw_y"],
            "scenarios": [{"dimension": inputs, "path": data_path, "runs": runs}],
        }
        yield f"experiment_{number}/{data_path}", "\n".join(lines) + "\n"
        yield f"experiment_{number}/IOHprofiler_f{function}.json", json.dumps(index)


def _improvements(
    stored: StoredExperiment, outcome: Any, history: Array
) -> list[tuple[int, float]]:
    """Return (evaluations, error) at the end of each generation that lowers the goal's error."""
    first = int(np.searchsorted(history["stage"], len(stored.settings.setup.simpler_problems)))
    ends, errors = history["individuals"][first:], history["best_fitness"][first:]
    if ends[0] > 1:
        # Readers know a run by its evaluation 1. The first mean is what to expect of that.
        first_error = np.fmax(history["mean_fitness"][first], errors[0])
        ends, errors = np.append(1, ends), np.append(first_error, errors)
    errors = np.minimum.accumulate(np.minimum(errors, sys.float_info.max))
    falls = np.flatnonzero(np.append(True, np.diff(errors) < 0))
    ends = np.minimum(ends[falls], outcome["individuals"])
    return list(zip(ends.tolist(), errors[falls].tolist(), strict=True))
