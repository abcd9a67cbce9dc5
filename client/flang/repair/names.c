/* In an OpenACC construct flang looks each name up again, from the scope of the directive. A name
 * of a BLOCK, ASSOCIATE, SELECT TYPE or SELECT RANK in there so becomes the outer one that it
 * should hide. Only flang knows whether there is an outer one, so each gets a name that nothing
 * else has.
 */
#include "client/flang/repair/repairs.h"
#include "client/flang/repair/symbols.h"

Statement *construct_that_names(const Statement *statement, const char *name)
{
    for (Statement *around = statement->parent; around; around = around->parent)
        if (is_scope(around))
            FOR_EACH_PART (association, inside(around->rest))
                if (is(association.begin, name))
                    return around;
    return NULL;
}

static bool needs_new_name(const Token *token)
{
    return is_word(token) && !strstr(token->text, MADE_UP);
}

/* `name` is followed by `=>`, or else is about to be. */
static void rename_local(Source *source, Statement *construct, Statement *statement, Token *name)
{
    const char *own = make_up_name(source, name->text);
    substitute_within(source, construct, only(name), own);
    if (is(name->next, "=>"))
        replace(source, statement, only(name), own, NULL);
    else
        replace(source, statement, only(name), text_of(source, "%s => @", own), SPANS(only(name)));
}

static void rename_in_list(Source *source, Statement *construct, Statement *statement,
                           TokenSpan list)
{
    FOR_EACH_PART (item, list)
        if (needs_new_name(item.begin) &&
            (is(item.begin->next, "=>") || item.begin->next == item.end))
            rename_local(source, construct, statement, item.begin);
}

/* A scalar number that is followed by a parenthesis is a function, and must keep its name. */
static bool is_procedure(Statement *block, Statement *declaration, const Token *entity)
{
    TokenSpan attributes = {declaration->action, declared_entities(declaration).begin};
    if (find(attributes, "external") != attributes.end ||
        find(attributes, "intrinsic") != attributes.end)
        return true;
    bool has_parts = is(entity->next, "(") || is(declaration->action, "character") ||
                     find(attributes, "dimension") != attributes.end;
    FOR_EACH_WITHIN (statement, block) {
        FOR_EACH_TOKEN (token, all_tokens(statement)) {
            if (token->kind != TOKEN_NAME || !is(token, entity->text))
                continue;
            if (statement->kind == STATEMENT_EXTERNAL)
                return true;
            /* A later statement may give it its shape. */
            if (is(token->next, "(") && !has_parts)
                return statement->kind != STATEMENT_DECLARATION;
        }
    }
    return false;
}

/* Its name is also in a string of the IR, whose length is fixed, so it keeps its new ending. */
static void rename_type(Source *source, Statement *block, Statement *definition)
{
    Token *name = past_double_colon(after_keyword(definition));
    name = name ? name : definition->rest;
    if (!needs_new_name(name))
        return;
    const char *own = text_of(source, "%s" MADE_UP "type%u", name->text, ++source->made_up_names);
    substitute_within(source, block, only(name), own);
    name->text = own;
    replace(source, definition->end, after_keyword(definition->end), "", NULL);
}

static void rename_in_block(Source *source, Statement *block)
{
    FOR_EACH_WITHIN (statement, block) {
        if (statement->parent != block)
            continue;
        if (statement->kind == STATEMENT_DECLARATION) {
            FOR_EACH_PART (entity, declared_entities(statement))
                if (needs_new_name(entity.begin) && !is_procedure(block, statement, entity.begin))
                    substitute_within(source, block, only(entity.begin),
                                      make_up_name(source, entity.begin->text));
        } else if (statement->kind == STATEMENT_DEFINITION && is(statement->action, "type")) {
            rename_type(source, block, statement);
        } else if (statement->kind == STATEMENT_USE) {
            Token *list = find(after_keyword(statement), "only")->next;
            if (is(list, ":"))
                rename_in_list(source, block, statement, (TokenSpan){list->next, &statement->tail});
            else
                source->needs_symbols = true;
        }
    }
}

/* An index with a type of its own has a scope of its own too. */
static void rename_indices(Source *source, Statement *loop)
{
    TokenSpan header = inside(loop->rest);
    if (!(header.begin = past_double_colon(header)))
        return;
    FOR_EACH_PART (index, header) {
        if (needs_new_name(index.begin) && is(index.begin->next, "=")) {
            const char *own = make_up_name(source, index.begin->text);
            substitute_within(source, loop, only(index.begin), own);
            substitute(source, loop, new_tokens(source, index.begin->text, NULL), own);
        }
    }
}

/* flang crashes on a module's variable in `shared`, which a serial loop can do without. */
static void drop_sharing(Source *source, Statement *loop)
{
    FOR_EACH_LOCALITY (clause, loop)
        if (strcmp(clause.name, "shared") == 0 || strcmp(clause.name, "default") == 0)
            replace(source, loop, clause.whole, "", NULL);
        else
            source->needs_symbols = true; /* for `repair_localities` */
}

/* Inner constructs go first, so that a name is left only where it means the outer one. */
void repair_hiding_names(Source *source)
{
    for (Statement *statement = source->edge.prev; statement != &source->edge;
         statement = statement->prev) {
        bool is_concurrent = statement->kind == STATEMENT_DO_CONCURRENT;
        if (!(is_scope(statement) || is_concurrent) || !enclosing(statement, is_acc))
            continue;
        if (is_concurrent) {
            rename_indices(source, statement);
            drop_sharing(source, statement);
        } else if (statement->kind == STATEMENT_BLOCK) {
            rename_in_block(source, statement);
        } else {
            rename_in_list(source, statement, statement, inside(statement->rest));
        }
    }
}

static void rename_used(Source *source, Statement *block, Token *name)
{
    const char *symbol = find_symbol(source, block, name->text);
    const char *outer = find_symbol(source, enclosing(block, is_acc), name->text);
    const char *origin = strstr(symbol, ": Use from ");
    if (!origin || !*outer || symbol == outer)
        return;
    origin += strlen(": Use from ");
    const char *own = make_up_name(source, name->text);
    substitute_within(source, block, only(name), own);
    insert_after(source, block,
                 text_of(source, "use %s, only: %s => %.*s", strrchr(origin, ' '), own,
                         (int)strcspn(origin, " "), origin),
                 NULL);
}

/* The names that a BLOCK has from a USE without ONLY. */
void repair_hiding_modules(Source *source)
{
    for (Statement *block = source->edge.prev; block != &source->edge; block = block->prev) {
        if (block->kind != STATEMENT_BLOCK || !enclosing(block, is_acc))
            continue;
        FOR_EACH_WITHIN (statement, block)
            FOR_EACH_TOKEN (token, all_tokens(statement))
                if (token->kind == TOKEN_NAME && needs_new_name(token))
                    rename_used(source, block, token);
    }
}
