"""The forms that the analyses ask with."""

from collections.abc import Sequence

from gpengine.schema.settings import SettingError
from gpengine.stats import Analysis, QuotedResult
from gpengine.stats.measures import Measure
from gpengine.stats.model import GivenCurve
from gpengine.stats.options import Cost, Method
from sessions import Aims, Race
from sessions.reports.published_results import quoted_document
from sessions.wording.sentences import COST_NAMES, MEASURE_NAMES
from tui.forms.form import Form, FormField, Texts, as_text, filled
from tui.forms.typed_text import list_items

QUOTED = ("runs", "population", "generation", "successes", "effort")
SECOND = "second_"


def options_form(analysis: Analysis) -> Form[Analysis]:
    completions: dict[str, Sequence[str]] = {"cost": list(Cost), "method": list(Method)}
    return Form(
        "Analysis options",
        [
            FormField.of(Analysis, key, "z" if key == "z" else "")._replace(
                completions=completions.get(key, ())
            )
            for key in Analysis.model_fields
        ],
        {key: as_text(value) for key, value in analysis},
        read=lambda texts: Analysis.model_validate(filled(texts)),
    )


def race_form(names: Sequence[str], measure: Measure, analysis: Analysis, cap: int) -> Form[Race]:
    def read(texts: Texts) -> Race:
        terms = analysis.model_dump(exclude={"margin"}) | filled({"margin": texts["margin"]})
        return Race.model_validate(
            filled({"cap": texts["cap"], "measure": measure, "analysis": terms})
        )

    def preview(race: Race) -> str:
        margin = f", they are within {race.analysis.margin:g}x" if race.analysis.margin else ""
        return (
            f"Enter adds runs until one is better{margin} or each has {race.cap:,}, by the "
            f"{MEASURE_NAMES[measure]} in {COST_NAMES[analysis.cost]}"
        )

    return Form(
        f"Run until decided: {names[1]} against {names[0]}",
        [FormField.of(Analysis, "margin"), FormField.of(Race, "cap")],
        {"margin": as_text(analysis.margin), "cap": str(cap)},
        read,
        preview,
        place_fault=lambda fault: fault._replace(key=fault.key.rpartition(".")[2]),
    )


def aims_form(names: Sequence[str], measure: Measure) -> Form[Aims]:
    starting = Aims.checked({"measure": measure} if measure.counts_cost else {})
    return Form(
        f"Plan more runs of {' and '.join(names)}",
        [FormField.of(Aims, key) for key in Aims.model_fields],
        {key: as_text(value) for key, value in starting},
        read=lambda texts: Aims.model_validate(filled(texts)),
    )


def curve_form() -> Form[GivenCurve]:
    return Form(
        "Reliability of E on a given curve",
        [FormField.of(GivenCurve, key) for key in GivenCurve.model_fields],
        {},
        read=lambda texts: GivenCurve.model_validate(
            filled(texts | {"curve": list_items(texts["curve"])})
        ),
        preview=lambda it: f"Generations 0 to {len(it.curve) - 1}, ending at P = {it.curve[-1]:g}",
    )


def calculator_form(analysis: Analysis) -> Form[list[QuotedResult]]:
    first = [FormField.of(QuotedResult, key)._replace(when_empty="") for key in QUOTED]
    second = [
        FormField(
            SECOND + field.key,
            f"2nd {field.key}",
            f"{field.help} Fill in a second result to get the ratio.",
            "as above" if field.key in QUOTED[:3] else "",
        )
        for field in first
    ]
    return Form(
        "Intervals for a paper's figures",
        [*first, FormField.of(QuotedResult, "z", "z"), *second],
        {},
        read=_read_quoted,
        preview=lambda results: quoted_document(results, analysis).lead[0],
    )


def _read_quoted(texts: Texts) -> list[QuotedResult]:
    first = filled({key: texts[key] for key in (*QUOTED, "z")})
    results = [QuotedResult.model_validate(first)]
    if second := filled({key: texts[SECOND + key] for key in QUOTED}):
        shared = {key: value for key, value in first.items() if key not in ("successes", "effort")}
        try:
            results.append(QuotedResult.checked(shared | second))
        except SettingError as error:
            raise SettingError(SECOND + error.fault.key, error.fault.message) from None
    return results
