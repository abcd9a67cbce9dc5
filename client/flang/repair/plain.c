/* flang mistranslates some plain Fortran too. A file that may have it goes the way of one with
 * directives, on which it is repaired. That costs a second start of flang, so the declarations are
 * read to rule out what they can:
 *
 * - When it optimizes, flang gets CSHIFT wrong, and EOSHIFT and RESHAPE of a variable whose lower
 *   bounds are not 1.
 * - In a WHERE, a FORALL or an assignment through a vector subscript, it overlooks the pointers to
 *   a target that is on the stack or in a common block. */
#include <fcntl.h>
#include <unistd.h>

#include "client/flang/repair/repairs.h"

enum {
    DEEPEST_MACRO = 64
};

/* What a name may be. With several declarations, as under #if, it may be what any of them says. */
typedef enum Nature {
    NATURE_DECLARED = 1, /* in the procedure itself; otherwise it may be anything */
    NATURE_ARRAY = 2,
    NATURE_BOUNDS = 4, /* that are not 1 */
} Nature;

typedef struct Survey {
    const Original *original;
    Arena *arena;
    const Words *search_path;
    bool is_optimized, is_outlined;

    Map natures; /* of the names of one procedure */
    bool in_module;

    Map targets, modules, macros; /* by name: those that are overlooked, read and used */
    bool has_common, has_module_target, has_indirect_assignment, has_named_macro;
} Survey;

static bool has(const Map *names, const Token *token)
{
    return is_word(token) && map_str_get(names, str_from(token->text));
}

/* Returns false if it was there. */
static bool add(Map *names, Str name)
{
    void **slot = map_str_slot(names, name);
    bool is_new = !*slot;
    *slot = names;
    return is_new;
}

static bool contains(TokenSpan span, const char *text)
{
    return find(span, text) != span.end;
}

static bool names_any(TokenSpan span, const Map *names)
{
    FOR_EACH_TOKEN (token, span)
        if (has(names, token))
            return true;
    return false;
}

/* Declarations */

static void note_nature(Survey *survey, const Token *name, unsigned nature)
{
    unsigned **known = (unsigned **)map_str_slot(&survey->natures, str_from(name->text));
    *known = *known ? *known : NEW(survey->arena, unsigned);
    **known |= nature;
}

static unsigned nature_of(const Survey *survey, const Token *name)
{
    const unsigned *known = map_str_get(&survey->natures, str_from(name->text));
    return survey->is_outlined && known && *known & NATURE_DECLARED && name->kind == TOKEN_NAME
               ? *known
               : NATURE_ARRAY | NATURE_BOUNDS;
}

/* `open` may begin the bounds of an array. */
static unsigned nature_by_bounds(Token *open)
{
    unsigned nature = is(open, "(") ? NATURE_ARRAY : 0;
    FOR_EACH_PART (bounds, inside(open)) {
        Token *colon = find(bounds, ":");
        if (colon != bounds.end && colon != bounds.begin &&
            literal_value((TokenSpan){bounds.begin, colon}) != 1)
            nature |= NATURE_BOUNDS;
    }
    return nature;
}

static void read_declaration(Survey *survey, Statement *statement)
{
    TokenSpan entities = declared_entities(statement);
    TokenSpan attributes = {statement->action, entities.begin};
    unsigned nature = statement->parent ? 0 : NATURE_DECLARED;
    if (contains(attributes, "dimension"))
        nature |= nature_by_bounds(find(attributes, "dimension")->next);
    if (contains(attributes, "allocatable") || contains(attributes, "pointer"))
        nature |= NATURE_BOUNDS;
    if (names_any(all_tokens(statement), &survey->original->macros))
        nature |= NATURE_ARRAY | NATURE_BOUNDS;
    bool is_target = contains(attributes, "target") && !contains(attributes, "allocatable") &&
                     !contains(attributes, "intent") && !contains(attributes, "save");
    survey->has_module_target |= is_target && survey->in_module;
    FOR_EACH_PART (entity, entities) {
        note_nature(survey, entity.begin, nature | nature_by_bounds(entity.begin->next));
        if (is_target && !survey->in_module)
            add(&survey->targets, str_from(entity.begin->text));
    }
}

