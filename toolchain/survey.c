#include "toolchain/survey.h"

#include <stdio.h>

enum {
    NEWEST_CAPABILITY = 999
};

typedef struct Survey {
    const Session *session;
    ToolchainInfo *info;
    bool is_sound; /* nothing has gone wrong that might go right next time */
} Survey;

/* Returns what the tool printed, or NULL. */
static Blob *ask(Survey *survey, Command command)
{
    Finished finished;
    if (!survey->is_sound)
        return NULL;
    if (!tool_run(survey->session, command, STR(""), &finished)) {
        BuildStatus status = survey->session->result->status;
        survey->is_sound = status == BUILD_UNAVAILABLE || status == BUILD_REJECTED;
        return NULL;
    }
    Blob *text = blob_retain(finished.output->size ? finished.output : finished.messages);
    finished_release(&finished);
    return text;
}

static bool ask_version(Survey *survey, Command command, const char *label,
                        char version[static TOOLCHAIN_MAX_VERSION])
{
    Blob *text = ask(survey, command);
    if (!text)
        return false;
    const char *start = strstr(text->data, label);
    start = start ? start + strlen(label) : "unknown";
    snprintf(version, TOOLCHAIN_MAX_VERSION, "%.*s", (int)strcspn(start, " \n"), start);
    blob_release(text);
    return true;
}

/* flang has a name a line. ptxas quotes those it allows, and mentions others in passing. */
static bool both_list(const Blob *of_flang, const Blob *of_ptxas, const char *name)
{
    char line[TOOLCHAIN_MAX_NAME + 2];
    char quoted[TOOLCHAIN_MAX_NAME + 2];
    snprintf(line, sizeof line, "\t%s\n", name);
    snprintf(quoted, sizeof quoted, "'%s'", name);
    return strstr(of_flang->data, line) && strstr(of_ptxas->data, quoted);
}

static void offer(ToolchainInfo *info, const char *name)
{
    if (info->architecture_count < TOOLCHAIN_MAX_ARCHITECTURES)
        snprintf(info->architectures[info->architecture_count++], TOOLCHAIN_MAX_NAME, "%s", name);
}

static bool offer_gpus(Survey *survey)
{
    const Session *session = survey->session;
    if (!ask_version(survey, (Command){PART_PTXAS, {"--version"}}, ", V", survey->info->ptxas) ||
        !snapshot_require(session->snapshot, PART_LIBDEVICE, session->result) ||
        !snapshot_require(session->snapshot, PART_GPU_LIBRARY, session->result))
        return false;
    Blob *of_ptxas = ask(survey, (Command){PART_PTXAS, {"--help"}});
    Blob *of_flang =
        ask(survey, (Command){PART_FLANG,
                              {"-fc1", "-triple", "nvptx64-nvidia-cuda", "-print-supported-cpus"}});
    bool is_known = of_ptxas && of_flang;
    for (unsigned number = OLDEST_CAPABILITY; is_known && number <= NEWEST_CAPABILITY; number++) {
        char name[TOOLCHAIN_MAX_NAME];
        snprintf(name, sizeof name, "sm_%u", number);
        if (both_list(of_flang, of_ptxas, name))
            offer(survey->info, name);
    }
    blob_release(of_ptxas);
    blob_release(of_flang);
    return is_known;
}

static void note_shortfall(Survey *survey)
{
    char *shortfall = survey->info->shortfall;
    if (!*shortfall)
        snprintf(shortfall, sizeof survey->info->shortfall, "%.*s",
                 (int)sizeof survey->info->shortfall - 1, survey->session->result->message);
}

static bool identify(const Session *session, ToolchainInfo *info)
{
    Hasher hasher = hasher_start();
    for (size_t i = 0; i < info->architecture_count; i++) {
        Target target;
        target_parse(str_from(info->architectures[i]), &target);
        commands_hash(&target, &hasher);
    }
    if (!snapshot_hash(session->snapshot, &hasher, session->result))
        return false;
    info->identity = hasher_finish(&hasher);
    return true;
}

bool survey_tools(const Session *session, ToolchainInfo *info)
{
    *info = (ToolchainInfo){0};
    Survey survey = {session, info, true};
    const char *label = "LLVM version ";
    if (ask_version(&survey, (Command){PART_FLANG, {"-fc1", "-version"}}, label, info->flang)) {
        if (!offer_gpus(&survey))
            note_shortfall(&survey);
        if (snapshot_require(session->snapshot, PART_EMU_LIBRARY, session->result))
            offer(info, "emu");
        else
            note_shortfall(&survey);
        if (!(info->compiles_source = tool_require(session, JOB_PARTS)))
            note_shortfall(&survey);
        ask_version(&survey, (Command){PART_MLIR_OPT, {"--version"}}, label, info->mlir);
    } else {
        note_shortfall(&survey);
    }
    if (!survey.is_sound || !identify(session, info))
        return false;
    session->result->status = BUILD_OK;
    return true;
}
