#include "tests/fuzz/property.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/compile.h"

enum {
    MEMORY_LIMIT = 256 << 20,
    MOST_PASSES = 4,
};

typedef struct Outcome {
    CompileStatus status;
    FILE *stream;
    char *text;
    size_t size;
    char error[400];
} Outcome;

static bool collect(void *user, Str bytes)
{
    return fwrite(bytes.data, 1, bytes.size, ((Outcome *)user)->stream) == bytes.size;
}

static void keep_first_error(void *user, const Diagnostic *diagnostic)
{
    Outcome *outcome = user;
    if (diagnostic->severity == SEVERITY_ERROR && !outcome->error[0])
        snprintf(outcome->error, sizeof outcome->error, "%u:%u: %.*s", diagnostic->line,
                 diagnostic->column, STR_ARGS(diagnostic->message));
}

static void run(Outcome *outcome, Str text, const Pipeline *pipeline, Emit emit, bool generic)
{
    char *padded = calloc(1, text.size + COMPILE_SOURCE_PADDING);
    *outcome = (Outcome){0};
    outcome->stream = open_memstream(&outcome->text, &outcome->size);
    if (!padded || !outcome->stream)
        abort();
    outcome->status =
        compile(&(CompileJob){.source = {memcpy(padded, text.data, text.size), text.size},
                              .file_name = STR("input.mlir"),
                              .pipeline = pipeline,
                              .verify_each = true,
                              .emit = emit,
                              .print_generic = generic,
                              .memory_limit = MEMORY_LIMIT,
                              .write = collect,
                              .report = keep_first_error,
                              .user = outcome});
    fclose(outcome->stream);
    free(padded);
}

static Str text_of(const Outcome *outcome)
{
    return (Str){outcome->text, outcome->size};
}

static void require(bool holds, const char *fault, Str text, const Pipeline *pipeline,
                    const Outcome *outcome)
{
    if (holds)
        return;
    char passes[PIPELINE_MAX_TEXT];
    fprintf(stderr, "%.*s\nFAULT: %s, with the pipeline '%s': %s\n", STR_ARGS(text), fault,
            pipeline_normal_form(pipeline, passes).data, outcome->error);
    abort();
}

/* Each digit of `choice`, in a base that fits the registry, is a pass or a preset. */
static void choose_pipeline(Pipeline *pipeline, unsigned choice)
{
    unsigned passes = 0, presets = 0;
    while (pass_registry[passes])
        passes++;
    while (preset_registry[presets].name)
        presets++;
    char error[PIPELINE_MAX_ERROR];
    for (int i = 0; i < MOST_PASSES && choice; i++, choice /= passes + presets + 1) {
        unsigned digit = choice % (passes + presets + 1);
        if (digit-- &&
            !pipeline_append(pipeline,
                             str_from(digit < passes ? pass_registry[digit]->name
                                                     : preset_registry[digit - passes].name),
                             error))
            abort();
    }
}

static void require_verdict(const Outcome *outcome, Str text, const Pipeline *pipeline)
{
    require(outcome->status != COMPILE_INTERNAL_ERROR, "a pass left invalid IR", text, pipeline,
            outcome);
    require(outcome->status != COMPILE_REJECTED || outcome->error[0], "rejected with no error",
            text, pipeline, outcome);
}

static void check_kernels(Str text, const Pipeline *pipeline)
{
    Outcome kernels;
    run(&kernels, text, pipeline, EMIT_KERNELS_AND_MANIFEST, false);
    require_verdict(&kernels, text, pipeline);
    if (kernels.status == COMPILE_OK) {
        Outcome again;
        run(&again, str_from(kernels.text), NULL, EMIT_MODULE, false);
        require(again.status == COMPILE_OK, "the kernels do not read back", text, pipeline, &again);
        free(again.text);
    }
    free(kernels.text);
}

bool check_property(Str text, unsigned choice)
{
    Pipeline pipeline = {0};
    choose_pipeline(&pipeline, choice);
    Outcome first;
    run(&first, text, &pipeline, EMIT_MODULE, false);
    require_verdict(&first, text, &pipeline);
    if (choice && first.status == COMPILE_OK)
        check_kernels(text, &pipeline);

    for (int generic = 0; generic < 2 && first.status == COMPILE_OK; generic++) {
        Outcome between, again;
        run(&between, generic ? text : text_of(&first), generic ? &pipeline : NULL, EMIT_MODULE,
            generic);
        run(&again, text_of(&between), NULL, EMIT_MODULE, false);
        require(between.status == COMPILE_OK, "the result does not read back", text, &pipeline,
                &between);
        require(again.status == COMPILE_OK && str_equal(text_of(&again), text_of(&first)),
                generic ? "the generic form reads back otherwise"
                        : "the result reads back otherwise",
                text, &pipeline, &again);
        free(between.text);
        free(again.text);
    }
    free(first.text);
    return first.status == COMPILE_OK;
}