/* COMMON and Cray's POINTER may give bounds, and ASSOCIATE and USE may hide a declaration. */
static void forget_names(Survey *survey, Statement *statement)
{
    bool is_target = is_scope(statement) && names_any(all_tokens(statement), &survey->targets);
    FOR_EACH_TOKEN (token, after_keyword(statement)) {
        if (!is(token->next, is_scope(statement) ? "=>" : "("))
            continue;
        note_nature(survey, token, NATURE_ARRAY | NATURE_BOUNDS);
        if (is_target)
            add(&survey->targets, str_from(token->text));
    }
}

static void read_names(Survey *survey, Statement *statement)
{
    Token *first = statement->action;
    bool is_common = strcmp(statement->keyword, "common") == 0;
    survey->has_common |= is_common;
    if (statement->parent && statement->parent->kind == STATEMENT_DEFINITION)
        return;
    if (is_common || is_scope(statement) ||
        (strcmp(statement->keyword, "pointer") == 0 && is(statement->rest, "("))) {
        forget_names(survey, statement);
    } else if (statement->kind == STATEMENT_DECLARATION) {
        read_declaration(survey, statement);
    } else if (statement->kind == STATEMENT_DO) {
        note_nature(survey, statement->rest, NATURE_DECLARED);
    } else if (statement->kind == STATEMENT_END_OF_BODY ||
               (statement->kind == STATEMENT_USE && statement->parent)) {
        survey->natures = (Map){.arena = survey->arena};
        survey->in_module = false;
    } else if (is(first, "module") && !*first->next->next->text) {
        survey->in_module = true;
    }
}

/* Shifts and RESHAPE */

static bool may_have_bounds(const Survey *survey, TokenSpan argument)
{
    Token *first = is(argument.begin->next, "=") ? argument.begin->next->next : argument.begin;
    Token *last = first;
    if (has(&survey->original->macros, first))
        return true;
    while (*last->text && (is(last->next, "%") || is(last->next, "(")))
        last = is(last->next, "%") ? last->next->next : past(last->next)->prev;
    return last->next == argument.end && is_word(last) && nature_of(survey, last) & NATURE_BOUNDS;
}

static bool is_rearrangement(const Token *name)
{
    return is(name, "cshift") || is(name, "eoshift") || is(name, "reshape");
}

/* The second argument is the shape or the shift. */
static bool is_mistranslated(const Survey *survey, Token *name)
{
    if (is(name, "cshift") || !is(name->next, "("))
        return true;
    unsigned place = 0;
    FOR_EACH_PART (argument, inside(name->next)) {
        static const char *const arrays[] = {"array", "source", "pad", NULL};
        bool is_array = is(argument.begin->next, "=") ? is_one_of(argument.begin->text, arrays)
                                                      : place == 0 || place == 2;
        if (is_array && may_have_bounds(survey, argument))
            return true;
        place++;
    }
    return false;
}

/* Assignments */

static bool may_be_vector(const Survey *survey, TokenSpan subscript)
{
    FOR_EACH_TOKEN (token, subscript) {
        unsigned nature = is_word(token) ? nature_of(survey, token) : 0;
        bool is_element = nature & NATURE_DECLARED && is(token->next, "(");
        if (is(token, "[") || is(token, ":") || is(token, "(/") ||
            (is(token, "/") && is(token->prev, "(")) ||
            (is_word(token) && is_element != !!(nature & NATURE_ARRAY)))
            return true;
    }
    return false;
}

static bool may_scatter(const Survey *survey, Statement *statement)
{
    if (statement->kind != STATEMENT_ASSIGNMENT)
        return false;
    Token *equals = find((TokenSpan){statement->action, &statement->tail}, "=");
    for (Token *open = statement->action; *equals->text && open != equals; open = past(open))
        FOR_EACH_PART (subscript, inside(open))
            if (!contains(subscript, ":") && may_be_vector(survey, subscript))
                return true;
    return false;
}

