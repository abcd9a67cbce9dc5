/* flang refuses a section with a stride in any clause. */
#include "client/flang/repair/repairs.h"
#include "client/flang/repair/symbols.h"

typedef struct Triplet {
    TokenSpan whole, first, last, stride;
} Triplet;

static TokenSpan bound_or_default(Source *source, TokenSpan bound, const char *inquiry,
                                  TokenSpan array, unsigned dimension)
{
    return is_empty(bound)
               ? new_tokens(source, text_of(source, "%s(@, %u)", inquiry, dimension), &array)
               : new_tokens(source, "(@)", &bound);
}

/* Finds the item's first subscript that has a stride. */
static bool find_triplet(Source *source, TokenSpan item, Triplet *triplet)
{
    for (Token *open = item.begin; open != item.end && *open->text; open = past(open)) {
        unsigned dimension = 0;
        FOR_EACH_PART (subscript, inside(open)) {
            dimension++;
            Token *colon = find(subscript, ":");
            Token *second =
                colon == subscript.end ? colon : find((TokenSpan){colon->next, subscript.end}, ":");
            TokenSpan stride = {second->next, subscript.end}, array = {item.begin, open};
            if (second == subscript.end || literal_value(stride) == 1)
                continue;
            *triplet = (Triplet){subscript,
                                 bound_or_default(source, (TokenSpan){subscript.begin, colon},
                                                  "lbound", array, dimension),
                                 bound_or_default(source, (TokenSpan){colon->next, second},
                                                  "ubound", array, dimension),
                                 new_tokens(source, "(@)", &stride)};
            return true;
        }
    }
    return false;
}

/* An associate name has a descriptor, which takes the strides to the runtime. */
static void update_by_name(Source *source, Statement *directive, TokenSpan item)
{
    const char *name = make_up_name(source, item.begin->text);
    insert_before(source, directive, text_of(source, "associate (%s => @)", name), &item);
    insert_after(source, directive, "end associate", NULL);
    replace(source, directive, item, name, NULL);
}

/* flang gives no name to a part of an optional string, so each index gets an `update` of its own.
 * Any other stride of the item is found when the walk reaches that. */
static void update_in_loop(Source *source, Statement *directive, const SourceClause *clause,
                           TokenSpan item, const Triplet *triplet)
{
    const char *index = make_up_name(source, "index");
    Statement *loop = insert_after(
        source, directive,
        text_of(source, "if (present(@)) then; block; integer(8) :: %s; do %s = @, @, @", index,
                index),
        SPANS(only(item.begin), triplet->first, triplet->last, triplet->stride));
    Statement *update = insert_after(
        source, loop, text_of(source, "!$acc update %s(@%s:%s@)", clause->name, index, index),
        SPANS({item.begin, triplet->whole.begin}, {triplet->whole.end, item.end}));
    FOR_EACH_ACC_CLAUSE (other, directive)
        if (!is_data_clause(directive, &other))
            append(source, update, " @", &other.whole);
    insert_after(source, update, "end do; end block; end if", NULL);
    remove_item(source, directive, clause, item);
}

/* An absent argument has no bounds to ask for, so variables take their place. */
static void guard_bounds(Source *source, Statement *directive, TokenSpan item, Triplet *triplet)
{
    const char *ends = make_up_name(source, "ends");
    wrap(source, directive,
         text_of(source,
                 "block; integer(8) :: %s(2); %s = 1; if (present(@)) %s = [integer(8) :: @, @]",
                 ends, ends, ends),
         SPANS(only(item.begin), triplet->first, triplet->last));
    triplet->first = new_tokens(source, text_of(source, "%s(1)", ends), NULL);
    triplet->last = new_tokens(source, text_of(source, "%s(2)", ends), NULL);
}

static void widen(Source *source, Statement *directive, const Triplet *triplet)
{
    TokenSpan first = triplet->first, stride = triplet->stride;
    TokenSpan last = new_tokens(source, "@ + (@ - @) / @ * @",
                                SPANS(first, triplet->last, first, stride, stride));
    if (literal_value(inside(stride.begin)))
        replace(source, directive, triplet->whole, "@:@", SPANS(first, last));
    else
        replace(source, directive, triplet->whole, "min(@, @):max(@, @)",
                SPANS(first, last, first, last));
}

