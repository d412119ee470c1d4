"""The representation interface: a component with its settings, and the record that it allocates."""

from abc import abstractmethod
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from gpengine.compiler.kernel import record
from gpengine.components.component import Component
from gpengine.components.setup import RunSetup
from gpengine.kernels.random import Random
from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.problems.evaluation.graph import Programs
from gpengine.problems.evaluation.scoring import Scoring
from gpengine.problems.language import Language
from gpengine.records import Records
from gpengine.search.selection.base import Selector


@record
class Parents(NamedTuple):
    """All that breeding may use: the population, a way to choose from it, and a way to score."""

    population: Population
    selection: Selector
    scoring: Scoring
    random: Random


class Genomes(Protocol):
    """A `@record` that gives meaning to the rows of `Population.genomes`.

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
        """Drop the nodes that are not in use, renumber the rest, and say if that was enough."""

    def create(self, population: Population, place: int, random: Random) -> None:
        """Put a random genome in this place."""

    def breed(self, parents: Parents, offspring: Records, places: Span) -> int:
        """Fill the first of these places with one breeding event, and return how many."""

    def programs_of(self, population: Population) -> Programs:
        """The individuals as an evaluator sees them."""

    def size_of(self, population: Population, individual: int) -> int: ...

    def keep_as_best(self, population: Population, individual: int) -> None: ...

    def recall_best(self, population: Population) -> None:
        """Make the phase's best genome the population's first."""

    def best_size(self) -> int:
        """The size of the run's best program, with all that earlier phases have frozen."""

    def write_best(self, codes: Records, start: int) -> int:
        """Write that program's codes from `start` on. Return where they end, or -1 if no room."""


class Representation(Component):
    # The component with the settings of its operators. Random search has no use for those.
    variation: ClassVar[type[Component]]
    # How a methods section starts. It is given the program's name and version.
    methods_text: ClassVar[str]

    @abstractmethod
    def language(self, setup: RunSetup) -> Language: ...

    @abstractmethod
    def genome_length(self, language: Language) -> int: ...

    @abstractmethod
    def program_limits(self) -> tuple[int, int]:
        """The greatest depth and size that one of a program's outputs can have."""

    @abstractmethod
    def peak_nodes(self, setup: RunSetup, language: Language) -> int:
        """About how many nodes a run needs room for, to estimate its memory."""

    @abstractmethod
    def node_bytes(self, language: Language) -> int: ...

    @abstractmethod
    def allocate(
        self, setup: RunSetup, language: Language, variation: Any, plugin: Any, nodes: int
    ) -> Genomes:
        """With room for at least so many nodes. `plugin` is a plug-in's operator, or None."""
