"""The problem that a run has to solve, as a setting."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from gpengine import limits
from gpengine.problems import find_problem
from gpengine.problems.ant import STEPS, AntProblem
from gpengine.problems.definition import Definition
from gpengine.settings import Count, SettingError, Settings


def _known(name: str) -> str:
    name = name.strip().lower()
    find_problem(name)
    return name


ProblemName = Annotated[str, AfterValidator(_known)]


class Problem(Settings):
    name: ProblemName = Field(
        description="even-N-parity, odd-N-parity, majority-N, multiplexer-N, half-adder-N, "
        "full-adder-N, multiplier-N, santa-fe-ant, quartic, nguyen-N, keijzer-6, pagie-1, "
        "vladislavleva-4 or korns-12."
    )
    first_cases: Count | None = Field(
        None,
        description="Make the first few cases the whole goal. "
        "To train on a subset and then move on to all cases, use a stage.",
    )
    steps: Count = Field(
        STEPS, le=limits.ANT_STEPS, description="The moves and turns that the ant may make."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _suits_the_problem(self) -> Self:
        is_ant = isinstance(self.definition, AntProblem)
        if is_ant and self.first_cases:
            raise SettingError("first_cases", "the ant has one walk, not cases; limit its steps")
        if not is_ant and self.steps != STEPS:
            raise SettingError("steps", "only the ant takes steps")
        if self.cases > self.definition.cases:
            raise SettingError("first_cases", f"{self.name} has only {self.definition.cases} cases")
        return self

    @property
    def definition(self) -> Definition:
        return find_problem(self.name)

    @property
    def cases(self) -> int:
        return self.first_cases or self.definition.cases

    @property
    def worst_error(self) -> float | None:
        return self.definition.worst_error(self.cases)

    @property
    def is_whole(self) -> bool:
        return self.cases == self.definition.cases

    def __str__(self) -> str:
        if self.steps != STEPS:
            return f"{self.name} in {self.steps:,} steps"
        return self.name if self.is_whole else f"first {self.first_cases} cases of {self.name}"