/* Whether the clause acts on the item. */
static TokenSpan test_of(Source *source, Statement *directive, TokenSpan item, bool is_optional)
{
    SourceClause condition = find_clause(directive, "if");
    TokenSpan test = condition.name ? condition.list : new_tokens(source, ".true.", NULL);
    return is_optional ? new_tokens(source, "present(@) .and. (@)", SPANS(only(item.begin), test))
                       : test;
}

/* Puts a variable for the expression, which gets its value before the construct if `test` holds. */
static void hold(Source *source, Statement *directive, TokenSpan expression, const char *type,
                 const char *otherwise, TokenSpan test)
{
    const char *name = make_up_name(source, "held");
    wrap(source, directive,
         text_of(source, "block; %s :: %s; %s = %s; if (@) %s = @", type, name, name, otherwise,
                 name),
         SPANS(test, expression));
    replace(source, directive, expression, name, NULL);
}

/* The end of a data construct must see the condition and the subscripts that its start saw. */
static void hold_operands(Source *source, Statement *data, TokenSpan item, bool is_optional)
{
    SourceClause condition = find_clause(data, "if");
    if (condition.name)
        hold(source, data, condition.list, "logical", ".false.",
             new_tokens(source, ".true.", NULL));
    TokenSpan test = test_of(source, data, item, is_optional);
    for (Token *open = item.begin; open != item.end; open = past(open)) {
        FOR_EACH_PART (subscript, inside(open)) {
            for (Token *begin = subscript.begin, *end = NULL; end != subscript.end;
                 begin = end->next) {
                end = find((TokenSpan){begin, subscript.end}, ":");
                if (begin != end && !literal_value((TokenSpan){begin, end}))
                    hold(source, data, (TokenSpan){begin, end}, "integer(8)", "1", test);
            }
        }
    }
}

/* The host may change the elements between before they come back, and only the runtime knows
 * whether they do. So an `exit data` of its own copies the whole range or nothing, and the host
 * then restores them. A data construct leaves that directive a reference to drop. */
static void copy_back_section(Source *source, Statement *directive, TokenSpan range,
                              TokenSpan section, bool is_optional)
{
    const char *old = make_up_name(source, "old"), *new = make_up_name(source, "new");
    TokenSpan test = test_of(source, directive, range, is_optional);
    bool is_data = directive->end != directive;
    if (is_data)
        insert_before(source, directive->end, "!$acc enter data create(@) if(@)",
                      SPANS(range, test));
    Statement *at = insert_after(source, directive->end, "if (@) then", &test);
    if (find_clause(directive, "async").name || (!is_data && find_clause(directive, "wait").name))
        at = insert_after(source, at, "!$acc wait", NULL);
    at = insert_after(source, at, text_of(source, "associate (%s => (@))", old), &range);
    at = insert_after(source, at, "!$acc exit data copyout(@)", &range);
    if (find_clause(directive, "finalize").name)
        append(source, at, " finalize", NULL);
    insert_after(source, at,
                 text_of(source,
                         "associate (%s => (@)); @ = %s; @ = %s; end associate; end associate; "
                         "end if",
                         new, old, new),
                 SPANS(section, range, section));
}

/* Whether the directive's procedure declares the array INTENT(IN), so that none may assign it. */
static bool is_read_only(Source *source, Statement *directive, TokenSpan item)
{
    TokenSpan intent = new_tokens(source, "intent(in)", NULL);
    for (Statement *at = directive;
         at != &source->edge && (at->parent || at->kind != STATEMENT_END_OF_BODY); at = at->prev) {
        if (at->parent || at->kind != STATEMENT_DECLARATION)
            continue;
        TokenSpan all = all_tokens(at), entities = declared_entities(at);
        if (find(entities, item.begin->text) != entities.end)
            return match(find(all, "intent"), intent) && find(all, "pointer") == all.end &&
                   find(item, "%") == item.end;
    }
    return false;
}

/* A device copy is contiguous. The elements between go up too, so that they come back unchanged.
 * Returns whether the directive still has the item. */
