"""A seeded walk of random keys through the app, which stays inside the current folder."""

import asyncio
import random
import string
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import psutil
from textual.widgets import Input
from textual_fspicker.parts import DirectoryNavigation

from sessions import Session
from tests.helpers import finished_session, small
from tests.sessions.readers.test_problems import HALF_ADDER
from tests.sessions.test_importing import DEAP
from tests.sessions.test_plugins import GATE
from tests.tui.driving import using
from tui.actions import ACTIONS
from tui.app import GptuiApp
from tui.framework.ordered_keys import PATIENCE_SECONDS

KEYS = [
    *["enter"] * 18,
    *["escape"] * 16,
    *[action.key for action in ACTIONS if action.key],
    *"123456" * 3,
    *"jkhl" * 2,
    *string.digits,
    *"gGwq?:.,;|-[]\\$%é試",
    *["up", "down", "left", "right", "tab", "backspace"] * 2,
    *("shift+tab", "home", "end", "pageup", "pagedown", "delete"),
    *("ctrl+u", "ctrl+d", "ctrl+c", "ctrl+v", "ctrl+p", "ctrl+q"),
]
SIZES = [(80, 24), (80, 24), (200, 50), (40, 10), (12, 4)]
RESIZE_CHANCE = 0.005
MEAN_BURST = 20
KEYS_A_DETACHED_RUN_LASTS = 100  # At most. Otherwise they would pile up and take every core.
# Without these, nothing typed can name another folder or a scheduler.
NEVER_TYPED = str.maketrans("", "", "/~:")


class Walk(NamedTuple):
    keys: int  # How many were sent before the app ended, if it did.
    has_ended: bool
    errors: list[BaseException]
    screens: set[str]


async def walk(seed, keys, gap_seconds):
    """Send keys at about that gap, whether or not the app keeps up. With no gap, send bursts."""
    chance, screens, sent = random.Random(seed), set(), 0
    with _confined(), _detached_runs() as end_detached_runs:
        session = _prepared_session()
        async with using(session, expects_errors=True, key_patience=PATIENCE_SECONDS) as user:
            app = user.app
            app.screen_change_signal.subscribe(app, lambda it: screens.add(type(it).__name__))
            while sent < keys and app.is_running:
                user.send(chance.choice(KEYS))
                sent += 1
                if sent % KEYS_A_DETACHED_RUN_LASTS == 0:
                    end_detached_runs()
                # Drawn at every pace, so that a seed always gives the same keys.
                jitter, pausing, resizing = (chance.random() for _ in range(3))
                if resizing < RESIZE_CHANCE:
                    await user.pilot.resize_terminal(*chance.choice(SIZES))
                if gap_seconds:
                    await asyncio.sleep(gap_seconds * (0.5 + jitter))
                elif pausing < 1 / MEAN_BURST:
                    await user.press()
            while app.is_running and app.waiting_keys.qsize():
                await asyncio.sleep(0.1)
            has_ended = not app.is_running
            if not has_ended:
                await user.press()
    return Walk(sent, has_ended, app.errors, screens)


def _prepared_session():
    for name, text in {"gate.py": GATE, "adder.csv": HALF_ADDER, "log.txt": DEAP}.items():
        Path(name).write_text(text)
    members = [small(f"s[tournament={n}]", tournament=n, baseline="a") for n in (3, 7)]
    return Session.write(finished_session("s.gpsession", small("a"), *members, workers=1))


@contextmanager
def _confined():
    """Keep the walk inside the current folder, on few threads, and from quitting."""
    folder, replace = Path.cwd(), Input.replace

    def type_safely(field, text, start, end):
        replace(field, text.translate(NEVER_TYPED), start, end)

    def stay_inside(_, location):
        return location if location.resolve().is_relative_to(folder) else folder

    with ExitStack() as stack:
        for change in (
            patch.object(Input, "replace", type_safely),
            patch.object(DirectoryNavigation, "validate__location", stay_inside, create=True),
            patch.object(GptuiApp, "action_quit", GptuiApp.action_close_session),
            patch("gpengine.limits.WORKERS", 2),
        ):
            stack.enter_context(change)
        yield


@contextmanager
def _detached_runs():
    """Give a function that ends the processes started since now, and call it at the end."""
    earlier = set(psutil.Process().children())

    def end_them():
        for child in set(psutil.Process().children()) - earlier:
            with suppress(psutil.NoSuchProcess):
                child.kill()
                child.wait()

    try:
        yield end_them
    finally:
        end_them()
