/* Branches out of constructs. */
#include "client/flang/repair/repairs.h"

enum {
    LAST_LABEL = 99999
};

static bool has_label(Statement *construct, unsigned label)
{
    FOR_EACH_WITHIN (statement, construct)
        if (statement->label == label)
            return true;
    return false;
}

/* Whether an EXIT or a CYCLE belongs to a construct in this one. */
static bool stays_within(Statement *construct, Statement *jump)
{
    const char *name = jump->rest->text;
    bool cycles = jump->kind == STATEMENT_CYCLE && is_do(construct);
    if (!*name) {
        Statement *around = jump->parent;
        while (around != construct && !is_do(around))
            around = around->parent;
        return around != construct || cycles;
    }
    FOR_EACH_WITHIN (statement, construct)
        if (statement->name && strcmp(statement->name, name) == 0)
            return true;
    return cycles && construct->name && strcmp(construct->name, name) == 0;
}

Token *way_out(Statement *construct, Statement *statement)
{
    if (statement->kind == STATEMENT_EXIT || statement->kind == STATEMENT_CYCLE)
        return stays_within(construct, statement) ? NULL : statement->action;
    if (statement->kind == STATEMENT_RETURN)
        return statement->action;
    FOR_EACH_TOKEN (token, all_tokens(statement))
        if (token->kind == TOKEN_LABEL && !has_label(construct, literal_value(only(token))))
            return token;
    return NULL;
}

/* A branch that now goes to `label`, at the end of its construct, and is made after that. */
typedef struct Detour {
    unsigned label;
    TokenSpan branch;
} Detour;

struct Labels {
    bool is_taken[LAST_LABEL + 1];
    unsigned last;
};

unsigned make_up_label(Source *source, Labels **labels)
{
    if (!*labels) {
        *labels = NEW(source->arena, Labels);
        (*labels)->last = LAST_LABEL + 1;
        FOR_EACH_STATEMENT (statement, source)
            (*labels)->is_taken[statement->label <= LAST_LABEL ? statement->label : 0] = true;
    }
    while ((*labels)->last > 1 && (*labels)->is_taken[--(*labels)->last])
        continue;
    return (*labels)->last;
}

static Detour divert(Source *source, Statement *statement, Token *way, unsigned label)
{
    bool is_label = way->kind == TOKEN_LABEL;
    TokenSpan old = is_label ? only(way) : (TokenSpan){way, &statement->tail};
    Detour detour = {label, new_tokens(source, is_label ? "goto @" : "@", &old)};
    replace(source, statement, old, text_of(source, is_label ? "%u" : "goto %u", label), NULL);
    return detour;
}

/* A way out of a data construct, or of a loop with a directive, that flang cannot take. */
static Token *barred_way_out(Statement *construct, Statement *statement)
{
    /* flang refuses a branch out of a compute construct, and rightly. */
    if (!is_do(construct))
        return enclosing(statement, is_compute) ? NULL : way_out(construct, statement);
    const char *name = statement->rest->text;
    bool ends_loop = statement->kind == STATEMENT_EXIT &&
                     (!*name || (construct->name && strcmp(construct->name, name) == 0));
    return ends_loop || statement->kind == STATEMENT_RETURN ? NULL : way_out(construct, statement);
}

/* `body` is the data construct itself, or the directive's loop. Returns whether there were any. */
static bool divert_branches(Source *source, Statement *directive, Statement *body, Labels **labels)
{
    VEC(Detour) detours = {0};
    FOR_EACH_WITHIN (statement, body) {
        for (Token *way; (way = barred_way_out(body, statement));) {
            if (!is_do(body) && is_users(body) && is_users(statement))
                report(source, way->position,
                       "warning: OpenACC allows no branch out of a data construct; the construct's "
                       "exit actions run before this one");
            Detour detour = divert(source, statement, way, make_up_label(source, labels));
            insert_at_end(source, body, "continue")->label = detour.label;
            VEC_PUSH(source->arena, &detours, detour);
        }
    }
    if (!detours.count)
        return false;

    /* The labels come in a row, and each adds one: the first branch ends up with the most. */
    const char *count = make_up_name(source, "branch");
    wrap(source, directive, text_of(source, "block; integer :: %s; %s = 0", count, count), NULL);
    Statement *labelled = body->end;
    for (uint32_t i = 1; i <= detours.count; i++) {
        const Detour *detour = &detours.items[detours.count - i];
        labelled = labelled->prev;
        replace(source, labelled, all_tokens(labelled),
                text_of(source, "%s = %s + 1", count, count), NULL);
        insert_after(source, directive->end, text_of(source, "if (%s == %u) @", count, i),
                     &detour->branch);
    }
    unsigned end = make_up_label(source, labels);
    insert_after(source, labelled->prev, text_of(source, "goto %u", end), NULL);
    if (is_do(body))
        insert_at_end(source, body, "exit");
    insert_at_end(source, body, "continue")->label = end;
    return true;
}

