"""The random number generator of a run: Doty-Humphrey's SFC64."""

from math import cos, isnan, log, sqrt, tau
from typing import NamedTuple

import numpy as np

from gpengine.compiler.checks import Check, requires
from gpengine.compiler.kernel import kernel, record
from gpengine.records import Array

STATE = np.dtype([("a", "u8"), ("b", "u8"), ("c", "u8"), ("counter", "u8")])
WARM_UP_DRAWS = 20

IS_A_BOUND = Check(
    lambda bound: 1 <= bound <= 2**20 and bound == int(bound),
    "below(n) needs a whole number from 1 to 2**20",
)
IS_A_CHANCE = Check(lambda chance: not isnan(chance), "a chance cannot be NaN")


@record
class Random(NamedTuple):
    """An SFC64 generator that compiled code can draw from."""

    state: Array

    @classmethod
    def allocate(cls) -> Random:
        return cls(np.zeros(1, STATE))

    @kernel
    def restart(self, seed: int, run: int) -> None:
        """Seed the generator from the experiment's seed and the run's number."""
        state = self.state[0]
        state.a, state.b, state.c, state.counter = seed, run, seed, 1
        for _ in range(WARM_UP_DRAWS):
            self.draw_word()

    @kernel
    def draw_word(self) -> np.uint64:
        """64 random bits."""
        state = self.state[0]
        a, b, c = state.a, state.b, state.c
        word = a + b + state.counter
        state.counter += np.uint64(1)
        state.a = b ^ (b >> np.uint64(11))
        state.b = c + (c << np.uint64(3))
        state.c = ((c << np.uint64(24)) | (c >> np.uint64(40))) + word
        return word

    @kernel
    @requires(IS_A_BOUND)
    def below(self, bound: int) -> int:
        """Uniform in 0..bound-1, for a bound up to 2^20. Scaling 43 bits needs no rejection."""
        scaled = (self.draw_word() >> np.uint64(21)) * np.uint64(bound)
        return np.int64(scaled >> np.uint64(43))  # type: ignore[return-value]

    @kernel
    def draw_share(self) -> float:
        """Uniform in [0, 1)."""
        return float(np.int64(self.draw_word() >> np.uint64(11)) * 2.0**-53)

    @kernel
    @requires(IS_A_CHANCE)
    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return self.draw_share() < probability

    @kernel
    def draw_normal(self) -> float:
        """A standard normal deviate, by Box and Muller's method."""
        return sqrt(-2 * log(1 - self.draw_share())) * cos(tau * self.draw_share())
