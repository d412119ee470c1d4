"""Each experiment's set-up and progress."""

from rich.text import Text

from sessions.figures import count, duration
from sessions.runner import Progress
from sessions.sentences import describe_setup
from sessions.stored import StoredExperiment
from tui.views.page import NO_EXPERIMENTS, Choices, Column, Page, Row, fitted, lines, selection

BAR_WIDTH = 20


def experiments_page(progress: Progress, choices: Choices) -> Page:
    experiments = progress.experiments
    if not experiments:
        return Page(Text(NO_EXPERIMENTS))
    width = choices.width - BAR_WIDTH - 1
    selected = selection(list(experiments), choices)
    runs = f"{progress.saved:,} of {count(progress.planned, 'run')}"
    return Page(
        caption=Text(f"{count(len(experiments), 'experiment')}, {runs} done"),
        columns=(Column("Experiment", width), Column("Runs", BAR_WIDTH, right=True)),
        rows=tuple(_row(stored, progress, width) for stored in experiments.values()),
        row_height=2,
        detail=_detail(experiments[selected], progress),
    )


def _row(stored: StoredExperiment, progress: Progress, width: int) -> Row:
    planned = stored.settings.runs
    filled = BAR_WIDTH * stored.saved // planned
    state = "failed  " if stored.name in progress.failures else "done  " if stored.finished else ""
    return Row(
        (stored.name,),
        (
            Text.assemble(
                (fitted(stored.name, width), "bold"), "\n", (describe_setup(stored.settings), "dim")
            ),
            Text.assemble(
                f"{state}{stored.saved:,}/{planned:,}\n",
                ("━" * filled, "green"),
                ("─" * (BAR_WIDTH - filled), "dim"),
            ),
        ),
    )


def _detail(stored: StoredExperiment, progress: Progress) -> Text:
    settings, failure = stored.settings, progress.failures.get(stored.name)
    individuals, seconds = stored.runs["individuals"].sum(), stored.runs["cpu_seconds"].sum()
    functions = " ".join(each.name for each in settings.function_set)
    return lines(
        Text.assemble((fitted(stored.name, 60), "bold"), f": {describe_setup(settings)}"),
        f"Population {settings.population:,}, generations 0 to {settings.generations:,}, "
        f"depth {settings.max_depth}, functions {functions}",
        f"Baseline: {settings.baseline}" if settings.baseline else "",
        f"{individuals:,} individuals processed, in {duration(seconds)} of CPU time",
        Text(f"Stopped: {failure}", "bold red") if failure else "",
    )
