"""Holds the options for importing results: what a file cannot tell, and the user must say."""

import re
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from gpengine import InputError, limits
from gpengine.records import Array
from gpengine.schema.settings import NUMBER, Count, SettingError, Settings

_RULE = re.compile(r"([<>]=)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)")


class ImportOptions(Settings):
    """How to read a file of results, and what to call its experiment."""

    name: str | None = Field(
        None, description="The experiment's name. By default it is the file's, or in the file."
    )
    error: str | None = Field(
        None,
        description="For a table with a method, a problem and a seed in each row: the column of "
        "results, of which lower is better.",
    )
    score: str | None = Field(None, description="In place of that, if higher is better.")
    population: Count | None = Field(
        None, le=limits.POPULATION, description="Individuals a generation, unless the file says."
    )
    solved: str | None = Field(
        None,
        description="The fitness that counts as solved, such as <=0.01 or >=1. It also says "
        "whether lower or higher is better.",
    )
    fitness: Literal["adjusted", "raw"] | None = Field(
        None,
        description="Where higher is better: adjusted is Koza's 1/(1 + error), and raw makes the "
        "error the shortfall from solved.",
    )
    problem: str | None = Field(
        None,
        description="The problem's name. Errors are compared only between experiments with the "
        "same one, so give it only if they are on the same scale.",
    )
    error_scale: Literal["sum", "mean"] | None = Field(
        None,
        description="For regression: whether the file's errors are sums of absolute errors over "
        "the training points, as gptui exports them, or means. Without it they are not compared "
        "with gptui's.",
    )
    generations: Annotated[int, NUMBER] | None = Field(
        None,
        ge=0,
        le=limits.GENERATIONS,
        description="The last generation that a run was allowed. By default, the last one seen.",
    )
    counts_from: Annotated[int, NUMBER] = Field(
        0, ge=0, le=1, description="The number that the file gives the random population: 0 or 1."
    )
    stopped_early: bool = Field(
        False, description="Whether failed runs may end before the last generation, on purpose."
    )
    baseline: str | None = Field(None, description="The experiment to compare it with.")

    @field_validator("solved")
    @classmethod
    def _is_a_rule(cls, rule: str | None) -> str | None:
        if rule is None:
            return None
        rule = rule.strip().lower()
        if not _RULE.fullmatch(rule):
            raise InputError("must be like <=0.01 or >=1")
        return rule

    @model_validator(mode="after")
    def _check_long_form(self) -> Self:
        if self.error and self.score:
            raise SettingError("score", "give an error or a score, not both")
        for_logs = "population", "fitness", "error_scale", "generations", "counts_from"
        if self.result_column and (key := self.first_changed(*for_logs, "stopped_early")):
            raise SettingError(key, "does not apply to a table of errors or scores")
        if self.result_column and self.solved and self.higher_is_better != bool(self.score):
            raise SettingError("solved", "takes <= for an error, and >= for a score")
        return self

    @property
    def result_column(self) -> str | None:
        """The column of results, if the file is a table in long form."""
        return self.error or self.score

    @property
    def rule(self) -> str:
        """The success criterion in words. All runs of an experiment must have the same one."""
        if not self.solved:
            return "with no rule for success" if self.result_column else "solved as its file says"
        scale = " of an adjusted fitness" if self.fitness == "adjusted" else ""
        return f"solved at {self.solved[:2]}{self._threshold:.12g}{scale}"

    @property
    def higher_is_better(self) -> bool:
        return (self.solved or "").startswith(">")

    def is_solved(self, fitness: Array) -> Array:
        return fitness >= self._threshold if self.higher_is_better else fitness <= self._threshold

    @np.errstate(divide="ignore")
    def as_errors(self, fitness: Array) -> Any:
        """Convert the file's fitness values to errors, of which lower is better."""
        if self.fitness == "adjusted":
            return 1 / fitness - 1
        return np.maximum(self._threshold - fitness, 0) if self.higher_is_better else fitness

    @property
    def _threshold(self) -> float:
        return float((self.solved or "")[2:])
