"""The measures that a verdict can rest on. For each, a higher value favours the candidate."""

from enum import StrEnum


class Measure(StrEnum):
    """A way to compare a candidate with a baseline: a ratio, or the chance of a lower error."""

    SUCCESS_EFFORT = "success_effort_ratio"
    EFFORT = "effort_ratio"
    EFFICIENCY = "efficiency_ratio"
    FINAL_ERROR = "final_error"
    TEST_ERROR = "test_error"

    @property
    def is_error(self) -> bool:
        """Whether it is the chance of a lower error, and not a ratio."""
        return self in (Measure.FINAL_ERROR, Measure.TEST_ERROR)

    @property
    def counts_cost(self) -> bool:
        """Whether it charges for what the runs spent. The others have to be taken at equal cost."""
        return self in (Measure.SUCCESS_EFFORT, Measure.EFFORT)

    @property
    def null_value(self) -> float:
        """The value at which neither side is better."""
        return 0.5 if self.is_error else 1.0


DEFAULT_MEASURE = Measure.SUCCESS_EFFORT
