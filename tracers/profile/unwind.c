/* The formats are those of the Linux Standard Base, "Exception Frames", and of DWARF, "Call Frame
 * Information". Only three values are followed: the stack pointer, the frame pointer and the return
 * address. */
#include "profile/unwind.h"

#include <string.h>

#if defined(__x86_64__)
enum { DWARF_FP = 6, DWARF_SP = 7 };

Registers registers_interrupted(const ucontext_t *context) {
    const greg_t *all = context->uc_mcontext.gregs;
    return (Registers){(uintptr_t)all[REG_RIP], (uintptr_t)all[REG_RSP], (uintptr_t)all[REG_RBP],
                       .is_interrupted = true};
}
#elif defined(__aarch64__)
enum { DWARF_FP = 29, DWARF_SP = 31 };

Registers registers_interrupted(const ucontext_t *context) {
    const mcontext_t *all = &context->uc_mcontext;
    return (Registers){all->pc, all->sp, all->regs[29], all->regs[30], .is_interrupted = true};
}
#else
enum { DWARF_FP = -1, DWARF_SP = -2 };

Registers registers_interrupted(const ucontext_t *context) {
    (void)context;
    return (Registers){0};
}
#endif

__attribute__((noinline)) Registers registers_here(void) {
    return (Registers){.pc = (uintptr_t)__builtin_return_address(0),
                       .sp = (uintptr_t)__builtin_dwarf_cfa(),
                       .fp = *(const uintptr_t *)__builtin_frame_address(0)};
}

/* Reading past the end gives zeros, and leaves nothing to read. */
static Bytes take(Bytes *bytes, uint64_t count) {
    bool fits = count <= (uint64_t)(bytes->end - bytes->at);
    Bytes taken = {bytes->at, fits ? bytes->at + count : bytes->at};
    bytes->at = fits ? taken.end : bytes->end;
    return taken;
}

static uint64_t read_fixed(Bytes *bytes, size_t size) {
    uint64_t value = 0;
    Bytes taken = take(bytes, size);
    while (taken.end > taken.at)
        value = value << 8 | *--taken.end;
    return value;
}

