/* The dump has a line for each scope and for each of its symbols, indented by their depth:
 *
 *   Subprogram scope: s size=288 alignment=8 sourceRange=466 bytes
 *     w, OPTIONAL size=48 offset=216: ObjectEntity dummy type: REAL(4) shape: 1_8:int(n,kind=8)
 *     OtherConstruct scope: size=0 alignment=1 sourceRange=54 bytes
 *       asked_acckiln_: AssocEntity type: REAL(4) expr:w
 */
#include "client/flang/repair/symbols.h"

#include <ctype.h>
#include <stdlib.h>

#include "client/flang/repair/edit.h"
#include "client/flang/repair/text.h"

#define ASKED "asked" MADE_UP
#define MODULE_SCOPE "Module scope: "
#define USE_FROM ": Use from "
#define TYPE_SCOPE "DerivedType scope: "

enum {
    MOST_COMPONENTS = 10000,
    MOST_MODULES = 1000, /* that hand one name on */
};

typedef struct Scope {
    struct Scope *parent;
    size_t indent;
    Str type; /* its name, if it is that of a derived type */
    Map symbols;
} Scope;

typedef struct Component {
    struct Component *previous;
    const char *symbol;
} Component;

typedef struct Symbols {
    Map questions;          /* from a token or a directive to the name of its answer */
    Map scopes;             /* from such a name to the scope that has it */
    Map strings, optionals; /* the names that some statement of the file declares so */
    Map components;         /* from the name of a type to the last Component of all that have it */
    Map modules;            /* by name, to their scopes */
    Map namesakes; /* from the name of a component to its line, or to "" if those of that name
                      differ */
    VEC(Statement *) added;
} Symbols;

static bool is_declaration(const Statement *statement)
{
    return statement->kind == STATEMENT_DECLARATION || statement->kind == STATEMENT_SPECIFICATION;
}

static void note_entities(Map *names, Statement *statement)
{
    FOR_EACH_PART (entity, declared_entities(statement))
        *map_str_slot(names, str_from(entity.begin->text)) = statement;
}

void note_optionals(Map *names, Statement *statement)
{
    TokenSpan all = all_tokens(statement);
    if (is_declaration(statement) && find(all, "optional") != all.end)
        note_entities(names, statement);
}

static void note_declaration(Symbols *symbols, Statement *statement)
{
    if (is_declaration(statement) && is(statement->action, "character"))
        note_entities(&symbols->strings, statement);
    note_optionals(&symbols->optionals, statement);
}

/* flang refuses an associate name for an optional string of assumed length. Its own line has its
 * type. */
static bool may_be_optional_string(const Symbols *symbols, const TokenSpan *variable)
{
    Str name = str_from(variable->begin->text);
    return variable->begin->next == variable->end && map_str_get(&symbols->strings, name) &&
           map_str_get(&symbols->optionals, name);
}

/* The answer is a new name in the scope of `before`. That for a variable stands for its rank. */
static void ask(Source *source, Statement *before, const void *subject, const TokenSpan *variable)
{
    Symbols *symbols = source->symbols;
    const char *name = make_up_name(source, "answer");
    map_put(&symbols->questions, subject, (void *)name);
    const char *text =
        text_of(source,
                !variable ? "block; integer :: %s; end block"
                : may_be_optional_string(symbols, variable)
                    ? "block; intrinsic rank; associate (%s => rank(@)); end associate; end block"
                    : "associate (" ASKED " => @); block; intrinsic rank; associate (%s => "
                      "rank(" ASKED ")); end associate; end block; end associate",
                name);
    for (Statement *at = before->prev, *last = insert_after(source, at, text, variable); last != at;
         last = last->prev)
        VEC_PUSH(source->arena, &symbols->added, last);
}

