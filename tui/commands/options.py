"""What the commands share: their options, their output, and how they report bad input."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NoReturn, TextIO

import typer

if TYPE_CHECKING:
    from gpengine.stats import Analysis
    from sessions.exports.document import Document
    from sessions.plots import Subject

BAD_INPUT = 2
MOST_WORKERS = 4096

SessionPath = Annotated[Path, typer.Argument(metavar="SESSION", help="A .gpsession file.")]
Baseline = Annotated[str, typer.Argument(help="The experiment to beat.")]
Candidate = Annotated[str, typer.Argument(help="The experiment that may beat it.")]
SweepName = Annotated[str, typer.Argument(help="The sweep's name, without the brackets.")]
Names = Annotated[list[str] | None, typer.Argument(help="Experiments or sweeps. [default: all]")]
BaselineOption = Annotated[str | None, typer.Option(help="One baseline, in place of their own.")]
FormatOption = Annotated[
    Literal["table", "json", "csv", "markdown", "latex"], typer.Option(help="How to write it.")
]
MeasureOption = Annotated[
    Literal[
        "effort_ratio", "success_effort_ratio", "efficiency_ratio", "final_error", "test_error"
    ],
    typer.Option(help="What the verdict rests on."),
]
WorkersOption = Annotated[
    int | None,
    typer.Option(min=1, max=MOST_WORKERS, metavar="N", help="Threads. [default: one a core]"),
]


SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, to do the runs.")
]
PluginOption = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE", help="A Python file of your own pieces, to be run."),
]


def load_plugins(files: list[Path] | None) -> None:
    from sessions.plugins import load_installed_plugins, load_plugin

    load_installed_plugins()
    for file in files or ():
        load_plugin(file)


def optional(kind: Any, help: str) -> Any:
    """An option whose default, and whose limits, are those of the setting with its name."""
    return Annotated[kind | None, typer.Option(help=help)]


ANALYSIS_OPTIONS = {
    "cost": optional(Literal["individuals", "adjusted", "goal_only"], "The unit of effort."),
    "confidence": optional(float, "The level of intervals. [default: 0.95]"),
    "z": optional(float, "The chance of a solution that E has to buy. [default: 0.99]"),
    "method": optional(
        Literal["robust", "strict", "wilson", "beta", "normal", "bootstrap"], "The interval for E."
    ),
    "round_up": Annotated[bool | None, typer.Option("--round-up", help="Round R up, as Koza did.")],
    "margin": optional(float, "Call a pair equivalent within this factor, such as 1.25."),
    "best_of": optional(int, "N, for the expected best of N runs. [default: 10]"),
    "budget": optional(float, "The cost at which effective measures are stated."),
}
USUAL = ("cost", "confidence", "z", "method", "round_up")

Command = Callable[..., None]


def with_analysis(*names: str) -> Callable[[Command], Command]:
    """Give a command these options, which reach it as one `analysis`, and report its bad input."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def parse_and_call(**arguments: Any) -> None:
            from gpengine.stats import Analysis

            with reporting_bad_input():
                chosen = given(**{name: arguments.pop(name) for name in names})
                command(analysis=Analysis.checked(chosen), **arguments)

        own = inspect.signature(command).parameters
        parameters = [each for name, each in own.items() if name != "analysis"] + [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=None,
                annotation=ANALYSIS_OPTIONS[name],
            )
            for name in names
        ]
        parse_and_call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        parse_and_call.__annotations__ = {each.name: each.annotation for each in parameters}
        return parse_and_call

    return decorate


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@contextmanager
def opened_subject(
    path: Path,
    names: list[str] | None,
    analysis: "Analysis",
    measure: str = "effort_ratio",
    baseline: str | None = None,
) -> Iterator["Subject"]:
    from gpengine.stats.measures import Measure
    from sessions import Session
    from sessions.analysis.pooling import named
    from sessions.plots import Subject

    with Session.read(path) as session:
        if not (chosen := named(session.experiments, names or list(session.experiments))):
            fail(f"{path} has no experiments")
        yield Subject(session, chosen, analysis, Measure(measure), baseline)


def show(document: "Document", format: str) -> None:
    from sessions.exports import FORMATS

    with standard_output() as output:
        output.write(FORMATS[format](document))


@contextmanager
def standard_output() -> Iterator[TextIO]:
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as error:
        # Otherwise Python would try to flush again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            fail(f"the output cannot be written: {error.strerror}")


@contextmanager
def reporting_bad_input() -> Iterator[None]:
    from gpengine import InputError

    try:
        yield
    except InputError as error:
        fail(str(error))


def fail(message: str, status: int = BAD_INPUT) -> NoReturn:
    print(f"gptui: {message}", file=sys.stderr)
    raise typer.Exit(status)