static int64_t read_leb128(Bytes *bytes, bool is_signed) {
    uint64_t value = 0, byte;
    unsigned shift = 0;
    do {
        byte = read_fixed(bytes, 1);
        value |= (byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80 && shift < 63);
    return (int64_t)(is_signed && byte & 0x40 ? value | ~UINT64_C(0) << shift : value);
}

static uint64_t read_unsigned(Bytes *bytes) {
    return (uint64_t)read_leb128(bytes, false);
}

static uint64_t read_signed(Bytes *bytes) {
    return (uint64_t)read_leb128(bytes, true);
}

static uintptr_t read_offset(Bytes *bytes) {
    return (uintptr_t)(intptr_t)(int32_t)read_fixed(bytes, 4);
}

/* The size of a pointer that is stored with this encoding. */
static size_t encoded_size(uint64_t encoding) {
    return (encoding & 7) == 3 ? 4 : (encoding & 7) == 2 ? 2 : 8;
}

static Bytes entry_at(const Module *module, uintptr_t address) {
    Bytes rest = module_bytes(module, address);
    return take(&rest, read_fixed(&rest, 4));
}

/* Looks in the sorted index for the last function that starts at or before `code`. */
static bool find_entry(const Module *module, uintptr_t code, uintptr_t *start, uintptr_t *entry) {
    /* Version 1, with the encodings that linkers use: four bytes for every number. */
    static const uint64_t USUAL_HEADER = 0x3b031b01;
    enum { ROW_BYTES = 8 };
    Bytes index = module_bytes(module, module->unwind_index);
    if (!module->unwind_index || read_fixed(&index, 4) != USUAL_HEADER)
        return false;
    take(&index, 4);
    uint64_t low = 0, high = read_fixed(&index, 4);
    while (low < high) {
        uint64_t middle = (low + high) / 2;
        Bytes row = index;
        take(&row, middle * ROW_BYTES);
        uintptr_t function = module->unwind_index + read_offset(&row);
        if (function <= code) {
            *start = function;
            *entry = module->unwind_index + read_offset(&row);
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0;
}

/* What the entries of several functions have in common. */
typedef struct {
    uint64_t code_factor, data_factor, return_register;
    size_t pointer_size;
    Bytes instructions;
} Common;

static bool read_common(Bytes bytes, Common *common) {
    take(&bytes, 5);
    Bytes letters = bytes;
    while (read_fixed(&bytes, 1))
        continue;
    common->code_factor = read_unsigned(&bytes);
    common->data_factor = read_signed(&bytes);
    common->return_register = read_fixed(&bytes, 1);
    Bytes data = take(&bytes, read_unsigned(&bytes));
    common->instructions = bytes;
    if (read_fixed(&letters, 1) != 'z')
        return false;
    for (uint64_t letter;
         (letter = read_fixed(&letters, 1)) == 'P' || letter == 'L' || letter == 'R';) {
        common->pointer_size = encoded_size(read_fixed(&data, 1));
        if (letter == 'R')
            return true;
        if (letter == 'P')
            take(&data, common->pointer_size);
    }
    return false;
}

/* The caller's sp is a register plus an offset. The other two are saved at an offset from that, or
 * are still in their registers if it is 0. */
typedef struct {
    uint64_t base_register, base_offset, fp_offset, return_offset;
    bool base_is_computed;
} Rules;

enum { MOST_REMEMBERED = 4 };

typedef struct {
    Common common;
    Rules rules, initial, remembered[MOST_REMEMBERED];
    size_t remembered_count;
    uintptr_t location;
} Machine;

static void set_saved(Machine *machine, uint64_t number, uint64_t factored_offset) {
    if (number == (uint64_t)DWARF_FP)
        machine->rules.fp_offset = factored_offset * machine->common.data_factor;
    if (number == machine->common.return_register)
        machine->rules.return_offset = factored_offset * machine->common.data_factor;
}

static void restore(Machine *machine, uint64_t number) {
    if (number == (uint64_t)DWARF_FP)
        machine->rules.fp_offset = machine->initial.fp_offset;
    if (number == machine->common.return_register)
        machine->rules.return_offset = machine->initial.return_offset;
}

/* The first three have an operand in their low six bits. */
enum {
    CFA_ADVANCE = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
    CFA_NOP = 0x00,
    CFA_ADVANCE_1 = 0x02,
    CFA_ADVANCE_2 = 0x03,
    CFA_ADVANCE_4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_REMEMBER_STATE = 0x0a,
    CFA_RESTORE_STATE = 0x0b,
    CFA_DEFINE = 0x0c,
    CFA_DEFINE_REGISTER = 0x0d,
    CFA_DEFINE_OFFSET = 0x0e,
    CFA_DEFINE_EXPRESSION = 0x0f,
    CFA_OFFSET_EXTENDED_SIGNED = 0x11,
    CFA_SIGN_RETURN_ADDRESS = 0x2d,
    CFA_ARGUMENTS_SIZE = 0x2e
};

/* Returns false for an instruction that compilers use only rarely, as at the bottom of a stack. */
static bool run_instruction(Machine *machine, Bytes *code) {
    uint64_t byte = read_fixed(code, 1), operand = byte & 0x3f;
    Rules *rules = &machine->rules;
    switch (byte & 0xc0 ? byte & 0xc0 : byte) {
    case CFA_ADVANCE_1:
    case CFA_ADVANCE_2:
    case CFA_ADVANCE_4:
        operand = read_fixed(code, (size_t)1 << (byte - CFA_ADVANCE_1));
        /* fall through */
    case CFA_ADVANCE:
        machine->location += operand * machine->common.code_factor;
        return true;
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_EXTENDED_SIGNED:
        operand = read_unsigned(code);
        /* fall through */
    case CFA_OFFSET:
        set_saved(machine, operand,
                  byte == CFA_OFFSET_EXTENDED_SIGNED ? read_signed(code) : read_unsigned(code));
        return true;
    case CFA_RESTORE_EXTENDED:
    case CFA_RESTORE:
        restore(machine, byte == CFA_RESTORE_EXTENDED ? read_unsigned(code) : operand);
        return true;
    case CFA_REMEMBER_STATE:
        if (machine->remembered_count == MOST_REMEMBERED)
            return false;
        machine->remembered[machine->remembered_count++] = *rules;
        return true;
    case CFA_RESTORE_STATE:
        if (!machine->remembered_count)
            return false;
        *rules = machine->remembered[--machine->remembered_count];
        return true;
    case CFA_DEFINE:
    case CFA_DEFINE_REGISTER:
        rules->base_is_computed = false;
        rules->base_register = read_unsigned(code);
        rules->base_offset = byte == CFA_DEFINE ? read_unsigned(code) : rules->base_offset;
        return true;
    case CFA_DEFINE_OFFSET:
        rules->base_offset = read_unsigned(code);
        return true;
    case CFA_DEFINE_EXPRESSION:
        take(code, read_unsigned(code));
        rules->base_is_computed = true;
        return true;
    case CFA_ARGUMENTS_SIZE:
        read_unsigned(code);
        return true;
    default:
        return byte == CFA_NOP || byte == CFA_SIGN_RETURN_ADDRESS;
    }
}

static bool run_until(Machine *machine, Bytes code, uintptr_t location) {
    while (code.at < code.end && machine->location <= location)
        if (!run_instruction(machine, &code))
            return false;
    return true;
}

static bool rules_at(const Module *module, uintptr_t code, Rules *rules) {
    Machine machine = {0};
    uintptr_t address = 0;
    if (!find_entry(module, code, &machine.location, &address))
        return false;
    Bytes entry = entry_at(module, address);
    if (!read_common(entry_at(module, address + 4 - read_offset(&entry)), &machine.common))
        return false;
    take(&entry, machine.common.pointer_size);
    if (code - machine.location >= read_fixed(&entry, machine.common.pointer_size))
        return false;
    take(&entry, read_unsigned(&entry));
    if (!run_until(&machine, machine.common.instructions, code))
        return false;
    machine.initial = machine.rules;
    if (!run_until(&machine, entry, code))
        return false;
    *rules = machine.rules;
    return true;
}

static bool read_stack(uintptr_t address, uintptr_t low, uintptr_t top, uintptr_t *word) {
    if (address < low || address >= top || top - address < sizeof *word)
        return false;
    memcpy(word, (const void *)address, sizeof *word); /* NOLINT(performance-no-int-to-ptr) */
    return true;
}

bool unwind_step(const Module *module, Registers *registers, uintptr_t stack_top) {
    /* The bits above these may hold a signature of the return address. */
    static const uintptr_t ADDRESS_BITS = (uintptr_t)((UINT64_C(1) << 48) - 1);
    Rules rules;
    if (!rules_at(module, registers->pc - module->bias - !registers->is_interrupted, &rules))
        return false;
    /* That is how the stubs that lead into libraries are described. They only jump. */
    if (rules.base_is_computed && registers->is_interrupted)
        rules = (Rules){(uint64_t)DWARF_SP, sizeof(void *), .return_offset = rules.return_offset};
    bool from_fp = rules.base_register == (uint64_t)DWARF_FP;
    if (rules.base_is_computed || (!from_fp && rules.base_register != (uint64_t)DWARF_SP))
        return false;
    Registers caller = {.pc = registers->link,
                        .sp = (from_fp ? registers->fp : registers->sp) + rules.base_offset,
                        .fp = registers->fp};
    if (rules.return_offset &&
        !read_stack(caller.sp + rules.return_offset, registers->sp, stack_top, &caller.pc))
        return false;
    /* A place below sp means that the function has already restored it, on its way out. */
    if (rules.fp_offset)
        read_stack(caller.sp + rules.fp_offset, registers->sp, stack_top, &caller.fp);
    caller.pc &= ADDRESS_BITS;
    if (!caller.pc || caller.sp < registers->sp)
        return false;
    *registers = caller;
    return true;
}
