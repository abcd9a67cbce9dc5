/* Errors for what no device can run, in the words of the source. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/records.h"
#include "core/device/legalize/library.h"
#include "core/dialect/builtin/shaped.h"
#include "core/dialect/hlfir/types.h"
#include "core/ir/floats.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

typedef struct Description {
    const char *prefix, *what;
} Description;

static const char polymorphism[] = "the dynamic type of a polymorphic variable";

static const Description entries[] = {
    {"ioOutputDerivedType", "output of a derived type; list its components"},
    {"ioEnableHandlers", "IOSTAT=, IOMSG= or ERR= in input or output"},
    {"io", "input or output other than PRINT and a formatted or list-directed WRITE to a unit"},
    {"Pause", "PAUSE"},
    {"RandomSeed", "RANDOM_SEED"},
    {"SystemClock", "SYSTEM_CLOCK"},
    {"fe", "IEEE exception flags or halting modes"},
    {"SupportHalting", "IEEE exception flags or halting modes"},
    {"GetUnderflowMode", "IEEE underflow modes"},
    {"SetUnderflowMode", "IEEE underflow modes"},
    {"AllocatableInit", polymorphism},
    {"PointerNullify", polymorphism},
    {"PointerAssociate", polymorphism},
    {"AllocatableDeallocatePolymorphic", polymorphism},
    {"PointerDeallocatePolymorphic", polymorphism},
    {"ClassIs", polymorphism},
    {"Reduce", "REDUCE"},
    {"CppReduce", "REDUCE"},
    {"CUF", "CUDA Fortran"},
};

static const Description foreign_ops[] = {
    {"omp.", "OpenMP"},
    {"mif.", "coarrays"},
    {"cuf.", "CUDA Fortran"},
    {"llvm.inline_asm", "inline assembly"},
};

static const char *describe(Str name, const Description *descriptions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (str_starts_with(name, str_from(descriptions[i].prefix)))
            return descriptions[i].what;
    return NULL;
}

/* `RandomNumber` is RANDOM_NUMBER. */
static const char *intrinsic_name(Arena *arena, Str entry)
{
    char *name = NEW_ARRAY(arena, char, 2 * entry.size + 1), *end = name;
    for (size_t i = 0; i < entry.size; i++) {
        char letter = entry.data[i];
        if (i && letter >= 'A' && letter <= 'Z' && entry.data[i - 1] >= 'a')
            *end++ = '_';
        *end++ = (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
    }
    return name;
}

static bool is_usable_intrinsic(Str stem)
{
    static const char *const others[] = {"lround", "llround", "powi",   "memcpy", "memmove",
                                         "memset", "trap",    "assume", "expect"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (str_is(stem, others[i]))
            return true;
    return math_function(stem).name;
}

static const char *call_obstacle(Legalizer *legalizer, Op *call)
{
    Str callee = external_callee(legalizer, call);
    const Op *function = callee.size ? symbol_used_by(legalizer->context, call) : NULL;
    Str entry = runtime_entry(callee), stem = intrinsic_stem(callee);
    if (str_is(callee, "llvm.get.rounding") || str_is(callee, "llvm.set.rounding"))
        return "IEEE rounding modes";
    /* The `openacc` module binds some routines to names like those of the device library. */
    bool is_adapted = op_is(call, OP_FIR_CALL) && str_starts_with(callee, STR("acckiln_"));
    if (is_adapted || (str_starts_with(callee, STR("acc_")) && !is_library_function(callee)))
        return "OpenACC's API, but for acc_on_device";
    bool is_system_call =
        function && dict_get(function->extra, STR("fir.runtime")) && !is_library_function(callee);
    if (is_system_call && str_starts_with(callee, STR("fe")))
        return "IEEE modes or status";
    if (is_system_call || (stem.size && !is_usable_intrinsic(stem)))
        return arena_format(legalizer->scratch, "'%.*s'", STR_ARGS(callee)).data;
    if (!entry.size || library_has_entry(entry) || is_expanded_entry(entry))
        return NULL;
    if (legalizer->has_refused_precision && str_contains(entry, STR("F128")))
        return NULL;
    /* The first call of an I/O statement has been reported. */
    if (legalizer->failed && str_starts_with(entry, STR("io")) &&
        !str_starts_with(entry, STR("ioBegin")))
        return NULL;
    const char *what = describe(entry, entries, COUNT_OF(entries));
    return what ? what : intrinsic_name(legalizer->scratch, entry);
}

static bool is_set_by_host(const Op *load)
{
    Value *address = storage_root(load->operands[0].value);
    return load->results[0].type->kind == KIND_FIR_BOXPROC && !op_is(address->def, OP_FIR_ALLOCA);
}

static bool copies_with_runtime(const Op *copy)
{
    FOR_EACH_OPERAND (use, op_all_operands(copy))
        if (!shaped_has_rank(use->value->type) || memref_layout(use->value->type))
            return true;
    return false;
}

/* NVPTX converts integers of up to 64 bits, and the library signed ones of 128. */
static bool is_beyond_library(const Op *conversion)
{
    const Type *from = conversion->operands[0].value->type, *to = conversion->results[0].type;
    const Type *integer = from->kind == KIND_FLOAT_TYPE ? to
                          : to->kind == KIND_FLOAT_TYPE ? from
                                                        : NULL;
    bool is_signed = op_is(conversion, OP_FIR_CONVERT) || op_is(conversion, OP_ARITH_SITOFP) ||
                     op_is(conversion, OP_ARITH_FPTOSI);
    return integer && integer->kind == KIND_INTEGER_TYPE && type_bit_width(integer) > 64 &&
           (type_bit_width(integer) != 128 || type_signedness(integer) != SIGNLESS || !is_signed);
}

static const char *op_obstacle(Legalizer *legalizer, Op *op)
{
    Str name = op->info->name;
    const char *what = NULL;
    const Op *symbol;
    switch (op->info->code) {
    case OP_FIR_EMBOXPROC:
        return op_operand(op, SLOT_host) ? "an internal procedure as an argument or a target"
                                         : NULL;
    case OP_FIR_LOAD:
        return is_set_by_host(op) ? "a procedure pointer that is not a local variable" : NULL;
    case OP_FIR_CONVERT:
    case OP_ARITH_UITOFP:
    case OP_ARITH_FPTOUI:
    case OP_ARITH_SITOFP:
    case OP_ARITH_FPTOSI:
    case OP_LLVM_UITOFP:
    case OP_LLVM_FPTOUI:
    case OP_LLVM_SITOFP:
    case OP_LLVM_FPTOSI:
        return is_beyond_library(op) ? "this conversion between a real and a wide integer" : NULL;
    case OP_MEMREF_COPY:
        return copies_with_runtime(op) ? "'memref.copy' with a layout or with no rank" : NULL;
    case OP_FIR_ADDRESS_OF:
    case OP_FUNC_CONSTANT:
        symbol = symbol_used_by(legalizer->context, op);
        return op_is_function(symbol) && !function_has_body(symbol) &&
                       is_library_function(op_attr(symbol, SLOT_sym_name)->str)
                   ? "the address of a library function"
                   : NULL;
    case OP_UNKNOWN:
        if (str_is(name, "llvm.intr.is.fpclass"))
            return NULL;
        what = describe(name, foreign_ops, COUNT_OF(foreign_ops));
        /* fallthrough */
    case OP_LLVM_CALL_INTRINSIC:
    case OP_LLVM_INVOKE:
    case OP_LLVM_INTR_VASTART:
    case OP_LLVM_MODULE_FLAGS:
    case OP_LLVM_LINKER_OPTIONS:
    case OP_COMPLEX_ATAN2:
    case OP_BUILTIN_MODULE:
        return what ? what : arena_format(legalizer->scratch, "'%.*s'", STR_ARGS(name)).data;
    default:
        return call_obstacle(legalizer, op);
    }
}

/* Every op on such a value would be another error, so one has to do. */
static void refuse_wide_real(Legalizer *legalizer, const Op *op, const Type *type)
{
    type = type->kind == KIND_COMPLEX_TYPE ? type->type : type;
    if (type->kind != KIND_FLOAT_TYPE || float_kind(type) < FLOAT_F80 ||
        legalizer->has_refused_precision)
        return;
    legalizer->has_refused_precision = true;
    if (float_kind(type) > FLOAT_F128)
        refuse(legalizer, op, "the type %s", float_format(type)->name);
    else
        refuse(legalizer, op, "reals of kind %d", float_kind(type) == FLOAT_F80 ? 10 : 16);
}

void refuse_unsupported(Legalizer *legalizer, Op *op)
{
    if (op_has(op, TRAIT_CONSTANT) || op_is(op_parent(op), OP_FIR_GLOBAL))
        return;
    const char *what = op_obstacle(legalizer, op);
    bool is_inside_foreign = legalizer->failed && op_is(op_parent(op), OP_UNKNOWN);
    if (what && !is_inside_foreign)
        refuse(legalizer, op, "%s", what);
    for (uint32_t i = 0; i < op->result_count; i++) {
        Type *type = op->results[i].type;
        if (type->kind == KIND_VECTOR_TYPE || type->kind == KIND_TENSOR_TYPE)
            refuse(legalizer, op, "vectors or tensors");
        refuse_wide_real(legalizer, op, type);
    }
}

/* flang would call its runtime with the descriptors of types, which the device lacks. */
void refuse_leftovers(Legalizer *legalizer, Op *op)
{
    if (op->result_count && op->results[0].type->kind == KIND_HLFIR_EXPR) {
        Type *type = op->results[0].type;
        if (hlfir_is_polymorphic(type))
            refuse(legalizer, op, "a polymorphic expression");
        else if (owns_memory(&legalizer->expander, type->type) && !is_borrowed(op))
            refuse(legalizer, op, "an expression of a derived type with allocatable components");
    }
    if (op_is(op, OP_HLFIR_YIELD) && op_is(op_parent(op), OP_HLFIR_REGION_ASSIGN) &&
        !op_named_region(op_parent(op), SLOT_user_defined_assignment)->first &&
        !is_plain_data(&legalizer->expander, hlfir_element_type(op->operands[0].value->type)))
        refuse(legalizer, op,
               "WHERE, FORALL or a vector subscript to assign a derived type with allocatable "
               "components or defined assignment");
    if (op_is(op, OP_HLFIR_DESTROY) && op_attr(op, SLOT_finalize))
        refuse(legalizer, op, "a derived type with a final procedure");
    FOR_EACH_OPERAND (use, op_all_operands(op))
        refuse_wide_real(legalizer, op, use->value->type);
}
