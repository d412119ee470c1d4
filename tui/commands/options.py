"""What the commands share: their options, their output, and how they report bad input."""

import annotationlib
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, NoReturn, TextIO

import typer

from gpengine import InputError
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from gpengine.stats.options import Cost, Method
from sessions.exports import Format
lazy from gpengine.stats import Analysis
lazy from sessions import Session
lazy from sessions.analysis.pooling import named
lazy from sessions.exports.document import Document
lazy from sessions.plots.subject import Subject
lazy from sessions.plugins import load_installed_plugins, load_plugin

BAD_INPUT = 2
MOST_WORKERS = 4096

SessionPath = Annotated[Path, typer.Argument(metavar="SESSION", help="A .gpsession file.")]
Baseline = Annotated[str, typer.Argument(help="The experiment to beat.")]
Candidate = Annotated[str, typer.Argument(help="The experiment that may beat it.")]
SweepName = Annotated[str, typer.Argument(help="The sweep's name, without the brackets.")]
Names = Annotated[list[str] | None, typer.Argument(help="Experiments or sweeps. [default: all]")]
BaselineOption = Annotated[str | None, typer.Option(help="One baseline, in place of their own.")]
FormatOption = Annotated[Format, typer.Option(help="How to write it.")]
MeasureOption = Annotated[Measure, typer.Option(help="What the verdict rests on.")]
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
    load_installed_plugins()
    for file in files or ():
        load_plugin(file)


def optional(kind: Any, help: str) -> Any:
    """An option whose default, and whose limits, are those of the setting with its name."""
    return Annotated[kind | None, typer.Option(help=help)]


ANALYSIS_OPTIONS = {
    "cost": optional(Cost, "The unit of effort."),
    "confidence": optional(float, "The level of intervals. [default: 0.95]"),
    "z": optional(float, "The chance of a solution that E has to buy. [default: 0.99]"),
    "method": optional(Method, "The interval for E."),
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
            with reporting_bad_input():
                chosen = given(**{name: arguments.pop(name) for name in names})
                command(analysis=Analysis.checked(chosen), **arguments)

        own = inspect.signature(
            command, annotation_format=annotationlib.Format.FORWARDREF
        ).parameters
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
    analysis: Analysis,
    measure: Measure = DEFAULT_MEASURE,
    baseline: str | None = None,
) -> Iterator[Subject]:
    with Session.read(path) as session:
        if not (chosen := named(session.experiments, names or list(session.experiments))):
            fail(f"{path} has no experiments")
        yield Subject(session, chosen, analysis, measure, baseline)


def show(document: Document, format: Format) -> None:
    with standard_output() as output:
        output.write(format.write(document))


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
    try:
        yield
    except InputError as error:
        fail(str(error))


def fail(message: str, status: int = BAD_INPUT) -> NoReturn:
    print(f"gptui: {message}", file=sys.stderr)
    raise typer.Exit(status)
