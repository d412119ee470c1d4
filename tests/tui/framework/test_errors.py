"""Errors in screens, and work that ends after its screen has closed."""

import asyncio
from threading import Event

import pytest
from textual.widgets import OptionList, Static

from sessions import Session
from sessions.formats.document import Document
from tests.helpers import small
from tests.tui.driving import using
from tests.tui.walking import walk
from tui.dialogs.document import DocumentScreen
from tui.forms.form import Form, FormField
from tui.system.paths import state_file


def fail(*_, **__):
    raise RuntimeError("injected [/b] x[i]")


class Unprintable:
    __rich_console__ = fail


# What to replace with `fail`, and the keys that then reach it.
FAULTS = {
    "action": ("tui.screens.session.SessionScreen.action_turn", ["pagedown"]),
    "worker": ("tui.actions.running.experiment_form", ["n"]),
    "priority binding": ("tui.forms.form.Form.action_submit", ["n", "enter"]),
    "handler": ("tui.forms.form.Form.on_mount", ["n"]),
    "library's handler": ("textual.widgets.Input.insert_text_at_cursor", ["n", "right", "x"]),
    "compose": ("tui.screens.help.Help.frame", ["question_mark"]),
    "render": ("tui.widgets.line_display.LineDisplay.render_line", ["1"]),
    "drawing a page": ("tui.widgets.status_bar.StatusBar.show", ["1"]),
    "page layout": ("tui.widgets.page_layout._table", ["1"]),
    "analysis": ("tui.actions.analyses.measures_document", ["enter"]),
}


def running_session():
    session = Session.write("s.gpsession")
    session.add([small(runs=10**6)])
    return session


async def start_runs(user):
    await user.sees("p resumes")
    await user.press("p")
    await user.sees("runs/s")


async def sees_and_logs_the_error(user):
    await user.sees("Internal error", "RuntimeError: injected [/b] x[i]")
    assert "in fail\n" in state_file("errors.log").read_text()


async def still_works(user, session):
    """The runs go on, the dashboard follows them by itself, and keys are acted on."""
    user.app.clear_notifications()
    await user.press("escape", "2")
    await user.sees("P(10)", "runs/s", "▌small")
    saved, row = session.experiments["small"].saved, user.line_with("▌small")
    await user.until(lambda: session.experiments["small"].saved > saved and row not in user.screen)
    await user.press("p")
    await user.sees("paused at")


@pytest.mark.parametrize(("target", "keys"), FAULTS.values(), ids=FAULTS)
async def test_an_error_leaves_the_app_and_its_runs_going(target, keys, monkeypatch):
    async with using(session := running_session(), expects_errors=True) as user:
        await start_runs(user)
        with monkeypatch.context() as fault:
            fault.setattr(target, fail)
            await user.press(*keys)
            await sees_and_logs_the_error(user)
        await still_works(user, session)


async def test_an_error_in_measuring_a_widget_is_shown_over_it():
    async with using(session := running_session(), expects_errors=True) as user:
        await start_runs(user)
        await user.press("question_mark")
        user.app.screen.query_one("Scroller Static", Static).update(Unprintable())
        await sees_and_logs_the_error(user)
        await still_works(user, session)


async def test_an_error_that_a_timer_repeats_is_logged_and_shown_once():
    ticks = []

    def tick():
        ticks.append(None)
        fail()

    async with using(session := running_session(), expects_errors=True) as user:
        await start_runs(user)
        timer = user.app.screen.set_interval(0.01, tick)
        await user.until(lambda: len(ticks) > 5)
        await sees_and_logs_the_error(user)
        timer.stop()
        assert user.screen.count("Internal error") == 1
        assert state_file("errors.log").read_text().count("Traceback") == 1
        await still_works(user, session)


async def test_an_error_is_shown_when_it_cannot_be_logged():
    state_file("errors.log").mkdir(parents=True)
    async with using(expects_errors=True) as user:
        user.app.call_later(fail)
        await user.sees("RuntimeError: injected", "It could not be logged")


async def test_an_error_that_the_app_survives_still_fails_a_test():
    with pytest.raises(RuntimeError, match="injected"):
        async with using() as user:
            user.app.report_error(RuntimeError("injected"))


def new_form():
    return Form("Title", [FormField("name", "Name", "")], {}, dict, slow_preview=str)


def new_reader():
    return DocumentScreen("Title", lambda: Document.of_words("text", "Done"))


@pytest.mark.parametrize("make_screen", [new_form, new_reader])
async def test_a_screen_can_be_closed_at_any_step_of_its_opening(make_screen):
    async with using() as user:
        for steps in range(40):
            user.app.push_screen(make_screen())
            for _ in range(steps):
                await asyncio.sleep(0)
            await user.app.pop_screen()
        await user.sees("Built-in studies")


@pytest.mark.parametrize("steps", range(0, 40, 4))
async def test_the_app_can_end_at_any_step_of_opening_a_form(steps):
    async with using() as user:
        user.app.push_screen(new_form())
        for _ in range(steps):
            await asyncio.sleep(0)


async def test_a_result_that_comes_while_its_screen_is_being_removed_is_dropped():
    may_finish = Event()

    def compute():
        may_finish.wait()
        return Document.of_words("text", "Done")

    class SlowToGo(Static):
        """It holds the screen half removed, until the worker has ended one way or the other."""

        async def on_unmount(self):
            await user.until(lambda: not reader.query("#document"))
            may_finish.set()
            await user.until(lambda: worker.is_finished)

    async with using() as user:
        await user.app.push_screen(reader := DocumentScreen("Title", compute))
        await reader.mount(SlowToGo())
        await user.sees("Working it out")
        [worker] = (each for each in user.app.workers if each.node is reader)
        await user.app.pop_screen()
        assert worker.is_cancelled


async def test_a_short_walk_of_random_keys_meets_no_error():
    result = await walk(seed=1, keys=300, gap_seconds=0)
    assert (result.keys, result.has_ended, result.errors) == (300, False, [])


async def test_a_list_with_no_room_ignores_the_page_keys():
    async with using(Session.in_memory()) as user:
        await user.press("escape", "colon")
        options = user.app.screen.query_one(OptionList)
        await user.until(lambda: options.highlighted == 0)
        options.display = False
        await user.pilot.pause()
        options.set_options(["a", "b"]).highlighted = 0
        await user.press("pagedown", "pageup")
        assert options.highlighted == 0
