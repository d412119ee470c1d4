"""The commands that take a session out to a paper, or to other tools."""

import sys
from dataclasses import replace
from pathlib import Path
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
lazy from rich.console import Console

from gpengine.stats.measures import DEFAULT_MEASURE
from sessions.exports import Format
from sessions.plots import PLOTS
from tui.commands.options import (
    USUAL,
    BaselineOption,
    FormatOption,
    MeasureOption,
    Names,
    SessionPath,
    fail,
    opened_subject,
    show,
    standard_output,
    with_analysis,
)
lazy from sessions.exports.files import PLOT_SUFFIXES, check_suffix, save_folder, save_plot
lazy from sessions.exports.generations import write_generations
lazy from sessions.exports.ioh_log import ioh_files
lazy from sessions.exports.methods import methods_document
lazy from sessions.exports.runs import write_runs
lazy from sessions.exports.study_file import plugin_source, study_text
lazy from sessions.plots.as_text import as_text

if TYPE_CHECKING:  # A lazy import would be loaded when the options are read.
    from gpengine.stats import Analysis

commands = typer.Typer()

Kind: Any = Literal[*PLOTS]


@commands.command()
@with_analysis(*USUAL, "margin")
def plot(
    session: SessionPath,
    kind: Kind,
    analysis: Analysis,
    experiments: Names = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .pdf, .svg or .png file.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    baseline: BaselineOption = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    run: Annotated[int, typer.Option(help="The run, for the plot of one.")] = 1,
) -> None:
    """Draw a plot here, or in a file, and print its caption."""
    if output:
        check_suffix(output, PLOT_SUFFIXES)
    with opened_subject(session, experiments, analysis, measure, baseline) as subject:
        if kind in ("performance", "hand-overs", "run") and len(subject.names) > 1:
            fail(f"the {kind} plot is of one experiment; name it")
        made = PLOTS[kind](replace(subject, run=run))
    if output:
        save_plot(made, output, replace=output.exists() and (force or _agrees_to_replace(output)))
    with standard_output() as stream:
        width, height = get_terminal_size()
        for line in [] if output else as_text(made, width, height - 6):
            Console(file=stream, width=width).print(line, no_wrap=True)
        print(made.caption, file=stream)


def _agrees_to_replace(path: Path) -> bool:
    if not sys.stdin.isatty():
        fail(f"{path} already exists; --force replaces it")
    return typer.confirm(f"Replace {path}?", err=True)


@commands.command()
@with_analysis(*USUAL, "margin")
def methods(
    session: SessionPath,
    analysis: Analysis,
    experiments: Names = None,
    baseline: BaselineOption = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    format: FormatOption = Format.TABLE,
) -> None:
    """Write a methods section, from the settings and the statistics used."""
    with opened_subject(session, experiments, analysis, measure, baseline) as subject:
        show(methods_document(subject), format)


@commands.command()
@with_analysis()
def export(
    session: SessionPath,
    analysis: Analysis,
    experiments: Names = None,
    runs: Annotated[bool, typer.Option("--runs", help="CSV, with a row for each run.")] = False,
    generations: Annotated[
        bool, typer.Option("--generations", help="CSV, with a row for each generation of each run.")
    ] = False,
    study: Annotated[bool, typer.Option("--study", help="A study file to repeat them.")] = False,
    plugin: Annotated[bool, typer.Option("--plugin", help="Their plug-in's source.")] = False,
    ioh: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="A log for IOHanalyzer, in a new folder.")
    ] = None,
) -> None:
    """Write a session's data, to standard output or a folder."""
    if [runs, generations, study, plugin, bool(ioh)].count(True) != 1:
        fail("say what to export, with one of --runs, --generations, --study, --plugin and --ioh")
    with opened_subject(session, experiments, analysis) as subject, standard_output() as output:
        if ioh:
            save_folder(ioh_files(subject.session, subject.experiments), ioh)
        elif generations:
            write_generations(subject.session, subject.experiments, output)
        elif plugin:
            output.write(plugin_source(subject.experiments))
        elif study:
            output.write(study_text(subject.session.experiments, subject.names))
        else:
            write_runs(subject.experiments, output)
