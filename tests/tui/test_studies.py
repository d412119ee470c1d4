"""Methods by problems, and tuning, by keys."""

from pathlib import Path

from sessions import Session
from tests.tui.driving import using

SMALL = {"runs": "30", "population": "100", "generations": "10"}


async def test_two_methods_on_a_list_of_problems_give_a_table_and_a_diagram():
    async with using(Session.write("s.gpsession")) as user:
        await user.sees("New experiment")
        await user.fill(name="gp", problem="parity", **SMALL)
        await user.sees("5 experiments on 5 problems")
        await user.press("enter", "n")
        await user.sees("same as gp")
        await user.fill(name="drift", tournament="1")
        await user.press("enter")
        await user.sees("all 300 runs done")
        await user.press("6", "l", "j")
        await user.sees("gp has the best mean rank, 1.00", "even-4-parity is ranked by error")
        assert "*" in user.line_with("▌even-4-parity").partition("›")[0]
        await user.press("enter")
        await user.sees("drift[problem=even-4-parity] against gp[problem=even-4-parity]")
        await user.press("escape", "b", "down", "enter")
        await user.sees("verdicts against drift")
        await user.press("e", "t", "enter")
        await user.sees("Saved ranks.tex")
        await user.press("space")
        await user.sees("Mean rank on 5 problems", "Wins")
        await user.press("e", "f", "enter")
        await user.sees("Saved plot.pdf")
    assert r"even-7-parity & error & \textbf{" in Path("ranks.tex").read_text()


async def test_a_coupled_sweep_is_tuned():
    async with using(Session.write("s.gpsession")) as user:
        await user.sees("New experiment")
        await user.fill(name="t", problem="even-3-parity", runs="5", tournament="1|7")
        await user.fill(population="100 & 200", generations="20 & 10 & 5")
        await user.sees("they need one length")
        await user.fill(generations="20 & 10")
        await user.press("enter")
        await user.sees("all 20 runs done")
        await user.press("3", "h")
        await user.sees("Press u to tune t")
        await user.press("u")
        await user.fill(cap="60")
        await user.press("enter")
        await user.sees("Confirmation.", "dropped at 50")
        await user.press("G")
        await user.sees("Beaten by", "tournament=1")
