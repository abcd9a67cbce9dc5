/* flang drops `routine(name)` for a procedure with no interface. acckiln-flang gives the directive
 * to an empty subroutine, from which it moves here. */
#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/query/routines.h"
#include "core/pass/repair/markers.h"
#include "core/pass/repair/repair.h"

void repair_external_routines(Pass *pass, Op *module)
{
    Context *context = pass->context;
    Str prefix = STR("_QP" ROUTINE_MARKER);
    OpList unused = {0};
    FOR_EACH_OP (routine, op_region(module, 0)->first) {
        Op *marker = op_is(routine, OP_ACC_ROUTINE) ? routine_function(context, routine) : NULL;
        Str name = marker ? symbol_name(marker)->str : STR("");
        if (!str_starts_with(name, prefix))
            continue;
        Attr *wanted = attr_string(context, arena_format(pass->scratch, "_QP%.*s",
                                                         (int)(name.size - prefix.size),
                                                         name.data + prefix.size));
        Op *function = symbol_find(context, module, wanted);
        if (function && !dict_get(function->extra, ACC_ROUTINE_INFO)) {
            op_set_attr(routine, SLOT_func_name, attr_symbol(context, wanted));
            function->extra = dict_set(context, function->extra, ACC_ROUTINE_INFO,
                                       dict_get(marker->extra, ACC_ROUTINE_INFO));
        } else {
            VEC_PUSH(pass->scratch, &unused, routine);
        }
        VEC_PUSH(pass->scratch, &unused, marker);
    }
    VEC_FOR_EACH (op, &unused)
        if ((*op)->block)
            op_erase(*op);
}
