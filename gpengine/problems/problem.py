"""The settings that choose an experiment's problem, and say when it counts as solved."""

from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from gpengine import limits
from gpengine.errors import InputError
from gpengine.problems.ant.definition import STEPS
from gpengine.problems.built_in import PROBLEMS, find_problem
from gpengine.problems.dataset import Dataset, define
from gpengine.problems.definition import Definition, ProblemInstance, UnknownProblem
from gpengine.problems.regression.definition import R_SQUARED, TOLERANCE
from gpengine.schema.presentation import Presentation, Section, setting
from gpengine.schema.settings import Count, Real, SettingError, Settings, Whole


def _built_in_name(name: str) -> str:
    """Normalise the name of a built-in problem. Raise an InputError if there is no such problem."""
    name = name.strip().lower()
    find_problem(name)
    return name


ProblemName = Annotated[str, AfterValidator(_built_in_name)]


TEST_SHARE, MIN_ROWS_TO_SPLIT = 0.25, 12


class SuccessRule(StrEnum):
    """When a user's regression table is solved, unless a threshold is set."""

    R_SQUARED = "r2"
    HITS = "hits"


class Problem(Settings):
    """The goal of an experiment: a built-in problem or a user's data, with its options."""

    name: str = setting(
        ...,
        f"A file, a folder of them, a suite such as nguyen, or: {', '.join(PROBLEMS)}.",
        Presentation(Section.MAIN, label="Problem"),
    )
    first_cases: Count | None = setting(
        None,
        "Make the first few cases the whole goal. To train on a subset and then move on to all "
        "cases, use a stage.",
        Presentation(
            Section.PROBLEM,
            label="Goal cases",
            when_empty="all",
            applies=lambda experiment: experiment.problem.definition.has_cases,
        ),
    )
    steps: Count = setting(
        STEPS,
        "The moves and turns that the ant may make.",
        Presentation(
            Section.PROBLEM,
            label="Ant's steps",
            applies=lambda experiment: experiment.problem.definition.has_steps,
        ),
        le=limits.ANT_STEPS,
    )
    test_share: Real = setting(
        0,
        "The share of a table's rows that each run holds out as its test set.",
        Presentation(
            Section.TABLE,
            applies=lambda experiment: experiment.problem.definition.has_rows,
        ),
        ge=0,
        lt=1,
    )
    split_seed: Annotated[Whole, Field(ge=0, le=2**63 - 1)] = setting(
        0,
        "Run i has the same test rows in all experiments with this seed, so that they are compared "
        "in pairs. With 0, each experiment draws its own.",
        Presentation(Section.TABLE, applies=lambda experiment: experiment.problem.test_share),
    )
    threshold: Real | None = setting(
        None,
        "A regression run is solved when its mean absolute error on the training points is at most "
        f"this. Otherwise a table of your own needs an R² of {R_SQUARED}, and a built-in problem "
        f"every point within {TOLERANCE}.",
        Presentation(
            Section.PROBLEM,
            applies=lambda experiment: experiment.problem.definition.has_real_numbers,
        ),
        ge=0,
    )
    solved: SuccessRule = setting(
        SuccessRule.R_SQUARED,
        "When a regression table of your own is solved, unless it has a threshold. r2 is a "
        f"training R² of {R_SQUARED} or more. hits is every row within {TOLERANCE}, which depends "
        "on the target's unit.",
        Presentation(
            Section.TABLE,
            label="Solved by",
            choices=lambda: SuccessRule,
            applies=lambda experiment: experiment.problem.has_choice_of_rule,
        ),
    )
    data: Dataset | None = None
    imported: str = ""  # For another system's runs: how their success was judged.
    # Of those runs' regression errors. A score is kept negated, so that less is always better.
    error_scale: Literal["sum", "mean", "unknown", "score"] = "sum"

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        given = {"name": given} if isinstance(given, str) else given
        is_named = isinstance(given, dict) and isinstance(given.get("name"), str)
        if not is_named or given.get("data") or given.get("imported"):
            return given
        try:
            return given | {"name": _built_in_name(given["name"])}
        except InputError as error:
            raise SettingError("name", str(error)) from None

    @model_validator(mode="before")
    @classmethod
    def _hold_out_rows(cls, given: Any) -> Any:
        """A table that is large enough gets a test set, unless it has one or is cut short."""
        data = given.get("data") if isinstance(given, dict) else None
        if not isinstance(data, Dataset) or not data.rows:
            return given
        has_room = data.rows >= MIN_ROWS_TO_SPLIT and "test_rows" not in data.facts
        if has_room and not given.get("first_cases"):
            given = {"test_share": TEST_SHARE} | given
        return {"split_seed": 1} | given if given.get("test_share") not in (None, 0, "0") else given

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        if self.test_share and self.data and "test_rows" in self.data.facts:
            raise SettingError("test_share", "cannot go with a test_file")
        if self.first_cases and not self.definition.has_cases:
            raise SettingError("first_cases", "the ant has one walk, not cases; limit its steps")
        if self.steps != STEPS and not self.definition.has_steps:
            raise SettingError("steps", "only the ant takes steps")
        if self.threshold is not None and not self.definition.has_real_numbers:
            raise SettingError("threshold", "only regression has a threshold")
        if self.first_changed("solved") and not self.has_choice_of_rule:
            raise SettingError("solved", "is only for your own regression table, with no threshold")
        if self.first_changed("error_scale") and not self.imported:
            raise SettingError("error_scale", "is only for imported runs")
        if self.test_share and not self.definition.has_rows:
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
        return (
            define(self.data, self.test_share, self.split_seed)
            if self.data
            else find_problem(self.name)
        )

    @property
    def instance(self) -> ProblemInstance:
        """The problem in the form that evaluators take."""
        uses_squares = self.is_solved_by_r_squared
        threshold = 1 - R_SQUARED if uses_squares else self.threshold
        return ProblemInstance(self.definition, self.cases, self.steps, threshold, uses_squares)

    @property
    def cases(self) -> int:
        """The number of training cases in the goal."""
        return self.first_cases or self.definition.cases

    @property
    def has_shared_splits(self) -> bool:
        """Whether run i has the same test rows in every experiment on this problem."""
        return bool(self.test_share and self.split_seed)

    @property
    def worst_error(self) -> float | None:
        return self.definition.worst_error(self.cases)

    @property
    def is_whole(self) -> bool:
        """Whether the goal has all of the problem's cases."""
        return self.cases == self.definition.cases

    @property
    def has_choice_of_rule(self) -> bool:
        """Whether the setting `solved` applies."""
        return self.threshold is None and self.definition.has_rows

    @property
    def is_solved_by_r_squared(self) -> bool:
        return self.has_choice_of_rule and self.solved is SuccessRule.R_SQUARED

    @property
    def name_without_success_rule(self) -> str:
        """The goal in words, apart from what counts as solved."""
        text = self.name if self.is_whole else f"first {self.first_cases} cases of {self.name}"
        if self.steps != STEPS:
            text += f" in {self.steps:,} steps"
        if self.test_share:
            text += f" with {100 * self.test_share:.10g}% held out"
        return text

    def __str__(self) -> str:
        if self.threshold is not None:
            return f"{self.name_without_success_rule} to a mean error of {self.threshold}"
        if self.is_solved_by_r_squared:
            return f"{self.name_without_success_rule} to a training R² of {R_SQUARED}"
        if self.has_choice_of_rule:
            return f"{self.name_without_success_rule} to within {TOLERANCE} on every row"
        return self.name_without_success_rule
