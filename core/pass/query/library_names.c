#include "core/pass/query/library_names.h"

#include "runtime/kernel/fortran/libdevice.h"

#define REAL_FUNCTION(name, form) {#name, #form, false, false},
#define COMPLEX_FUNCTION(name) {#name, "", false, true},

/* clang-format off */
static const MathFunction math_functions[] = {
    LIBDEVICE_FUNCTIONS(REAL_FUNCTION)
    COMPLEX_FUNCTION(abs) COMPLEX_FUNCTION(sqrt) COMPLEX_FUNCTION(exp) COMPLEX_FUNCTION(log)
    COMPLEX_FUNCTION(pow) COMPLEX_FUNCTION(sin) COMPLEX_FUNCTION(cos) COMPLEX_FUNCTION(tan)
    COMPLEX_FUNCTION(asin) COMPLEX_FUNCTION(acos) COMPLEX_FUNCTION(atan)
    COMPLEX_FUNCTION(sinh) COMPLEX_FUNCTION(cosh) COMPLEX_FUNCTION(tanh)
    COMPLEX_FUNCTION(asinh) COMPLEX_FUNCTION(acosh) COMPLEX_FUNCTION(atanh)
};
/* clang-format on */

static Str after_prefix(Str name, Str prefix)
{
    return str_starts_with(name, prefix) ? (Str){name.data + prefix.size, name.size - prefix.size}
                                         : STR("");
}

Str runtime_entry(Str callee)
{
    return after_prefix(callee, STR("_FortranA"));
}

bool entry_only_computes(Str entry)
{
    static const char *const statements[] = {"Alloc",   "Dealloc", "Initialize",
                                             "Destroy", "Stop",    "AssociateScalar"};
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        if (str_contains(entry, str_from(statements[i])))
            return false;
    return entry.size;
}

bool entry_stops(Str entry)
{
    return str_starts_with(entry, STR("StopStatement")) || str_is(entry, "Exit") ||
           str_is(entry, "Abort");
}

MathFunction math_function(Str callee)
{
    if (str_is(callee, "__divsc3") || str_is(callee, "__divdc3"))
        return (MathFunction){"div", "", str_is(callee, "__divsc3"), true};
    /* Most calls in device code are of the thread library. */
    if (!callee.size || str_starts_with(callee, STR("acckiln_")))
        return (MathFunction){0};
    for (size_t i = 0; i < COUNT_OF(math_functions); i++) {
        MathFunction function = math_functions[i];
        Str name = function.is_complex ? after_prefix(callee, STR("c")) : callee;
        if (!name.size || name.data[0] != function.name[0])
            continue;
        function.is_single = str_is(after_prefix(name, str_from(function.name)), "f");
        if (function.is_single || str_is(name, function.name))
            return function;
    }
    return (MathFunction){0};
}

Str intrinsic_stem(Str callee)
{
    Str rest = after_prefix(callee, STR("llvm."));
    const char *dot = memchr(rest.data, '.', rest.size);
    return dot ? str_between(rest.data, dot) : rest;
}

bool is_library_function(Str name)
{
    return runtime_entry(name).size || intrinsic_stem(name).size || math_function(name).name ||
           str_is(name, "acc_on_device");
}
