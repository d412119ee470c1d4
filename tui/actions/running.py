"""Actions that add experiments and runs, and that start, pause and detach the runner."""

from functools import partial
from os.path import expanduser
from pathlib import Path

from gpengine import limits
from sessions import load_study
from sessions.backends.choice import open_backend
from sessions.studies.built_in import BUILT_IN
from tui.actions.context import Action, ActionContext
from tui.dialogs.questions import Prompt, ask_for_new_file
from tui.forms.experiment_form import experiment_form
from tui.forms.parse_text import parse_whole_number
from tui.system.detach import detach
from tui.system.paths import remember_session, unused_path
from tui.views import VIEWS


async def _new_experiment(context: ActionContext) -> None:
    """Open the experiment form, filled in from the selected experiment or else the first."""
    experiments, names = context.session.experiments, context.dashboard.row.names
    stored = experiments.get(names[-1] if names else next(iter(experiments), ""))
    template = stored.settings if stored and not stored.is_imported else None
    form = experiment_form(experiments, template, context.workers)
    if submission := await context.ask(form):
        await context.add_work(context.session.add, *submission)


async def _open_study(context: ActionContext) -> None:
    hint = f"A study file to add to this session, or one of: {', '.join(BUILT_IN)}."
    known = [*sorted(map(str, Path().glob("*.toml"))), *BUILT_IN]
    prompt = Prompt("Open a study", hint, "", lambda typed: load_study(_study_name(typed)), known)
    if study := await context.ask(prompt):
        await context.add_work(context.session.add, study.experiments, study.seed)


def _study_name(typed: str) -> str:
    if not typed.strip():
        raise ValueError("Type a name. The right arrow completes it.")
    # It stays a string, because it may name a built-in study and not a file.
    return expanduser(typed.strip())  # noqa: PTH111


async def _add_runs(context: ActionContext, to_all: bool) -> None:
    names = tuple(context.dashboard.state().shown) if to_all else context.selected_names
    if not names:
        return
    recipients = f"each of the {len(names):,} shown" if to_all else " and ".join(names)
    hint = (
        f"Runs to add to {recipients}. "
        "Verdicts need more evidence once runs are added to a result that has been seen."
    )
    suggested = str(context.session.experiments[names[0]].settings.runs)
    parse = partial(parse_whole_number, least=1, most=limits.RUNS)
    if more := await context.ask(Prompt("Add runs", hint, suggested, parse)):
        await context.add_work(context.session.add_runs, names, more)


async def _pause(context: ActionContext) -> None:
    context.paused = True
    await context.run_blocking(context.runner.pause)


async def _resume(context: ActionContext) -> None:
    context.paused = False
    await context.run_blocking(context.runner.start)


async def _detach(context: ActionContext) -> None:
    context.paused = True
    await context.run_blocking(detach, context.session, context.runner)
    context.notify("It now runs in the background. You can quit and log out.")


async def _take_over(context: ActionContext, keep_running: bool) -> None:
    """Make the other gptui release the session, and become its writer."""
    await context.run_blocking(context.session.claim, True)
    await context.run_blocking(context.runner.watcher.look)
    if keep_running:
        await _resume(context)
    else:
        await _pause(context)


async def _choose_workers(context: ActionContext) -> None:
    def parse(text: str) -> tuple[int | None, str | None]:
        """The number of threads and the scheduler's address, one of which is None."""
        if ":" in text:
            return None, text.strip()
        return parse_whole_number(text, 1, limits.WORKERS), None

    hint = "How many threads to use here, or a Dask scheduler's address, such as tcp://host:8786."
    current = context.runner.backend.options[0].partition("=")[2]
    if choice := await context.ask(Prompt("Workers", hint, current, parse)):
        await context.run_blocking(lambda: context.runner.move_to(open_backend(*choice)))


async def _save_as(context: ActionContext) -> None:
    current = context.session.path or Path("session")
    suggested = unused_path(current.stem, current.parent)
    if path := await ask_for_new_file(context.app, "Save as", suggested):
        await context.run_blocking(context.session.save_as, path)
        remember_session(path)
        await context.run_blocking(context.runner.watcher.look)
        await context.run_blocking(context.runner.pause if context.paused else context.runner.start)


def _can_resume(context: ActionContext) -> bool:
    dashboard = context.dashboard
    return not (dashboard.has_active_runs or dashboard.is_following) and context.has_runs_to_do


NEW = Action(
    "n",
    "New",
    "Set up an experiment or a sweep, from a copy of this one",
    _new_experiment,
    in_footer=("Experiments", "Live"),
)
RESUME = Action(
    "p",
    "Resume",
    "Do the unfinished runs",
    _resume,
    in_footer=VIEWS,
    when=_can_resume,
)
ACTIONS = [
    NEW,
    Action(
        "p",
        "Pause",
        "Stop for now; finished runs are saved",
        _pause,
        in_footer=VIEWS,
        when=lambda context: context.dashboard.has_active_runs,
    ),
    RESUME,
    Action(
        "p",
        "Stop",
        "Stop the gptui that is running this session",
        partial(_take_over, keep_running=False),
        in_footer=VIEWS,
        when=lambda context: context.dashboard.is_following,
    ),
    Action(
        "d",
        "Take over",
        "Have the other gptui stop, and go on here",
        partial(_take_over, keep_running=True),
        in_footer=VIEWS,
        when=lambda context: context.dashboard.is_following,
    ),
    Action(
        "d",
        "Detach",
        "Go on in the background, so that you can log out",
        _detach,
        in_footer=("Experiments", "Live"),
        when=lambda context: not context.dashboard.is_following and context.has_runs_to_do,
    ),
    Action("W", "Workers", "Change the number of workers, or use a cluster", _choose_workers),
    Action(
        "a",
        "Add",
        "Add runs to the chosen experiment or pair",
        partial(_add_runs, to_all=False),
        in_footer=("Experiments",),
    ),
    Action(
        "A", "Add to all", "Add runs to every experiment shown", partial(_add_runs, to_all=True)
    ),
    Action("O", "Open study", "Add the experiments of a study file", _open_study),
    Action("s", "Save as", "Copy the session to a new file, and go on there", _save_as),
]
