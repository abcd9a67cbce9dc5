/* The constructor that tells the runtime of this file's device code and declared globals. The
 * linker keeps it whenever it takes anything of the file from a static library. */
#include "core/base/emit.h"
#include "core/device/host/offload.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/bound_calls.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

#define CONSTRUCTOR STR("acckiln.start")
/* With the first priority: before the program's own constructors, which may use OpenACC. */
#define CONSTRUCTOR_SECTION STR(".init_array.00101")

/* A global that holds the address of `target`, bare or as an array of one. */
static Op *add_pointer_to(Offload *offload, Str name, Type *type, Str section, const Op *target)
{
    Context *context = offload->context;
    Op *global = emit_llvm_global(context, offload->module, attr_string(context, name), type,
                                  OP_LLVM_MLIR_ZERO, offload->module);
    op_set_attr(global, SLOT_section, attr_string(context, section));
    Block *body = op_region(global, 0)->first;
    Builder builder = builder_at_end(context, body, global);
    Value *array = op_result(body->first, 0);
    op_erase(body->last);
    Value *value = emit_llvm_address(&builder, target);
    if (type != value->type) {
        value = build_value(&builder, OP_LLVM_INSERTVALUE, VALUES(array, value), type);
        op_set_attr(value->def, SLOT_position,
                    attr_dense_array(context, context->types[TYPE_I64], (int64_t[]){0}, 1));
    }
    build_op(&builder, OP_LLVM_RETURN, VALUES(value), NO_TYPES);
    return global;
}

/* flang would put the entries of llvm.mlir.global_ctors in .ctors, which lld does not run. */
static void run_at_start(Offload *offload, const Op *function)
{
    Context *context = offload->context;
    Type *pointer = llvm_pointer(context);
    Op *entry =
        add_pointer_to(offload, STR("acckiln.start.entry"), pointer, CONSTRUCTOR_SECTION, function);
    llvm_set_linkage(context, entry, LLVM_LINKAGE_INTERNAL);
    Op *keeper =
        add_pointer_to(offload, STR("llvm.compiler.used"),
                       INTERN(context, .kind = KIND_LLVM_ARRAY, .value = 1, .type = pointer),
                       STR("llvm.metadata"), entry);
    llvm_set_linkage(context, keeper, LLVM_LINKAGE_APPENDING);
}

Builder add_constructor(Offload *offload)
{
    Context *context = offload->context;
    Builder builder =
        builder_at_end(context, op_region(offload->module, 0)->first, offload->module);
    Attr *name = attr_string(context, CONSTRUCTOR);
    Op *function = symbol_find(context, offload->module, name);
    if (function && op_is(function, OP_LLVM_FUNC) && op_region(function, 0)->first) {
        builder.block = op_region(function, 0)->last;
        builder.before = builder.block->last;
        return builder;
    }
    function = build_op(&builder, OP_LLVM_FUNC, NO_VALUES, NO_TYPES);
    op_set_attr(function, SLOT_sym_name, name);
    op_set_attr(
        function, SLOT_function_type,
        INTERN(context, .kind = KIND_LLVM_FUNC, .type = INTERN(context, .kind = KIND_LLVM_VOID)));
    llvm_set_linkage(context, function, LLVM_LINKAGE_INTERNAL);
    symbol_insert(context, offload->module, NULL, function);
    run_at_start(offload, function);

    builder.block = build_block(&builder, op_region(function, 0), NO_TYPES);
    builder.before = build_op(&builder, OP_LLVM_RETURN, NO_VALUES, NO_TYPES);
    return builder;
}

/* Kernels */

static char letter_of(const Parameter *parameter)
{
    const Type *type = parameter->type;
    if (str_equal(parameter->role, ROLE_THREAD_COPIES))
        return 't';
    if (str_equal(parameter->role, ROLE_GANG_COPIES))
        return 'g';
    if (type->kind == KIND_FLOAT_TYPE)
        return type_bit_width(type) == 32 ? 'f' : 'd';
    if (type->kind != KIND_INTEGER_TYPE)
        return 'p';
    uint32_t width = type_bit_width(type);
    return (char)(width <= 8 ? 'b' : width == 16 ? 'h' : width == 32 ? 'i' : 'l');
}

static void add_kernel(Offload *offload, Builder *builder, Value *unit, const Op *function)
{
    Parameters parameters = parameters_read(offload->scratch, function);
    char *signature = arena_alloc(offload->scratch, parameters.count);
    for (uint32_t i = 0; i < parameters.count; i++)
        signature[i] = letter_of(&parameters.items[i]);
    Kernel kernel = kernel_read(function);
    unsigned flags =
        (kernel.combines ? KERNEL_COMBINES : 0) | (kernel.uses_heap ? KERNEL_USES_HEAP : 0);
    Value *name = emit_string(offload, builder, symbol_name(function)->str);
    Value *letters = emit_string(offload, builder, (Str){signature, parameters.count});
    emit_runtime_call(builder, "acckiln_add_kernel",
                      VALUES(unit, name, letters, emit_word(builder, flags)), NULL);
}

