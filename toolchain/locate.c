#include "toolchain/locate.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "toolchain/confine.h"

const char *const part_names[PART_COUNT] = {
    [PART_FLANG] = "flang",
    [PART_MLIR_OPT] = "mlir-opt",
    [PART_MLIR_TRANSLATE] = "mlir-translate",
    [PART_PTXAS] = "ptxas",
    [PART_DRIVER] = "acckiln-flang",
    [PART_LIBDEVICE] = "libdevice.10.bc",
    [PART_GPU_LIBRARY] = "device-nvptx64.bc",
    [PART_EMU_LIBRARY] = "device-emu.bc",
    [PART_DRIVER_CONFIGURATION] = "acckiln-flang.cfg",
    [PART_VIEW] = "acckiln-view.so",
    [PART_CONFINE] = CONFINE_NAME,
};

const char *part_advice(ToolPart part)
{
    switch (part) {
    case PART_FLANG:
        return "install flang-22";
    case PART_MLIR_OPT:
    case PART_MLIR_TRANSLATE:
        return "install mlir-22-tools";
    case PART_PTXAS:
        return "install a CUDA toolkit, or set CUDA_HOME or ACCKILN_PTXAS";
    case PART_LIBDEVICE:
        return "install a CUDA toolkit's nvvm, or set ACCKILN_LIBDEVICE";
    default:
        return "it belongs in acckiln's own " SUPPORT_DIR;
    }
}

/* Sets `found` to the regular file that `path` leads to, or empties it. */
static bool resolve(const char *path, char found[static PATH_MAX])
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && realpath(path, found))
        return true;
    *found = '\0';
    return false;
}

static bool resolve_in(Str folder, const char *name, char found[static PATH_MAX])
{
    char path[PATH_MAX];
    *found = '\0';
    return folder.size &&
           snprintf(path, sizeof path, "%.*s/%s", STR_ARGS(folder), name) < (int)sizeof path &&
           resolve(path, found);
}

static Str folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return str_between(path, slash ? slash : path);
}

static Str variable(const char *name)
{
    const char *value = getenv(name);
    return str_from(value ? value : "");
}

static bool is_script(const char *path)
{
    char start[2] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool has_start = file >= 0 && read(file, start, sizeof start) == sizeof start;
    if (file >= 0)
        close(file);
    return has_start && start[0] == '#' && start[1] == '!';
}

/* Skips relative folders, whose meaning depends on where a build happens to run, and wrapper
 * scripts, which would hide the real tool from the identity. */
static bool search(const char *folders, const char *name, char found[static PATH_MAX])
{
    for (const char *end; *folders; folders = *end ? end + 1 : end) {
        end = strchrnul(folders, ':');
        if (*folders == '/' && resolve_in(str_between(folders, end), name, found) &&
            !is_script(found))
            return true;
    }
    *found = '\0';
    return false;
}

static void locate_ptxas(const char *named, char found[static PATH_MAX])
{
    named = named ? named : variable("ACCKILN_PTXAS").data;
    if (*named)
        resolve(named, found);
    else if (!resolve_in(variable("CUDA_HOME"), "bin/ptxas", found) &&
             !search(variable("PATH").data, "ptxas", found))
        search("/usr/local/cuda/bin:/opt/cuda/bin:/opt/acckiln/cuda/bin:/usr/bin", "ptxas", found);
}

/* NVIDIA and conda-forge have the first layout, and Debian the second. */
static void locate_libdevice(const char *named, const char *ptxas, char found[static PATH_MAX])
{
    named = named ? named : variable("ACCKILN_LIBDEVICE").data;
    if (*named)
        resolve(named, found);
    else if (!resolve_in(folder_of(ptxas), "../nvvm/libdevice/libdevice.10.bc", found))
        resolve_in(folder_of(ptxas), "../lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc", found);
}

void locate_parts(const ToolchainOptions *options, Locations *locations)
{
    char(*paths)[PATH_MAX] = locations->paths;
    /* The flang that compiles the host's code, and the MLIR tools of the same release. */
    resolve(ACCKILN_FLANG, paths[PART_FLANG]);
    for (ToolPart part = PART_MLIR_OPT; part <= PART_MLIR_TRANSLATE; part++)
        resolve_in(folder_of(paths[PART_FLANG]), part_names[part], paths[part]);
    locate_ptxas(options->ptxas, paths[PART_PTXAS]);
    locate_libdevice(options->libdevice, paths[PART_PTXAS], paths[PART_LIBDEVICE]);
    resolve_in(str_from(options->support), "flang", paths[PART_DRIVER]); /* a link to it */
    for (ToolPart part = PART_GPU_LIBRARY; part < PART_COUNT; part++)
        resolve_in(str_from(options->support), part_names[part], paths[part]);
}
