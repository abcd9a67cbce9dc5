/* flang wants the variable of an atomic update to be an operand of the last operation, and so
 * refuses `z = z + i + 1`. OpenACC asks only that the two be the same in mathematics. */
#include "client/flang/repair/repairs.h"
#include "client/flang/repair/symbols.h"

/* From the loosest. Those of one row can be taken in any order. */
static const char *const operators[][3] = {
    {".eqv.", ".neqv.", NULL}, {".or.", NULL}, {".and.", NULL}, {"+", "-", NULL}, {"*", NULL},
};

static const char *const *loosest_operators(TokenSpan expression)
{
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        for (const char *const *text = operators[i]; *text; text++)
            if (find(expression, *text) != expression.end)
                return operators[i];
    return NULL;
}

/* `x / a / b` is `x / (a * b)`, for integers too. */
static void join_divisors(Source *source, Statement *assignment, TokenSpan variable,
                          TokenSpan value)
{
    Token *slash = match(value.begin, variable);
    if (!slash || !is(slash, "/"))
        return;
    TokenSpan divisors = {slash->next, value.end};
    if (find(divisors, "/") == divisors.end)
        return;
    while ((slash = find(divisors, "/")) != divisors.end)
        slash->text = "*";
    replace(source, assignment, divisors, "(@)", &divisors);
}

static void regroup(Source *source, Statement *assignment)
{
    TokenSpan variable = {assignment->action, find(all_tokens(assignment), "=")};
    TokenSpan value = {variable.end->next, &assignment->tail};
    const char *const *row = loosest_operators(value);
    if (!row)
        join_divisors(source, assignment, variable, value);
    if (!row || (*row[0] == '*' && find(value, "/") != value.end))
        return;
    for (Token *term = value.begin; term != value.end; term = past(term)) {
        bool is_first = term == value.begin;
        Token *end = match(term, variable);
        /* As the last operand it needs no repair. */
        if (!end || !is_one_of(end->text, row) || !(is_first || is_one_of(term->prev->text, row)))
            continue;
        bool is_sum = *row[0] == '+';
        const char *symbol = !is_first ? term->prev->text : is_sum ? "+" : end->text;
        TokenSpan before = {value.begin, is_first ? term : term->prev};
        TokenSpan after = {is_first && !is_sum ? end->next : end, value.end};
        replace(source, assignment, value, text_of(source, "(@ @) %s @", symbol),
                SPANS(before, after, variable));
        return;
    }
}

/* flang cannot convert another type for a write to a complex allocatable. */
static void convert_to_complex(Source *source, Statement *assignment)
{
    SourceVariable variable;
    TokenSpan value = {find(all_tokens(assignment), "=")->next, &assignment->tail};
    if (find_variable(source, assignment->action, &variable) &&
        has_prefix(variable.type, "complex(") && !is(value.begin, "cmplx"))
        replace(source, assignment, value,
                text_of(source, "cmplx(@, kind=%s", variable.type + strlen("complex(")), &value);
}

void repair_atomics(Source *source)
{
    FOR_EACH_STATEMENT (directive, source) {
        if (directive->kind != DIRECTIVE_ATOMIC)
            continue;
        Statement *statement = directive->next;
        for (int left = is(directive->rest, "capture") ? 2 : 1;
             left-- && statement->kind == STATEMENT_ASSIGNMENT; statement = statement->next) {
            if (is(directive->rest, "write") && flang_said(source, "/ 'complex<"))
                convert_to_complex(source, statement);
            else if (flang_said(source, "atomic"))
                regroup(source, statement);
        }
    }
}
