"""Compares runs in pairs, where both sides were trained and tested on the same splits of a table.

The luck of a split is much of a run's error, and within a pair it cancels.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from gpengine.stats.equal_cost import Pair
from gpengine.stats.means import TestedInterval
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.proportion import exact

# Two ways to one model can differ by this share of its error, through rounding alone.
ROUNDING = 1e-9
Errors = NDArray[Any]


def on_shared_splits(baseline: Outcomes, candidate: Outcomes) -> Pair:
    """Keep the runs whose splits both sides have.

    If there are none, each side keeps one run for each of its splits, so that they are independent.
    """
    if baseline.splits is None or candidate.splits is None:
        return _one_for_each_split(baseline), _one_for_each_split(candidate)
    in_both = np.isin(baseline.splits, candidate.splits), np.isin(candidate.splits, baseline.splits)
    if not in_both[0].any():
        return _one_for_each_split(baseline), _one_for_each_split(candidate)
    return _kept(baseline, in_both[0]), _kept(candidate, in_both[1])


def shared_splits(strata: Sequence[Pair]) -> int:
    """The number of splits that runs are paired on, or 0 unless every stratum has some."""
    shared = []
    for baseline, candidate in strata:
        if baseline.splits is None or candidate.splits is None:
            return 0
        shared.append(np.intersect1d(baseline.splits, candidate.splits))
    return len(np.unique(np.concatenate(shared))) if shared and all(map(len, shared)) else 0


def paired_chance_of_lower(
    strata: Iterable[tuple[Pair, Errors, Errors]], tail: float
) -> TestedInterval:
    """The chance that the candidate has the lower error on a split, with a tie counted half.

    Each stratum has its two sides and their errors. Every split is one trial of a sign test,
    however many runs and strata share it, and the limits are Clopper and Pearson's.
    """
    splits, wins = zip(*(_wins(*stratum) for stratum in strata), strict=True)
    _, trial = np.unique(np.concatenate(splits), return_inverse=True)
    shares = np.bincount(trial, np.concatenate(wins)) / np.bincount(trial)
    won, trials = float(shares.sum()), len(shares)
    limits, most = exact(won, trials, tail), max(won, trials - won)
    p_value = min(2 * float(betainc(most, trials - most + 1, 0.5)), 1.0)
    return TestedInterval(won / trials, limits.low, limits.high, p_value)


def _wins(pair: Pair, baseline: Errors, candidate: Errors) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each split, and the candidate's share of the wins on it.

    A pool has several runs on a split. They are matched in turn with the other side's.
    """
    splits, theirs, their_starts, their_counts = _by_split(pair[0])
    _, ours, our_starts, our_counts = _by_split(pair[1])
    matches = np.maximum(their_counts, our_counts)
    split = np.repeat(np.arange(len(splits)), matches)
    turn = np.arange(len(split)) - (np.cumsum(matches) - matches)[split] + split
    their_errors = baseline[theirs[their_starts[split] + turn % their_counts[split]]]
    our_errors = candidate[ours[our_starts[split] + turn % our_counts[split]]]
    is_tie = np.isclose(our_errors, their_errors, rtol=ROUNDING, atol=0)
    return splits, np.bincount(split, np.where(is_tie, 0.5, our_errors < their_errors)) / matches


def _by_split(outcomes: Outcomes) -> tuple[NDArray[Any], ...]:
    """The distinct splits, the runs in their order, and each split's start and length in that."""
    assert outcomes.splits is not None
    order = np.argsort(outcomes.splits, kind="stable")
    splits, starts, counts = np.unique(outcomes.splits[order], True, return_counts=True)
    return splits, order, starts, counts


def _one_for_each_split(outcomes: Outcomes) -> Outcomes:
    """A pool's members take the splits in turn."""
    if outcomes.splits is None:
        return outcomes
    splits, order, starts, counts = _by_split(outcomes)
    chosen = order[starts + np.arange(len(splits)) % counts]
    return _kept(outcomes, np.isin(np.arange(outcomes.runs), chosen))


def _kept(outcomes: Outcomes, is_kept: NDArray[np.bool_]) -> Outcomes:
    return outcomes if is_kept.all() else outcomes.select(is_kept)
