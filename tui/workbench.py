"""The screen of an open session, and what its keys do."""

import asyncio
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import getters, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import DataTable, Footer

from gpengine import InputError, limits
from gpengine.stats.analysis import Cost
from gpengine.stats.measures import Measure
from sessions import Session
from sessions.runner import Runner
from tui.board import Board
from tui.dialogs import Choice, Prompt, ask_for_new_file
from tui.experiment_form import experiment_form
from tui.help import Help
from tui.ordered_keys import OrderedKeysApp
from tui.paths import note_recent, unused_path
from tui.tools import TOOLS, Bench
from tui.typed_text import list_items, whole_number

ONLY_IN_VIEWS = {
    "choose_generations": {"Live"},
    "choose_baseline": {"Compare"},
    "next_measure": {"Compare"},
    "next_cost": {"Live", "Compare"},
}


class Workbench(Screen[None]):
    app = getters.app(OrderedKeysApp)

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "view('Experiments')", show=False),
        Binding("2", "view('Live')", show=False),
        Binding("3", "view('Compare')", show=False),
        Binding("n", "new_experiment", "New", tooltip="Set up an experiment like the chosen one"),
        Binding("p", "pause", "Pause", tooltip="Stop for now; finished runs are saved"),
        Binding("p", "resume", "Resume", tooltip="Do the unfinished runs"),
        Binding("a", "add_runs(False)", "Add", tooltip="Add runs to the chosen row"),
        Binding("A", "add_runs(True)", show=False),
        Binding("g", "choose_generations", "Generations", tooltip="Choose the columns of P"),
        Binding("b", "choose_baseline", "Baseline", tooltip="Compare all with one experiment"),
        Binding("m", "next_measure", "Measure", tooltip="Compare on another measure"),
        Binding("c", "next_cost", "Cost", tooltip="Individuals, or adjusted for the cases scored"),
        Binding("s", "save_as", "Save as", tooltip="Copy the session to a new file"),
        Binding("x", "choose_tool", "More", tooltip="The other analyses"),
        *(Binding(tool.key, f"use_tool({n})", show=False) for n, tool in enumerate(TOOLS)),
        Binding("w", "app.close_session", show=False),
        Binding("question_mark", "help", "Help"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, session: Session, workers: int | None, start: bool) -> None:
        super().__init__()
        self.session = session
        self.runner = Runner(session, workers)
        self._board = Board(session, self.runner)
        self._paused = self._has_runs_to_do and not start
        self._workers = workers
        self._warned_of_loss = False

    def compose(self) -> ComposeResult:
        yield self._board
        yield Footer(compact=True)

    def on_mount(self) -> None:
        if self.session.path:
            note_recent(self.session.path)
        if not self.session.experiments:
            self.action_new_experiment()
        elif not self._paused:
            self.action_resume()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "pause":
            return self._board.runs_going
        if action == "resume":
            return not self._board.runs_going and self._has_runs_to_do
        return action not in ONLY_IN_VIEWS or self._board.view in ONLY_IN_VIEWS[action]

    async def try_to_close(self) -> bool:
        """Stop and save. If saving fails, give the user one chance to save elsewhere."""
        try:
            await asyncio.to_thread(self.runner.pause)
        except InputError as error:
            if not self._warned_of_loss:
                self._warned_of_loss = True
                warning = f"{error}. If you leave now, the unsaved runs will be done again later."
                self.notify(warning, severity="error", markup=False)
                self._board.choose()
                return False
        await asyncio.to_thread(self.close_now)
        return True

    def close_now(self) -> None:
        with closing(self.session), suppress(InputError):
            self.runner.pause()

    @work
    async def action_view(self, view: str) -> None:
        self._board.show_view(view)
        async with self.app.holding_keys():
            await self._board.drawn()

    def action_help(self) -> None:
        self.app.push_screen(Help())

    @work
    async def action_pause(self) -> None:
        self._paused = True
        await self._attempt(self.runner.pause)

    @work
    async def action_resume(self) -> None:
        self._paused = False
        await self._attempt(self.runner.start)

    def action_next_cost(self) -> None:
        analysis = self._board.choices.analysis
        cost = Cost.ADJUSTED if analysis.cost is Cost.INDIVIDUALS else Cost.INDIVIDUALS
        self._board.choose(analysis=analysis.model_copy(update={"cost": cost}))

    def action_next_measure(self) -> None:
        has_tests = any(each.has_test_set for each in self.session.experiments.values())
        measures = [each for each in Measure if has_tests or each is not Measure.TEST_ERROR] * 2
        self._board.choose(measure=measures[measures.index(self._board.choices.measure) + 1])

    @on(DataTable.RowSelected)
    def _show_details(self) -> None:
        self.action_use_tool(0)

    @work
    async def action_choose_tool(self) -> None:
        choice = Choice(
            "More", [f"{tool.key}  {tool.label}" for tool in TOOLS], 0, [tool.key for tool in TOOLS]
        )
        if (index := await self.app.push_screen_wait(choice)) is not None:
            self.action_use_tool(index)

    @work
    async def action_use_tool(self, index: int) -> None:
        try:
            await TOOLS[index].use(
                Bench(self.app, self.session, self._board, self._workers, self._add_work)
            )
        except InputError as error:
            self.notify(str(error), severity="warning", markup=False)

    @work
    async def action_new_experiment(self) -> None:
        experiments = self.session.experiments
        chosen = experiments.get((self._board.concerned or [*experiments][:1] or [""])[-1])
        form = experiment_form(experiments, chosen.settings if chosen else None)
        if submission := await self.app.push_screen_wait(form):
            await self._add_work(self.session.add, [submission.experiment], submission.seed)

    @work
    async def action_add_runs(self, to_all: bool) -> None:
        names = tuple(self.session.experiments) if to_all else self._board.concerned
        if not names:
            return
        hint = (
            f"Runs to add to {'every experiment' if to_all else ' and '.join(names)}. "
            "Verdicts need more evidence once runs are added to a result that has been seen."
        )
        suggested = str(self.session.experiments[names[0]].settings.runs)
        parse = partial(whole_number, least=1, most=limits.RUNS)
        if more := await self.app.push_screen_wait(Prompt("Add runs", hint, suggested, parse)):
            await self._add_work(self.session.add_runs, names, more)

    @work
    async def action_choose_generations(self) -> None:
        hint = "The generations to show P at, such as 10, 20, 50. Empty spreads them evenly."
        current = ", ".join(map(str, self._board.choices.generations))
        prompt = Prompt("Generations", hint, current, _parse_generations)
        if (generations := await self.app.push_screen_wait(prompt)) is not None:
            self._board.choose(generations=generations)

    @work
    async def action_choose_baseline(self) -> None:
        baselines = [None, *self.session.experiments]
        labels = [name or "Each experiment's own baseline" for name in baselines]
        choice = Choice("Baseline", labels, baselines.index(self._board.choices.baseline))
        if (index := await self.app.push_screen_wait(choice)) is not None:
            self._board.choose(baseline=baselines[index])

    @work
    async def action_save_as(self) -> None:
        current = self.session.path or Path("session")
        path = await ask_for_new_file(
            self.app, "Save as", unused_path(current.stem, current.parent)
        )
        if path and await self._attempt(self.session.save_as, path):
            note_recent(path)
            await self._attempt(self.runner.pause if self._paused else self.runner.start)

    @property
    def _has_runs_to_do(self) -> bool:
        return not all(stored.finished for stored in self.session.experiments.values())

    async def _add_work(self, add: Callable[..., None], *arguments: object) -> bool:
        def add_and_run() -> None:
            add(*arguments)
            if not self._paused:
                self.runner.start()

        return await self._attempt(add_and_run)

    async def _attempt(self, action: Callable[..., None], *arguments: object) -> bool:
        """Do something that may wait for the disk or the workers, and say if it fails."""
        async with self.app.holding_keys():
            try:
                await asyncio.to_thread(action, *arguments)
            except InputError as error:
                self.notify(str(error), severity="error", markup=False)
                return False
            finally:
                self._board.choose()
                await self._board.drawn()
                self.refresh_bindings()
        return True


def _parse_generations(text: str) -> tuple[int, ...]:
    return tuple(sorted({whole_number(item, 0, limits.GENERATIONS) for item in list_items(text)}))
