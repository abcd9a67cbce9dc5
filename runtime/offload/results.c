/* Tells which results of array functions a device has computed, so that a variable that is present
 * gets them there too. */
#include "runtime/offload/present.h"

struct Result {
    Result *outer;
    const void *address;
    bool has_come;
};

_Static_assert(sizeof(Result) <= 8 * RESULT_WORDS, "compiled code leaves room for it");

static _Thread_local Result *expected;

void acckiln_expect_result(Result *result, const void *address)
{
    *result = (Result){expected, address, false};
    expected = result;
}

bool acckiln_is_result(const Clause *clause)
{
    return expected && expected->address == clause->base;
}

void acckiln_note_result(const Clause *clause)
{
    if (acckiln_is_result(clause))
        expected->has_come = true;
}

int64_t acckiln_result_has_come(Result *result)
{
    expected = result->outer;
    return result->has_come;
}

void acckiln_assign_result(Directive *directive)
{
    /* The variable may be a result itself. */
    if (directive->accelerator)
        acckiln_note_result(directive->first);
    acckiln_update(directive);
}
