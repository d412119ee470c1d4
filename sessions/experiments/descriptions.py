"""Describes an experiment's settings in words."""

from collections.abc import Collection, Iterator

from gpengine.representations.tree.representation import adf_arities
from gpengine.settings.experiment import Experiment
from gpengine.stages.phrases import describe_stages
from sessions.experiments.differences import BOOKKEEPING

KNOWN_OF_IMPORTS = ("problem", "population", "generations", "runs")

_UNLABELLED = {*BOOKKEEPING, "problem", "adfs", "nested_adfs", "stages"}

_LABELLED = [key for key in Experiment.model_fields if key not in _UNLABELLED]


def describe_setup(experiment: Experiment, beside: Experiment | None = None) -> str:
    """List the goal and each setting that is not the default.

    Those that `beside` has too come last.
    """
    shared = variant_parts(beside) if beside else []
    choices = _choices(experiment, f"ADFs {list(adf_arities(experiment))}")
    return ", ".join([str(experiment.problem), *sorted(choices, key=shared.__contains__)])


def variant_parts(experiment: Experiment, also: Collection[str] = ()) -> list[str]:
    """Return a phrase for each setting that is not the default, or is in `also`.

    The goal, and what follows from it, is left out.
    """
    adfs = "ADFs" if experiment.adfs is True else f"ADFs {list(experiment.adfs)}"
    return list(_choices(experiment, adfs, also))


def _choices(experiment: Experiment, adfs: str, also: Collection[str] = ()) -> Iterator[str]:
    if experiment.problem.imported:
        yield f"imported, {experiment.problem.imported}"
    if experiment.adfs:
        yield adfs + ("" if experiment.nested_adfs else " not nested")
    if experiment.stages:
        yield describe_stages(experiment.stages)
    for key in _LABELLED:
        if (key in also and not experiment.problem.imported) or not experiment.has_default(key):
            label, text = key.replace("_", " "), setting_text(experiment, key)
            if key == "representation":
                yield text
            else:
                yield f"{text} {label}" if key in ("search", "selection") else f"{label} {text}"


def setting_text(experiment: Experiment, key: str) -> str:
    """Return the value of a setting that is in force, or "unknown" if an import lacks it."""
    is_unknown = experiment.problem.imported and key not in KNOWN_OF_IMPORTS
    return "unknown" if is_unknown else experiment.text_of(key)
