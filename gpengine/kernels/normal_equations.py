"""Solves the small symmetric systems of least squares, by an LDL factorisation."""

from gpengine.compiler.kernel import kernel
from gpengine.records import Array

# An unknown is redundant if the earlier ones explain all but this share of its sum of squares.
MIN_PIVOT_SHARE = 1e-9


@kernel
def solve_normal_equations(matrix: Array, vector: Array, count: int) -> None:
    """Replace the first `count` values of `vector` by the solution. A redundant unknown gets 0.

    Only the lower triangle of `matrix` is read. It is overwritten by the factors: L below the
    diagonal, L times D transposed above it, and the inverse of D on it.
    """
    for row in range(count):
        pivot = matrix[row, row]
        for column in range(row):
            value = matrix[row, column]
            for k in range(column):
                value -= matrix[k, row] * matrix[column, k]
            matrix[column, row], matrix[row, column] = value, value * matrix[column, column]
            pivot -= value * matrix[row, column]
            vector[row] -= matrix[row, column] * vector[column]
        matrix[row, row] = 1 / pivot if pivot > MIN_PIVOT_SHARE * matrix[row, row] else 0.0
    for row in range(count - 1, -1, -1):
        value = vector[row] * matrix[row, row]
        for later in range(row + 1, count):
            value -= matrix[later, row] * vector[later]
        vector[row] = value
