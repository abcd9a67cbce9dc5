#include "core/pass/emit/llvm.h"

#include "core/ir/symbol.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"

Value *emit_byte_offset(Builder *builder, Value *pointer, Value *bytes)
{
    Context *context = builder->context;
    Value *moved =
        build_value(builder, OP_LLVM_GETELEMENTPTR, VALUES(pointer, bytes), pointer->type);
    op_set_attr(moved->def, SLOT_elem_type, context->types[TYPE_I8]);
    /* The least number stands for an operand. */
    op_set_attr(moved->def, SLOT_rawConstantIndices,
                attr_dense_array(context, context->types[TYPE_I32], (int64_t[]){INT32_MIN}, 1));
    return moved;
}

Op *emit_llvm_global(Context *context, Op *module, Attr *name, Type *type, OpCode initial,
                     const Op *origin)
{
    Builder builder = builder_at_end(context, op_region(module, 0)->first, origin);
    Op *global = build_op(&builder, OP_LLVM_MLIR_GLOBAL, NO_VALUES, NO_TYPES);
    op_set_attr(global, SLOT_sym_name, name);
    op_set_attr(global, SLOT_global_type, type);
    symbol_insert(context, module, NULL, global);
    builder.block = build_block(&builder, op_region(global, 0), NO_TYPES);
    build_op(&builder, OP_LLVM_RETURN, VALUES(build_value(&builder, initial, NO_VALUES, type)),
             NO_TYPES);
    return global;
}

Op *emit_llvm_bytes(Context *context, Op *module, Attr *name, Attr *text, const Op *origin)
{
    Builder builder = builder_at_end(context, op_region(module, 0)->first, origin);
    Op *global = build_op(&builder, OP_LLVM_MLIR_GLOBAL, NO_VALUES, NO_TYPES);
    op_set_attr(global, SLOT_sym_name, name);
    op_set_attr(global, SLOT_global_type,
                INTERN(context, .kind = KIND_LLVM_ARRAY, .value = (int64_t)text->str.size,
                       .type = context->types[TYPE_I8]));
    op_set_attr(global, SLOT_value, text);
    op_set_attr(global, SLOT_constant, attr_unit(context));
    llvm_set_linkage(context, global, LLVM_LINKAGE_PRIVATE);
    symbol_insert(context, module, NULL, global);
    return global;
}

void llvm_set_linkage(Context *context, Op *symbol, int64_t linkage)
{
    op_set_attr(symbol, SLOT_linkage, INTERN(context, .kind = KIND_LLVM_LINKAGE, .value = linkage));
}

Value *emit_llvm_address(Builder *builder, const Op *global)
{
    Context *context = builder->context;
    int64_t space = op_attr_value(global, SLOT_addr_space);
    Value *address = build_value(builder, OP_LLVM_MLIR_ADDRESSOF, NO_VALUES,
                                 INTERN(context, .kind = KIND_LLVM_PTR, .value = space));
    op_set_attr(address->def, SLOT_global_name, attr_symbol(context, symbol_name(global)));
    return space
               ? build_value(builder, OP_LLVM_ADDRSPACECAST, VALUES(address), llvm_pointer(context))
               : address;
}

Value *emit_weak_address(Builder *builder, Str name)
{
    Context *context = builder->context;
    Op *module = op_enclosing(builder->block->region->op, TRAIT_SYMBOL_TABLE);
    Attr *symbol = attr_string(context, name);
    Op *global = symbol_find(context, module, symbol);
    if (!global) {
        global = emit_llvm_global(context, module, symbol, context->types[TYPE_I8],
                                  OP_LLVM_MLIR_ZERO, builder->origin);
        llvm_set_linkage(context, global, LLVM_LINKAGE_EXTERN_WEAK);
        *op_region(global, 0) = (Region){.op = global};
    }
    return emit_llvm_address(builder, global);
}

Value *emit_weak_flag(Builder *builder, Str name)
{
    Type **types = builder->context->types;
    Value *flag = emit_weak_address(builder, name);
    Value *answer = emit_int(builder, types[TYPE_I1], false);
    Op *known = if_begin(builder, emit_is_allocated(builder, flag), (Values){&answer, 1});
    Value *byte = emit_load(builder, flag, types[TYPE_I8]);
    answer = emit_compare(builder, ARITH_CMPI_PREDICATE_NE, byte, emit_int(builder, byte->type, 0));
    if_end(builder, known, (Values){&answer, 1});
    return answer;
}

void op_set_enum(Context *context, Op *op, SlotName slot, int64_t value)
{
    op_set_attr(op, slot, attr_integer(context, context->types[TYPE_I64], value));
}
