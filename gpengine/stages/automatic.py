"""The rule that chooses how many cases an automatic stage uses."""

from typing import NamedTuple, Protocol

from gpengine.compiler.kernel import kernel, record


class StageState(NamedTuple):
    """The state of an automatic stage just after a scoring, as a staging rule sees it."""

    generation: int
    cases: int
    goal_cases: int
    passed: bool  # Whether an individual has all of the stage's cases right.
    stalled: int  # Generations since the least error fell, or the cases changed.


class StagingRule(Protocol):
    """Chooses an automatic stage's number of cases. It is a `@record` whose method is a kernel."""

    def choose_cases(self, stage: StageState) -> int:
        """How many of the first cases to score on from now."""


@record
class Doubling(NamedTuple):
    """The built-in staging rule: double the cases whenever an individual passes them all."""

    factor: int = 2

    @kernel
    def choose_cases(self, stage: StageState) -> int:
        return self.factor * stage.cases if stage.passed else stage.cases
