"""Reports experiments side by side, with only the settings that differ."""

from collections.abc import Sequence

from sessions.experiments.descriptions import setting_text
from sessions.experiments.differences import differing_keys
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document, Table


def differences_document(experiments: Sequence[StoredExperiment]) -> Document:
    setups = [stored.settings for stored in experiments]
    keys = differing_keys(setups)
    if len({setup.runs for setup in setups}) > 1:
        keys.append("runs")
    rows = [[key, *(setting_text(setup, key) for setup in setups)] for key in keys]
    records = [
        {"name": setup.name} | {key: setting_text(setup, key) for key in keys} for setup in setups
    ]
    tables = [Table("", ["Setting", *(setup.name for setup in setups)], rows)] if rows else []
    note = "All other settings are the same." if rows else "The settings are the same."
    if any(stored.is_imported for stored in experiments):
        note = "The other settings of imported runs are unknown."
    return Document(
        tables, [f"{note} The runs are independent."], {"experiments": records}, records
    )
