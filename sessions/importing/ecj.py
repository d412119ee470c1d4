"""ECJ's short statistics: the generation, any sizes and times, and then three fitnesses."""

import re

from gpengine import InputError
from sessions.importing.log import Log
from sessions.reading.text import LineError

PLACES = {"generation": 0, "mean_fitness": -3, "best_fitness": -2, "best_so_far": -1}


def looks_like_ecj(text: str) -> bool:
    """By its header or, in older versions, by having only numbers with spaces between."""
    start = text[:2000].lstrip()
    return "bestofgenfitness" in start.lower() or bool(re.match(r"0( +[-+.\w]+){3}", start))


def read_ecj(text: str) -> Log:
    numbered = enumerate(map(str.split, text.splitlines()), start=1)
    rows = [(line, words) for line, words in numbered if words and words[0].isdecimal()]
    if not rows:
        raise InputError("has no rows of data")
    for line, words in rows:
        if len(words) != (width := max(len(rows[0][1]), len(PLACES))):
            raise LineError(line, f"has {len(words)} values, not {width}")
    log = Log.of_words(rows, PLACES)
    is_in_order = ~(log.columns.pop("best_so_far") < log.columns["best_fitness"])
    log.require(is_in_order, "is not as ECJ writes it: the best so far is below the generation's")
    log.is_higher_better = True
    return log
