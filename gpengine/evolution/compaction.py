"""Freeing the nodes that no individual uses any more."""

from gpengine.evolution.arena import Arena
from gpengine.evolution.kernel import kernel
from gpengine.evolution.population import Population

DEAD, LIVE = 0, 1


@kernel
def compact(arena: Arena, population: Population) -> None:
    """Slide the live nodes together, in order, and renumber them."""
    _mark_live(arena, population)
    new_numbers = arena.new_numbers
    for terminal in range(arena.terminals):
        new_numbers[terminal] = terminal
    used = arena.terminals
    for node in range(arena.terminals, arena.used[0]):
        if new_numbers[node] == LIVE:
            for position in range(arena.arity_at(node)):
                arena.children[used, position] = new_numbers[arena.children[node, position]]
            arena.nodes[used] = arena.nodes[node]
            if len(arena.constants):
                arena.constants[used] = arena.constants[node]
            new_numbers[node] = used
            used += 1
    arena.used[0] = used
    for trees in (population.roots, population.offspring, population.best):
        for place in range(trees.size):
            trees.flat[place] = new_numbers[trees.flat[place]]


@kernel
def _mark_live(arena: Arena, population: Population) -> None:
    marks = arena.new_numbers
    for node in range(arena.used[0]):
        marks[node] = DEAD
    for trees in (population.roots, population.offspring, population.best):
        for root in trees.flat:
            marks[root] = LIVE
    # Children come before their parents, so one pass backwards reaches them all.
    for node in range(arena.used[0] - 1, arena.terminals - 1, -1):
        if marks[node] == LIVE:
            for position in range(arena.arity_at(node)):
                marks[arena.children[node, position]] = LIVE
