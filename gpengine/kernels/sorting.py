"""Ranking and medians that allocate no memory, unlike numba's own."""

from gpengine.compiler.kernel import kernel
from gpengine.records import Array


@kernel
def rank_fittest(fitness: Array, count: int, ranking: Array) -> None:
    """Put the `count` fittest individuals at the end of `ranking`, the best last, by heapsort."""
    size = len(fitness)
    for individual in range(size):
        ranking[individual] = individual
    for parent in range(size // 2 - 1, -1, -1):
        _sift_down(fitness, ranking, parent, size)
    for end in range(size - 1, size - 1 - count, -1):
        ranking[0], ranking[end] = ranking[end], ranking[0]
        _sift_down(fitness, ranking, 0, end)


@kernel
def _sift_down(fitness: Array, heap: Array, parent: int, size: int) -> None:
    while 2 * parent + 1 < size:
        child = 2 * parent + 1
        if child + 1 < size and _is_fitter(fitness, heap[child + 1], heap[child]):
            child += 1
        if not _is_fitter(fitness, heap[child], heap[parent]):
            return
        heap[parent], heap[child] = heap[child], heap[parent]
        parent = child


@kernel
def _is_fitter(fitness: Array, one: int, other: int) -> bool:
    return fitness[one] < fitness[other] or (fitness[one] == fitness[other] and one < other)


@kernel
def median_of(values: Array) -> float:
    """The median, by Hoare's quickselect. It reorders the values."""
    middle, left, right = len(values) // 2, 0, len(values) - 1
    while left < right:
        pivot, low, high = values[middle], left, right
        while low <= high:
            while values[low] < pivot:
                low += 1
            while values[high] > pivot:
                high -= 1
            if low <= high:
                values[low], values[high] = values[high], values[low]
                low, high = low + 1, high - 1
        left, right = low if high < middle else left, high if middle < low else right
    if len(values) % 2:
        return values[middle]
    below = values[0]
    for index in range(middle):
        below = max(below, values[index])
    return below / 2 + values[middle] / 2
