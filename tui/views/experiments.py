"""The Experiments view: each experiment's settings and a progress bar of its runs."""

from rich.text import Text

from gpengine.settings.components import unused_keys
from sessions.experiments.descriptions import describe_setup, setting_text
from sessions.experiments.differences import differing_keys
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import count, duration
from sessions.formats.text_fitting import fitted
from sessions.reports.differences import differences_document
from sessions.reports.preview import describe_data
from sessions.running.progress import Progress
from tui.views.page import Column, Page, Row, ViewState, lines

BAR_WIDTH = 24


def experiments_page(state: ViewState) -> Page:
    progress, shown = state.progress, list(state.shown.values())
    width = state.options.width - BAR_WIDTH - 1
    runs = f"{progress.saved:,} of {count(progress.planned, 'run')}"
    deleted = progress.experiments.deleted
    undo = f"; u brings back {fitted(deleted[-1].name, 20)}" if deleted else ""
    return Page(
        caption=Text(f"{count(len(progress.experiments), 'experiment')}, {runs} done{undo}"),
        columns=(Column("Experiment", width), Column("Runs", BAR_WIDTH, right=True)),
        rows=len(shown),
        selected_index=shown.index(state.selected),
        row_at=lambda index: Row((shown[index].name,)),
        cells=lambda index: _cells(shown[index], progress, width),
        row_height=2,
        detail=_detail(state.selected, progress),
        document=lambda: differences_document(shown),
    )


def _cells(stored: StoredExperiment, progress: Progress, width: int) -> list[Text]:
    planned = stored.settings.runs
    filled = BAR_WIDTH * stored.saved // planned
    status = _status(stored, progress)
    return [
        Text.assemble(
            (fitted(stored.name, width), "bold"),
            (f"  {stored.note}", "italic"),
            "\n",
            (describe_setup(stored.settings, beside=progress.experiments.oldest.settings), "dim"),
        ),
        Text.assemble(
            f"{status}  {stored.saved:,}/{planned:,}\n".lstrip(),
            ("━" * filled, "green"),
            ("─" * (BAR_WIDTH - filled), "dim"),
        ),
    ]


def _status(stored: StoredExperiment, progress: Progress) -> str:
    if stored.name in progress.failures:
        return "failed"
    if stored.finished:
        return "done"
    return "cancelled" if stored.cancelled else ""


def _detail(stored: StoredExperiment, progress: Progress) -> Text:
    settings, failure = stored.settings, progress.failures.get(stored.name)
    individuals, seconds = stored.runs["individuals"].sum(), stored.runs["cpu_seconds"].sum()
    cpu_time = "" if stored.is_imported else f", in {duration(seconds)} of CPU time"
    has_depth = "max_depth" not in unused_keys(settings)
    depth, against = f"depth {setting_text(settings, 'max_depth')}, " if has_depth else "", ""
    if settings.baseline:
        baseline = progress.experiments[settings.baseline].settings
        changes = (
            f"{key.replace('_', ' ')} {setting_text(baseline, key)} → {setting_text(settings, key)}"
            for key in differing_keys([baseline, settings])
        )
        alike = "no known difference" if stored.is_imported else "the same settings"
        against = f"Against {baseline.name}: {'; '.join(changes) or alike}"
    return lines(
        Text(f"Stopped: {failure}", "bold red") if failure else "",
        Text.assemble((fitted(stored.name, 60), "bold"), f": {describe_setup(settings)}"),
        Text(stored.note, "italic"),
        f"Population {settings.population:,}, generations 0 to {settings.last_generation:,}, "
        f"{depth}functions {setting_text(settings, 'functions')}",
        f"The data is {describe_data(settings.problem)}" if settings.problem.data else "",
        against,
        f"{individuals:,} individuals processed{cpu_time}",
    )
