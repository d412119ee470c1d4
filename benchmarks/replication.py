"""Run every built-in study in full, and print the tables of docs/replication.md.

The sessions are kept in the folder that is named, so that it can be stopped and resumed.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.stats import chi2_contingency

from gpengine import Experiment
from gpengine.stats import Analysis, computational_effort
from gpengine.stats.measures import Measure
from gpengine.stats.proportion import wilson
from sessions import Session, analyse_sweep, compare, load_study, run
from sessions.analysis.comparison import baseline_pairs
from sessions.formats.numbers import amount, p_value, proportion, ratio, with_limits
from tests.gpengine.run.test_reference_counts import ECJ

UNITS = [Analysis(cost="individuals"), Analysis(cost="adjusted")]
# Where 500 runs cannot tell: the runs of a baseline, and of each of its staged experiments.
MORE_RUNS = {
    "even-4": (5_000, 500),
    "even-4 ADFs": (5_000, 500),
    "even-5 ADFs": (5_000, 500),
    "even-6 ADFs": (15_000, 1_500),
    "even-7 ADFs": (25_000, 1_500),
}


def table(title, columns, rows):
    print(f"\n## {title}\n\n| {' | '.join(columns)} |\n|---{'|--:' * (len(columns) - 1)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def finished(folder, name, experiments=None):
    session = Session.write(folder / f"{name}.gpsession")
    session.add(experiments or load_study(name).experiments)
    run(session)
    return session


def solved(outcomes):
    return f"{outcomes.successes:,}/{outcomes.runs:,}"


def judged(comparison):
    """Bold where the verdict, which allows for the other comparisons, names a winner."""
    text, verdict = with_limits(comparison.wanted_interval, ratio), comparison.verdict
    is_decided = (
        verdict.finding in ("better", "worse") and verdict.measure is comparison.wanted_measure
    )
    return f"**{text}**" if is_decided else text


def against_baselines(session, title):
    def row(pair):
        efficiency = compare(session, *pair, Measure.EFFICIENCY)
        efforts = (compare(session, *pair, Measure.SUCCESS_EFFORT, unit) for unit in UNITS)
        return [
            pair[1],
            *map(solved, efficiency.outcomes()[::-1]),
            *map(judged, [efficiency, *efforts]),
        ]

    columns = ["Experiment", "Solved", "Baseline", "Efficiency", "Success effort", "Adjusted"]
    table(title, columns, map(row, baseline_pairs(session.experiments, list(session.experiments))))


def pooled(session, title):
    def row(sweep):
        pools = [analyse_sweep(session.experiments, sweep, analysis=unit) for unit in UNITS]
        comparisons = [pool.against_baseline for pool in pools]
        trends = [next(iter(pool.trends.values())) for pool in pools]
        return [
            sweep,
            *map(solved, comparisons[0].outcomes()[::-1]),
            *map(judged, comparisons + trends),
        ]

    sweeps = dict.fromkeys(name.partition("[")[0] for name in session.experiments if "[" in name)
    columns = [
        "Sweep",
        "Solved",
        "Baseline",
        "Success effort",
        "Adjusted",
        "Trend",
        "Adjusted trend",
    ]
    table(title, columns, map(row, sweeps))


def verdict_counts(session, title):
    def row(unit):
        verdicts = [compare(session, *pair, analysis=unit).verdict for pair in pairs]
        on_effort = [each.finding for each in verdicts if not each.measure.is_error]
        return [unit.cost, *map(on_effort.count, findings), len(verdicts) - len(on_effort)]

    pairs, findings = (
        baseline_pairs(session.experiments, list(session.experiments)),
        ["better", "worse", "inconclusive"],
    )
    table(title, ["Unit", *findings, "never solved"], map(row, UNITS))


def against_ecj(folder):
    def rows():
        for experiment, (_, their_runs, theirs, their_size) in zip(experiments, ECJ, strict=True):
            stored = session.experiments[experiment.name]
            ours = stored.outcomes().successes_by_generation(50)[10::10]
            size = np.mean([history["mean_size"][0] for history in session.histories(stored)])
            sides = [(theirs, their_runs, their_size), (ours, experiment.runs, size)]
            test = chi2_contingency([np.diff([0, *counts, runs]) for counts, runs, _ in sides])
            for system, (counts, runs, size) in zip(["ECJ", "gptui"], sides, strict=True):
                *early, last = (wilson(count, runs, UNITS[0].tail) for count in counts)
                shares = [f"{100 * each.estimate:.1f}" for each in early]
                p = p_value(test.pvalue) if system == "gptui" else ""
                yield [
                    experiment.name,
                    system,
                    f"{runs:,}",
                    *shares,
                    proportion(last),
                    f"{size:.1f}",
                    p,
                ]

    experiments = [
        Experiment(name=setup["problem"] + ", ADFs" * ("adfs" in setup), runs=5_000, **setup)
        for setup, *_ in ECJ
    ]
    with finished(folder, "ecj", experiments) as session:
        columns = ["Problem", "System", "Runs", "10", "20", "30", "40", "50", "Size", "p"]
        table("ECJ", columns, rows())


def figure_8_3(session):
    def row(outcomes):
        by_generation, effort = outcomes.successes_by_generation(7), computational_effort(outcomes)
        shares = (wilson(by_generation[i], outcomes.runs, UNITS[0].tail) for i in (4, 7))
        efforts = with_limits(effort, amount), effort.generation
        return ["gptui", f"{outcomes.runs:,}", *map(proportion, shares), *efforts]

    [stored] = session.experiments.values()
    session.add([stored.settings.model_copy(update={"runs": 20_000})])
    run(session)
    outcomes = session.outcomes(stored.name)
    rows = map(row, [outcomes.select(slice(500)), outcomes])
    table("Figure 8.3", ["System", "Runs", "P(4)", "P(7)", "E", "j"], rows)


def main(folder):
    folder.mkdir(exist_ok=True)
    with finished(folder, "figure-8-3") as session:
        figure_8_3(session)
    for name in ("saturation", "simplified", "partitioned", "automatic"):
        with finished(folder, name) as session:
            against_baselines(session, name)
    finished(folder, "ant-reliability").close()
    against_ecj(folder)
    with finished(folder, "incremental-parity") as session:
        if not any(stored.extended for stored in session.experiments.values()):
            verdict_counts(session, "incremental-parity: verdicts at 500 runs")
        session.add(
            each.model_copy(update={"runs": MORE_RUNS[family][bool(each.baseline)]})
            for each in load_study("incremental-parity").experiments
            if (family := each.baseline or each.name) in MORE_RUNS
        )
        run(session)
        pooled(session, "incremental-parity, with more runs")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
