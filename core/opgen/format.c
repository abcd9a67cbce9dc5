/* Compiles an op's format, a picture of its text, into the steps of core/ir/op_info.h. */
#include <ctype.h>

#include "core/opgen/opgen.h"

typedef struct StepDef {
    const char *code;
    int slot, length;
    bool has_else;
    const char *operand; /* the initializer of the union */
} StepDef;

typedef struct Compiler {
    Generator *generator;
    OpDef *op;
    const char *at;
    VEC(StepDef) steps;
    uint64_t mentioned, anchors; /* in the innermost group */
} Compiler;

static bool consume(Compiler *compiler, const char *text)
{
    if (strncmp(compiler->at, text, strlen(text)) != 0)
        return false;
    compiler->at += strlen(text);
    return true;
}

static Str read_name(const char **at)
{
    const char *begin = *at;
    while (isalnum((unsigned char)**at) || **at == '_')
        ++*at;
    return str_between(begin, *at);
}

static uint32_t add_step(Compiler *compiler, StepDef step)
{
    VEC_PUSH(&compiler->generator->arena, &compiler->steps, step);
    return compiler->steps.count - 1;
}

static void mention(Compiler *compiler, uint64_t slots)
{
    compiler->mentioned |= slots;
    compiler->op->in_format |= slots;
    if (consume(compiler, "^"))
        compiler->anchors |= slots;
}

static uint64_t slots_of_sort(const OpDef *op, SlotSort sort)
{
    return ((uint64_t)1 << op->first[sort + 1]) - ((uint64_t)1 << op->first[sort]);
}

static bool compile_directive(Compiler *compiler)
{
    static const struct {
        const char *name, *code;
        SlotSort sort;
    } directives[] = {
        {"dict", "DICT", SORT_COUNT},
        {"attributes", "KEYWORD_DICT", SORT_COUNT},
        {"signature", "SIGNATURE", SORT_COUNT},
        {"operands.type", "ALL_OPERAND_TYPES", SORT_OPERAND},
        {"operands", "ALL_OPERANDS", SORT_OPERAND},
        {"results.type", "ALL_RESULT_TYPES", SORT_RESULT},
    };
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (!consume(compiler, directives[i].name))
            continue;
        add_step(compiler, (StepDef){.code = directives[i].code});
        mention(compiler, directives[i].sort == SORT_COUNT
                              ? 0
                              : slots_of_sort(compiler->op, directives[i].sort));
        return true;
    }
    return false;
}

static void compile_variable(Compiler *compiler)
{
    static const struct {
        SlotSort sort;
        const char *suffix, *code;
    } forms[] = {
        {SORT_OPERAND, ".type", "TYPES"},  {SORT_OPERAND, ".signature", "SLOT_SIGNATURE"},
        {SORT_OPERAND, "", "OPERANDS"},    {SORT_RESULT, ".type", "TYPES"},
        {SORT_ATTR, ".full", "FULL_ATTR"}, {SORT_ATTR, ".symbol", "SYMBOL_NAME"},
        {SORT_ATTR, "", "ATTR"},           {SORT_REGION, ".bare", "BARE_REGION"},
        {SORT_REGION, "", "REGION"},       {SORT_SUCCESSOR, "", "SUCCESSOR"},
    };
    const char *after = compiler->at;
    Str name = read_name(&after);
    if (find_slot(compiler->op, name) < 0 && compile_directive(compiler))
        return;
    int slot = require_slot(compiler->op, name);
    compiler->at = after;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (forms[i].sort == compiler->op->slots.items[slot].sort &&
            consume(compiler, forms[i].suffix)) {
            add_step(compiler, (StepDef){.code = forms[i].code, .slot = slot});
            mention(compiler, (uint64_t)1 << slot);
            return;
        }
    }
    fail(compiler->op->head, "a result can show only its type");
}

static void compile_hook(Compiler *compiler)
{
    Generator *generator = compiler->generator;
    Str name = read_name(&compiler->at);
    const char *slots = "";
    if (!consume(compiler, "("))
        fail(compiler->op->head, "a hook needs parentheses");
    while (consume(compiler, "$")) {
        Str slot = read_name(&compiler->at);
        mention(compiler, (uint64_t)1 << require_slot(compiler->op, slot));
        slots = TEXT(generator, "%sSLOT_%.*s, ", slots, STR_ARGS(slot));
        consume(compiler, ", ");
    }
    if (!consume(compiler, ")"))
        fail(compiler->op->head, "a hook's arguments are slots, separated by ', '");

    emit_once(generator, OUT_HOOKS,
              TEXT(generator,
                   "void parse_%.*s(Parser *parser, OpState *state, const SlotName *slots);",
                   STR_ARGS(name)));
    emit_once(generator, OUT_HOOKS,
              TEXT(generator, "void print_%.*s(Printer *printer, Op *op, const SlotName *slots);",
                   STR_ARGS(name)));
    add_step(compiler, (StepDef){.code = "HOOK",
                                 .operand = TEXT(generator,
                                                 ".hook = &(const FormatHook){parse_%.*s, "
                                                 "print_%.*s, (const SlotName[]){%sSLOT_NONE}}",
                                                 STR_ARGS(name), STR_ARGS(name), slots)});
}

