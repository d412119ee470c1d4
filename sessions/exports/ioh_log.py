"""A log in IOHprofiler's format, for IOHanalyzer and iohinspector.

Each experiment is an algorithm, each goal a function, and each individual an evaluation.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gpengine import InputError
from gpengine.records import Records
from sessions.experiments.stored import StoredExperiment
from sessions.session import Session

FORMAT_VERSION = "0.3.15"


def ioh_files(
    session: Session, experiments: Sequence[StoredExperiment]
) -> Iterator[tuple[str, str]]:
    """Each file's path and text. The paths have numbers, since a name could be anything."""
    goals = list(dict.fromkeys(each.goal for each in experiments))
    for number, stored in enumerate((each for each in experiments if len(each.runs)), start=1):
        function, inputs = (
            goals.index(stored.goal) + 1,
            len(stored.settings.problem.definition.inputs),
        )
        data_path = f"data_f{function}/IOHprofiler_f{function}_DIM{inputs}.dat"
        blocks, runs = [], []
        for outcome, history in zip(stored.runs, session.histories(stored), strict=True):
            if not len(history) or not stored.knows("best_fitness"):
                raise InputError(f"{stored.name} was imported without each generation's fitness")
            gains, total = _gains(stored, outcome, history), int(outcome["individuals"])
            evaluations, error = gains[-1]
            ending = [(total, error)] * (evaluations < total)
            blocks += ["evaluations raw_y", *(f"{at} {y!r}" for at, y in gains + ending)]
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
        yield f"experiment_{number}/{data_path}", "\n".join(blocks) + "\n"
        yield f"experiment_{number}/IOHprofiler_f{function}.json", json.dumps(index)


def _gains(stored: StoredExperiment, outcome: Any, history: Records) -> list[tuple[int, float]]:
    """Where the least error on the goal falls, counted to the end of that generation."""
    first = int(np.searchsorted(history["stage"], len(stored.settings.setup.simpler_problems)))
    ends, errors = history["individuals"][first:], history["best_fitness"][first:]
    if ends[0] > 1:
        # Readers know a run by its evaluation 1. The first mean is what to expect of that.
        ends, errors = (
            np.append(1, ends),
            np.append(np.fmax(history["mean_fitness"][first], errors[0]), errors),
        )
    errors = np.minimum.accumulate(np.minimum(errors, sys.float_info.max))
    falls = np.flatnonzero(np.append(True, np.diff(errors) < 0))
    ends = np.minimum(ends[falls], outcome["individuals"])
    return list(zip(ends.tolist(), errors[falls].tolist(), strict=True))
