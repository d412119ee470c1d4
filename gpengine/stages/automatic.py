"""The rule that chooses how many cases an automatic stage uses."""

from typing import NamedTuple, Protocol

from gpengine.compiler.kernel import kernel, record


class Situation(NamedTuple):
    """How an automatic stage stands, just after a scoring."""

    generation: int
    cases: int
    goal_cases: int
    passed: bool  # Whether an individual has all of the stage's cases right.
    stalled: int  # Generations since the least error fell, or the cases changed.


class StagingRule(Protocol):
    """A `@record` whose method is a kernel."""

    def choose_cases(self, stage: Situation) -> int:
        """How many of the first cases to score on from now."""


@record
class Doubling(NamedTuple):
    """The built-in rule for an automatic stage."""

    factor: int = 2

    @kernel
    def choose_cases(self, stage: Situation) -> int:
        return self.factor * stage.cases if stage.passed else stage.cases
