"""Writes a tree out as codes in prefix order."""

from gpengine.compiler.instructions import bits_of
from gpengine.compiler.kernel import kernel
from gpengine.records import CODES_IN_A_NUMBER, Array
from gpengine.representations.tree.arena import Arena


@kernel
def write_tree(arena: Arena, root: int, codes: Array, start: int, stack: Array) -> int:
    """Write a tree's codes from `start` on, and return where they end."""
    graph = arena.graph
    stack[0] = root
    top, end = 1, start
    while top:
        top -= 1
        node = stack[top]
        codes[end] = graph.nodes[node].code
        end += 1
        if graph.nodes[node].code == graph.constant_code:
            for part in range(CODES_IN_A_NUMBER):
                codes[end + part] = bits_of(graph.constants[node]) >> 16 * part
            end += CODES_IN_A_NUMBER
        for position in range(graph.nodes[node].arity - 1, -1, -1):
            stack[top] = graph.children[node, position]
            top += 1
    return end
