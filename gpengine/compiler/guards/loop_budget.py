"""Stops a plug-in's compiled loop when it exceeds its budget of iterations ("turns").

A loop is charged for its own turns, and for those of the loops and kernels inside it. So the loop
that is stopped is the one that does not end, and not a sound one that it happens to be running.

Kernels have no argument to carry the count, so it travels in the word that numba gives each call
for its exception, which is otherwise zero until a failure. The caller puts the budget there, and
the callee leaves minus the turns that it took. After inlining, all of it is in registers.
"""

from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.callconv import RETCODE_NONE, RETCODE_OK, CPUCallConv, errcode_t
from numba.core.lowering import Lower

from gpengine.compiler.checks import ENDLESS, MIN_LOOP_BUDGET

_WORD = ir.IntType(64)
_OVER_BUDGET = errcode_t(2)  # Numba takes any positive return code for an exception.

# Only these are sent a budget. A `try` in any other function would take it for an exception.
_counting_functions: set[str] = set()


class _Meter(NamedTuple):
    """The loop budget and the turns taken in one call, kept on its function's builder."""

    budget: Any  # Zero unless the engine has set one.
    turns: Any


class _Loop(NamedTuple):
    """One loop of the function being compiled, and the variables that count its turns."""

    shape: (
        Any  # Numba's description of the loop: its header, its body and the blocks that enter it.
    )
    line: Any
    whole_range: str | None  # The variable of its iterator, if its length is known as it starts.
    length: Any  # A variable, which is zero if the length is not known.
    turns_at_start: Any  # A variable.


class CountingCalls(CPUCallConv):  # type: ignore[misc]
    """A calling convention that passes the budget to a callee, and its turns back to the caller."""

    def call_function(self, builder: Any, callee: Any, *arguments: Any, **options: Any) -> Any:
        status, result = super().call_function(builder, callee, *arguments, **options)
        if not hasattr(builder, "meter"):  # One of numba's own helpers is being compiled.
            return status, result
        call, meter, block = status.code, builder.meter, builder.block
        builder.position_before(call)
        word = _as_word(builder, call.args[1])
        is_counting = callee.name in _counting_functions
        builder.store(builder.load(meter.budget) if is_counting else _WORD(0), word)
        builder.position_at_end(block)
        # Returning at once keeps a plug-in's `except` from catching it.
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", call, _OVER_BUDGET)):
            builder.store(status.excinfoptr, self._get_excinfo_argument(builder.function))
            builder.ret(call)
        _add_turns(builder, _positive_part(builder, builder.neg(builder.load(word))))
        return status, result

    def _return_errcode_raw(self, builder: Any, code: Any) -> None:
        if hasattr(builder, "meter") and code in (RETCODE_OK, RETCODE_NONE):
            _report_turns(builder, builder.load(builder.meter.turns))
        super()._return_errcode_raw(builder, code)


class CountingLower(Lower):  # type: ignore[misc]
    """A lowering that counts turns, and checks the budget at the head of each loop."""

    def pre_lower(self) -> None:
        super().pre_lower()
        builder = self.builder
        budget = _positive_part(builder, builder.load(_own_word(builder)))
        builder.store(_WORD(0), _own_word(builder))
        _counting_functions.add(builder.function.name)
        builder.meter = _Meter(cgutils.alloca_once_value(builder, budget), self._new_count())
        loops = compute_cfg_from_blocks(self.blocks).loops().values()
        self._loops = list(map(self._new_loop, loops))

    def lower_inst(self, instruction: Any) -> Any:
        for loop in self._loops:
            entries = loop.shape.entries
            if any(instruction is self.blocks[label].terminator for label in entries):
                self._start_loop(loop)
        return super().lower_inst(instruction)

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        for loop in self._loops:
            if block is self.blocks[loop.shape.header]:
                self._start_turn(loop)

    def _start_loop(self, loop: _Loop) -> None:
        """Emit the code before a loop. A range of known length is charged in advance."""
        builder = self.builder
        if name := loop.whole_range:
            iterator = self.context.make_helper(builder, self.typeof(name), self.loadvar(name))
            length = builder.load(iterator.count)
            self._require_within(length, _budget(builder), loop)
            _add_turns(builder, length)
            builder.store(length, loop.length)
        builder.store(builder.load(builder.meter.turns), loop.turns_at_start)

    def _start_turn(self, loop: _Loop) -> None:
        """Emit the budget check for one turn.

        In a range of known length with nothing costly inside, `taken` is zero and the check is
        optimised away.
        """
        builder = self.builder
        if not loop.whole_range:
            _add_turns(builder, _WORD(1))
        taken = builder.sub(builder.load(builder.meter.turns), builder.load(loop.turns_at_start))
        self._require_within(taken, builder.sub(_budget(builder), builder.load(loop.length)), loop)

    def _require_within(self, turns: Any, allowed: Any, loop: _Loop) -> None:
        builder = self.builder
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", turns, allowed)):
            self.call_conv.set_static_user_exc(builder, RuntimeError, (ENDLESS,), loop.line, "loop")
            builder.ret(_OVER_BUDGET)

    def _new_loop(self, shape: Any) -> _Loop:
        line = self.blocks[shape.header].loc
        return _Loop(shape, line, self._whole_range(shape), self._new_count(), self._new_count())

    def _whole_range(self, shape: Any) -> str | None:
        """The variable of a loop's `range` iterator, if nothing leaves the loop early."""
        inside = (self.blocks[label] for label in shape.body - {shape.header})
        if all(shape.body.issuperset(block.terminator.get_targets()) for block in inside):
            for step in self.blocks[shape.header].find_exprs("iternext"):
                if self.typeof(step.value.name) == types.range_iter64_type:
                    return step.value.name
        return None

    def _new_count(self) -> Any:
        return cgutils.alloca_once_value(self.builder, _WORD(0))


def has_set_budget(builder: Any) -> Any:
    """Emit a test of whether the engine called this code through `set_loop_budget`."""
    return builder.icmp_signed(">", builder.load(builder.meter.budget), _WORD(0))


def set_loop_budget(typing_context: Any, turns: Any) -> Any:
    """The implementation of `instructions.set_loop_budget`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[0], builder.meter.budget)

    return types.void(types.int64), emit


def charge_turns(typing_context: Any, turns: Any) -> Any:
    """The implementation of `instructions.charge_turns`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        _report_turns(builder, arguments[0])

    return types.void(types.int64), emit


def _budget(builder: Any) -> Any:
    budget = builder.load(builder.meter.budget)
    return builder.select(has_set_budget(builder), budget, _WORD(MIN_LOOP_BUDGET))


def _add_turns(builder: Any, turns: Any) -> None:
    builder.store(builder.add(builder.load(builder.meter.turns), turns), builder.meter.turns)


def _report_turns(builder: Any, turns: Any) -> None:
    builder.store(builder.neg(turns), _own_word(builder))


def _own_word(builder: Any) -> Any:
    return _as_word(builder, builder.function.args[1])


def _as_word(builder: Any, exception_slot: Any) -> Any:
    return builder.bitcast(exception_slot, _WORD.as_pointer())


def _positive_part(builder: Any, value: Any) -> Any:
    return builder.select(builder.icmp_signed(">", value, _WORD(0)), value, _WORD(0))
