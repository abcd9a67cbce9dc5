/* flang has no recipe for a private string, or for a record with allocatable components, and a loop
 * has no clause that does what `local_init` does. Such a copy becomes a variable of a BLOCK: around
 * the body of a loop, or around all of a compute construct. */
#include "client/flang/repair/repairs.h"
#include "client/flang/repair/symbols.h"

static bool lacks_recipe(const Source *source, const SourceVariable *variable)
{
    bool is_record = has_prefix(variable->type, "type("),
         is_class = has_prefix(variable->type, "class(");
    /* A plain record keeps flang's copy, which may be too large for the stack. */
    if (is_plain_record(source, variable) && !flang_said(source, "final routine"))
        return false;
    return (is_string(variable) && (!variable->rank || has_varying_length(variable))) ||
           ((is_record || is_class) && flang_said(source, "privatizing derived type")) ||
           (is_class && flang_said(source, "Unsupported boxed type"));
}

static bool allocates(Statement *construct, const char *name)
{
    FOR_EACH_WITHIN (statement, construct) {
        TokenSpan objects = inside(statement->rest);
        if (statement->kind == STATEMENT_ALLOCATE && find(objects, name) != objects.end)
            return true;
    }
    return false;
}

/* A private copy has no value, but has what is allocated in the original. */
static const char *initialize(Source *source, const char *own, const SourceVariable *variable,
                              bool has_value)
{
    if (variable->is_class_dummy)
        return text_of(source, "allocate (%s, source = @)", own);
    if (!has_value && (variable->is_pointer || (is_string(variable) && !variable->is_allocatable)))
        return "";
    const char *start = text_of(source,
                                variable->is_pointer       ? "%s => @"
                                : variable->is_allocatable ? "if (allocated(@)) %s = @"
                                                           : "%s = @",
                                own);
    return variable->is_optional ? text_of(source, "if (present(@)) then; %s; end if", start)
                                 : start;
}

/* An item of a clause that is to become a variable of a BLOCK. */
typedef struct Copy {
    Statement *directive;
    TokenSpan item;
    SourceVariable variable;
    bool has_value;
} Copy;

/* Text that opens a BLOCK with a variable like the item, which starts as the one at each `@`. */
static const char *open_block(Source *source, const Copy *copy, const char *own, bool is_set)
{
    const char *declaration =
        declare_like(source, copy->directive, copy->item.begin, &copy->variable, own);
    const char *start = is_set ? initialize(source, own, &copy->variable, copy->has_value) : "";
    return declaration ? text_of(source, "block; %s; %s", declaration, start) : NULL;
}

static const TokenSpan *repeated(Source *source, TokenSpan span)
{
    enum {
        MOST_USES = 2 * 15 + 4 /* in the bounds of any rank, the length and the first value */
    };
    TokenSpan *uses = NEW_ARRAY(source->arena, TokenSpan, MOST_USES);
    for (size_t i = 0; i < MOST_USES; i++)
        uses[i] = span;
    return uses;
}

/* A copy starts from the host's variable, not from what a data construct has put on the device. So
 * the construct reads a snapshot, which goes there with all its components. */
static TokenSpan take_snapshot(Source *source, Copy *copy, TokenSpan original)
{
    Statement *construct = outermost_in_scope(copy->directive);
    if (!is_compute(construct) || copy->variable.is_pointer ||
        (construct != copy->directive && find(original, "(") != original.end))
        return original;
    const char *snapshot = make_up_name(source, original.end->prev->text);
    wrap(source, construct, open_block(source, copy, snapshot, true), repeated(source, original));
    if (find_clause(construct, "async").name)
        insert_after(source, construct->end, "!$acc wait", NULL);
    copy->variable.is_optional = false;
    return new_tokens(source, snapshot, NULL);
}

/* Whether the token may begin an argument of a procedure that is not intrinsic. */
static bool may_be_passed(const Source *source, Statement *directive, const Token *token)
{
    if (!is(token->prev, "(") && !is(token->prev, ",") && !is(token->prev, "="))
        return false;
    for (int depth = 0; *token->text && depth >= 0; token = token->prev)
        depth += is(token->prev, ")") - is(token->prev, "(");
    if (!*token->text || (token->kind != TOKEN_NAME && !is(token->prev, "%")))
        return false;
    const char *symbol = find_definition(source, directive, token);
    return !has_attribute(symbol, "INTRINSIC") && !strstr(symbol, ": ObjectEntity");
}

/* Whether the construct surely does no more than read components of the record. */
static bool only_reads(const Source *source, Statement *directive, Statement *body,
                       const char *name)
{
    FOR_EACH_WITHIN (statement, body) {
        bool reads = (statement->kind == STATEMENT_ASSIGNMENT &&
                      find(all_tokens(statement), "=>") == &statement->tail) ||
                     is_do(statement) || is(statement->action, "then");
        FOR_EACH_TOKEN (token, all_tokens(statement)) {
            if (token->kind != TOKEN_NAME || !is(token, name))
                continue;
            const char *part =
                is(token->next, "%") ? find_definition(source, directive, token->next->next) : "";
            if (!reads || token == statement->action || may_be_passed(source, directive, token) ||
                !strstr(part, ": ObjectEntity") || strstr(part, "type: TYPE(") ||
                strstr(part, "type: CLASS("))
                return false;
        }
    }
    return true;
}

