/* Reads pipelines. Nesting such as `func.func(...)` is checked and then dropped: each pass knows
 * what it runs on, so a pipeline is a flat list. */
#include "core/pass/pipeline.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    MAX_DEPTH = 8,
    MAX_QUOTED = 80
};

const char *const pass_flag_choices[] = {"false", "true", NULL};

typedef struct Reader {
    const char *at, *end;
    Pipeline *pipeline;
    char *error;
} Reader;

__attribute__((format(printf, 2, 3))) static bool fail(Reader *reader, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(reader->error, PIPELINE_MAX_ERROR, format, args);
    va_end(args);
    return false;
}

static bool fail_unknown(Reader *reader, const char *what, const Suggestion *suggestion)
{
    Str word = suggestion->word;
    word.size = word.size < MAX_QUOTED ? word.size : MAX_QUOTED;
    if (!suggestion->best)
        return fail(reader, "unknown %s '%.*s'", what, STR_ARGS(word));
    return fail(reader, "unknown %s '%.*s'; did you mean '%s'?", what, STR_ARGS(word),
                suggestion->best);
}

static bool fail_unknown_pass(Reader *reader, Str name)
{
    Suggestion suggestion = {.word = name};
    for (const Preset *preset = preset_registry; preset->name; preset++)
        suggestion_offer(&suggestion, preset->name);
    for (const PassInfo *const *pass = pass_registry; *pass; pass++)
        suggestion_offer(&suggestion, (*pass)->name);
    return fail_unknown(reader, "pass or preset", &suggestion);
}

static bool fail_expected(Reader *reader, const char *what)
{
    Str rest = str_between(reader->at, reader->end);
    if (!rest.size)
        return fail(reader, "expected %s at the end of the pipeline", what);
    rest.size = rest.size < MAX_QUOTED ? rest.size : MAX_QUOTED;
    return fail(reader, "expected %s in the pipeline at '%.*s'", what, STR_ARGS(rest));
}

static bool at_end(Reader *reader)
{
    while (reader->at < reader->end && isspace((unsigned char)*reader->at))
        reader->at++;
    return reader->at == reader->end;
}

static bool consume(Reader *reader, char c)
{
    if (at_end(reader) || *reader->at != c)
        return false;
    reader->at++;
    return true;
}

static bool is_word_char(char c)
{
    return isalnum((unsigned char)c) || c == '-' || c == '_' || c == '.' || c == '*';
}

static Str read_word(Reader *reader)
{
    at_end(reader);
    const char *begin = reader->at;
    while (reader->at < reader->end && is_word_char(*reader->at))
        reader->at++;
    return str_between(begin, reader->at);
}

static bool read_number(Reader *reader, const PassOption *option, Str word, int32_t *value)
{
    bool valid = word.size > 0 && word.size <= 9;
    *value = 0;
    for (size_t i = 0; valid && i < word.size; i++) {
        valid = isdigit((unsigned char)word.data[i]);
        *value = *value * 10 + (word.data[i] & 15);
    }
    return valid || fail(reader, "option '%s' takes a whole number below 10^9", option->name);
}

static bool read_value(Reader *reader, const PassOption *option, int32_t *value)
{
    bool is_flag = option->choices == pass_flag_choices;
    if (!consume(reader, '=')) {
        *value = 1;
        return is_flag || fail(reader, "option '%s' needs a value", option->name);
    }
    Str word = read_word(reader);
    if (!option->choices)
        return read_number(reader, option, word, value);

    char choices[PIPELINE_MAX_ERROR] = "";
    for (*value = 0; option->choices[*value]; ++*value) {
        bool is_digit = is_flag && word.size == 1 && word.data[0] == '0' + *value;
        if (is_digit || str_is(word, option->choices[*value]))
            return true;
        size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, " %s", option->choices[*value]);
    }
    return fail(reader, "option '%s' takes one of:%s", option->name, choices);
}

static bool read_option(Reader *reader, PipelineStep *step)
{
    Suggestion suggestion = {.word = read_word(reader)};
    if (!suggestion.word.size)
        return fail_expected(reader, "an option or '}'");
    for (size_t i = 0; i < PASS_MAX_OPTIONS && step->pass->options[i].name; i++) {
        const PassOption *option = &step->pass->options[i];
        if (str_is(suggestion.word, option->name))
            return read_value(reader, option, &step->options[i]);
        suggestion_offer(&suggestion, option->name);
    }
    char what[PIPELINE_MAX_ERROR];
    snprintf(what, sizeof what, "%s option", step->pass->name);
    return fail_unknown(reader, what, &suggestion);
}

static const char *step_needs(const PipelineStep *step)
{
    const PassInfo *pass = step->pass;
    return pass->needs_with_option && step->options[0] ? pass->needs_with_option : pass->needs;
}

