"""A study file that gives the same experiments, and the same runs."""

from collections.abc import Collection, Sequence
from typing import Any

import tomlkit

from gpengine.experiment import DEFAULT_SEED
from sessions.stored import StoredExperiment


def study_text(experiments: Sequence[StoredExperiment]) -> str:
    names = {each.name for each in experiments}
    tables = [_table(stored, names) for stored in experiments]
    return tomlkit.dumps({"seed": DEFAULT_SEED, "experiment": tables})


def _table(stored: StoredExperiment, names: Collection[str]) -> dict[str, Any]:
    settings = stored.settings.model_copy(update={"exact_seed": None})
    table = settings.model_dump(mode="json", exclude_defaults=True)
    if settings.seed(DEFAULT_SEED) != stored.seed:
        table["exact_seed"] = stored.seed
    if table["problem"].keys() == {"name"}:
        table["problem"] = settings.problem.name
    if settings.baseline not in names:
        table.pop("baseline", None)
    return table
