"""Doing a finished run again from its seed, to see that it comes out as it was stored."""

import random
from collections.abc import Iterator

from gpengine import InputError
from gpengine.cancellation import Cancellation
from gpengine.fingerprint import depends_on_maths, maths_fingerprint
from gpengine.program import Program
from gpengine.records import ENGINE_VERSION
from sessions.admission import check_engine, require_plugins
from sessions.running.engine import ENGINE
from sessions.session import Session
from sessions.wording.figures import count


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
    if depends_on_maths(stored.settings) and stored.maths != maths_fingerprint():
        sentence += " It was run with another maths library or processor, which can explain that."
    return False, sentence


def verify(session: Session, runs: int) -> Iterator[tuple[bool | None, str]]:
    """Check the file, and replay so many random runs of each experiment. None is for unchecked."""
    session.database.require_sound()
    for name, stored in session.experiments.items():
        numbers = random.sample(range(1, len(stored.runs) + 1), min(runs, len(stored.runs)))
        try:
            check_engine(stored)
            require_plugins(stored.settings)
        except InputError as error:
            yield None, f"{name}: not checked: {error}"
            continue
        faults = [
            words for agrees, words in (replay(session, name, it) for it in numbers) if not agrees
        ]
        yield (
            not faults,
            f"{name}: {' '.join(faults) or count(len(numbers), 'run') + ' replayed exactly'}",
        )
