/* Fortran that nvfortran alone accepts. Programs have it where other compilers do not look: in
 * directives, and under `#ifdef _OPENACC`. flang's messages tell where it is. */
#include "client/flang/repair/repairs.h"

static void repair_allocated(Source *source, Statement *statement, const char *message)
{
    FOR_EACH_TOKEN (token, all_tokens(statement)) {
        if (!is(token, "allocated") || !is(token->next, "(") ||
            !flang_refused(source, token->next->next, message))
            continue;
        report(source, token->position, "warning: ALLOCATED of a pointer is taken as ASSOCIATED");
        token->text = "associated";
        source->edits++;
    }
}

static bool is_comparison(const Token *token)
{
    return is_one_of(token->text, (const char *const[]){"==", "/=", ".eq.", ".ne.", NULL});
}

static Token *operand_end(Token *token)
{
    static const char *const ends[] = {"",     ")",     "]",      ",",     "=", ".and.",
                                       ".or.", ".eqv.", ".neqv.", ".xor.", NULL};
    while (!is_comparison(token) && !is_one_of(token->text, ends))
        token = past(token);
    return token;
}

/* .EQV. binds less tightly than ==, so it needs parentheses. */
static void repair_comparisons(Source *source, Statement *statement, const char *message)
{
    FOR_EACH_TOKEN (token, all_tokens(statement)) {
        Token *comparison = operand_end(token);
        if (comparison == token || !is_comparison(comparison) ||
            !flang_refused(source, token, message))
            continue;
        report(source, token->position,
               "warning: logical values are compared as by .EQV. or .NEQV.");
        TokenSpan left = {token, comparison},
                  right = {comparison->next, operand_end(comparison->next)};
        bool is_equal = is(comparison, "==") || is(comparison, ".eq.");
        replace(source, statement, (TokenSpan){token, right.end},
                is_equal ? "(@ .eqv. @)" : "(@ .neqv. @)", SPANS(left, right));
        token = right.end->prev;
    }
}

Token *intrinsic_nature(Statement *use)
{
    Token *module = use->kind == STATEMENT_USE ? past_double_colon(after_keyword(use)) : NULL;
    return module && (is(module, "openacc") || is(module, "accel_lib")) &&
                   is(use->rest->next, "intrinsic")
               ? use->rest->next
               : NULL;
}

/* flang looks for an intrinsic module only among its own. */
void repair_intrinsic_modules(Source *source)
{
    FOR_EACH_STATEMENT (use, source) {
        Token *nature = intrinsic_nature(use);
        if (nature)
            replace(source, use, (TokenSpan){nature->prev, nature->next}, "", NULL);
    }
}

void repair_extensions(Source *source)
{
    static const struct {
        const char *message;
        void (*repair)(Source *source, Statement *statement, const char *message);
    } extensions[] = {
        {"Argument of ALLOCATED() must be", repair_allocated},
        {"LOGICAL operands must be compared", repair_comparisons},
    };
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (flang_said(source, extensions[i].message))
            FOR_EACH_STATEMENT (statement, source)
                extensions[i].repair(source, statement, extensions[i].message);
}
