// `instruction_set.execute`. The program has a 0 at address 0, which is where an instruction goes to stop.

// `basics.value`. Both addresses are worked out, since the processor often guesses wrongly which is wanted.
INLINED Int state_basics_value(Cells RESTRICT code, Cells RESTRICT cells, Int at) {
    Int operand = AT(code, at);
#if defined(CHECKED) || defined(__wasm__)
    return operand >= 0 ? AT(cells, AT(cells, CELL_FP) + operand) : AT(code, -operand);
#else
    int *local = cells + cells[CELL_FP] + operand, *constant = code - operand;
    __asm__("" : "+r"(local), "+r"(constant));
    return *(operand >= 0 ? local : constant);
#endif
}

#if defined(CHECKED) || defined(__wasm__)

#define CASE(number, handler) case number: pc = handler(code, cells, log, pc); break;

static Int instructions_instruction_set_execute(Cells code, Cells cells, Cells log, Int pc) {
    for (;;) {
        AT(log, LOG_RUNNING) = pc;
        switch (AT(code, pc)) {
            INSTRUCTIONS(CASE)
            default: return 0;
        }
    }
}

#else

// Each instruction ends by jumping to the next. In one loop, the big ones would take the registers from the small ones.
#define OP static __attribute__((preserve_none)) Int  // it saves no registers for its caller
#define OPERANDS Cells restrict code, Cells restrict cells, Cells restrict log, Int pc
#define DECLARE(number, handler) OP op_##number(OPERANDS);
#define LIST(number, handler) [number] = op_##number,
#define GO_ON __attribute__((musttail)) return ops[(unsigned)code[pc]](code, cells, log, pc)
#define DEFINE(number, handler) \
    OP op_##number(OPERANDS) { \
        log[LOG_RUNNING] = pc; \
        __builtin_assume(code[pc] == number); /* so that a handler of several need not ask which this is */ \
        pc = handler(code, cells, log, pc); \
        GO_ON; \
    }

OP op_0(OPERANDS) { return log[LOG_RUNNING] = 0; }
INSTRUCTIONS(DECLARE)
static __typeof__(op_0) *const ops[] = {op_0, INSTRUCTIONS(LIST)};
INSTRUCTIONS(DEFINE)
static Int instructions_instruction_set_execute(OPERANDS) { return ops[code[pc]](code, cells, log, pc); }

#endif
