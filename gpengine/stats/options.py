"""The cost units and interval methods. It imports nothing slow, so the CLI can list them."""

from enum import StrEnum


class Cost(StrEnum):
    """A unit of cost. Each value is also the field of a run's outcome that holds this cost."""

    INDIVIDUALS = "individuals"
    ADJUSTED = "adjusted"
    GOAL_ONLY = "goal_only"


class Method(StrEnum):
    """A way to put confidence limits on computational effort."""

    STRICT = "strict"
    ROBUST = "robust"
    WILSON = "wilson"
    BETA = "beta"
    NORMAL = "normal"
    BOOTSTRAP = "bootstrap"
