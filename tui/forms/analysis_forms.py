"""The forms for analysis options, running until decided, planning and the calculators."""

from collections.abc import Sequence

from gpengine.schema.settings import SettingError
from gpengine.stats import Analysis, QuotedResult
from gpengine.stats.measures import Measure
from gpengine.stats.model import GivenCurve
from gpengine.stats.options import Cost, Method
from sessions import Aims, Race
from sessions.experiments.tuning import Tuning
from sessions.reports.published_results import quoted_document
from sessions.wording.sentences import COST_NAMES, MEASURE_NAMES
from tui.forms.form import Form, FormField, Texts, field_text, filled_fields
from tui.forms.parse_text import list_items

QUOTED_KEYS = ("runs", "population", "generation", "successes", "effort")
SECOND = "second_"  # The prefix of the calculator's fields for a second result.


def options_form(analysis: Analysis) -> Form[Analysis]:
    """The form for the analysis options, such as the cost unit and the confidence level."""
    completions: dict[str, Sequence[str]] = {"cost": list(Cost), "method": list(Method)}
    fields = []
    for key in Analysis.model_fields:
        field = FormField.of(Analysis, key, label="z" if key == "z" else "")
        fields.append(field._replace(completions=completions.get(key, ())))
    return Form(
        "Analysis options",
        fields,
        {key: field_text(value) for key, value in analysis},
        read=lambda texts: Analysis.model_validate(filled_fields(texts)),
    )


def race_form(names: Sequence[str], measure: Measure, analysis: Analysis, cap: int) -> Form[Race]:
    """The form for adding runs to a baseline and a candidate until there is a verdict."""
    title = f"Run until decided: {names[1]} against {names[0]}"
    starting = Race(cap=cap, analysis=analysis)
    return _stopping_form(title, starting, measure, "Enter adds runs until one is better")


def tuning_form(sweep: str, starting: Tuning, measure: Measure) -> Form[Tuning]:
    """The form for racing the members of a sweep."""
    return _stopping_form(f"Tune {sweep}", starting, measure, "Enter races them until one is left")


def _stopping_form[Rule: (Race, Tuning)](
    title: str, starting: Rule, measure: Measure, aim: str
) -> Form[Rule]:
    """A form for the margin and the cap at which runs stop being added."""
    analysis = starting.analysis

    def read(texts: Texts) -> Rule:
        options = analysis.model_dump(exclude={"margin"}) | filled_fields(
            {"margin": texts["margin"]}
        )
        return starting.model_validate(
            filled_fields({"cap": texts["cap"], "measure": measure, "analysis": options})
        )

    def preview(rule: Rule) -> str:
        margin = f", they are within {rule.analysis.margin:g}x" if rule.analysis.margin else ""
        return (
            f"{aim}{margin} or each has {rule.cap:,}, by the {MEASURE_NAMES[measure]} in "
            f"{COST_NAMES[analysis.cost]}"
        )

    return Form(
        title,
        [FormField.of(Analysis, "margin"), FormField.of(type(starting), "cap")],
        {"margin": field_text(analysis.margin), "cap": str(starting.cap)},
        read,
        preview,
        locate_fault=lambda fault: fault._replace(key=fault.key.rpartition(".")[2]),
    )


def aims_form(names: Sequence[str], measure: Measure) -> Form[Aims]:
    """The form for the precision, or the ratio to detect, that more runs are planned for."""
    starting = Aims.checked({"measure": measure} if measure.counts_cost else {})
    return Form(
        f"Plan more runs of {' and '.join(names)}",
        [FormField.of(Aims, key) for key in Aims.model_fields],
        {key: field_text(value) for key, value in starting},
        read=lambda texts: Aims.model_validate(filled_fields(texts)),
    )


def curve_form() -> Form[GivenCurve]:
    """The form for a P(i) curve on which to test the reliability of E."""

    def read(texts: Texts) -> GivenCurve:
        return GivenCurve.model_validate(
            filled_fields(texts | {"curve": list_items(texts["curve"])})
        )

    def preview(given: GivenCurve) -> str:
        return f"Generations 0 to {len(given.curve) - 1}, ending at P = {given.curve[-1]:g}"

    return Form(
        "Reliability of E on a given curve",
        [FormField.of(GivenCurve, key) for key in GivenCurve.model_fields],
        {},
        read=read,
        preview=preview,
    )


def calculator_form(analysis: Analysis) -> Form[list[QuotedResult]]:
    """The form for one or two published results, to put confidence intervals on."""
    first = [FormField.of(QuotedResult, key)._replace(when_empty="") for key in QUOTED_KEYS]
    second = [
        FormField(
            SECOND + field.key,
            f"2nd {field.key}",
            f"{field.help} Fill in a second result to get the ratio.",
            "as above" if field.key in QUOTED_KEYS[:3] else "",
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
    first = filled_fields({key: texts[key] for key in (*QUOTED_KEYS, "z")})
    results = [QuotedResult.model_validate(first)]
    if second := filled_fields({key: texts[SECOND + key] for key in QUOTED_KEYS}):
        shared = {key: value for key, value in first.items() if key not in ("successes", "effort")}
        try:
            results.append(QuotedResult.checked(shared | second))
        except SettingError as error:
            raise SettingError(SECOND + error.fault.key, error.fault.message) from None
    return results
