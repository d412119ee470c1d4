"""An experiment as data: the one schema behind the form, study files and the session."""

import hashlib
import reprlib
import unicodedata
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    PlainSerializer,
    PlainValidator,
    TypeAdapter,
    ValidationInfo,
    field_validator,
    model_validator,
)

from gpengine import limits
from gpengine.attachment import Attachment
from gpengine.changed_defaults import with_old_defaults
from gpengine.conflicts import conflicts
from gpengine.errors import InputError
from gpengine.goal import Problem
from gpengine.language import Language
from gpengine.methods import BREEDING_CHANCES, Search, Selection
from gpengine.plugins.declaration import Kind, Piece
from gpengine.plugins.resolving import as_tables, with_pieces
from gpengine.primitives import Constants, Primitive
from gpengine.problems.boolean import BooleanProblem
from gpengine.problems.regression import RegressionProblem
from gpengine.provenance import NO_PROVENANCE, Provenance
from gpengine.settings import NUMBER, Count, Real, SettingError, Settings
from gpengine.stage import Main, Stage, Subproblem

DEFAULT_SEED = 1
MOST_AUTOMATIC_ARGUMENTS = 6

Seed = Annotated[int, NUMBER, Field(ge=0, le=2**63 - 1)]
Chance = Annotated[Real, Field(ge=0, le=1)]

_ADF_ARITIES = TypeAdapter[tuple[int, ...]](
    Annotated[
        tuple[Annotated[Count, Field(le=limits.ARGUMENTS)], ...], Field(max_length=limits.ADFS)
    ]
)
_RANGE = TypeAdapter[tuple[float, ...]](tuple[Annotated[Real, Field(allow_inf_nan=False)], ...])
_language_of = lru_cache(maxsize=256)(Language.of)


def tidy_name(name: str) -> str:
    """One spelling for names that look the same."""
    return unicodedata.normalize("NFC", name.replace("\N{NO-BREAK SPACE}", " ").strip())


