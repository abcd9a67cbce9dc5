/* Errors for what no device can run. */
#include "core/device/legalize/legalizer.h"

void refuse_unsupported(Legalizer *legalizer, Op *op)
{
    if (str_starts_with(callee_name(op), STR("_FortranAioBegin")))
        refuse(legalizer, op, "input or output");
}
