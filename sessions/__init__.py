"""Stores, runs, analyses and reports GP experiments. The names here are the public API."""

lazy from sessions.analysis.comparison import compare
lazy from sessions.analysis.confirmation import confirm
lazy from sessions.analysis.plan import Aims, plan
lazy from sessions.analysis.ranking import rank
lazy from sessions.analysis.sweep_analysis import analyse_sweep
lazy from sessions.experiments.race import Race
lazy from sessions.experiments.tuning import Tuning
lazy from sessions.importing import import_results
lazy from sessions.integrity.verification import verify
lazy from sessions.merging.merge import merge
lazy from sessions.models.model import best_model
lazy from sessions.models.prediction import predict
lazy from sessions.plugins import load_plugin
lazy from sessions.readers.problems.problem_file import read_problem
lazy from sessions.running.runner import run
lazy from sessions.running.tuning import survivors, tune
lazy from sessions.session import Session
lazy from sessions.studies.study_file import load_study

__all__ = [
    "Aims",
    "Race",
    "Session",
    "Tuning",
    "analyse_sweep",
    "best_model",
    "compare",
    "confirm",
    "import_results",
    "load_plugin",
    "load_study",
    "merge",
    "plan",
    "predict",
    "rank",
    "read_problem",
    "run",
    "survivors",
    "tune",
    "verify",
]
