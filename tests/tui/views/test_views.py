"""Each view, by keys. Set UPDATE_SNAPSHOTS=1 to accept the screens as they now are."""

import os
import re
from pathlib import Path

import pytest
from textual.command import CommandList

from sessions import Session, editing
from tests.helpers import finished_session, small
from tests.sessions.made_up import session_with
from tests.tui.driving import using
from tui.actions import ACTIONS
from tui.screens.help import PANES
from tui.system.paths import last_theme
from tui.views import VIEWS

SNAPSHOTS = Path(__file__).with_name("snapshots")
NAMES = ["$x$", "[/b]", "=1+1", "a_b & 5%", "試験"]
STAGES = [{"cases": 4, "generations": 2}, {"cases": 6, "generations": 4}]


def study():
    changes = [{}, {"adfs": True}, {"tournament": 1}, {"stages": STAGES}, {"problem": "majority-3"}]
    named = [small(name, runs=100, **each) for name, each in zip(NAMES, changes, strict=True)]
    swept = [
        small(f"s[tournament={t},population={m}]", tournament=t, population=m, runs=100)
        for t in (2, 4, 7)
        for m in (100, 300)
    ]
    return Session.write(finished_session("s.gpsession", *named, *swept))


def between_bars(user):
    """The top line and the footer are drawn in their own time."""
    return user.screen.splitlines()[1:-1]


async def visit_every_pane(user):
    for number, panes in enumerate(VIEWS.values(), start=1):
        await user.press(str(number))
        for pane in panes:
            await user.sees_the_whole_page()
            yield pane.name
            await user.press(*["l"] * (len(panes) > 1))


@pytest.mark.parametrize("size", [(80, 24), (200, 50)], ids=["small", "large"])
async def test_snapshots(size):
    async with using(study(), size) as user:
        await user.sees("all 1,100 runs done")
        await user.press("j", "j", "j")
        screens = [
            "\n".join(line.rstrip() for line in between_bars(user))
            async for _ in visit_every_pane(user)
        ]
    text = re.sub(r"\d:\d\d of CPU", "0:00 of CPU", "\n\n".join(screens)) + "\n"
    path = SNAPSHOTS / "{}x{}.txt".format(*size)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")


async def test_every_pane_survives_resizing_and_has_help():
    async with using(study()) as user:
        await user.sees("all 1,100 runs done")
        async for pane in visit_every_pane(user):
            before = " ".join(between_bars(user))
            for size in ((20, 5), (130, 31), (80, 24)):
                await user.pilot.resize_terminal(*size)
                await user.app.session_screen.dashboard.drawn()
            await user.sees(" ".join(before.split()))
            await user.press("question_mark")
            await user.sees(f"Help: {pane}", PANES[pane][0][:40])
            await user.press("escape")


@pytest.mark.parametrize(
    ("key", "footer"),
    [("1", "R Rename"), ("2", "S Sort c Cost"), ("3", "u Decide b Baseline"), ("4", "y Replay")],
)
async def test_the_footer_has_the_keys_of_the_view_and_is_whole(key, footer):
    async with using(session_with(("a", 1, 2, {}), ("b", 0, 0, {"runs": 5}))) as user:
        await user.sees("p resumes")
        await user.press(key)
        await user.sees(footer, "p Resume", "? Help q Quit")


async def test_empty_views_say_what_to_do():
    async with using(Session.in_memory()) as user:
        await user.sees("New experiment")
        await user.press("escape")
        async for _ in visit_every_pane(user):
            await user.sees("Press n to set one up")
        for key in dict.fromkeys(action.key for action in ACTIONS):
            await user.press("1", key, "escape")
        await user.sees("Press n to set one up")
    async with using(session_with(("a", 0, 0, {"runs": 5}))) as user:
        for keys, advice in (
            (["3"], "A comparison takes two"),
            (["l"], "No sweeps yet. Press n"),
            (["4"], "a has no finished runs yet"),
            (["5"], "a has no finished runs yet"),
            (["/", "z", "enter"], "Press / to change it"),
        ):
            await user.press(*keys)
            await user.sees(advice)


async def test_sort_filter_and_group():
    members = [(f"s[tournament={n}]", 10 * n, 100, {"tournament": n}) for n in (2, 6)]
    async with using(session_with(("low", 5, 100, {}), *members, ("high", 90, 100, {}))) as user:

        def listed():
            return re.findall(r"^.(low|high|s\S* ?\S*?) +\d", user.screen, re.MULTILINE)

        await user.sees("P(10)")
        await user.press("S", "j", "enter")
        await user.sees("by success proportion", "1/4")
        assert [each.strip() for each in listed()] == ["high", members[1][0], members[0][0], "low"]
        await user.press("z")
        await user.sees("s [2] 200 80", "pooled")
        await user.press("z", "/", *"TOURNAMENT 6", "enter")
        await user.sees("1/1", "s[tournament=6]")
        await user.press("escape")
        await user.sees("2/4")


async def test_browse_open_and_replay_a_run():
    async with using(study()) as user:
        await user.sees("all 1,100 runs done")
        await user.press("4", "l", "S", "j", "j", "j", "enter")
        runs = user.app.session_screen.session.experiments["[/b]"].runs
        smallest = runs[runs["best_size"].argmin()]["run"]
        await user.sees("by size", f"Run {smallest} of [/b]", "adf0 =")
        await user.press("y")
        await user.sees(f"Run {smallest} replays exactly")
        await user.press("enter")
        await user.sees("Mean size", "History")
        await user.press("G")
        await user.sees("main, as a tree", "└")


