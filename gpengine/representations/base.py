"""The representation interface: a component with its settings, and the record that it allocates."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from gpengine.compiler.kernel import record
from gpengine.components.component import Component
from gpengine.components.setup import RunSetup
from gpengine.kernels.random import Random
from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.problems.definition import Definition
from gpengine.problems.evaluation.evaluator import Fitting
from gpengine.problems.evaluation.graph import Programs
from gpengine.problems.evaluation.scoring import Scoring
from gpengine.problems.language import Language
from gpengine.problems.primitives import Constants
from gpengine.records import Array
from gpengine.search.selection.base import Selector


@record
class Parents(NamedTuple):
    """The inputs to breeding: the population, the selection method, scoring and random numbers."""

    population: Population
    selection: Selector
    scoring: Scoring
    random: Random


class Genomes(Protocol):
    """Creates, breeds and decodes the rows of `Population.genomes`. It is a `@record`.

    The first two methods are plain Python, and the rest are kernels.
    """

    @property
    def capacity(self) -> int:
        """The most nodes that its graph can hold."""

    def with_capacity(self, language: Language, nodes: int) -> Self:
        """The same genomes, with more room."""

    def begin_run(self) -> None: ...

    def begin_population(self) -> None:
        """Get ready to create a random population."""

    def is_full(self) -> bool:
        """Whether there may be no room to create an individual, or to breed once."""

    def free_room(self, population: Population, offspring: Population) -> bool:
        """Drop the unused nodes and renumber the rest. Return whether that freed enough."""

    def create(self, population: Population, place: int, random: Random) -> None:
        """Put a random genome at index `place` of the population."""

    def breed(self, parents: Parents, offspring: Array, places: Span) -> int:
        """Do one breeding event, put its children at the start of `places`, and return how many."""

    def programs_of(self, population: Population) -> Programs:
        """The individuals as an evaluator sees them."""

    def size_of(self, population: Population, individual: int) -> int:
        """The number of nodes in an individual."""

    def keep_as_best(self, population: Population, individual: int) -> None:
        """Store an individual as the best of the current phase."""

    def recall_best(self, population: Population) -> None:
        """Copy the phase's best genome to index 0 of the population."""

    def best_size(self) -> int:
        """The size of the run's best program, with all that earlier phases have frozen."""

    def write_best(self, codes: Array, start: int) -> int:
        """Write the best program's codes from `start` on. Return their end, or -1 if no room."""


class Representation(Component):
    """The base class of representations. It holds their settings, and allocates their `Genomes`."""

    # The component with the settings of its operators. Random search has no use for those.
    variation: ClassVar[type[Component]]
    # How a methods section starts. It is given the program's name and version.
    methods_text: ClassVar[str]
    defaults: ClassVar[Mapping[str, Any]] = frozendict()  # Its own, for any experiment's settings.
    own_constants: ClassVar[Constants | None] = None  # In place of the problem's.

    def suits(self, definition: Definition) -> bool:
        """Whether it can be used on this problem."""
        return True

    def fitting(self) -> Fitting | None:
        """How a regression's outputs are fitted to the data, unless they are taken as they are."""
        return None

    @abstractmethod
    def language(self, setup: RunSetup) -> Language:
        """The primitives and branches of the programs."""

    @abstractmethod
    def genome_length(self, language: Language) -> int:
        """The length of a row of `Population.genomes`."""

    @abstractmethod
    def program_limits(self) -> tuple[int, int]:
        """The greatest depth and size that one of a program's outputs can have."""

    @abstractmethod
    def peak_nodes(self, setup: RunSetup, language: Language) -> int:
        """About how many nodes a run needs room for, to estimate its memory."""

    @abstractmethod
    def node_bytes(self, language: Language) -> int:
        """The memory that each node takes, apart from the evaluator's values."""

    @abstractmethod
    def allocate(
        self,
        setup: RunSetup,
        language: Language,
        variation: Any,
        plugin: Any,
        trial: Population,
        nodes: int,
    ) -> Genomes:
        """Allocate room for at least `nodes` nodes. `plugin` is a variation plug-in, or None.

        `trial` is a population of one, for an operator to score individuals in.
        """
