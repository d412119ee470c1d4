"""From a spreadsheet to a formula and predictions, by keys."""

from pathlib import Path

import sympy

from sessions import Session, predict
from tests.tables import messy_rows, save_rows
from tests.tui.driving import using


async def test_a_table_gives_a_formula_plots_and_predictions():
    save_rows("birds.csv", messy_rows(120))
    save_rows("new.csv", messy_rows(5, seed=1))
    async with using(Session.write("s.gpsession")) as user:
        await user.sees("New experiment")
        await user.fill(problem="birds.csv", runs="6")
        await user.sees("multi-gene", "2 categorical; id left out")
        assert "250" in user.line_with("Population")
        await user.press("enter")
        await user.sees("all 6 runs done")
        await user.press("2")
        await user.sees("Test R²", "Linear fit: Train R² 0.")
        await user.press("m")
        await user.sees("no solution")
        await user.press("4", "j")
        await user.sees("Run 2 of direct", "target = ", '"Body mass (g)"')
        await user.press("e", "o", "enter")
        await user.sees("Saved formula.txt")
        await user.press("F", *"new.csv", "enter")
        await user.sees("Save 5 predictions")
        await user.press("enter")
        await user.sees("Saved predictions.csv")
        await user.press("5", "h")
        await user.sees("keeps no Pareto front")
        await user.press("h")
        await user.sees("[Trade-off]", "Size, in nodes")
        await user.press("h")
        await user.sees("Predicted target", "Training, R² 0.9")
        await user.press("e", "f", "enter")
        await user.sees("Saved predicted.pdf")
        await user.press("n")
        await user.fill(representation="tree")
        await user.fill(linear_scaling="yes|no", runs="2", population="20")
        await user.press("enter")
        await user.sees("all 10 runs done")
    with Session.read("s.gpsession") as session:
        expected = predict(session, "direct", "new.csv", run=2)
    assert list(map(float, Path("predictions.csv").read_text("utf-8-sig").split()[1:])) == list(
        expected
    )
    assert sympy.Symbol("E") in sympy.sympify(Path("formula.txt").read_text()).free_symbols
