"""An experiment as data: the one schema behind the form, study files and the session."""

import hashlib
import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter, field_validator, model_validator

from gpengine import limits
from gpengine.errors import InputError
from gpengine.primitives import Language
from gpengine.problems import find_problem
from gpengine.problems.boolean import BooleanProblem
from gpengine.settings import NUMBER, SettingError, Settings

DEFAULT_SEED = 1

Count = Annotated[int, NUMBER, Field(ge=1)]
Seed = Annotated[int, NUMBER, Field(ge=0, le=2**63 - 1)]

_ADF_ARITIES = TypeAdapter[tuple[int, ...]](
    Annotated[
        tuple[Annotated[Count, Field(le=limits.ADF_ARGUMENTS)], ...], Field(max_length=limits.ADFS)
    ]
)


def tidy_name(name: str) -> str:
    """One spelling for names that look the same."""
    return unicodedata.normalize("NFC", name.replace("\N{NO-BREAK SPACE}", " ").strip())


class Problem(Settings):
    """The goal of a run."""

    name: str = Field(
        description="even-N-parity or majority-N, with N from 2 to 20, "
        "or multiplexer-3, -6, -11 or -20."
    )
    first_cases: Count | None = Field(
        None,
        description="Make the first few cases the whole goal, in counting order. "
        "To train on a subset and then move on to all cases, use a stage.",
    )

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given

    @field_validator("name")
    @classmethod
    def _known(cls, name: str) -> str:
        name = name.strip().lower()
        find_problem(name)
        return name

    @model_validator(mode="after")
    def _cases_exist(self) -> Self:
        if self.cases > self.definition.cases:
            raise SettingError("first_cases", f"{self.name} has only {self.definition.cases} cases")
        return self

    @property
    def definition(self) -> BooleanProblem:
        return find_problem(self.name)

    @property
    def cases(self) -> int:
        return self.first_cases or self.definition.cases

    def __str__(self) -> str:
        return f"first {self.first_cases} cases of {self.name}" if self.first_cases else self.name


class Stage(Settings):
    """An early stage, which scores the population on the first cases of the goal."""

    cases: Count = Field(
        description="An early stage scores on only this many of the goal's cases, and ends "
        "as soon as an individual passes them all."
    )
    generations: Annotated[int, NUMBER] = Field(
        ge=0,
        description="The most generations that the stage may breed. "
        "Those it does not use go to the next stage.",
    )


class Experiment(Settings):
    """The settings that a group of independent runs share.

    >>> Experiment(name="direct", problem="even-5-parity", adfs=True).adf_arities
    (4, 4)
    """

    name: str = Field(description="How tables and commands refer to this experiment.")
    problem: Problem
    adfs: tuple[int, ...] | Literal[True] = Field(
        (),
        description="Automatically defined functions: the number of arguments of each, up to 6. "
        "True means two, with one argument fewer than the problem has inputs.",
    )
    nested_adfs: bool = Field(True, description="Whether an ADF may call the ADFs before it.")
    stages: tuple[Stage, ...] = Field((), max_length=limits.STAGES)
    baseline: str | None = Field(
        None, description="The experiment that this one is to be compared with."
    )
    runs: Count = Field(
        500,
        le=limits.RUNS,
        description="Independent runs. Choose this before you look: verdicts need more "
        "evidence once runs are added to a result that has been seen.",
    )
    population: Count = Field(500, le=limits.POPULATION, description="Individuals a generation.")
    generations: Annotated[int, NUMBER] = Field(
        50,
        ge=0,
        le=limits.GENERATIONS,
        description="The last generation, over all stages. Generation 0 is the random population.",
    )
    tournament: Count = Field(
        7,
        le=limits.POPULATION,
        description="Individuals drawn, with replacement, to choose each parent.",
    )
    crossover: Annotated[float, NUMBER] = Field(
        0.9,
        ge=0,
        le=1,
        description="The chance that a breeding event is crossover. The rest are reproduction.",
    )
    max_depth: Annotated[int, NUMBER] = Field(
        17,
        ge=2,
        le=limits.DEPTH,
        description="The deepest tree allowed, in nodes: a lone terminal has depth 1.",
    )

    @field_validator("name", "baseline")
    @classmethod
    def _printable(cls, name: str | None) -> str | None:
        if name is None:
            return None
        name = tidy_name(name)
        if not 1 <= len(name) <= limits.NAME_LENGTH:
            raise InputError(f"must have 1 to {limits.NAME_LENGTH} characters")
        if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
            raise InputError("must be one line, with no control characters")
        return name

    @field_validator("adfs", mode="before")
    @classmethod
    def _arities_or_flag(cls, adfs: Any) -> tuple[int, ...] | Literal[True]:
        if isinstance(adfs, bool):
            return adfs or ()
        if not isinstance(adfs, list | tuple):
            raise InputError(f"must be true, false or a list such as [4, 4], not {adfs!r}")
        return _ADF_ARITIES.validate_python(adfs)

    @model_validator(mode="after")
    def _stages_fit(self) -> Self:
        allocated = 0
        for position, stage in enumerate(self.stages):
            allocated += stage.generations
            if stage.cases > self.problem.cases:
                message = f"the goal has only {self.problem.cases} cases"
                raise SettingError(f"stages.{position}.cases", message)
            if allocated > self.generations:
                message = f"stages take {allocated} generations; a run has {self.generations}"
                raise SettingError(f"stages.{position}.generations", message)
        return self

    @model_validator(mode="after")
    def _not_its_own_baseline(self) -> Self:
        if self.baseline == self.name:
            raise SettingError("baseline", "must be another experiment")
        return self

    @property
    def adf_arities(self) -> tuple[int, ...]:
        if self.adfs is True:
            return (min(len(self.problem.definition.inputs) - 1, limits.ADF_ARGUMENTS),) * 2
        return self.adfs

    @property
    def language(self) -> Language:
        problem = self.problem.definition
        return Language.of(problem.inputs, problem.functions, self.adf_arities, self.nested_adfs)

    @property
    def greatest_individuals(self) -> int:
        return (self.generations + 1) * self.population

    @property
    def greatest_adjusted(self) -> float:
        """The cost of a run that hands over every stage in generation 0, and then fails."""
        early_cases = sum(stage.cases for stage in self.stages)
        return self.greatest_individuals + self.population * early_cases / self.problem.cases

    def seed(self, study_seed: int) -> int:
        """The name goes into the seed, so that identical set-ups get independent runs."""
        digest = hashlib.sha256(f"{study_seed}:{self.name}".encode()).digest()
        return int.from_bytes(digest[:8], "little") >> 1
