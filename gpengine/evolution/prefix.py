"""Writing a tree out as codes in prefix order."""

from gpengine.evolution.arena import Arena
from gpengine.evolution.kernel import kernel
from gpengine.evolution.machine import bits_of
from gpengine.records import CODES_IN_A_NUMBER, Records


@kernel
def write_tree(arena: Arena, root: int, codes: Records, start: int, stack: Records) -> int:
    """Write a tree's codes from `start` on, and return where they end."""
    stack[0] = root
    top, end = 1, start
    while top:
        top -= 1
        node = stack[top]
        codes[end] = arena.nodes[node].code
        end += 1
        if arena.nodes[node].code == arena.constant_code:
            for part in range(CODES_IN_A_NUMBER):
                codes[end + part] = bits_of(arena.constants[node]) >> 16 * part
            end += CODES_IN_A_NUMBER
        for position in range(arena.nodes[node].arity - 1, -1, -1):
            stack[top] = arena.children[node, position]
            top += 1
    return end
