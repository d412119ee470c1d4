"""The commands that reason about runs which were not done here."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gpengine.stats.measures import DEFAULT_MEASURE
from sessions.exports import Format
from tui.commands.options import (
    USUAL,
    FormatOption,
    MeasureOption,
    SessionPath,
    WorkersOption,
    fail,
    given,
    show,
    with_analysis,
)
from tui.forms.typed_text import list_items
lazy import sessions
lazy from gpengine.stats import QuotedResult
lazy from gpengine.stats.model import GivenCurve
lazy from sessions import Session
lazy from sessions.exports.plan import plan_document
lazy from sessions.exports.quoted import quoted_document
lazy from sessions.exports.reliability import reliability_document, resampling_document

if TYPE_CHECKING:  # A lazy import would be loaded when the options are read.
    from gpengine.stats import Analysis

commands = typer.Typer()


@commands.command()
@with_analysis(*USUAL)
def plan(
    session: SessionPath,
    experiment: Annotated[str, typer.Argument(help="An experiment, or the baseline of a pair.")],
    analysis: Analysis,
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
    aims = sessions.Aims.checked(given(precision=precision, detect=detect, measure=measure))
    names = [experiment, candidate] if candidate else [experiment]
    with sessions.Session.read(session) as opened:
        show(plan_document(sessions.plan(opened, names, aims, analysis, workers), analysis), format)


@commands.command()
@with_analysis(*USUAL)
def reliability(
    analysis: Analysis,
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
        settings = GivenCurve.checked(given(curve=list_items(curve), population=population))
        show(reliability_document(settings.model, analysis), format)
    elif session and experiment and curve is None and population is None:
        with Session.read(session) as opened:
            show(resampling_document(opened.experiments[experiment], analysis), format)
    else:
        fail("give either a session and an experiment, or --curve")


@commands.command()
@with_analysis("confidence", "z", "round_up")
def calc(
    analysis: Analysis,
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
    lists = given(runs=runs, population=population, generation=generation)
    lists |= given(successes=successes or None, effort=effort or None)
    if (count := max(map(len, lists.values()))) > 2:
        fail("give an option once, or twice for two results")
    results = [
        QuotedResult.checked(
            {key: values[end] for key, values in lists.items()} | {"z": analysis.z}
        )
        for end in (0, -1)[:count]
    ]
    show(quoted_document(results, analysis), format)