static void ask_of_directive(Source *source, Statement *directive)
{
    ask(source, directive, directive, NULL);
    Statement *next = directive->next;
    if (directive->kind == DIRECTIVE_ATOMIC && next->kind == STATEMENT_ASSIGNMENT)
        ask(source, directive, next->action, SPANS({next->action, find(all_tokens(next), "=")}));
    FOR_EACH_ACC_CLAUSE (clause, directive) {
        bool is_private = is_private_clause(&clause);
        if (!is_private && !is_data_clause(directive, &clause))
            continue;
        FOR_EACH_PART (item, clause.items) {
            if (!is_word(item.begin))
                continue;
            if (is_private && is_word(item.end->prev))
                ask(source, directive, item.begin, &item);
            else if (find(item, "%") == item.end &&
                     construct_that_names(directive, item.begin->text))
                ask(source, directive, item.begin, SPANS(only(item.begin)));
        }
    }
}

static void ask_of_locality(Source *source, Statement *loop)
{
    ask(source, loop, loop, NULL);
    FOR_EACH_LOCALITY (clause, loop)
        FOR_EACH_PART (item, clause.items)
            ask(source, loop, item.begin, &item);
}

static bool is_in_module(const Source *source, const Statement *declare)
{
    for (const Statement *at = declare; at != &source->edge; at = at->prev) {
        if (at->parent)
            continue;
        if (at->kind == STATEMENT_END_OF_BODY)
            break;
        if (at->kind == STATEMENT_OTHER &&
            (has_prefix(at->action->text, "module") || has_prefix(at->action->text, "submodule") ||
             has_prefix(at->keyword, "blockdata")))
            return true;
    }
    return false;
}

int write_questions(Source *source)
{
    Symbols *symbols = source->symbols = NEW(source->arena, Symbols);
    symbols->questions = symbols->scopes = symbols->components = symbols->strings =
        symbols->optionals = symbols->modules = symbols->namesakes = (Map){.arena = source->arena};
    unsigned edits = source->edits;
    FOR_EACH_STATEMENT (statement, source) {
        note_declaration(symbols, statement);
        /* The others go into module files. */
        statement->is_hidden = statement->kind > DIRECTIVE_ROUTINE;
        if (is_executable_directive(statement))
            ask_of_directive(source, statement);
        else if (statement->kind == STATEMENT_DO_CONCURRENT && enclosing(statement, is_acc))
            ask_of_locality(source, statement);
        else if (statement->kind == DIRECTIVE_DECLARE && !statement->parent &&
                 !is_in_module(source, statement))
            ask(source, next_part(source, statement), statement, NULL);
        else if (statement->kind == STATEMENT_END && statement->parent &&
                 statement->parent->kind == STATEMENT_BLOCK)
            ask(source, statement, statement->parent, NULL);
        else if (statement->kind == STATEMENT_DO &&
                 (enclosing(statement, is_compute) || enclosing(statement, is_loop_directive)))
            ask(source, statement, statement->rest, SPANS(only(statement->rest)));
    }
    int file = write_source(source);
    VEC_FOR_EACH (added, &symbols->added)
        remove_statement(source, *added);
    FOR_EACH_STATEMENT (statement, source)
        statement->is_hidden = false;
    source->edits = edits;
    return file;
}

static void note_namesake(Symbols *symbols, Str name, const char *symbol)
{
    const char **known = (const char **)map_str_slot(&symbols->namesakes, name);
    *known = !*known || strcmp(strchrnul(*known, ':'), strchrnul(symbol, ':')) == 0 ? symbol : "";
}

