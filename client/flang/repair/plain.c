/* flang mistranslates some plain Fortran too. A file that may have it goes the way of one with
 * directives, on which it is repaired. */
#include "client/flang/repair/repairs.h"

/* Whether a whole array is the source or the pad of this RESHAPE. */
static bool reshapes_variable(Token *name)
{
    unsigned place = 0;
    FOR_EACH_PART (argument, inside(name->next)) {
        bool is_shape = is(argument.begin->next, "=") ? is(argument.begin, "shape") : place == 1;
        if (!is_shape && is_word(argument.end->prev) && !is(argument.begin, "order"))
            return true;
        place++;
    }
    return false;
}

/* flang overlooks the pointers to a target that is on the stack. */
static bool declares_local_target(Statement *statement)
{
    TokenSpan all = all_tokens(statement);
    return statement->kind == STATEMENT_DECLARATION && find(all, "target") != all.end &&
           find(all, "allocatable") == all.end && find(all, "intent") == all.end;
}

bool has_plain_faults(Source *trial, bool is_optimized)
{
    bool has_target = false;
    FOR_EACH_STATEMENT (statement, trial) {
        has_target |= declares_local_target(statement);
        if (intrinsic_nature(statement))
            return true;
        FOR_EACH_TOKEN (token, all_tokens(statement)) {
            if (!is(token->next, "("))
                continue;
            if ((has_target && (is(token, "forall") || is(token, "where"))) ||
                (is_optimized && is(token, "reshape") && reshapes_variable(token)))
                return true;
        }
    }
    return false;
}