/* nvfortran lets a RETURN leave a data construct. Inner constructs go first, since their branches
 * may leave the outer ones too. */
void repair_branches_from_data(Source *source)
{
    Labels *labels = NULL;
    for (Statement *data = source->edge.prev; data != &source->edge; data = data->prev)
        if (data->kind == DIRECTIVE_DATA && divert_branches(source, data, data, &labels))
            outline(source);
}

/* flang lets an EXIT end a loop that has a directive, but crashes on a GOTO out of it, and on an
 * EXIT or a CYCLE of an outer one. */
void repair_branches_from_loops(Source *source)
{
    Labels *labels = NULL;
    for (Statement *directive = source->edge.prev; directive != &source->edge;
         directive = directive->prev) {
        Statement *loop = directive->kind == DIRECTIVE_LOOP ? first_loop_in(directive) : NULL;
        if (!loop || !divert_branches(source, directive, loop, &labels))
            continue;
        /* The loops are no longer tightly nested, and run in order anyway. */
        FOR_EACH_ACC_CLAUSE (clause, directive)
            if (strcmp(clause.name, "collapse") == 0 || strcmp(clause.name, "tile") == 0)
                remove_clause(source, directive, &clause);
        outline(source);
    }
}

typedef struct PlainLoop {
    Statement *loop;
    const char *directive;
} PlainLoop;

static bool is_left_early(Statement *loop)
{
    FOR_EACH_WITHIN (statement, loop)
        if (way_out(loop, statement))
            return true;
    return false;
}

/* Whether the construct names the DO variable outside all loops over it, or a clause does. */
static bool may_need_last_value(Statement *construct, const char *name)
{
    for (Statement *around = construct; around; around = around->parent)
        if (is_acc(around) && lists_variable(around, name))
            return true;
    FOR_EACH_WITHIN (statement, construct) {
        bool counts = statement->kind == STATEMENT_DO && is(statement->rest, name);
        FOR_EACH_TOKEN (token, all_tokens(statement))
            if (token->kind == TOKEN_NAME && is(token, name) &&
                !(counts && token == statement->rest))
                return true;
        if (counts && !is_left_early(statement))
            statement = statement->end;
    }
    return false;
}

/* `collapse(1)` tells the passes that this is no plain DO, which they would keep in order for the
 * sake of its last value if it has branches. */
static const char *implied_directive(Statement *loop)
{
    Statement *construct = enclosing(loop, is_compute);
    if (has_prefix(construct->keyword, "serial"))
        return "!$acc loop seq";
    if (has_prefix(construct->keyword, "parallel") ||
        may_need_last_value(construct, loop->rest->text))
        return "!$acc loop auto";
    return "!$acc loop auto collapse(1)";
}

/* flang stops at a DO in `kernels` that has any branch in it, unless it is told to make no acc.loop
 * of a DO without a directive. So each gets the directive that stands for what flang would make. */
void repair_loops_in_kernels(Source *source)
{
    if (!flang_said(source, "unstructured do loop in acc kernels") || source->keeps_plain_loops)
        return;
    source->keeps_plain_loops = true;
    source->edits++;
    VEC(PlainLoop) loops = {0};
    FOR_EACH_STATEMENT (loop, source)
        if (loop->kind == STATEMENT_DO && enclosing(loop, is_compute) && !directive_of(loop) &&
            !is_left_early(loop))
            VEC_PUSH(source->arena, &loops, (PlainLoop){loop, implied_directive(loop)});
    VEC_FOR_EACH (each, &loops)
        insert_before(source, each->loop, each->directive, NULL);
}
