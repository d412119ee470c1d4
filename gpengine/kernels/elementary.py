"""Sine, cosine, exponential and logarithm, in a form that the compiler can vectorise.

The C library takes one number at a time, which would be most of a regression's work. Each of these
reduces its argument and sums a Taylor series, with no branch. They are within two units of the last
place, and use only arithmetic that every processor rounds alike.
"""

from fractions import Fraction
from math import factorial, inf, nan, sqrt

from gpengine.compiler.instructions import bits_of, float_from_bits
from gpengine.compiler.kernel import kernel

LARGEST_ANGLE = 1e6  # Past this, the reduction would lose digits.


def _split_constant(digits: str, count: int) -> tuple[float, ...]:
    """Split a decimal constant into `count` floats that add up to it.

    All but the last have so few bits that their products with whole numbers are exact.
    """
    remainder, parts = Fraction(digits), []
    for part in range(1, count):
        parts.append(int(remainder * 2 ** (32 * part)) / 2 ** (32 * part))
        remainder -= Fraction(parts[-1])
    return (*parts, float(remainder))


_HALF_PI = _split_constant("1.57079632679489661923132169163975144209858469968755", 3)
_LOG_TWO = _split_constant("0.69314718055994530941723212145817656807550013436025", 2)
_QUARTERS_A_RADIAN, _LOG2_OF_E = 1 / sum(_HALF_PI), 1 / sum(_LOG_TWO)
# Each series is without its first terms, and has its highest power first.
_SINE = tuple((-1) ** n / factorial(2 * n + 1) for n in range(8, 0, -1))
_COSINE = tuple((-1) ** n / factorial(2 * n) for n in range(8, 0, -1))
_EXP = tuple(1 / factorial(n) for n in range(13, 1, -1))
_LOG = tuple(2 / (2 * n + 1) for n in range(10, 0, -1))
# Adding this rounds a number to a whole one, which is then the low bits of the sum.
_ROUNDER = 1.5 * 2**52
_FRACTION_BITS, _BIAS = 52, 1023
_ROOT_HALF = sqrt(0.5)


@kernel
def sine(x: float, quarter_turns: int) -> float:
    """sin(x + quarter_turns * pi / 2). With one quarter turn, it is the cosine."""
    rounded = x * _QUARTERS_A_RADIAN + _ROUNDER
    quarters, quadrant = rounded - _ROUNDER, bits_of(rounded) + quarter_turns
    reduced = x - quarters * _HALF_PI[0] - quarters * _HALF_PI[1] - quarters * _HALF_PI[2]
    square = reduced * reduced
    if_even = reduced + reduced * square * _polynomial(_SINE, square)
    if_odd = 1 + square * _polynomial(_COSINE, square)
    value = if_odd if quadrant & 1 else if_even
    return -value if quadrant & 2 else value


@kernel
def exponential(x: float) -> float:
    """e to the power x."""
    x = 710.0 if x > 710 else -746.0 if x < -746 else x  # These overflow, or vanish.
    rounded = x * _LOG2_OF_E + _ROUNDER
    doublings, whole = rounded - _ROUNDER, bits_of(rounded) - bits_of(_ROUNDER)
    reduced = x - doublings * _LOG_TWO[0] - doublings * _LOG_TWO[1]
    value = 1 + (reduced + reduced * reduced * _polynomial(_EXP, reduced))
    return value * _power_of_two(whole >> 1) * _power_of_two(whole - (whole >> 1))


@kernel
def logarithm(x: float) -> float:
    """The natural logarithm.

    For m near 1, log m is 2 atanh s, where s is (m - 1) / (m + 1).
    """
    is_tiny = x < 2.0**-1022
    bits = bits_of(x * 2.0**54 if is_tiny else x)
    halvings = (bits - bits_of(_ROOT_HALF)) >> _FRACTION_BITS
    excess = float_from_bits(bits - (halvings << _FRACTION_BITS)) - 1
    power = float_from_bits(bits_of(_ROUNDER) + halvings) - (_ROUNDER + 54 if is_tiny else _ROUNDER)
    s = excess / (2 + excess)
    correction = s * (excess - s * s * _polynomial(_LOG, s * s)) - power * _LOG_TWO[1]
    value = power * _LOG_TWO[0] + (excess - correction)
    value = value if x < inf else x
    return value if x > 0 else -inf if x == 0 else nan


@kernel
def hyperbolic_tangent(x: float) -> float:
    """tanh x, to about twelve digits."""
    near_zero = x - x * x * x / 3  # There the subtraction below would lose its digits.
    return near_zero if abs(x) < 5e-4 else 1 - 2 / (exponential(2 * x) + 1)


@kernel
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    """Evaluate by Horner's rule on the odd and even powers apart, which halves the latency."""
    odd, even, square = coefficients[0], coefficients[1], x * x
    for index in range(2, len(coefficients), 2):
        odd, even = odd * square + coefficients[index], even * square + coefficients[index + 1]
    return odd * x + even


@kernel
def _power_of_two(power: int) -> float:
    return float_from_bits((power + _BIAS) << _FRACTION_BITS)
