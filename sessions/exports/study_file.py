"""A study file that gives the same experiments, and the same runs."""

from collections.abc import Collection, Sequence
from typing import Any

import tomlkit

from gpengine import InputError
from gpengine.experiment import DEFAULT_SEED
from gpengine.plugins.declaration import Kind
from sessions.stored import StoredExperiment


def study_text(experiments: Sequence[StoredExperiment]) -> str:
    experiments = [each for each in experiments if not each.is_imported]
    if not experiments:
        raise InputError("imported experiments cannot be repeated by a study")
    names = {each.name for each in experiments}
    tables = [_table(stored, names) for stored in experiments]
    return tomlkit.dumps({"seed": DEFAULT_SEED, "experiment": tables})


def _table(stored: StoredExperiment, names: Collection[str]) -> dict[str, Any]:
    settings = stored.settings.model_copy(update={"exact_seed": None})
    table = settings.model_dump(mode="json", exclude_defaults=True)
    if settings.seed(DEFAULT_SEED) != stored.seed:
        table["exact_seed"] = stored.seed
    problem = table["problem"]
    if data := settings.problem.data:
        del problem["data"]
        name = problem.pop("name").rpartition("@")[0]
        problem |= {"name": name} if settings.piece(Kind.PROBLEM) else data.origin
    if problem.keys() == {"name"}:
        table["problem"] = problem["name"]
    table.pop("plugins", None)
    if own := {it.declaration.name: dict(it.settings) for it in settings.plugins if it.settings}:
        table["plugins"] = own
    if settings.baseline not in names:
        table.pop("baseline", None)
    return table


def plugin_source(experiments: Sequence[StoredExperiment]) -> str:
    """Each source in turn, if there are several: only one on its own is that version again."""
    pieces = (piece.declaration for each in experiments for piece in each.settings.plugins)
    if not (sources := {each.source: each for each in pieces}):
        raise InputError("no plug-in is used")
    if len(experiments) > 1 and len(sources) > 1:
        raise InputError("several plug-ins or versions are used; name one experiment")
    if len(sources) == 1:
        return next(iter(sources))
    return "".join(f"# ---- {it.origin['file']}\n{source}" for source, it in sources.items())
