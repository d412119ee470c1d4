"""Records what an exported experiment's verdicts depended on in its session, besides its runs."""

from typing import Annotated

from pydantic import Field

from gpengine.schema.settings import NUMBER, Real, Settings

LeftOut = Annotated[int, NUMBER, Field(ge=0, le=10**9)]


class Margin(Settings):
    """The equivalence margin with which an experiment was run against a baseline until decided."""

    baseline: str
    margin: Real


class Provenance(Settings):
    """The facts about a session that are needed to reproduce an experiment's verdicts."""

    extended: bool = False  # Its number of runs was not fixed in advance.
    # Experiments that count in families and are not in the study: deleted, imported or not chosen.
    left_out: LeftOut = 0  # All of them. Only a study's first experiment has this.
    left_out_candidates: LeftOut = 0  # Those that had this one as their baseline.
    left_out_oldest: bool = False  # Whether the session's oldest experiment is among them.
    shares_seed: bool = False  # With an earlier experiment, as merging sessions can bring about.
    margins: tuple[Margin, ...] = ()


NO_PROVENANCE = Provenance()
