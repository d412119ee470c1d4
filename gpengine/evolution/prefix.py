"""Between trees in the arena and codes in prefix order."""

from gpengine.evolution.arena import Arena
from gpengine.evolution.kernel import kernel
from gpengine.records import Records


@kernel
def build_trees(arena: Arena, codes: Records, length: int, stack: Records) -> None:
    """Add the trees that the codes spell. Their roots end on the stack, the first on top."""
    top = 0
    for index in range(length - 1, -1, -1):
        code = codes[index]
        arity = arena.primitives[code].arity
        for position in range(arity):
            arena.set_next_child(position, stack[top - 1 - position])
        top -= arity
        stack[top] = arena.add_node(code) if arity else code
        top += 1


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
        for position in range(arena.nodes[node].arity - 1, -1, -1):
            stack[top] = arena.children[node, position]
            top += 1
    return end