/* Another pass may undo what a preset has done, so a preset must come directly before. */
static bool has_needs_of(const Pipeline *pipeline, const PipelineStep *step)
{
    if (!step_needs(step) || pipeline_find(pipeline, step_needs(step)) ||
        (step->pass->is_stage && pipeline_find(pipeline, step->pass->name)))
        return true;
    Pipeline needed = {0};
    pipeline_append(&needed, str_from(step_needs(step)), (char[PIPELINE_MAX_ERROR]){0});
    return needed.count <= pipeline->count &&
           memcmp(needed.steps, pipeline->steps + (pipeline->count - needed.count),
                  needed.count * sizeof(PipelineStep)) == 0;
}

static bool read_pass(Reader *reader, const PassInfo *pass, PassScope scope)
{
    if (scope == PASS_ON_FUNCTION && pass->scope == PASS_ON_MODULE)
        return fail(reader, "'%s' runs on a module, not inside 'func.func(...)'", pass->name);

    PipelineStep step = {.pass = pass};
    for (size_t i = 0; i < PASS_MAX_OPTIONS; i++)
        step.options[i] = pass->options[i].default_value;
    if (consume(reader, '{'))
        while (!consume(reader, '}'))
            if (!read_option(reader, &step))
                return false;
    if (!has_needs_of(reader->pipeline, &step) &&
        !pipeline_append(reader->pipeline, str_from(step_needs(&step)), reader->error))
        return false;
    if (reader->pipeline->count == PIPELINE_MAX_STEPS)
        return fail(reader, "a pipeline may have at most %d passes", PIPELINE_MAX_STEPS);
    reader->pipeline->steps[reader->pipeline->count++] = step;
    return true;
}

static bool read_item(Reader *reader, PassScope scope, int depth);

static bool read_items(Reader *reader, PassScope scope, int depth)
{
    do {
        if (!read_item(reader, scope, depth))
            return false;
    } while (consume(reader, ','));
    return true;
}

static bool read_nest(Reader *reader, Str anchor, PassScope scope, int depth)
{
    if (depth == MAX_DEPTH)
        return fail(reader, "a pipeline may nest at most %d deep", MAX_DEPTH);
    if (str_is(anchor, "func.func"))
        scope = PASS_ON_FUNCTION;
    else if (!str_is(anchor, "builtin.module") && !str_is(anchor, "any"))
        return fail(reader, "passes nest only in 'builtin.module', 'func.func' and 'any'");
    if (consume(reader, ')'))
        return true;
    if (!read_items(reader, scope, depth + 1))
        return false;
    return consume(reader, ')') || fail_expected(reader, "',' or ')'");
}

static bool read_item(Reader *reader, PassScope scope, int depth)
{
    Str name = read_word(reader);
    if (!name.size)
        return fail_expected(reader, "a pass or preset");
    if (consume(reader, '('))
        return read_nest(reader, name, scope, depth);

    for (const Preset *preset = preset_registry; preset->name; preset++)
        if (str_is(name, preset->name))
            return pipeline_append(reader->pipeline, str_from(preset->passes), reader->error);
    for (const PassInfo *const *pass = pass_registry; *pass; pass++)
        if (str_is(name, (*pass)->name))
            return read_pass(reader, *pass, scope);
    return fail_unknown_pass(reader, name);
}

size_t pipeline_find(const Pipeline *pipeline, const char *pass)
{
    for (size_t i = 0; i < pipeline->count; i++)
        if (strcmp(pipeline->steps[i].pass->name, pass) == 0)
            return i + 1;
    return 0;
}

bool pipeline_append(Pipeline *pipeline, Str text, char error[static PIPELINE_MAX_ERROR])
{
    error[0] = '\0';
    if (!str_trim(text).size)
        return true;
    Reader reader = {text.data, text.data + text.size, pipeline, error};
    if (!read_items(&reader, PASS_ON_MODULE, 0))
        return false;
    return at_end(&reader) || fail_expected(&reader, "','");
}

Str pipeline_normal_form(const Pipeline *pipeline, char text[static PIPELINE_MAX_TEXT])
{
    char *at = text;
    *at = '\0';
    for (size_t s = 0; s < pipeline->count; s++) {
        const PipelineStep *step = &pipeline->steps[s];
        at = stpcpy(stpcpy(at, s ? "," : ""), step->pass->name);
        size_t i = 0;
        for (; i < PASS_MAX_OPTIONS && step->pass->options[i].name; i++) {
            const PassOption *option = &step->pass->options[i];
            at = stpcpy(stpcpy(stpcpy(at, i ? " " : "{"), option->name), "=");
            if (option->choices)
                at = stpcpy(at, option->choices[step->options[i]]);
            else
                at += sprintf(at, "%d", step->options[i]);
        }
        at = stpcpy(at, i ? "}" : "");
    }
    return str_between(text, at);
}