/* Whether the module, or one that it uses, may have a target in a common block. */
static bool has_common_target(Survey *survey, Str module)
{
    const Words *path = survey->search_path;
    bool found = false;
    if (!add(&survey->modules, arena_format(survey->arena, "%.*s", STR_ARGS(module))))
        return false;
    for (size_t i = 0; i <= path->count && !found; i++) {
        const char *folder = i < path->count ? path->items[i] : ".";
        int file = open(arena_format(survey->arena, "%s/%.*s.mod", folder, STR_ARGS(module)).data,
                        O_RDONLY | O_CLOEXEC);
        if (file < 0)
            continue;
        const char *text = read_file(file);
        found = strstr(text, "\ncommon/") && strstr(text, ",target");
        for (const char *use = text; !found && (use = strstr(use, "\nuse "));) {
            use += strlen("\nuse ");
            found = has_common_target(survey, (Str){use, strcspn(use, ",\n")});
        }
    }
    return found;
}

static bool uses_common_target(Survey *survey, Source *source)
{
    FOR_EACH_STATEMENT (statement, source) {
        if (statement->kind != STATEMENT_USE)
            continue;
        Token *name = past_double_colon(after_keyword(statement));
        if (has_common_target(survey, str_from((name ? name : statement->rest)->text)))
            return true;
    }
    return survey->has_common && survey->has_module_target;
}

/* Statements */

/* Macros are not expanded, so any word in the definition of one that is used may be anywhere. */
static bool macro_has_fault(Survey *survey, const Token *name, unsigned depth)
{
    const char *definition = map_str_get(&survey->original->macros, str_from(name->text));
    if (!definition || !add(&survey->macros, str_from(name->text)))
        return false;
    Source *body = NEW(survey->arena, Source);
    source_start(body, survey->arena, false);
    add_text(body, &body->edge, definition);
    FOR_EACH_STATEMENT (statement, body) {
        FOR_EACH_TOKEN (token, all_tokens(statement)) {
            survey->has_named_macro |= is_word(token);
            if (is(token, "target"))
                add(&survey->targets, str_from(name->text));
            if ((survey->is_optimized && is_rearrangement(token)) || depth == DEEPEST_MACRO ||
                macro_has_fault(survey, token, depth + 1))
                return true;
        }
    }
    return false;
}

static bool has_fault(Survey *survey, Statement *statement)
{
    bool scatters = may_scatter(survey, statement);
    survey->has_indirect_assignment |= scatters;
    if (intrinsic_nature(statement) ||
        (scatters && names_any(all_tokens(statement), &survey->targets)))
        return true;
    /* What a declaration gives as a value is a constant. */
    bool runs = statement->kind != STATEMENT_DECLARATION && statement->kind != STATEMENT_EXTERNAL &&
                statement->kind != STATEMENT_SPECIFICATION;
    FOR_EACH_TOKEN (token, all_tokens(statement)) {
        bool is_masked = (is(token, "forall") || is(token, "where")) && is(token->next, "(");
        survey->has_indirect_assignment |= is_masked;
        if ((is_masked && survey->targets.count) || macro_has_fault(survey, token, 0) ||
            (survey->is_optimized && runs && is_rearrangement(token) &&
             is_mistranslated(survey, token)))
            return true;
    }
    return false;
}

bool has_plain_faults(Original *trial, const Words *search_path, bool is_optimized)
{
    Source *source = &trial->source;
    Map empty = {.arena = source->arena};
    Survey survey = {.original = trial,
                     .arena = source->arena,
                     .search_path = search_path,
                     .is_optimized = is_optimized,
                     .is_outlined = outline(source),
                     .natures = empty,
                     .targets = empty,
                     .modules = empty,
                     .macros = empty};
    FOR_EACH_STATEMENT (statement, source) {
        read_names(&survey, statement);
        if (has_fault(&survey, statement))
            return true;
    }
    return (survey.has_named_macro && survey.targets.count) ||
           ((survey.has_named_macro || survey.has_indirect_assignment) &&
            uses_common_target(&survey, source));
}
