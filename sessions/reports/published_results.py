"""Reports Walker's confidence intervals for one or two efforts quoted from a paper."""

from collections.abc import Sequence
from typing import Any

from gpengine.stats import Analysis, QuotedResult, quoted_ratio
from gpengine.stats.effort import FEW_SUCCESSES
from sessions.formats.document import Document, Table, interval_data
from sessions.formats.numbers import amount, level, ratio, with_limits


def quoted_document(results: Sequence[QuotedResult], analysis: Analysis) -> Document:
    """Report each result's effort and, for two, their ratio. The first is the baseline."""
    efforts, confidence = [result.interval(analysis) for result in results], analysis.confidence
    records = [
        result.model_dump() | {"successes": result.solved, "effort": interval_data(effort)}
        for result, effort in zip(results, efforts, strict=True)
    ]
    data: dict[str, Any] = {"confidence": confidence, "method": "wilson", "results": records}
    source = f"by Walker's published {level(confidence)} interval"
    lead = f"E is {with_limits(efforts[0], amount)}, {source}."
    if len(results) > 1:
        effort_ratio = quoted_ratio(results[0], results[1], analysis)
        data |= {"ratio_method": "beta", "effort_ratio": interval_data(effort_ratio)}
        lead = f"The effort ratio is {with_limits(effort_ratio, ratio)}, {source}."
        lead += " Above 1 favours the second."
    rows = [
        [
            label,
            f"{effort.successes:,}/{effort.runs:,}",
            f"{result.generation:,}",
            f"{result.population:,}",
            with_limits(effort, amount),
        ]
        for label, result, effort in zip(("First", "Second"), results, efforts, strict=False)
    ]
    notes = [
        "The published methods (Wilson limits for E, Beta draws for the ratio) take j as given. "
        "It was picked from the same runs, so these intervals can be too narrow.",
        f"z = {results[0].z:g}; R is {'' if analysis.round_up else 'not '}rounded up.",
    ]
    if any(effort.rests_on_few for effort in efforts):
        notes.append(f"An E here rests on under {FEW_SUCCESSES} successes.")
    table = Table("", ["Result", "Solved by j", "j", "Population", "E"], rows)
    return Document([table], notes, data, records, lead=(lead,))
