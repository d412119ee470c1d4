"""The settings of one early stage: an easier task that a run works on before its goal."""

from enum import StrEnum
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from gpengine import limits
from gpengine.errors import InputError
from gpengine.problems.problem import Problem, ProblemName
from gpengine.schema.settings import NUMBER, Count, Real, SettingError, Settings

FIRST_AUTOMATIC_CASES = 8
# Functions of more arguments make the random trees of the next population huge.
RUNG_INPUTS = range(2, 7)


class Pick(StrEnum):
    """How a subset of the goal's cases is chosen."""

    FIRST = "first"
    RANDOM = "random"
    REDRAWN = "redrawn"
    AUTOMATIC = "automatic"


class Main(StrEnum):
    """How the solutions to the parts of a partition are combined."""

    EVOLVED = "evolved"
    SELECT = "select"


# A stage has one of these keys, which says what kind it is, and may have those that go with it.
KINDS = {"cases": ("pick", "skip", "saturation"), "problem": (), "ladder": (), "parts": ("main",)}


class Subproblem(NamedTuple):
    """The problem that one phase's population works on. Its trees are named after it."""

    name: str
    problem: Problem
    inputs: int


class Stage(Settings):
    """An early stage: a subset of the cases, a simplified problem, a ladder, or a partition."""

    cases: Count | None = None
    pick: Pick = Pick.FIRST
    skip: Annotated[int, NUMBER] = Field(0, ge=0)
    saturation: Real = Field(0, ge=0, le=1)
    problem: ProblemName | None = None
    ladder: bool = False
    parts: Annotated[int, NUMBER] | None = Field(None, ge=2, le=limits.PARTS)
    main: Main = Main.EVOLVED
    generations: Annotated[int, NUMBER] | None = Field(None, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _default_automatic_cases(cls, given: Any) -> Any:
        if isinstance(given, str):
            raise InputError("must be a table, such as { cases = 16, generations = 20 }")
        is_automatic = isinstance(given, dict) and given.get("pick") == Pick.AUTOMATIC
        return {"cases": FIRST_AUTOMATIC_CASES} | given if is_automatic else given

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        kinds = [kind for kind in KINDS if getattr(self, kind)]
        if not kinds and self.pick is not Pick.FIRST:
            raise SettingError("cases", f"say how many {self.pick} cases")
        if not kinds:
            raise SettingError("cases", "is required, or else problem, ladder or parts")
        if len(kinds) > 1:
            raise SettingError(kinds[1], f"cannot go with {kinds[0]}; use a stage for each")
        for kind, keys in KINDS.items():
            if kind not in kinds and (key := self.first_changed(*keys)):
                raise SettingError(key, f"applies only to a stage with {kind}")
        if self.skip and self.pick is not Pick.FIRST:
            raise SettingError("skip", f"{self.pick} cases are picked from the whole goal")
        if self.saturation and self.checks_goal:
            raise SettingError("saturation", f"passing {self.pick} cases does not end the stage")
        if self.generations is None and not (self.checks_goal or self.ladder):
            raise SettingError("generations", "is required")
        return self

    @property
    def checks_goal(self) -> bool:
        """Whether passing the cases leads to a check on the goal, in place of a hand-over."""
        return self.pick in (Pick.REDRAWN, Pick.AUTOMATIC)

    @property
    def kind(self) -> str:
        """The key of `KINDS` that this stage sets."""
        return next(kind for kind in KINDS if getattr(self, kind))

    def simpler_problems(self, goal: Problem) -> list[Subproblem]:
        """The simplified problems of this stage: its one `problem`, a ladder's, or none.

        A ladder's are the goal's first 4, 8, 16... cases, where only the first inputs vary.
        """
        if self.problem:
            problem = Problem(name=self.problem)
            return [Subproblem(problem.name, problem, len(problem.definition.inputs))]
        return [
            Subproblem(
                f"first-{2**inputs}", goal.model_copy(update={"first_cases": 2**inputs}), inputs
            )
            for inputs in RUNG_INPUTS
            if self.ladder and 2**inputs < goal.cases
        ]

    def generations_taken(self, goal: Problem) -> int:
        """The generations allocated to the stage, plus one for each new population after it."""
        fresh_populations = self.parts or len(self.simpler_problems(goal))
        return (self.generations or 0) * (self.parts or 1) + fresh_populations
