"""A plot, beside a list of what it can be about."""

from collections.abc import Callable
from dataclasses import replace

from rich.text import Text

from gpengine import InputError
from sessions.analysis.confirmation import apparent_best
from sessions.analysis.pooling import find_sweeps, sweep_of
from sessions.plots import PLOTS
from sessions.plots.as_text import as_text
from sessions.plots.model import Plot
from sessions.plots.subject import Subject
from sessions.wording.text_fitting import fitted, wrapped
from tui.views.compare import orientation
from tui.views.page import Column, Page, Row, Scene, lines, name_width

OF_SEVERAL = ("success", "fitness", "size")
FROM_HISTORIES = ("fitness", "size", "hand-overs")
# Histories to read for a page, so that a key is answered at once and while the rest are being read.
AT_FIRST, AT_ONCE = 50, 1000
ROOM_FOR_CAPTION, ROOM_FOR_LIST = 30, 110
NO_SWEEPS = (
    "\nNo sweeps yet. Press n, and give a setting several values, such as 3|7 or 2..10 by 2."
)


def plot_page(kind: str, scene: Scene) -> Page:
    selected, experiments = scene.selected, scene.progress.experiments
    plotted = [selected.name]
    if kind in OF_SEVERAL:
        others = [scene.baseline or selected.settings.baseline, *scene.choices.marked]
        plotted = list(dict.fromkeys(plotted + [it for it in others if it and it in experiments]))
    subject = scene.subject(plotted)
    is_begun = scene.session.curves(selected, 0).runs > 0
    quick = replace(subject, most_new=AT_ONCE if is_begun else AT_FIRST)
    page = _beside_a_list(
        scene, {name: name for name in scene.shown}, selected.name, PLOTS[kind], quick
    )
    is_partial = kind in FROM_HISTORIES and any(
        scene.session.curves(each, 0).runs < len(each.runs) for each in subject.experiments
    )
    return replace(
        page,
        caption=Text("Reading the histories…" * is_partial),
        plot=lambda: PLOTS[kind](subject),
        is_partial=is_partial,
    )


def sweep_page(kind: str, scene: Scene) -> Page:
    sweeps = find_sweeps(scene.shown)
    if not sweeps:
        return Page(Text(NO_SWEEPS))
    own = sweep_of(scene.selected.name) or next(iter(sweeps))
    firsts = {name: members[0].name for name, members in sweeps.items()}
    subject = scene.subject([each.name for each in sweeps[own]])
    page = _beside_a_list(scene, firsts, own, PLOTS[kind], subject)
    best = apparent_best(scene.progress.experiments, own, scene.choices.analysis)
    leader = f"Best so far: {best.name}. f confirms it on fresh seeds." if best else ""
    return replace(
        page, caption=Text(orientation(scene.choices)), detail=lines(page.detail, leader)
    )


def _beside_a_list(
    scene: Scene,
    rows: dict[str, str],
    chosen: str,
    make: Callable[[Subject], Plot],
    subject: Subject,
) -> Page:
    """`rows` gives the experiment that each label chooses. A narrow screen has only the plot."""
    choices, labels = scene.choices, list(rows)
    width = name_width(labels, "", choices.width // 5)
    try:
        plot, excuse = make(subject), Text()
    except InputError as error:
        plot, excuse = None, Text(f"\n{error}. ↑ and ↓ go to the others.")
    has_caption = plot and choices.height >= ROOM_FOR_CAPTION
    return Page(
        caption=Text(),
        columns=[Column("", width + 1)] if choices.width >= ROOM_FOR_LIST else [],
        rows=len(labels),
        chosen=labels.index(chosen),
        row=lambda index: Row((rows[labels[index]],)),
        cells=lambda index: [
            Text(("+" if labels[index] in choices.marked else " ") + fitted(labels[index], width))
        ],
        beside=lambda *room: as_text(plot, *room) if plot else wrapped(excuse, room[0]),
        detail=lines(
            Text.assemble(("↑↓ ", "dim"), (chosen, "bold"), " (kept)" * (chosen in choices.marked)),
            plot.caption if plot and has_caption else "",
        ),
        plot=lambda: make(subject),
    )
