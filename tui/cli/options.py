"""What the commands share: their options, their output, and how they report bad input."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NoReturn, TextIO

import typer

from gpengine import InputError, limits
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from sessions.formats import Format
lazy from gpengine.schema.settings import Settings
lazy from gpengine.stats import Analysis
lazy from sessions import Session
lazy from sessions.analysis.pooling import named
lazy from sessions.analysis.scope import AnalysisScope
lazy from sessions.formats.document import Document
lazy from sessions.plugins import load_installed_plugins, load_plugin

BAD_INPUT = 2

SessionPath = Annotated[Path, typer.Argument(metavar="SESSION", help="A .gpsession file.")]
Baseline = Annotated[str, typer.Argument(help="The experiment to beat.")]
Candidate = Annotated[str, typer.Argument(help="The experiment that may beat it.")]
SweepName = Annotated[str, typer.Argument(help="The sweep's name, without the brackets.")]
Names = Annotated[list[str] | None, typer.Argument(help="Experiments or sweeps. [default: all]")]
BaselineOption = Annotated[str | None, typer.Option(help="One baseline, in place of their own.")]
FormatOption = Annotated[Format, typer.Option(help="How to write it.")]
MeasureOption = Annotated[Measure, typer.Option(help="What the verdict rests on.")]
RunOption = Annotated[
    int | None, typer.Option(help="The run. [default: that with the least training error]")
]
WorkersOption = Annotated[
    int | None,
    typer.Option(min=1, max=limits.WORKERS, metavar="N", help="Threads. [default: one a core]"),
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, to do the runs.")
]
PluginOption = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE", help="A Python file of your own plug-ins, to be run."),
]


def load_plugins(files: list[Path] | None) -> None:
    """Load the installed plug-ins, and then those in the files."""
    load_installed_plugins()
    for file in files or ():
        load_plugin(file)


def given_options(**options: Any) -> dict[str, Any]:
    """The options that the user gave, so that the others keep their defaults."""
    return {name: value for name, value in options.items() if value is not None}


@contextmanager
def open_scope(
    path: Path,
    names: list[str] | None,
    analysis: Analysis,
    measure: Measure = DEFAULT_MEASURE,
    baseline: str | None = None,
) -> Iterator[AnalysisScope]:
    """Open a session to read, and yield the named experiments, or all, ready for analysis."""
    with Session.read(path) as session:
        selected = named(session.experiments, names or list(session.experiments))
        if not selected:
            fail(f"{path} has no experiments")
        yield AnalysisScope(session, selected, analysis, measure, baseline)


def print_document(document: Document, format: Format) -> None:
    with standard_output() as output:
        output.write(format.write(document))


@contextmanager
def standard_output() -> Iterator[TextIO]:
    """Yield standard output. A closed pipe is ignored, and any other write error is reported."""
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
    """Turn an `InputError` in the block into a one-line message and exit status 2."""
    try:
        yield
    except InputError as error:
        fail(str(error))


def fail(message: str, status: int = BAD_INPUT) -> NoReturn:
    """Print the message to standard error, and end the command with this exit status."""
    print(f"gptui: {message}", file=sys.stderr)
    raise typer.Exit(status)


def options_for[Model: Settings](model: type[Model], context: typer.Context, **more: Any) -> Model:
    """The settings that a command's options give. Each option has the name of its setting."""
    options = {key: value for key, value in context.params.items() if key in model.model_fields}
    return model.checked(given_options(**options | more))