class Experiment(Settings):
    """The settings that a group of independent runs share.

    >>> Experiment(name="direct", problem="even-5-parity", adfs=True).adf_arities
    (4, 4)
    """

    name: str = Field(description="How tables and commands refer to this experiment.")
    problem: Problem
    functions: tuple[str, ...] | None = Field(
        None, description="The functions that programs may use, in place of the problem's own."
    )
    constants: tuple[float, float] | bool | None = Field(
        None,
        description="Random constants for regression: a range such as -5, 5, or no for none, or "
        "yes for the problem's own (-1 to 1 if it has none).",
    )
    adfs: tuple[int, ...] | Literal[True] = Field(
        (),
        description="Automatically defined functions: the number of arguments of each. "
        "True means two, with one argument fewer than the problem has inputs, up to 6.",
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
    give_up_after: Count | None = Field(
        None,
        le=limits.GENERATIONS,
        description="Early termination: end a run after this many generations with no gain.",
    )
    search: Search = Field(
        Search.GENERATIONAL,
        description="generational replaces the whole population at once, and steady-state one "
        "individual at a time. random draws every generation afresh, as a baseline.",
    )
    selection: Selection | str = Field(
        Selection.TOURNAMENT,
        union_mode="left_to_right",
        description="How parents are chosen: tournament, proportionate (to fitness), "
        "over-selection (Koza's greedy form of that), lexicase or epsilon-lexicase.",
    )
    tournament: Count = Field(
        7,
        le=limits.POPULATION,
        description="Individuals drawn, with replacement, to choose each parent. In steady "
        "state as many are drawn to choose the one that a child replaces.",
    )
    elitism: Annotated[int, NUMBER] = Field(
        0, ge=0, description="How many of the fittest are copied into the next generation."
    )
    crossover: Chance = Field(
        0.9,
        description="The chance that a breeding event is crossover. Whatever crossover and the "
        "mutations leave is reproduction.",
    )
    subtree_mutation: Chance = Field(
        0, description="The chance that a breeding event replaces a subtree with a random one."
    )
    point_mutation: Chance = Field(
        0, description="The chance that a breeding event changes one node, keeping its children."
    )
    shrink_mutation: Chance = Field(
        0, description="The chance that a breeding event replaces a subtree with a terminal."
    )
    max_depth: Annotated[int, NUMBER] = Field(
        17,
        ge=2,
        le=limits.DEPTH,
        description="The deepest tree allowed, in nodes: a lone terminal has depth 1.",
    )
    max_size: Count = Field(
        limits.TREE_NODES, le=limits.TREE_NODES, description="The most nodes allowed in a tree."
    )
    parsimony: Real = Field(
        0,
        ge=0,
        le=1e9,
        description="Selection adds this much error for each node. Where errors are whole "
        "numbers, a tiny value such as 1e-7 only breaks ties.",
    )
    variation: str | None = Field(None, description="A plug-in's variation operator.")
    variation_chance: Chance = Field(
        0.1, description="The chance that a breeding event is the plug-in's variation."
    )
    fitness: str | None = Field(
        None, description="A plug-in's fitness function, for selection to see in place of error."
    )
    staging: str | None = Field(
        None, description="A plug-in's rule for how many cases an automatic stage uses."
    )
    plugins: Annotated[
        tuple[Piece, ...], PlainValidator(lambda pieces: pieces), PlainSerializer(as_tables)
    ] = ()
    exact_seed: Seed | None = None  # In place of the one that its name gives.
    provenance: Provenance = NO_PROVENANCE

    @model_validator(mode="before")
    @classmethod
    def _find_pieces(cls, given: Any, info: ValidationInfo) -> Any:
        return with_pieces(given, info.context) if isinstance(given, dict) else given

    @field_validator("provenance")
    @classmethod
    def _goes_with_the_seed(cls, provenance: Provenance, info: ValidationInfo) -> Provenance:
        """A copy with fresh runs owes nothing to the looks that were taken at the old ones."""
        return NO_PROVENANCE if info.data.get("exact_seed") is None else provenance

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

    @field_validator("functions")
    @classmethod
    def _as_a_set(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if names is None:
            return None
        names = tuple(sorted(name.strip().lower() for name in names))
        if not names or len(set(names)) < len(names):
            raise InputError("must list at least one function, and each only once")
        return names

    @field_validator("constants", mode="before")
    @classmethod
    def _range_or_flag(cls, constants: Any) -> Any:
        if constants is None or isinstance(constants, bool):
            return constants
        ends = _RANGE.validate_python(constants) if isinstance(constants, list | tuple) else ()
        if len(ends) != 2 or ends[0] > ends[1]:
            raise InputError("must be true, false or a range from low to high, such as [-5, 5]")
        return ends

    @field_validator("adfs", mode="before")
    @classmethod
    def _arities_or_flag(cls, adfs: Any) -> tuple[int, ...] | Literal[True]:
        if isinstance(adfs, bool):
            return adfs or ()
        if not isinstance(adfs, list | tuple):
            given = reprlib.repr(adfs)
            raise InputError(f"must be true, false or a list such as [4, 4], not {given}")
        return _ADF_ARITIES.validate_python(adfs)

    @model_validator(mode="after")
    def _keep_old_defaults(self, info: ValidationInfo) -> Experiment:
        is_read_back = info.context is not None  # The context is a session's attachments.
        return with_old_defaults(self) if is_read_back else self

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if fault := next(conflicts(self), None):
            raise SettingError(*fault)
        return self

    @property
    def function_set(self) -> tuple[Primitive, ...]:
        definition = self.problem.definition
        if self.functions is None:
            return definition.functions
        known = (*definition.all_functions, *self.own_functions)
        return tuple(each for each in known if each.name in self.functions)

    @property
    def own_functions(self) -> dict[Primitive, Piece]:
        """Those of its plug-ins' functions that suit the problem."""
        definition = self.problem.definition
        suits = {
            Kind.BOOLEAN_FUNCTION: isinstance(definition, BooleanProblem),
            Kind.REGRESSION_FUNCTION: isinstance(definition, RegressionProblem),
        }
        return {
            Primitive(each.declaration.name, each.declaration.facts["arity"]): each
            for each in self.plugins
            if suits.get(each.declaration.kind)
        }

    def piece(self, kind: Kind) -> Piece | None:
        return next((each for each in self.plugins if each.declaration.kind is kind), None)

    @property
    def attachments(self) -> list[Attachment]:
        data = [self.problem.data] if self.problem.data else []
        return [*data, *(each.declaration for each in self.plugins)]

    @property
    def breeding_chances(self) -> dict[str, float]:
        chances = {key: float(getattr(self, key)) for key in BREEDING_CHANCES}
        return chances | {"variation_chance": self.variation_chance if self.variation else 0.0}

    @property
    def constant_set(self) -> Constants | None:
        definition = self.problem.definition
        if self.constants is False or not isinstance(definition, RegressionProblem):
            return None
        if isinstance(self.constants, tuple):
            return Constants.between(*self.constants)
        return definition.constants or (Constants.between(-1, 1) if self.constants else None)

    @property
    def adf_arities(self) -> tuple[int, ...]:
        return self.adf_arities_for(len(self.problem.definition.inputs))

    def adf_arities_for(self, inputs: int) -> tuple[int, ...]:
        if self.adfs is True:
            return (max(1, min(inputs - 1, MOST_AUTOMATIC_ARGUMENTS)),) * 2
        return self.adfs

    @property
    def simpler_problems(self) -> list[Subproblem]:
        """They come before all other stages."""
        return [each for stage in self.stages for each in stage.simpler_problems(self.problem)]

    @property
    def selects_parts(self) -> bool:
        return any(stage.main is Main.SELECT for stage in self.stages)

    @property
    def ends_early(self) -> bool:
        return self.give_up_after is not None and self.give_up_after < self.generations

    @property
    def language(self) -> Language:
        return _language_of(self)

    def seed(self, study_seed: int) -> int:
        """The name goes into the seed, so that identical set-ups get independent runs."""
        if self.exact_seed is not None:
            return self.exact_seed
        digest = hashlib.sha256(f"{study_seed}:{self.name}".encode()).digest()
        return int.from_bytes(digest[:8], "little") >> 1