static void make_local(Source *source, Copy *copy, const SourceClause *clause)
{
    Statement *directive = copy->directive, *body = directive;
    if (is_loop_directive(directive)) {
        body = innermost_shared_loop(first_loop_in(directive));
        /* flang would not find the next loop of a `collapse(force:)` in a BLOCK. */
        SourceClause collapse = find_clause(directive, "collapse");
        if (collapse.name && first_loop_in(body) && directive_of(first_loop_in(body)))
            remove_clause(source, directive, &collapse);
    }
    TokenSpan original = new_tokens(source, "@", &copy->item);
    const char *own = make_up_name(source, original.end->prev->text);
    bool is_set = copy->has_value || (!allocates(body, original.begin->text) &&
                                      *initialize(source, own, &copy->variable, false));
    /* A device cannot allocate a polymorphic copy, and gangs that only read can share one. */
    if (copy->variable.is_class_dummy && is_compute(directive) && body == directive &&
        only_reads(source, directive, body, original.begin->text)) {
        substitute_within(source, body, original,
                          take_snapshot(source, copy, original).begin->text);
        remove_item(source, directive, clause, copy->item);
        outline(source);
        return;
    }
    substitute_within(source, body, original, own);
    if (is_set && strcmp(clause->name, "local_init") != 0)
        original = take_snapshot(source, copy, original);
    insert_after(source, body, open_block(source, copy, own, is_set), repeated(source, original));
    insert_at_end(source, body, "end block");
    remove_item(source, directive, clause, copy->item);
    outline(source);
}

/* No declaration may ask an optional argument for its length. */
static void measure_optional_string(Source *source, Copy *copy)
{
    Statement *directive = copy->directive;
    if (!copy->variable.is_optional ||
        !is_string_of_varying_length(find_symbol(source, directive, copy->item.begin->text)))
        return;
    const char *length = copy->variable.length = make_up_name(source, "length");
    wrap(source, outermost_in_scope(directive),
         text_of(source, "block; integer(8) :: %s; %s = 0; if (present(@)) %s = @%%len", length,
                 length, length),
         SPANS(copy->item, copy->item));
}

static void repair_clause(Source *source, Statement *directive, const SourceClause *clause)
{
    FOR_EACH_PART (item, clause->items) {
        Copy copy = {.directive = directive,
                     .item = item,
                     .has_value = strcmp(clause->name, "private") != 0};
        if (!is_word(item.end->prev) || !find_variable(source, item.begin, &copy.variable) ||
            !(strcmp(clause->name, "local_init") == 0 || lacks_recipe(source, &copy.variable)) ||
            !open_block(source, &copy, "", false) ||
            (is_loop_directive(directive) && !first_loop_in(directive)))
            continue;
        if (strcmp(clause->name, "firstprivate") == 0 && directive->kind == DIRECTIVE_COMBINED)
            split_combined(source, directive);
        measure_optional_string(source, &copy);
        make_local(source, &copy, clause);
    }
}

/* Inner directives go first, or their items would be renamed before they are looked up.
 * `firstprivate` goes last, since it may move the other clauses to a directive of their own. */
void repair_private_copies(Source *source)
{
    static const char *const names[] = {"private", "local_init", "firstprivate"};
    for (Statement *directive = source->edge.prev; directive != &source->edge;
         directive = directive->prev)
        for (size_t i = 0; i < COUNT_OF(names) && is_executable_directive(directive); i++)
            FOR_EACH_ACC_CLAUSE (clause, directive)
                if (strcmp(clause.name, names[i]) == 0)
                    repair_clause(source, directive, &clause);
}

/* flang takes a private array of strings whose length is no constant, but leaves the length out. */
void look_for_private_strings(Source *source)
{
    Map varying = {.arena = source->arena};
    FOR_EACH_STATEMENT (statement, source) {
        if (strcmp(statement->keyword, "character") == 0) {
            TokenSpan entities = declared_entities(statement), selector = inside(statement->rest);
            selector.begin =
                is(selector.begin, "len") ? selector.begin->next->next : selector.begin;
            bool is_fixed = !is(statement->rest, "*") && is_empty(selector);
            is_fixed |=
                selector.begin->kind == TOKEN_LITERAL && selector.begin->next == selector.end;
            FOR_EACH_PART (entity, entities)
                if (!is_fixed)
                    *map_str_slot(&varying, str_from(entity.begin->text)) = statement;
        }
        if (!varying.count || !is_executable_directive(statement))
            continue;
        FOR_EACH_ACC_CLAUSE (clause, statement)
            FOR_EACH_PART (item, clause.items)
                source->needs_symbols |=
                    is_private_clause(&clause) && map_str_get(&varying, str_from(item.begin->text));
    }
}
