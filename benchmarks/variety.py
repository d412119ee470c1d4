"""Individuals a second for every kind of problem, method and size, on one core, with storage."""

import re
import tempfile
import time
from pathlib import Path

from gpengine import Experiment
from sessions import Session, load_plugin
from sessions.backends.threads import ThreadBackend
from sessions.running.runner import Runner
from tests.helpers import wait_until

SECONDS = 1.5
PARITY = {"problem": "even-5-parity"}
CHANGES = [
    {},
    *({"problem": name} for name in ("majority-7", "multiplier-3", "even-11-parity")),
    *({"problem": name} for name in ("nguyen-10", "keijzer-6", "pagie-1", "vladislavleva-4")),
    {"problem": "korns-12"},
    {"problem": "multiplexer-20"},
    {"problem": "even-11-parity", "adfs": True},
    {"problem": "quartic", "adfs": [2, 2]},
    {"population": 50},
    {"population": 50, "problem": "even-3-parity", "generations": 10},
    {"population": 16_000},
    {"generations": 2_000, "problem": "even-7-parity"},
    *({"stages": [each]} for each in ({"cases": 16, "generations": 20}, {"ladder": True})),
    *({"stages": [{"cases": 16, "pick": each}]} for each in ("redrawn", "automatic")),
    {"stages": [{"parts": 4, "generations": 9}]},
    *({"crossover": 0, f"{each}_mutation": 0.9} for each in ("subtree", "point", "shrink")),
    {"elitism": 50, "parsimony": 0.001},
    *({"search": each} for each in ("steady-state", "random")),
    *({"selection": each} for each in ("proportionate", "lexicase")),
    *({"selection": each, "search": "steady-state"} for each in ("proportionate", "lexicase")),
    {"selection": "epsilon-lexicase", "problem": "quartic"},
]


def rate(settings, path):
    with Session.write(path) as session, Runner(session, ThreadBackend(1)) as runner:
        session.add([Experiment(name="it", runs=10**6, **settings)])
        runner.start()
        marks = []
        for seconds in (0, SECONDS):  # From the first save, which leaves out any compiling.
            time.sleep(seconds)
            before = runner.progress().saved
            wait_until(lambda before=before: runner.progress().saved > before, 600)
            marks.append((session.experiments["it"].runs["individuals"].sum(), time.perf_counter()))
    return (marks[1][0] - marks[0][0]) / (marks[1][1] - marks[0][1])


def main(folder):
    guide = Path(__file__).parents[1].joinpath("docs/plugins.md").read_text("utf-8")
    (plugin := folder / "tournament.py").write_text(
        re.search("```python\n(.*?)```", guide, re.S)[1]
    )
    load_plugin(plugin)
    turns = [PARITY, PARITY | {"selection": "my-tournament"}] * 5
    rates = [rate(each, folder / f"turn {number}") for number, each in enumerate(turns)]
    print(f"A plug-in tournament has {sum(rates[1::2]) / sum(rates[::2]):.0%} of the speed.\n")
    print("| Change from even-5-parity | Thousands a second |\n|---|--:|")
    for number, change in enumerate(CHANGES):
        label = re.sub(r"[{}']", "", str(change)) or "none"
        print(
            f"| {label} | {rate(PARITY | change, folder / str(number)) / 1000:,.1f} |", flush=True
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
