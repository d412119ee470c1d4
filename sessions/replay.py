"""Doing a finished run again from its seed, to see that it comes out as it was stored."""

from gpengine import InputError
from gpengine.cancellation import Cancellation
from gpengine.problems.regression import RegressionProblem
from gpengine.program import Program
from gpengine.records import ENGINE_VERSION
from sessions.engine import ENGINE
from sessions.session import Session


def replay(session: Session, name: str, run: int) -> tuple[bool, str]:
    """Whether the outcome, history and best program are the same, and that in words."""
    stored, details = session.experiments[name], session.details(name, run)
    if stored.is_imported:
        raise InputError(f"{stored.name} was imported, so its runs cannot be replayed")
    if stored.engine_version != ENGINE_VERSION:
        return False, f"Run {run} comes from engine {stored.engine_version}, not from this one."
    batch = ENGINE.prepare(stored.settings, stored.seed, range(run, run + 1), Cancellation())
    outcomes, [history], [codes] = batch.run()
    language, original = stored.settings.language, stored.outcome_of(run)
    program = Program.decode(codes, language.primitives, [each.name for each in language.branches])
    fields = [field for field in outcomes.dtype.names or () if field != "cpu_seconds"]
    agreement = {
        # As text, so that one NaN equals another.
        "outcome": repr(outcomes[fields][0].tolist()) == repr(original[fields].tolist()),
        "history": history.tobytes() == details.history.tobytes(),
        "best program": program == details.program,
    }
    if all(agreement.values()):
        return True, f"Run {run} replays exactly: the same outcome, history and best program."
    different = " and ".join(part for part, agrees in agreement.items() if not agrees)
    sentence = f"Run {run} does NOT replay: it gives another {different}."
    if isinstance(stored.settings.problem.definition, RegressionProblem):
        sentence += " Regression depends on the maths library and the processor."
    return False, sentence
