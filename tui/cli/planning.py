"""The commands `plan`, `reliability` and `calc`, which estimate without doing any runs."""

from pathlib import Path
from typing import Annotated

import typer

from gpengine.stats.measures import DEFAULT_MEASURE
from sessions.formats import Format
from tui.cli.analysis_options import CalculatorCommand, EffortCommand
from tui.cli.options import (
    FormatOption,
    MeasureOption,
    SessionPath,
    WorkersOption,
    fail,
    given_options,
    options_for,
    print_document,
)
from tui.forms.parse_text import list_items
lazy import sessions
lazy from gpengine.stats import QuotedResult
lazy from gpengine.stats.model import GivenCurve
lazy from sessions import Session
lazy from sessions.reports.plan import plan_document
lazy from sessions.reports.published_results import quoted_document
lazy from sessions.reports.reliability import reliability_document, resampling_document

commands = typer.Typer()


@commands.command(cls=EffortCommand)
def plan(
    context: typer.Context,
    session: SessionPath,
    experiment: Annotated[str, typer.Argument(help="An experiment, or the baseline of a pair.")],
    candidate: Annotated[str | None, typer.Argument(help="The other of the pair.")] = None,
    precision: Annotated[
        float | None, typer.Option(help="The interval's reach, as a factor. [default: 1.2]")
    ] = None,
    detect: Annotated[
        float | None, typer.Option(help="The ratio to detect. [default: 1.5]")
    ] = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    workers: WorkersOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Estimate how many more runs an answer takes, and how long."""
    aims = options_for(sessions.Aims, context)
    names = [experiment, candidate] if candidate else [experiment]
    with sessions.Session.read(session) as opened:
        estimate = sessions.plan(opened, names, aims, context.obj, workers)
        print_document(plan_document(estimate, context.obj), format)


@commands.command(cls=EffortCommand)
def reliability(
    context: typer.Context,
    session: Annotated[Path | None, typer.Argument(help="A .gpsession file.")] = None,
    experiment: Annotated[str | None, typer.Argument(help="The experiment to resample.")] = None,
    curve: Annotated[
        str | None, typer.Option(metavar="P0,P1,...", help="A P(i) curve, in place of a session.")
    ] = None,
    population: Annotated[int | None, typer.Option(help="For --curve. [default: 500]")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show how far E can be trusted at 25 to 500 runs."""
    if curve is not None and not session:
        settings = GivenCurve.checked(given_options(curve=list_items(curve), population=population))
        print_document(reliability_document(settings.model, context.obj), format)
    elif session and experiment and curve is None and population is None:
        with Session.read(session) as opened:
            print_document(resampling_document(opened.experiments[experiment], context.obj), format)
    else:
        fail("give either a session and an experiment, or --curve")


@commands.command(cls=CalculatorCommand)
def calc(
    context: typer.Context,
    runs: Annotated[list[int], typer.Option(help="The number of runs.")],
    population: Annotated[list[int], typer.Option(help="The population size.")],
    generation: Annotated[list[int], typer.Option(help="The generation j, counted from 0.")],
    successes: Annotated[list[int] | None, typer.Option(help="The runs solved by j.")] = None,
    effort: Annotated[list[float] | None, typer.Option(help="E, if successes are unknown.")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Put Walker's published interval on a paper's effort.

    For the ratio of two results, give an option twice: the baseline's value, then the candidate's.
    """
    lists = {
        key: values
        for key, values in context.params.items()
        if key in QuotedResult.model_fields and values
    }
    count = max(map(len, lists.values()))
    if count > 2:
        fail("give an option once, or twice for two results")
    # An option that is given once is both the first and the last, so it serves both results.
    positions = [0, -1] if count == 2 else [0]
    results = []
    for position in positions:
        quoted = {key: values[position] for key, values in lists.items()}
        results.append(QuotedResult.checked(quoted | {"z": context.obj.z}))
    print_document(quoted_document(results, context.obj), format)
