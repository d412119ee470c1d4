"""The settings that every experiment has, whatever its components."""

import unicodedata
from typing import Annotated, Any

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
from gpengine.errors import InputError
from gpengine.plugins.declaration import Plugin
from gpengine.plugins.resolving import as_tables, with_plugins
from gpengine.problems.problem import Problem
from gpengine.representations.base import Representation
from gpengine.schema.presentation import Presentation, Section, always, setting
from gpengine.schema.settings import Count, Real, Settings, Whole
from gpengine.search.base import Search
from gpengine.settings.components import REPRESENTATIONS, SEARCHES
from gpengine.settings.inferred_defaults import with_inferred_defaults
from gpengine.settings.membership import Membership
from gpengine.settings.provenance import NO_PROVENANCE, Provenance
from gpengine.stages.phrases import describe_stages
from gpengine.stages.stage import Stage

DEFAULT_SEED = 1

Seed = Annotated[Whole, Field(ge=0, le=2**63 - 1)]

_RANGE = TypeAdapter[tuple[float, ...]](tuple[Annotated[Real, Field(allow_inf_nan=False)], ...])


def tidy_name(name: str) -> str:
    """Normalise a name, so that names that look the same are equal."""
    return unicodedata.normalize("NFC", name.replace("\N{NO-BREAK SPACE}", " ").strip())


def _problem_text(experiment: Any) -> str:
    """The problem in words. It always gives the ant's steps, since papers differ on them."""
    problem = experiment.problem
    omits_steps = problem.definition.has_steps and not problem.first_changed("steps")
    if problem.has_shared_splits and problem.split_seed != 1:
        return f"{problem} (split seed {problem.split_seed})"
    return f"{problem} in {problem.steps} steps" if omits_steps else str(problem)


def _constants_text(experiment: Any) -> str:
    if (constants := experiment.constant_set) is None:
        return "none"
    centre, spread, is_normal = constants
    if is_normal:
        return f"normal with deviation {spread:g}"
    return f"from {centre - spread:.10g} to {centre + spread:.10g}"


class CommonSettings(Settings):
    """The part of `Experiment` that no component owns: name, problem, stages, budget and so on."""

    name: str = setting(
        ..., "How tables and commands refer to this experiment.", Presentation(Section.MAIN)
    )
    problem: Problem = setting(
        ...,
        "The goal.",
        Presentation(clause="the problem was {}", is_stated=always, text=_problem_text),
    )
    functions: tuple[str, ...] | None = setting(
        None,
        "Boolean: and or nand nor not if xor xnor and-not. Ant: if-food-ahead progn2 progn3. "
        "Regression: + - * / sin cos exp log sqrt inv neg square cube tan tanh aq, and the "
        "protected pdiv plog psqrt.",
        Presentation(
            Section.PROBLEM,
            "the functions were {}",
            is_stated=always,
            text=lambda experiment: " ".join(function.name for function in experiment.function_set),
            when_empty="the problem's own",
            is_list=True,
        ),
    )
    constants: tuple[float, float] | bool | None = setting(
        None,
        "Random constants for regression: a range such as -5, 5, or no for none, or yes for the "
        "problem's own (-1 to 1 if it has none).",
        Presentation(
            Section.PROBLEM,
            "random constants were {}",
            is_stated=lambda experiment: experiment.constant_set,
            text=_constants_text,
            applies=lambda experiment: experiment.problem.definition.has_real_numbers,
            when_empty="the problem's own",
            is_list=True,
        ),
    )
    stages: tuple[Stage, ...] = setting(
        (),
        "With ; between them: first 16 for 20 (generations); 9-16 for 10 until 25%; random 16 for "
        "20; redrawn 16; automatic; even-3-parity for 10; ladder; 4 parts for 9 then select, or "
        "then evolved.",
        Presentation(
            Section.MAIN,
            "the early stages were {}",
            text=lambda experiment: describe_stages(experiment.stages) or "none",
            when_empty="none",
        ),
        max_length=limits.STAGES,
    )
    baseline: str | None = setting(
        None, "The experiment that this one is to be compared with.", Presentation(Section.MAIN)
    )
    runs: Count = setting(
        500,
        "Independent runs. Choose this before you look: verdicts need more evidence once runs are "
        "added to a result that has been seen.",
        Presentation(Section.MAIN),
        le=limits.RUNS,
    )
    population: Count = setting(
        500,
        "Individuals a generation.",
        Presentation(Section.MAIN, "the population was {}", is_stated=always),
        le=limits.POPULATION,
    )
    generations: Whole | None = setting(
        50,
        "The last generation, over all stages. Generation 0 is the random population. Left empty "
        "beside a budget of evaluations, there is no last generation.",
        Presentation(
            Section.MAIN,
            "the last generation was {}",
            is_stated=lambda experiment: experiment.generations is not None,
        ),
        ge=0,
        le=limits.GENERATIONS,
    )
    evaluations: Count | None = setting(
        None,
        "The budget. A run ends before the generation that would take it past so many individuals, "
        "with those that a plug-in's operator evaluates.",
        Presentation(Section.MAIN, "the budget of evaluations was {}"),
        le=limits.EVALUATIONS,
    )
    give_up_after: Count | None = setting(
        None,
        "Early termination: end a run after this many generations with no gain.",
        Presentation(
            Section.SELECTION, "the generations allowed with no gain were {}", when_empty="never"
        ),
        le=limits.GENERATIONS,
    )
    representation: str = setting(
        "tree",
        f"What a genome is: {Representation.describe_choices()}.",
        Presentation(
            Section.MAIN,
            "the representation was {}",
            choices=REPRESENTATIONS.keys,
            applies=lambda experiment: experiment.problem.definition.has_real_numbers,
        ),
    )
    search: str = setting(
        "generational",
        f"Who breeds and who survives: {Search.describe_choices()}.",
        Presentation(
            Section.SELECTION, "the search was {}", is_stated=always, choices=SEARCHES.keys
        ),
    )
    staging: str | None = setting(
        None,
        "A plug-in's rule for how many cases an automatic stage uses.",
        Presentation(Section.PLUGINS, "the added staging rule was {}"),
    )
    plugins: Annotated[
        tuple[Plugin, ...], PlainValidator(lambda plugins: plugins), PlainSerializer(as_tables)
    ] = setting(
        (),
        "The settings of each plug-in that is in use.",
        Presentation(
            clause="the plug-ins were {}",
            text=lambda experiment: " and ".join(map(str, experiment.plugins)) or "none",
        ),
    )
    exact_seed: Seed | None = None  # In place of the one that its name gives.
    provenance: Provenance = NO_PROVENANCE
    membership: Membership | None = None

    @field_validator("representation", "search")
    @classmethod
    def _is_known(cls, name: str, info: ValidationInfo) -> str:
        known = SEARCHES if info.field_name == "search" else REPRESENTATIONS
        if name not in known:
            raise InputError(f"must be {' or '.join(known)}")
        return name

    @model_validator(mode="before")
    @classmethod
    def _find_plugins(cls, given: Any, info: ValidationInfo) -> Any:
        return (
            with_inferred_defaults(with_plugins(given, info.context))
            if isinstance(given, dict)
            else given
        )

    @field_validator("provenance")
    @classmethod
    def _drop_provenance_without_seed(
        cls, provenance: Provenance, info: ValidationInfo
    ) -> Provenance:
        """Drop the provenance of a copy with a new seed: looks at the old runs do not affect it."""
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