void read_answers(Source *source, const char *dump)
{
    Scope *scope = NULL;
    for (const char *end; *dump; dump = end + (*end != '\0')) {
        end = strchrnul(dump, '\n');
        size_t indent = strspn(dump, " ");
        const char *line = text_of(source, "%.*s", (int)(end - dump), dump) + indent;
        while (scope && scope->indent >= indent)
            scope = scope->parent;
        Str name = {line, strcspn(line, " ,:")};
        if (isupper((unsigned char)*line) && has_prefix(line + name.size, " scope:")) {
            const char *type = has_prefix(line, TYPE_SCOPE) ? line + strlen(TYPE_SCOPE) : "";
            Scope inner = {scope, indent, {type, strcspn(type, " ")}, {.arena = source->arena}};
            scope = arena_copy(source->arena, &inner, sizeof inner);
            if (has_prefix(line, MODULE_SCOPE)) {
                const char *module = line + strlen(MODULE_SCOPE);
                *map_str_slot(&source->symbols->modules, (Str){module, strcspn(module, " ")}) =
                    scope;
            }
        } else if (scope && scope->type.size) {
            note_namesake(source->symbols, name, line + name.size);
            void **last = map_str_slot(&source->symbols->components, scope->type);
            *last =
                arena_copy(source->arena, &(Component){*last, line + name.size}, sizeof(Component));
        } else if (scope) {
            /* A common block may have the name of a variable. */
            Str key = strstr(line, ": CommonBlockDetails")
                          ? arena_format(source->arena, "/%.*s/", STR_ARGS(name))
                          : name;
            *map_str_slot(&scope->symbols, key) = (void *)(line + name.size);
            if (has_prefix(line, "answer" MADE_UP))
                *map_str_slot(&source->symbols->scopes, name) = scope;
        }
    }
}

static const char *look_up(const Source *source, const void *subject, const char *name)
{
    const char *answer = map_get(&source->symbols->questions, subject);
    const Scope *scope = answer ? map_str_get(&source->symbols->scopes, str_from(answer)) : NULL;
    for (const char *line; scope; scope = scope->parent)
        if ((line = map_str_get(&scope->symbols, str_from(name ? name : answer))))
            return line;
    return "";
}

const char *find_symbol(const Source *source, const Statement *directive, const char *name)
{
    return look_up(source, directive, name);
}

const char *find_definition(const Source *source, const Statement *directive, const Token *name)
{
    const Symbols *symbols = source->symbols;
    const char *symbol = is(name->prev, "%")
                             ? map_str_get(&symbols->namesakes, str_from(name->text))
                             : find_symbol(source, directive, name->text);
    for (int step = 0; symbol && strstr(symbol, USE_FROM) && step < MOST_MODULES; step++) {
        const char *original = strstr(symbol, USE_FROM) + strlen(USE_FROM);
        const Scope *module = map_str_get(&symbols->modules, str_from(strrchr(symbol, ' ') + 1));
        symbol =
            module ? map_str_get(&module->symbols, (Str){original, strcspn(original, " ")}) : NULL;
    }
    return symbol ? symbol : "";
}

bool has_attribute(const char *symbol, const char *attribute)
{
    const char *found = strstr(symbol, attribute);
    return found && found < strchrnul(symbol, ':');
}

/* Types of one name count as one, and so may seem to hold each other. */
static bool has_only_plain_components(const Source *source, const char *type, int *budget)
{
    const Component *component =
        map_str_get(&source->symbols->components, (Str){type, strcspn(type, "()")});
    if (!component)
        return false;
    for (; component; component = component->previous) {
        const char *inner = strstr(component->symbol, "type: TYPE(");
        if (--*budget < 0 || has_attribute(component->symbol, "ALLOCATABLE") ||
            has_attribute(component->symbol, "POINTER") ||
            (inner && !has_only_plain_components(source, inner + strlen("type: TYPE("), budget)))
            return false;
    }
    return true;
}

bool is_plain_record(const Source *source, const SourceVariable *variable)
{
    return has_prefix(variable->type, "type(") &&
           has_only_plain_components(source, variable->type + strlen("type("),
                                     &(int){MOST_COMPONENTS});
}

bool is_fixed_logical_array(const char *symbol)
{
    const char *shape = strstr(symbol, " shape: ");
    if (!shape || !strstr(symbol, "type: LOGICAL("))
        return false;
    for (shape += strlen(" shape:"); has_prefix(shape + 1, "1_8:");) {
        shape += strlen(",1_8:");
        shape += strspn(shape, "0123456789_");
        if (*shape != ',')
            return !*shape || *shape == ' ';
    }
    return false;
}