async def test_kept_curves_stay_in_the_plot():
    async with using(study()) as user:
        await user.sees("all 1,100 runs done")
        await user.press("5", "right", "space", "j", "space", "j")
        await user.sees("● =1+1 ▲ $x$ ■ [/b]")


async def test_rename_note_move_cancel_delete_and_undo_while_running():
    session = Session.write("s.gpsession")
    session.add([small("a", runs=10**6), small("b", baseline="a", runs=10**6), small("c")])
    async with using(session) as user:
        await user.sees("paused")
        await user.press("p", "1")
        await user.sees("runs/s")
        await user.until(lambda: all(each.saved for each in session.experiments.values()))
        await user.press("R", *"b", "enter")
        await user.sees("is taken")
        await user.press("ctrl+u", *"[/b]", "enter", "N", *"$x$ [b]", "enter", "J", "C")
        await user.sees("cancelled", "[/b] $x$ [b]")
        await user.press("D")
        await user.sees('"[/b]" is the baseline of "b"')
        await user.press("k", "D")
        await user.sees("2 experiments", "u brings back b")
        await user.press("u")
        await user.sees("3 experiments", "Against [/b]: the same settings", "runs/s")
        await user.press("=", "j", "enter")
        await user.sees("What differs", "runs 40 1,000,000")
    with Session.read("s.gpsession") as saved:
        assert list(saved.experiments) == ["b", "[/b]", "c"]
        assert [each.cancelled for each in saved.experiments.values()] == [False, True, False]
        assert all(each.saved == len(each.runs) > 0 for each in saved.experiments.values())


async def test_a_sweep_from_the_form_pairs_with_a_swept_baseline():
    async with using(Session.in_memory()) as user:
        await user.sees("New experiment")
        await user.fill(problem="even-3-parity|majority-3", adfs="", runs="5", population="20")
        await user.sees(
            "10 runs, about 0:0",
            "2 experiments on 2 problems, such as direct[problem=even-3-parity]",
        )
        await user.press("enter", "n")
        await user.fill(problem="even-3-parity, majority-3", stages="first 2|4 for 0..4 by 2")
        await user.fill(baseline="direct")
        await user.sees("in 12 experiments")
        await user.press("enter")
        await user.sees("all 70 runs done")
        member = user.app.session_screen.session.experiments[
            "variant[cases=4,generations=2,problem=majority-3]"
        ]
        assert member.settings.baseline == "direct[problem=majority-3]"


async def test_the_form_refuses_a_name_whose_seed_is_in_use():
    session = session_with(("a", 1, 2, {}))
    session.edit(editing.rename, "a", "b")
    async with using(session) as user:
        await user.sees("P(10)")
        await user.press("n", "a")
        await user.sees('was the name of "b"')


async def test_export_asks_before_replacing_and_a_saved_study_opens():
    Path("live.tex").write_text("mine")
    async with using(study()) as user:
        await user.sees("all 1,100 runs done")
        await user.press("e", "t", "enter")
        await user.sees("live.tex exists")
        await user.press("enter", "e", "t", *"table.doc", "enter")
        await user.sees("must end in one of")
        assert Path("live.tex").read_text() == "mine"
        await user.press("ctrl+u", *"live.tex", "enter", "y")
        await user.sees("Saved live.tex")
        assert r"a\_b \& 5\%" in Path("live.tex").read_text("utf-8")
        for key, name in [
            ("f", "forest.pdf"),
            ("c", "forest-caption.tex"),
            ("m", "methods.tex"),
            ("r", "runs.csv"),
            ("p", "generations.csv"),
            ("i", "ioh-log"),
            ("s", "study.toml"),
        ]:
            await user.press("3", *["/", "s", "[", "enter"], "e", key, "enter")
            await user.sees(f"Saved {name}")
            user.app.clear_notifications()
        await user.press("enter")
        await user.sees("Ratios")
        await user.press("e", *"pair.md", "enter")
        await user.sees("Saved pair.md")
    async with using(Session.in_memory()) as user:
        await user.sees("New experiment")
        await user.press("escape", "O", *"stu", "enter")
        await user.sees("no such file")
        await user.press(*"dy.toml", "enter")
        await user.sees("6 experiments", "all 600 runs done")


async def test_the_palette_and_a_theme_that_is_remembered():
    async with using(study()) as user:
        await user.sees("all 1,100 runs done")
        await user.press("colon", *"heat")
        await user.sees("Go to Compare: Heat map")
        found = user.app.screen.query_one(CommandList)
        await user.until(lambda: found.highlighted == 0 and "Heat" in str(found.options[0].prompt))
        await user.press("enter")
        await user.sees("[Heat map]")
        await user.press("T")
        await user.until(lambda: last_theme() == "textual-light")
    async with using() as user:
        assert user.app.theme == "textual-light"


def test_no_two_actions_of_a_view_share_a_key():
    for view in VIEWS:
        stand_ins = ("Resume", "Stop", "Take over", "Tune")  # For when another does not apply.
        keys = [
            it.key for it in ACTIONS if view in (it.views or VIEWS) and it.label not in stand_ins
        ]
        assert len(keys) == len({*keys} - {*"123456jkghlGwq?:"})
