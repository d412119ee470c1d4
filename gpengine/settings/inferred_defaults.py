"""Defaults that depend on an experiment's other settings."""

from typing import Any

from gpengine.problems.dataset import Dataset
from gpengine.settings.components import REPRESENTATIONS

TABLE_REPRESENTATION = "multi-gene"


def _keys_of(name: str) -> set[str]:
    representation = REPRESENTATIONS[name]
    return {*representation.model_fields, *representation.variation.model_fields}


TREE_ONLY = _keys_of("tree") - _keys_of(TABLE_REPRESENTATION) | {"stages", "staging"}
MULTI_GENE_ONLY = _keys_of(TABLE_REPRESENTATION) - _keys_of("tree")


def with_inferred_defaults(given: dict[str, Any]) -> dict[str, Any]:
    """Fill in the representation and its own defaults, in settings that are not yet validated."""
    inferred: dict[str, Any] = {}
    problem = given.get("problem")
    data = problem.get("data") if isinstance(problem, dict) else getattr(problem, "data", None)
    needs_trees = any(given.get(key) not in (None, [], ()) for key in TREE_ONLY)
    if isinstance(data, Dataset) and data.rows and not needs_trees:
        inferred["representation"] = TABLE_REPRESENTATION
    name = (inferred | given).get("representation")
    if isinstance(name, str) and name in REPRESENTATIONS:
        inferred |= REPRESENTATIONS[name].defaults
    if given.get("evaluations") is not None:
        inferred["generations"] = None
    return inferred | given
