"""The Ranks view: a table of methods by problems, with one cell selected."""

from rich.text import Text

from gpengine.errors import InputError
from sessions.analysis.ranking import Ranking, ranking_of
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import ABSENT
from sessions.formats.text_fitting import fitted, on_two_lines
from sessions.plots.studies import rank_diagram
from sessions.plots.text.render import COLOURS
from sessions.reports.ranking import cell_text, measure_on, ranking_document
from sessions.wording.ranks import on_problems_like_these
from sessions.wording.verdicts import describe_verdict
from tui.views.grids import visible_columns
from tui.views.page import Column, Page, Row, ViewState, lines, name_width

MIN_CELL_WIDTH, MAX_CELL_WIDTH = 11, 24
HINT = "To compare methods on many problems, press n and give a folder or a suite as the problem."


def ranking_in(state: ViewState) -> Ranking:
    options, baseline = state.options, state.baseline if state.baseline in state.shown else None
    experiments = state.progress.experiments
    return ranking_of(experiments, state.shown, baseline, options.measure, options.analysis)


def selected_cell(ranking: Ranking, selected: StoredExperiment) -> tuple[str, str]:
    """The method and the goal of the selected experiment, or else of the first cell."""
    for method, row in ranking.grid.items():
        if selected.goal in row and row[selected.goal].name == selected.name:
            return method, selected.goal
    method = next(iter(ranking.grid))
    return method, next(iter(ranking.grid[method]))


def beside(state: ViewState, step: int) -> str:
    """The name of the next method's experiment on the selected problem, or the previous one's."""
    ranking = ranking_in(state)
    method, goal = selected_cell(ranking, state.selected)
    present = [other for other, row in ranking.grid.items() if goal in row]
    return ranking.grid[present[(present.index(method) + step) % len(present)]][goal].name


def ranks_page(state: ViewState) -> Page:
    try:
        ranking = ranking_in(state)
    except InputError as error:
        return Page(Text(f"\nNothing to rank: {error}. {HINT}"))
    methods, goals = list(ranking.grid), list(ranking.problems)
    method, goal = selected_cell(ranking, state.selected)
    room = state.options.width
    width = name_width([*ranking.problems.values(), "Won/open/lost"], "", room // 4 + 4)
    cell_width = min(max((room - width) // len(methods) - 1, MIN_CELL_WIDTH), MAX_CELL_WIDTH)
    window = visible_columns(
        len(methods), methods.index(method), (room - width) // (cell_width + 1)
    )
    visible = [methods[index] for index in window]

    def cells(index: int) -> list[Text]:
        label = Text(fitted(ranking.problems[goals[index]], width), "bold")
        here = goals[index]
        return [label, *(_cell(ranking, it, here, (it, here) == (method, goal)) for it in visible)]

    more = f"; {len(methods):,} methods, by ← →" if len(visible) < len(methods) else ""
    return Page(
        caption=Text(
            f"* is the best; + and - are verdicts against {fitted(ranking.baseline, 20)}{more}"
        ),
        columns=[
            Column("\n\nMean rank\nWon/open/lost", width),
            *(Column(_heading(ranking, it, cell_width), cell_width, right=True) for it in visible),
        ],
        rows=len(goals),
        selected_index=goals.index(goal),
        row_at=lambda index: _row(ranking, method, goals[index]),
        cells=cells,
        detail=_detail(ranking, method, goal),
        document=lambda: ranking_document(ranking),
        plot=lambda: rank_diagram(ranking),
        comparison=ranking.comparisons.get((method, goal)),
    )


def _row(ranking: Ranking, method: str, goal: str) -> Row:
    """Where the method has no experiment, the cursor goes to the first that has."""
    if goal not in ranking.grid[method]:
        method = next(other for other, row in ranking.grid.items() if goal in row)
    if comparison := ranking.comparisons.get((method, goal)):
        return Row((comparison.baseline.name, comparison.candidate.name))
    return Row((ranking.grid[method][goal].name,))


def _heading(ranking: Ranking, method: str, width: int) -> str:
    name, rank = on_two_lines(method, width), ranking.mean_ranks.get(method)
    tally = "/".join(map(str, ranking.tallies.get(method, ["baseline"])))
    above = "" if "\n" in name else "\n"
    return f"{above}{name}\n{ABSENT if rank is None else f'{rank:.2f}'}\n{tally}"


def _cell(ranking: Ranking, method: str, goal: str, is_selected: bool) -> Text:
    comparison = ranking.comparisons.get((method, goal))
    colour = COLOURS.get(comparison.verdict.finding, "") if comparison else ""
    text = cell_text(ranking, method, goal)
    aligned = text if text[-2:-1] == " " else f"{text}  "  # Beside those with a verdict's sign.
    return Text(f"›{aligned}", f"{colour} reverse") if is_selected else Text(aligned, colour)


def _detail(ranking: Ranking, method: str, goal: str) -> Text:
    comparison = ranking.comparisons.get((method, goal))
    return lines(
        Text(on_problems_like_these(ranking), "bold"),
        f"{ranking.problems[goal]} is ranked by {measure_on(ranking, goal)}. "
        + (describe_verdict(comparison) if comparison else ""),
    )
