#include "core/device/legalize/legalizer.h"

static bool share_line(const Op *op, const Op *other)
{
    const Attr *ours = op->location, *theirs = other->location;
    if (!ours || !theirs || ours->kind != KIND_FILE_LOC || theirs->kind != KIND_FILE_LOC)
        return ours == theirs && op->offset == other->offset;
    return ours->type == theirs->type && ours->value == theirs->value;
}

void refuse(Legalizer *legalizer, const Op *op, const char *what, ...)
{
    va_list args;
    va_start(args, what);
    Str text = arena_vformat(legalizer->scratch, what, args);
    va_end(args);
    /* One statement is many ops. */
    if (!legalizer->failed || !str_equal(text, legalizer->last_refusal) ||
        !share_line(op, legalizer->last_refused))
        error_at_op(legalizer->context, op, "device code cannot use %s", text.data);
    legalizer->failed = true;
    legalizer->last_refusal = text;
    legalizer->last_refused = op;
}