/* The images are embedded in the table's place. Until then it is empty, or if there is device code,
 * undefined, so that a program cannot be linked without them. */
static void add_images(Offload *offload, Builder *builder, Value *unit)
{
    Op *table = emit_llvm_bytes(offload->context, offload->module,
                                attr_string(offload->context, IMAGE_TABLE_NAME),
                                attr_string(offload->context, STR("\0")), offload->module);
    if (has_device_code(&offload->device)) {
        op_set_attr(table, SLOT_value, NULL);
        llvm_set_linkage(offload->context, table, LLVM_LINKAGE_EXTERNAL);
    }
    emit_runtime_call(builder, "acckiln_add_images",
                      VALUES(unit, emit_llvm_address(builder, table)), NULL);
}

/* Routines. Each has a symbol on the host too, so that the host's linker fetches its file, and says
 * so if there is none, or if that has no device code. */

static Op *add_routine_symbol(Offload *offload, const Op *routine, int64_t linkage)
{
    Context *context = offload->context;
    Attr *name = attr_string(context, arena_format(offload->scratch,
                                                   "acc_routine:%.*s compiled with --offload-arch",
                                                   STR_ARGS(symbol_name(routine)->str)));
    Op *symbol = emit_llvm_global(context, offload->module, name, context->types[TYPE_I8],
                                  OP_LLVM_MLIR_ZERO, offload->module);
    llvm_set_linkage(context, symbol, linkage);
    return symbol;
}

static void link_routines(Offload *offload, Builder *builder)
{
    VEC_FOR_EACH (routine, &offload->device.exports)
        add_routine_symbol(offload, *routine, LLVM_LINKAGE_WEAK);
    VEC_FOR_EACH (routine, &offload->device.imports) {
        Op *symbol = add_routine_symbol(offload, *routine, LLVM_LINKAGE_EXTERNAL);
        *op_region(symbol, 0) = (Region){.op = symbol};
        emit_runtime_call(builder, "acckiln_import", VALUES(emit_llvm_address(builder, symbol)),
                          NULL);
    }
}

static void add_types(Offload *offload, Builder *builder, Value *unit)
{
    Context *context = offload->context;
    VEC_FOR_EACH (variable, &offload->device.types) {
        Value *name = emit_string(offload, builder, symbol_name(*variable)->str);
        Value *address = emit_type_address(builder, dict_get((*variable)->extra, ACCKILN_TYPE));
        emit_runtime_call(builder, "acckiln_add_type", VALUES(unit, name, address), NULL);
    }
    VEC_FOR_EACH (variable, &offload->device.bound_procedures) {
        const Op *function =
            symbol_find(context, offload->module, dict_get((*variable)->extra, ACCKILN_STANDS_FOR));
        if (!op_is(function, OP_FUNC_FUNC))
            continue;
        Value *name = emit_string(offload, builder, symbol_name(*variable)->str);
        Value *address = build_value(builder, OP_FIR_ADDRESS_OF, NO_VALUES,
                                     op_attr(function, SLOT_function_type));
        op_set_attr(address->def, SLOT_symbol, attr_symbol(context, symbol_name(function)));
        address = emit_convert(builder, address, context->types[TYPE_I64]);
        emit_runtime_call(builder, "acckiln_add_bound_procedure", VALUES(unit, name, address),
                          NULL);
    }
    if (offload->device.looks_up_bindings)
        emit_runtime_call(builder, "acckiln_add_lookups", VALUES(unit), NULL);
}

/* Globals */

typedef struct Storage {
    Value *name, *address, *size;
    unsigned flags;
} Storage;

static bool emit_fortran_storage(Builder *builder, const Op *global, Storage *storage)
{
    Context *context = builder->context;
    Type *type = op_attr(global, SLOT_type);
    if (!fir_is_box(type) && fir_has_dynamic_size(type))
        return false;
    storage->address =
        build_value(builder, OP_FIR_ADDRESS_OF, NO_VALUES, fir_wrap(context, KIND_FIR_REF, type));
    op_set_attr(storage->address->def, SLOT_symbol, attr_symbol(context, symbol_name(global)));
    storage->size = fir_is_box(type) ? emit_word(builder, 8 * descriptor_words(type))
                                     : emit_size_of(builder, type);
    storage->flags = fir_is_box(type)          ? CLAUSE_ON_POINTER
                     : is_common_block(global) ? CLAUSE_TAKES_PART
                                               : 0;
    return true;
}