bool find_variable(const Source *source, const Token *first, SourceVariable *variable)
{
    const char *rank = strstr(look_up(source, first, NULL), " expr:");
    const char *symbol = is(first->next, "%") ? "" : look_up(source, first, first->text);
    const char *asked = look_up(source, first, ASKED);
    const char *type = strstr(*asked ? asked : symbol, "type: ");
    if (!rank || !type)
        return false;
    type += strlen("type: ");
    const char *end = strstr(type, *asked ? " expr:" : " shape:");
    end = end ? end : strchr(type, '\0');
    char *spelled = (char *)arena_format(source->arena, "%.*s", (int)(end - type), type).data;
    for (char *c = spelled; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    *variable = (SourceVariable){.type = spelled,
                                 .rank = (unsigned)strtoul(rank + strlen(" expr:"), NULL, 10),
                                 .is_pointer = has_attribute(symbol, "POINTER"),
                                 .is_allocatable = has_attribute(symbol, "ALLOCATABLE"),
                                 .is_optional = has_attribute(symbol, "OPTIONAL"),
                                 .is_associate_name = strstr(symbol, ": AssocEntity") != NULL};
    variable->is_class_dummy = has_prefix(spelled, "class(") && strstr(symbol, " dummy ") &&
                               !variable->rank && !variable->is_pointer &&
                               !variable->is_allocatable && !variable->is_optional;
    return true;
}

/* `length` is what follows "character(". */
static bool is_constant_length(const char *length)
{
    return length[strspn(length, "0123456789_")] == ',';
}

bool has_varying_length(const SourceVariable *string)
{
    return !is_constant_length(strchr(string->type, '(') + 1);
}

bool is_string_of_varying_length(const char *symbol)
{
    const char *type = strstr(symbol, "type: CHARACTER(");
    return type && !is_constant_length(type + strlen("type: CHARACTER(")) &&
           !strstr(symbol, " shape: ") && !has_attribute(symbol, "POINTER") &&
           !has_attribute(symbol, "ALLOCATABLE");
}

/* NULL if the type has no name here. A module that gives the variable may give its type too. */
static const char *declare_type(Source *source, Statement *directive, const Token *first,
                                const SourceVariable *variable)
{
    const char *type = variable->type, *inner = strchr(type, '(') + 1;
    bool is_indirect = variable->is_pointer || variable->is_allocatable;
    if (is_string(variable) && !is_constant_length(inner))
        return text_of(source, "character(%s%s",
                       is_indirect        ? ":"
                       : variable->length ? variable->length
                                          : "@%len",
                       strrchr(type, ','));
    if (!has_prefix(type, "type(") && !has_prefix(type, "class("))
        return type;
    if (has_prefix(type, "class(") && !is_indirect && !variable->is_class_dummy)
        return NULL;
    const char *name = text_of(source, "%.*s", (int)strcspn(inner, "()"), inner);
    const char *origin = strstr(find_symbol(source, directive, first->text), USE_FROM);
    if (*name == '*' || *find_symbol(source, directive, name))
        return type;
    return origin ? text_of(source, "use %s, only: %s; %s", strrchr(origin, ' '), name, type)
                  : NULL;
}

static const char *declare_shape(Source *source, const SourceVariable *variable)
{
    const char *shape = "";
    for (unsigned i = 1; i <= variable->rank; i++)
        shape = variable->is_pointer || variable->is_allocatable
                    ? text_of(source, "%s,:", shape)
                    : text_of(source, "%s,lbound(@, %u):ubound(@, %u)", shape, i, i);
    return *shape ? text_of(source, "(%s)", shape + 1) : "";
}

const char *declare_like(Source *source, Statement *directive, const Token *first,
                         const SourceVariable *variable, const char *name)
{
    const char *type = declare_type(source, directive, first, variable);
    const char *attribute = variable->is_pointer                                   ? "pointer"
                            : variable->is_allocatable || variable->is_class_dummy ? "allocatable"
                                                                                   : "target";
    return type ? text_of(source, "%s, %s%s :: %s%s", type, attribute,
                          variable->is_asynchronous ? ", asynchronous" : "", name,
                          declare_shape(source, variable))
                : NULL;
}
