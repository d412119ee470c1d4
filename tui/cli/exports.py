"""The commands `plot`, `methods` and `export`, which write for a paper or for other tools."""

import sys
from dataclasses import replace
from pathlib import Path
from shutil import get_terminal_size
from typing import Annotated, Any, Literal

import typer
lazy from rich.console import Console

from gpengine.stats.measures import DEFAULT_MEASURE
from sessions.formats import Format
from sessions.plots import OF_ONE_EXPERIMENT, PLOTS
from tui.cli.analysis_options import AnalysisCommand, VerdictCommand
from tui.cli.options import (
    BaselineOption,
    FormatOption,
    MeasureOption,
    Names,
    RunOption,
    SessionPath,
    fail,
    open_scope,
    print_document,
    standard_output,
)
lazy from sessions.exports.files import PLOT_SUFFIXES, check_suffix, save_folder, save_plot
lazy from sessions.exports.generations import write_generations
lazy from sessions.exports.ioh_log import ioh_files
lazy from sessions.exports.model_files import formula_text, latex_paragraph
lazy from sessions.exports.runs import write_runs
lazy from sessions.exports.splits import write_splits
lazy from sessions.exports.study_file import plugin_source, study_text
lazy from sessions.formats.numbers import listed
lazy from sessions.models.model import best_model
lazy from sessions.plots.text.render import as_text
lazy from sessions.reports.methods import methods_document

commands = typer.Typer()

Kind: Any = Literal[*PLOTS]  # The kinds of plot, for Typer to offer as choices.


@commands.command(cls=VerdictCommand)
def plot(
    context: typer.Context,
    session: SessionPath,
    kind: Kind,
    experiments: Names = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .pdf, .svg or .png file.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    baseline: BaselineOption = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    run: Annotated[
        int | None, typer.Option(help="For a plot of one run. [default: 1, or a model's fittest]")
    ] = None,
) -> None:
    """Draw a plot here, or in a file, and print its caption."""
    if output:
        check_suffix(output, PLOT_SUFFIXES)
    with open_scope(session, experiments, context.obj, measure, baseline) as scope:
        if kind in OF_ONE_EXPERIMENT and len(scope.names) > 1:
            fail(f"the {kind} plot is of one experiment; name it")
        figure = PLOTS[kind](replace(scope, run=run))
    if output:
        may_replace = output.exists() and (force or _agrees_to_replace(output))
        save_plot(figure, output, replace=may_replace)
    with standard_output() as stream:
        if not output:
            width, height = get_terminal_size()
            for line in as_text(figure, width, height - 6):
                Console(file=stream, width=width).print(line, no_wrap=True)
        print(figure.caption, file=stream)


def _agrees_to_replace(path: Path) -> bool:
    if not sys.stdin.isatty():
        fail(f"{path} already exists; --force replaces it")
    return typer.confirm(f"Replace {path}?", err=True)


@commands.command(cls=VerdictCommand)
def methods(
    context: typer.Context,
    session: SessionPath,
    experiments: Names = None,
    baseline: BaselineOption = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    format: FormatOption = Format.TABLE,
) -> None:
    """Write a methods section, from the settings and the statistics used."""
    with open_scope(session, experiments, context.obj, measure, baseline) as scope:
        print_document(methods_document(scope), format)


@commands.command(cls=AnalysisCommand)
def export(
    context: typer.Context,
    session: SessionPath,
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
    splits: Annotated[bool, typer.Option("--splits", help="CSV of each run's test rows.")] = False,
    python: Annotated[bool, typer.Option("--python", help="A run's program, as a module.")] = False,
    formula: Annotated[bool, typer.Option("--formula", help="Its formula, for SymPy.")] = False,
    latex: Annotated[bool, typer.Option("--latex", help="Its formula, as LaTeX.")] = False,
    run: RunOption = None,
) -> None:
    """Write a session's data or a run's model, to standard output or a folder."""
    kinds = (
        "runs",
        "generations",
        "study",
        "plugin",
        "ioh",
        "splits",
        "python",
        "formula",
        "latex",
    )
    if sum(bool(context.params[kind]) for kind in kinds) != 1:
        fail(f"say what to export, with one of {listed([f'--{kind}' for kind in kinds])}")
    is_model = python or formula or latex
    if run is not None and not is_model:
        fail("--run goes with --python, --formula or --latex")
    with open_scope(session, experiments, context.obj) as scope, standard_output() as output:
        if is_model:
            if len(scope.names) > 1:
                fail("a model comes from one experiment; name it")
            model = best_model(scope.session, scope.names[0], run)
            write = formula_text if formula else latex_paragraph
            output.write(model.python if python else write(model))
        elif ioh:
            save_folder(ioh_files(scope.session, scope.experiments), ioh)
        elif generations:
            write_generations(scope.session, scope.experiments, output)
        elif plugin:
            output.write(plugin_source(scope.experiments))
        elif study:
            output.write(study_text(scope.session.experiments, scope.names))
        elif splits:
            write_splits(scope.experiments, output)
        else:
            write_runs(scope.experiments, output)
