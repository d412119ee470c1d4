"""The named choices of an analysis. They import nothing slow, so the command line can list them."""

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