static bool emit_memref_storage(Builder *builder, const Op *global, Storage *storage)
{
    Type *type = op_attr(global, SLOT_type);
    Value *memref = build_value(builder, OP_MEMREF_GET_GLOBAL, NO_VALUES, type);
    op_set_attr(memref->def, SLOT_name, attr_symbol(builder->context, symbol_name(global)));
    Value **extents = NEW_ARRAY(&builder->context->arena, Value *, 2 * type->int_count + 1);
    storage->address =
        emit_memref_layout(builder, memref, &storage->size, extents, extents + type->int_count);
    for (uint32_t i = 0; storage->address && i < type->int_count; i++)
        storage->size = build_value(builder, OP_ARITH_MULI, VALUES(storage->size, extents[i]),
                                    storage->size->type);
    return storage->address;
}

static bool emit_storage(Offload *offload, Builder *builder, const Op *global, Storage *storage)
{
    *storage = (Storage){0};
    if (!(op_is(global, OP_FIR_GLOBAL) && emit_fortran_storage(builder, global, storage)) &&
        !(op_is(global, OP_MEMREF_GLOBAL) && emit_memref_storage(builder, global, storage)))
        return op_error(offload->context, global, "cannot have a copy on a device");
    Str name = op_is(global, OP_FIR_GLOBAL) ? variable_name(offload->context, storage->address)
                                            : symbol_name(global)->str;
    storage->name = emit_string(offload, builder, name);
    return true;
}

static bool add_linked_global(Offload *offload, Builder *builder, Value *unit, const Op *pointer)
{
    const Op *global =
        symbol_find(offload->context, offload->module, dict_get(pointer->extra, ACCKILN_POINTS_AT));
    Storage storage;
    if (!global)
        return op_error(offload->context, pointer, "points at no global of the host");
    if (!emit_storage(offload, builder, global, &storage))
        return false;
    storage.flags |= CLAUSE_ALLOCATES | CLAUSE_COPIES_IN |
                     (op_attr(global, SLOT_constant) ? 0 : CLAUSE_COPIES_OUT);
    emit_runtime_call(builder, "acckiln_add_global",
                      VALUES(unit, emit_string(offload, builder, symbol_name(pointer)->str),
                             storage.name, emit_word(builder, storage.flags), storage.address,
                             storage.size),
                      NULL);
    return true;
}

static bool starts_as_zero(const Op *global)
{
    const Block *body = op_is(global, OP_FIR_GLOBAL) ? op_region(global, 0)->first : NULL;
    return body && op_is(body->first, OP_FIR_ZERO_BITS) && body->first->next == body->last;
}

/* Like any static variable, the device's copy starts with the initial value, even under `create`.
 */
static unsigned declaration_flags(const Op *global, int64_t clause)
{
    const Type *type = op_attr(global, SLOT_type);
    if (clause == ACC_DATA_CLAUSE_DECLARE_LINK || clause == ACC_DATA_CLAUSE_DEVICEPTR)
        return 0;
    if (fir_is_box(type))
        return type->type->kind == KIND_FIR_HEAP ? CLAUSE_DECLARED : 0;
    bool copies = clause == ACC_DATA_CLAUSE_COPYIN || clause == ACC_DATA_CLAUSE_COPYIN_READONLY;
    return CLAUSE_ALLOCATES | (copies || !starts_as_zero(global) ? CLAUSE_COPIES_IN : 0);
}

/* acc-implicit-declare marks constants too, which the kernels have copies of. */
static bool declare_global(Offload *offload, Builder *builder, const Op *global)
{
    const Attr *declare = op_is_global(global) ? explicit_declare(global) : NULL;
    Storage storage;
    if (!declare || op_attr(global, SLOT_constant))
        return true;
    if (!emit_storage(offload, builder, global, &storage))
        return false;
    emit_runtime_call(builder, "acckiln_declare",
                      VALUES(storage.name,
                             emit_word(builder, declaration_flags(global, declare->value)),
                             storage.address, storage.size),
                      NULL);
    return true;
}

bool emit_startup(Offload *offload)
{
    Context *context = offload->context;
    Builder builder = add_constructor(offload);
    Value *unit = emit_llvm_address(&builder, offload->unit);
    emit_runtime_call(
        &builder, "acckiln_add_unit",
        VALUES(unit, emit_string(offload, &builder, op_source_place(context, offload->module).file),
               emit_word(&builder, is_relocatable(&offload->device, true))),
        NULL);
    VEC_FOR_EACH (kernel, &offload->device.kernels)
        add_kernel(offload, &builder, unit, *kernel);
    add_device_symbols(offload, &builder, unit);
    link_routines(offload, &builder);
    add_types(offload, &builder, unit);
    if (offload->device.prints)
        emit_runtime_call(&builder, "acckiln_add_output", NO_VALUES, NULL);

    bool succeeded = true;
    VEC_FOR_EACH (pointer, &offload->device.pointers)
        succeeded &= add_linked_global(offload, &builder, unit, *pointer);
    FOR_EACH_OP (op, op_region(offload->module, 0)->first)
        succeeded &= declare_global(offload, &builder, op);
    add_images(offload, &builder, unit);
    return succeeded;
}
