"""Garbage collection for the arena: frees the nodes that no individual uses any more."""

from gpengine.compiler.kernel import kernel
from gpengine.records import Array
from gpengine.representations.tree.arena import Arena

DEAD, LIVE = 0, 1


@kernel
def make_room(arena: Arena, roots: tuple[Array, ...], needed: int) -> bool:
    """Compact the arena, and return whether it now has enough room."""
    compact(arena, roots)
    # An arena that stays over half full would spend its time being compacted.
    return arena.free_nodes() >= arena.graph.used[0] + needed


@kernel
def compact(arena: Arena, roots: tuple[Array, ...]) -> None:
    """Slide the live nodes together, in order, and renumber them and the arrays of roots."""
    graph = arena.graph
    _mark_live(arena, roots)
    new_numbers = arena.new_numbers
    for terminal in range(graph.terminals):
        new_numbers[terminal] = terminal
    used = graph.terminals
    for node in range(graph.terminals, graph.used[0]):
        if new_numbers[node] == LIVE:
            for position in range(graph.arity_at(node)):
                graph.children[used, position] = new_numbers[graph.children[node, position]]
            graph.nodes[used] = graph.nodes[node]
            if len(graph.constants):
                graph.constants[used] = graph.constants[node]
            new_numbers[node] = used
            used += 1
    graph.used[0] = used
    for trees in roots:
        for place in range(trees.size):
            trees.flat[place] = new_numbers[trees.flat[place]]


@kernel
def _mark_live(arena: Arena, roots: tuple[Array, ...]) -> None:
    graph = arena.graph
    marks = arena.new_numbers
    for node in range(graph.used[0]):
        marks[node] = DEAD
    for trees in roots:
        for root in trees.flat:
            marks[root] = LIVE
    # Children come before their parents, so one pass backwards reaches them all.
    for node in range(graph.used[0] - 1, graph.terminals - 1, -1):
        if marks[node] == LIVE:
            for position in range(graph.arity_at(node)):
                marks[graph.children[node, position]] = LIVE