static bool take_whole_range(Source *source, Statement *directive, const SourceClause *clause,
                             TokenSpan item, Triplet *triplet, bool is_optional)
{
    report(source, item.begin->position,
           "warning: OpenACC allows no stride here; the clause takes the elements between too");
    bool comes_back =
        strstr(clause->name, "copy") && !strstr(clause->name, "copyin") && !is_compute(directive);
    if (comes_back && directive->end != directive) {
        hold_operands(source, directive, item, is_optional);
        find_triplet(source, item, triplet);
    }
    TokenSpan section = new_tokens(source, "@", &item);
    do {
        if (is_optional)
            guard_bounds(source, directive, item, triplet);
        widen(source, directive, triplet);
    } while (find_triplet(source, item, triplet));
    const char *other = NULL;
    if (comes_back && is_read_only(source, directive, item)) {
        other = directive->kind == DIRECTIVE_MOVE ? "delete(@)" : "copyin(@)";
    } else if (comes_back) {
        copy_back_section(source, directive, new_tokens(source, "@", &item), section, is_optional);
        if (directive->kind == DIRECTIVE_MOVE) {
            remove_item(source, directive, clause, item);
            return false;
        }
        other = "copyin(@)";
    } else if (strstr(clause->name, "copyout") && clause->items.begin == clause->list.begin) {
        other = "copy(@)";
    }
    if (other) {
        add_clause(source, directive, other, &item);
        remove_item(source, directive, clause, item);
    }
    return true;
}

/* A section may be nonsense when the condition is false, so that is tested first. */
static void test_condition_first(Source *source, Statement *update)
{
    SourceClause condition = find_clause(update, "if");
    bool has_stride = false;
    Triplet triplet;
    FOR_EACH_ACC_CLAUSE (clause, update)
        FOR_EACH_PART (item, clause.items)
            has_stride |= is_data_clause(update, &clause) && find_triplet(source, item, &triplet);
    if (!condition.name || !has_stride)
        return;
    insert_before(source, update, "if (@) then", &condition.list);
    insert_after(source, update, "end if", NULL);
    remove_clause(source, update, &condition);
}

/* `optionals` are the names that some procedure declares so, and only flang knows which is meant.
 * Returns whether the directive is still needed for the item. */
static bool repair_item(Source *source, Statement *directive, const SourceClause *clause,
                        TokenSpan item, const Map *optionals)
{
    Triplet triplet;
    if (!find_triplet(source, item, &triplet))
        return true;
    bool is_update = strcmp(directive->keyword, "update") == 0, is_optional = false;
    if (map_str_get(optionals, str_from(item.begin->text))) {
        source->needs_symbols = true;
        if (!source->symbols)
            return true;
        /* flang has not been asked about the directive that `update_in_loop` makes. */
        const char *symbol = find_symbol(source, directive, item.begin->text);
        is_optional = *symbol ? has_attribute(symbol, "OPTIONAL") : is_update;
    }
    if (!is_update)
        return take_whole_range(source, directive, clause, item, &triplet, is_optional);
    if (is_optional)
        update_in_loop(source, directive, clause, item, &triplet);
    else
        update_by_name(source, directive, item);
    return !is_optional;
}

static void repair_strides_of(Source *source, bool updates)
{
    Map optionals = {.arena = source->arena};
    FOR_EACH_STATEMENT (directive, source) {
        bool is_update = strcmp(directive->keyword, "update") == 0, is_needed = false;
        note_optionals(&optionals, directive);
        if (!is_executable_directive(directive) || is_update != updates)
            continue;
        if (is_update)
            test_condition_first(source, directive);
        unsigned edits = source->edits;
        FOR_EACH_ACC_CLAUSE (clause, directive) {
            if (!is_data_clause(directive, &clause) && !is_private_clause(&clause))
                continue;
            FOR_EACH_PART (item, clause.items)
                is_needed |= repair_item(source, directive, &clause, item, &optionals);
        }
        if (!is_needed && source->edits != edits)
            remove_statement(source, directive);
    }
}

void repair_strides(Source *source)
{
    repair_strides_of(source, false);
    repair_strides_of(source, true);
}
