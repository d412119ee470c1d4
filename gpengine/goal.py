"""The problem that a run has to solve, as a setting."""

from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from gpengine import limits
from gpengine.errors import InputError
from gpengine.problems import find_problem
from gpengine.problems.ant import STEPS, AntProblem
from gpengine.problems.dataset import Dataset, define
from gpengine.problems.definition import Definition, UnknownProblem
from gpengine.problems.regression import R_SQUARED, TOLERANCE, RegressionProblem, TableProblem
from gpengine.settings import Count, Real, SettingError, Settings


def _known(name: str) -> str:
    name = name.strip().lower()
    find_problem(name)
    return name


ProblemName = Annotated[str, AfterValidator(_known)]


class SuccessRule(StrEnum):
    """When a user's regression table is solved, unless a threshold is set."""

    R_SQUARED = "r2"
    HITS = "hits"


class Problem(Settings):
    name: str = Field(
        description="A file, or even- or odd-N-parity, majority-N, multiplexer-N, half-adder-N, "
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

    test_share: Real = Field(
        0, ge=0, lt=1, description="The share of a table's rows that each run holds out to test on."
    )
    threshold: Real | None = Field(
        None,
        ge=0,
        description="A regression run is solved when its mean absolute error on the training "
        f"points is at most this. Otherwise a table of your own needs an R² of {R_SQUARED}, and "
        f"a built-in problem every point within {TOLERANCE}.",
    )
    solved: SuccessRule = Field(
        SuccessRule.R_SQUARED,
        description="When a regression table of your own is solved, unless it has a threshold. "
        f"r2 is a training R² of {R_SQUARED} or more. hits is every row within {TOLERANCE}, "
        "which depends on the target's unit.",
    )
    data: Dataset | None = None
    imported: str = ""  # For another system's runs: how their success was judged.
    error_scale: Literal["sum", "mean", "unknown"] = "sum"  # Of those runs' regression errors.

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        given = {"name": given} if isinstance(given, str) else given
        is_named = isinstance(given, dict) and isinstance(given.get("name"), str)
        if not is_named or given.get("data") or given.get("imported"):
            return given
        try:
            return given | {"name": _known(given["name"])}
        except InputError as error:
            raise SettingError("name", str(error)) from None

    @model_validator(mode="after")
    def _suits_the_problem(self) -> Self:
        is_ant = isinstance(self.definition, AntProblem)
        if is_ant and self.first_cases:
            raise SettingError("first_cases", "the ant has one walk, not cases; limit its steps")
        if not is_ant and self.steps != STEPS:
            raise SettingError("steps", "only the ant takes steps")
        if self.threshold is not None and not isinstance(self.definition, RegressionProblem):
            raise SettingError("threshold", "only regression has a threshold")
        if self.first_changed("solved") and not self.has_choice_of_rule:
            raise SettingError("solved", "is only for your own regression table, with no threshold")
        if self.first_changed("error_scale") and not self.imported:
            raise SettingError("error_scale", "is only for imported runs")
        if self.test_share and not isinstance(self.definition, TableProblem):
            raise SettingError("test_share", "only a regression table of your own can be split")
        if self.test_share and not (self.definition.cases and self.definition.test_cases):
            raise SettingError("test_share", "leaves no rows to test on, or none to train on")
        if self.cases > self.definition.cases:
            raise SettingError("first_cases", f"{self.name} has only {self.definition.cases} cases")
        return self

    @property
    def definition(self) -> Definition:
        if self.imported:
            return UnknownProblem()
        return define(self.data, self.test_share) if self.data else find_problem(self.name)

    @property
    def cases(self) -> int:
        return self.first_cases or self.definition.cases

    @property
    def worst_error(self) -> float | None:
        return self.definition.worst_error(self.cases)

    @property
    def is_whole(self) -> bool:
        return self.cases == self.definition.cases

    @property
    def has_choice_of_rule(self) -> bool:
        """Whether `solved` applies."""
        return self.threshold is None and isinstance(self.definition, TableProblem)

    @property
    def is_solved_by_r_squared(self) -> bool:
        return self.has_choice_of_rule and self.solved is SuccessRule.R_SQUARED

    @property
    def without_rule(self) -> str:
        """The goal in words, apart from what counts as solved."""
        qualifiers = {
            f"first {self.first_cases} cases of ": not self.is_whole,
            self.name: True,
            f" in {self.steps:,} steps": self.steps != STEPS,
            f" with {100 * self.test_share:.10g}% held out": self.test_share,
        }
        return "".join(text for text, applies in qualifiers.items() if applies)

    def __str__(self) -> str:
        if self.threshold is not None:
            return f"{self.without_rule} to a mean error of {self.threshold}"
        if self.is_solved_by_r_squared:
            return f"{self.without_rule} to a training R² of {R_SQUARED}"
        if self.has_choice_of_rule:
            return f"{self.without_rule} to within {TOLERANCE} on every row"
        return self.without_rule
