"""Joins the compiled instructions as threaded code: each is a function that ends by jumping to the next one.

In one loop with a switch, the big instructions take the processor's registers from the small ones.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from llvmlite import ir

from interpreter.engine.machine.state.layout import STOP, Log

NAME = "execute_instructions"


def declare(context: Any, module: Any, signature: Any, name: str = NAME) -> Any:
    shape = context.call_conv.get_function_type(signature.return_type, signature.args)
    return module.globals.get(name) or ir.Function(module, shape, name)


def define(context: Any, signature: Any, handlers: Mapping[int, Any]) -> Any:
    """A module with `instructions.execute`, which calls these translated handlers."""
    module, convention = context.create_module(NAME), context.call_conv
    ops = [declare(context, module, signature, f"op_{number}") for number in range(len(handlers) + 1)]
    table = ir.GlobalVariable(module, ir.ArrayType(ops[0].type, len(ops)), "ops")
    table.initializer, table.global_constant, table.linkage = table.value_type(ops), True, "internal"

    def begin(function: Any) -> tuple[Any, Sequence[Any]]:
        builder = ir.IRBuilder(function.append_basic_block())
        *_, log, pc = arguments = convention.decode_arguments(builder, signature.args, function)
        builder.store(builder.trunc(pc, ir.IntType(32)), cell(builder, log, pc.type(Log.RUNNING)))
        return builder, arguments

    def cell(builder: Any, cells: Any, index: Any) -> Any:
        words = cells if cells.type.is_pointer else context.make_array(signature.args[0])(context, builder, cells).data
        return builder.gep(words, [index])

    def op_at(builder: Any, code: Any, pc: Any) -> Any:
        return builder.load(cell(builder, code, pc))

    def go_to(builder: Any, code: Any, pc: Any) -> None:
        following = builder.load(builder.gep(table, [pc.type(0), builder.zext(op_at(builder, code, pc), pc.type)]))
        builder.ret(builder.call(following, [*builder.function.args[:-1], pc], tail="musttail"))

    for number, handler in handlers.items():
        builder, arguments = begin(ops[number])
        code, *_, pc = arguments
        # So that a handler of several instructions need not ask which this is.
        builder.assume(builder.icmp_signed("==", op_at(builder, code, pc), ir.IntType(32)(number)))
        go_to(builder, code, context.call_internal(builder, handler.fndesc, signature, arguments))
    # The program has a 0 at address STOP, so stopping needs no test of its own.
    convention.return_value(begin(ops[STOP])[0], ir.IntType(64)(STOP))
    builder, (code, *_, pc) = begin(declare(context, module, signature))
    go_to(builder, code, pc)
    return module
