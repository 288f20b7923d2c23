"""A program as text, for those who work on the compiler."""

from collections.abc import Iterator

from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.instructions.instruction_set import OPS
from interpreter.engine.machine.state.layout import NOTHING, Routine


def disassemble(program: Program) -> Iterator[str]:
    code, image = program.code, program.image
    names = {code[at + Routine.START]: each.name for at, each in image.meanings.items() if hasattr(each, "body")}
    for pc, span in sorted(image.spans.items()):
        if pc in names:
            yield f"{names[pc]}:"
        shown = [_operand(program, form, word) for form, word in operands(program, pc)]
        yield f"{pc:6} line {span.line:<4} {OPS[code[pc]].name:<14} {' '.join(shown)}".rstrip()


def operands(program: Program, pc: int) -> list[tuple[str, int]]:
    """Each word after the opcode, with its letter from the instruction table."""
    before, _, rest = OPS[program.code[pc]].operands.partition("(")
    repeated, _, after = rest.partition(")")
    forms = before + (f"n{repeated * program.code[pc + 1 + len(before)]}" if repeated else "") + after
    return [(form, program.code[pc + 1 + index]) for index, form in enumerate(forms)]


def _operand(program: Program, form: str, word: int) -> str:
    if form == "v" and word < 0:
        return "nothing" if program.code[-word] == NOTHING else f"#{program.code[-word]}"
    return {"r": f"r{word}", "v": f"r{word}", "j": f"->{word}"}.get(form, str(word))