static bool ends_sequence(const char *at)
{
    return !*at || *at == '|' || (at[0] == '?' && (at[1] == '}' || at[1] == ':'));
}

static void compile_text(Compiler *compiler)
{
    const char *begin = compiler->at, *at = begin;
    while (!ends_sequence(at) && *at != '$' && *at != '@' &&
           !(at[0] == '{' && (at[1] == '?' || at[1] == '|')))
        at++;
    compiler->at = at;
    int size = (int)(at - begin);
    add_step(compiler,
             (StepDef){.code = (int)strspn(begin, " ") >= size ? "BLANK" : "TEXT",
                       .length = size,
                       .operand = TEXT(compiler->generator, ".text = \"%.*s\"", size, begin)});
}

static void compile_sequence(Compiler *compiler);

static void close_group(Compiler *compiler, uint32_t group)
{
    compiler->steps.items[group].length = (int)(compiler->steps.count - group - 1);
}

static uint32_t compile_optional(Compiler *compiler)
{
    uint64_t outer_mentioned = compiler->mentioned, outer_anchors = compiler->anchors;
    compiler->mentioned = compiler->anchors = 0;
    uint32_t group = add_step(compiler, (StepDef){.code = "OPTIONAL"});
    compile_sequence(compiler);
    close_group(compiler, group);

    uint32_t first = group + 1;
    while (first < compiler->steps.count && is(compiler->steps.items[first].code, "BLANK"))
        first++;
    if (!compiler->mentioned || first == compiler->steps.count ||
        is(compiler->steps.items[first].code, "HOOK") ||
        is(compiler->steps.items[first].code, "OPTIONAL"))
        fail(compiler->op->head,
             "an optional group must mention a slot, and start with text or a slot");
    compiler->steps.items[group].operand =
        TEXT(compiler->generator, ".anchors = %#llx",
             (unsigned long long)(compiler->anchors ? compiler->anchors : compiler->mentioned));
    compiler->mentioned |= outer_mentioned;
    compiler->anchors = outer_anchors;
    return group;
}

static void expect(Compiler *compiler, const char *text)
{
    if (!consume(compiler, text))
        fail(compiler->op->head, "the format needs '%s' at '%s'", text, compiler->at);
}

static void compile_choice(Compiler *compiler)
{
    uint32_t group = compile_optional(compiler);
    if (consume(compiler, "?:")) {
        compiler->steps.items[group].has_else = true;
        group = add_step(compiler, (StepDef){.code = "ELSE"});
        compile_sequence(compiler);
        close_group(compiler, group);
    }
    expect(compiler, "?}");
}

static void compile_clauses(Compiler *compiler)
{
    uint32_t clauses = add_step(compiler, (StepDef){.code = "CLAUSES"});
    do {
        compile_optional(compiler);
        expect(compiler, "|");
    } while (!consume(compiler, "}"));
    close_group(compiler, clauses);
}

static void compile_sequence(Compiler *compiler)
{
    while (!ends_sequence(compiler->at)) {
        if (consume(compiler, "$"))
            compile_variable(compiler);
        else if (consume(compiler, "@"))
            compile_hook(compiler);
        else if (consume(compiler, "{?"))
            compile_choice(compiler);
        else if (consume(compiler, "{|"))
            compile_clauses(compiler);
        else
            compile_text(compiler);
    }
}

/* Appends a `format` field to `text`, with each `%fragment` replaced. */
static const char *append_format(Generator *generator, const char *text, const TableLine *field)
{
    for (const char *at = word_at(field, 0); *at;) {
        int size = (int)strcspn(at, "%");
        text = TEXT(generator, "%s%.*s", text, size, at);
        if (!*(at += size))
            break;
        at++;
        Str name = read_name(&at);
        const Row *fragment =
            find_row(generator, field, "fragment", TEXT(generator, "%.*s", STR_ARGS(name)));
        VEC_FOR_EACH (part, &fragment->fields)
            text = append_format(generator, text, part);
    }
    return text;
}

const char *generate_format(Generator *generator, OpDef *op)
{
    Compiler compiler = {.generator = generator, .op = op};
    VEC_FOR_EACH (field, &op->fields)
        if (is(field->key, "format"))
            compiler.at = append_format(generator, compiler.at ? compiler.at : "", field);
    if (!compiler.at)
        return "NULL";
    compile_sequence(&compiler);
    if (*compiler.at)
        fail(op->head, "the format has a stray '%s'", compiler.at);
    add_step(&compiler, (StepDef){.code = "END"});

    const char *name = TEXT(generator, "format_%d", generator->serial++);
    emit(generator, OUT_DATA, "static const Step %s[] = {\n", name);
    VEC_FOR_EACH (step, &compiler.steps)
        emit(generator, OUT_DATA,
             "    {.code = STEP_%s, .slot = %d, .has_else = %d, .length = %d, %s},\n", step->code,
             step->slot, step->has_else, step->length, step->operand ? step->operand : "");
    emit(generator, OUT_DATA, "};\n");
    return name;
}
