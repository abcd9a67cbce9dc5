/* Tells the runtime what each function of device code names and needs. From that of all files it
 * works out a kernel's globals, stack, heap and shared memory: see runtime/offload/reach.c. */
#include "core/device/host/offload.h"
#include "core/dialect/llvm/types.h"
#include "core/ir/symbol.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/symbol_uses.h"

enum {
    /* Guesses of the stack that the IR does not show: saved registers, and a descriptor. */
    CALL_BYTES = 256,
    DESCRIPTOR_BYTES = 96,
    MOST_COUNTED = 1 << 20,
    SHARED_SPACE = 3,
};

typedef struct Needs {
    VEC(char) uses;
    Map used;
    unsigned flags;
    int64_t blind_calls; /* of an address, but not type-bound */
    int64_t stack, heap, shared;
} Needs;

static bool is_shared_variable(const Op *op)
{
    return op_is(op, OP_LLVM_MLIR_GLOBAL) && op_attr_value(op, SLOT_addr_space) == SHARED_SPACE;
}

static void add_use(const Offload *offload, Needs *needs, Op *symbol)
{
    if (!symbol || map_get(&needs->used, symbol))
        return;
    Str name = symbol_name(symbol)->str;
    if (!(op_is_function(symbol) && function_has_body(symbol)) && !is_shared_variable(symbol) &&
        !dict_get(symbol->extra, ACCKILN_IMPORT) && !dict_get(symbol->extra, ACCKILN_POINTS_AT) &&
        !str_equal(name, FIND_BINDING))
        return;
    map_put(&needs->used, symbol, symbol);
    for (size_t i = 0; i < name.size; i++)
        VEC_PUSH(offload->scratch, &needs->uses, name.data[i]);
    VEC_PUSH(offload->scratch, &needs->uses, '\0');
}

static int64_t stack_bytes(const Op *op)
{
    if (op_is(op, OP_FIR_EMBOX) || op_is(op, OP_FIR_REBOX))
        return DESCRIPTOR_BYTES;
    const Type *type = op_is(op, OP_FIR_ALLOCA)      ? op_attr(op, SLOT_in_type)
                       : op_is(op, OP_MEMREF_ALLOCA) ? op->results[0].type
                                                     : NULL;
    int64_t bytes = type ? storage_bytes(type, MOST_COUNTED) : 0;
    return bytes > MOST_COUNTED ? DESCRIPTOR_BYTES : bytes;
}

static void add_needs_of(const Offload *offload, Needs *needs, Op *user)
{
    FOR_EACH_NESTED_OP (op, user) {
        Op *symbol = symbol_used_by(offload->context, op);
        add_use(offload, needs, symbol);
        needs->stack += stack_bytes(op);
        if (op_is(op, OP_FUNC_CALL_INDIRECT) ||
            (op_is(op, OP_FIR_CALL) && !op_attr(op, SLOT_callee)))
            needs->blind_calls++;
        if (symbol && str_equal(symbol_name(symbol)->str, FIND_BINDING))
            needs->blind_calls--;
    }
}

static Needs needs_of_function(const Offload *offload, Op *function)
{
    const Attr *dict = function->extra, *heap = dict_get(dict, ACCKILN_HEAP_BYTES);
    Needs needs = {
        .used = {.arena = offload->scratch},
        .flags = (dict_get(dict, ACCKILN_EXPORT) ? SYMBOL_IS_EXPORTED : 0) |
                 (dict_get(dict, ACCKILN_USES_HEAP) ? SYMBOL_USES_HEAP : 0) |
                 (dict_get(dict, ACCKILN_WRITES_GLOBALS) ? SYMBOL_WRITES_GLOBALS : 0),
        .stack = CALL_BYTES,
        .heap = heap && heap->kind == KIND_INTEGER ? heap->value : 0,
    };
    add_needs_of(offload, &needs, function);
    if (needs.blind_calls > 0)
        needs.flags |= SYMBOL_CALLS_ADDRESS;
    return needs;
}

static void add_symbol(Offload *offload, Builder *builder, Value *unit, Str name,
                       const Needs *needs)
{
    Value *own = emit_string(offload, builder, name);
    Value *uses = emit_string(offload, builder, (Str){needs->uses.items, needs->uses.count});
    Value *flags = emit_word(builder, needs->flags), *stack = emit_word(builder, needs->stack);
    Value *heap = emit_word(builder, needs->heap), *shared = emit_word(builder, needs->shared);
    emit_runtime_call(builder, "acckiln_add_symbol",
                      VALUES(unit, own, uses, flags, stack, heap, shared), NULL);
}

/* A type-bound call may come to any procedure that a file has for such calls. */
static void add_bound_procedures(Offload *offload, Builder *builder, Value *unit)
{
    Needs needs = {.used = {.arena = offload->scratch},
                   .flags = SYMBOL_IS_EXPORTED | SYMBOL_IS_JOINT};
    VEC_FOR_EACH (variable, &offload->device.bound_procedures)
        add_needs_of(offload, &needs, *variable);
    if (needs.uses.count)
        add_symbol(offload, builder, unit, FIND_BINDING, &needs);
}

void add_device_symbols(Offload *offload, Builder *builder, Value *unit)
{
    Op *module = kernel_module_of(offload->context, offload->module);
    if (!module)
        return;
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        Needs needs = {0};
        if (is_shared_variable(op)) {
            needs.shared = llvm_array_length(op_attr(op, SLOT_global_type));
            needs.flags =
                op_attr_value(op, SLOT_linkage) == LLVM_LINKAGE_WEAK ? SYMBOL_IS_EXPORTED : 0;
        } else if (op_is_function(op) && function_has_body(op)) {
            needs = needs_of_function(offload, op);
        } else {
            continue;
        }
        if (!is_kernel(op) || needs.uses.count || needs.heap)
            add_symbol(offload, builder, unit, symbol_name(op)->str, &needs);
    }
    add_bound_procedures(offload, builder, unit);
}
