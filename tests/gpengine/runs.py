"""Reading what a batch returns."""

from gpengine.representations.tree.program import Program
from tests.gpengine.interpreter import parse_program


def best_program(experiment, codes):
    language = experiment.language
    branches = language.program_branches
    return parse_program(Program.decode(codes, language.primitives, branches))


def results(runs):
    """As text, so that one NaN equals another."""
    fields = [field for field in runs.outcomes.dtype.names if field != "cpu_seconds"]
    return [
        (repr(outcome), history.tolist(), codes.tolist())
        for outcome, history, codes in zip(
            runs.outcomes[fields].tolist(), runs.histories, runs.programs, strict=True
        )
    ]
