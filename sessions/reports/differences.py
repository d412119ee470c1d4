"""Set-ups side by side, with only the settings that differ."""

from collections.abc import Sequence

from sessions.experiments.differences import differing_keys
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document, Table
from sessions.wording.sentences import setting_text


def differences_document(experiments: Sequence[StoredExperiment]) -> Document:
    setups = [each.settings for each in experiments]
    keys = differing_keys(setups) + ["runs"] * (len({each.runs for each in setups}) > 1)
    rows = [[key, *(setting_text(each, key) for each in setups)] for key in keys]
    records = [
        {"name": each.name} | {key: setting_text(each, key) for key in keys} for each in setups
    ]
    tables = [Table("", ["Setting", *(each.name for each in setups)], rows)] if rows else []
    note = "All other settings are the same." if rows else "The settings are the same."
    if any(each.is_imported for each in experiments):
        note = "The other settings of imported runs are unknown."
    return Document(
        tables, [f"{note} The runs are independent."], {"experiments": records}, records
    )
