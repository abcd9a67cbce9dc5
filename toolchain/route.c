#include "toolchain/route.h"

#include <elf.h>
#include <stdlib.h>

#include "toolchain/instrument.h"
#include "toolchain/usage.h"

#define FIRST_WORDS "// acckiln kernels:"
#define PLACEHOLDER "\n.entry acckiln_no_kernel() { ret; }\n" /* local to its image */

typedef struct Route {
    const Session *session;
    bool is_fortran;
    bool is_relocatable;
    Blob *llvm_ir; /* of a memref module */
    Target targets[BUILD_MAX_TARGETS];
    Blob *compiled[BUILD_MAX_TARGETS]; /* what flang gave for each */
} Route;

static bool read_first_line(Route *route, Str kernels)
{
    const char *end = kernels.size ? memchr(kernels.data, '\n', kernels.size) : NULL;
    Str line = end ? str_between(kernels.data, end) : kernels;
    line = str_after_byte_order_mark(line);
    route->is_fortran = str_contains(line, STR(" dialects=fir"));
    route->is_relocatable = str_contains(line, STR(" linkage=relocatable"));
    return (str_starts_with(line, STR(FIRST_WORDS)) &&
            (route->is_fortran || str_contains(line, STR(" dialects=memref"))) &&
            (route->is_relocatable || str_contains(line, STR(" linkage=whole")))) ||
           build_fail(route->session->result, BUILD_REJECTED,
                      "this is not a kernel module, which comes from emit=kernels and starts with "
                      "'" FIRST_WORDS " dialects=fir|memref linkage=whole|relocatable'");
}

static Blob *filter(const Session *session, Command command, Str input)
{
    Finished finished;
    if (!tool_run(session, command, input, &finished))
        return NULL;
    Blob *output = blob_retain(finished.output);
    finished_release(&finished);
    return output;
}

static bool lower_memrefs(Route *route, Str kernels)
{
    Blob *lowered = filter(route->session, command_lower(), kernels);
    if (lowered)
        route->llvm_ir = filter(route->session, command_translate(), blob_str(lowered));
    blob_release(lowered);
    return route->llvm_ir != NULL;
}

static bool check_elf(const Route *route, const Blob *image, ToolPart maker)
{
    return str_starts_with(blob_str(image), STR(ELFMAG)) ||
           build_fail(route->session->result, BUILD_FAILED, "%s succeeded but wrote no image",
                      part_names[maker]);
}

/* flang only warns about a GPU that it does not know. */
static bool check_ptx(const Route *route, const Finished *finished, const Target *target)
{
    BuildResult *result = route->session->result;
    if (target->capability < OLDEST_CAPABILITY ||
        strstr(finished->messages->data, "is not a recognized processor"))
        return build_fail(result, BUILD_UNSUPPORTED, "cannot build for %s", target->architecture);
    return strstr(finished->output->data, "\n.target ") ||
           build_fail(result, BUILD_FAILED, "flang succeeded but wrote no PTX");
}

static Blob *make_emu_image(const Route *route, const Blob *optimized)
{
    Blob *instrumented = instrument_accesses(blob_str(optimized));
    if (!instrumented) {
        build_out_of_memory(route->session->result);
        return NULL;
    }
    Blob *image = filter(route->session, command_emit_object(), blob_str(instrumented));
    blob_release(instrumented);
    return image;
}

static bool compile(Route *route, size_t index, Str kernels)
{
    const Target *target = &route->targets[index];
    for (size_t i = 0; i < index; i++) {
        if (route->targets[i].capability == target->capability) {
            route->compiled[index] = blob_retain(route->compiled[i]);
            return true;
        }
    }
    Finished finished;
    if (!tool_run(route->session, command_compile(target, route->is_fortran),
                  route->is_fortran ? kernels : blob_str(route->llvm_ir), &finished))
        return false;
    bool is_emu = target->kind == TARGET_EMU;
    Blob *compiled = is_emu ? make_emu_image(route, finished.output) : blob_retain(finished.output);
    route->compiled[index] = compiled;
    bool is_built = is_emu ? compiled && check_elf(route, compiled, PART_FLANG)
                           : check_ptx(route, &finished, target);
    finished_release(&finished);
    return is_built;
}

static bool assemble(const Route *route, const Target *target, Str ptx, BuiltImage *image)
{
    Finished finished;
    if (!tool_run(route->session, command_assemble(target, route->is_relocatable), ptx, &finished))
        return false;
    image->bytes = blob_retain(finished.output);
    bool is_built =
        check_elf(route, finished.output, PART_PTXAS) &&
        (usage_read(finished.messages->data, image) || build_out_of_memory(route->session->result));
    finished_release(&finished);
    return is_built;
}

/* Given no kernel, ptxas would write one of its own to a temporary file, which it may not. */
static bool assemble_without_kernels(const Route *route, const Target *target, Str ptx,
                                     BuiltImage *image)
{
    Blob *padded = blob_new(ptx.size + sizeof PLACEHOLDER);
    bool is_built = padded && blob_append(padded, ptx) && blob_append(padded, STR(PLACEHOLDER))
                        ? assemble(route, target, blob_str(padded), image)
                        : build_out_of_memory(route->session->result);
    blob_release(padded);
    while (image->kernel_count)
        free(image->kernels[--image->kernel_count].name);
    return is_built;
}

static bool finish(const Route *route, size_t index)
{
    const Target *target = &route->targets[index];
    BuiltImage *image = &route->session->result->images[index];
    Blob *compiled = route->compiled[index];
    if (target->kind != TARGET_CUBIN) {
        image->bytes = blob_retain(compiled);
        return true;
    }
    return strstr(compiled->data, ".entry ")
               ? assemble(route, target, blob_str(compiled), image)
               : assemble_without_kernels(route, target, blob_str(compiled), image);
}

bool route_build(const Session *session, const BuildRequest *request)
{
    Route route = {.session = session};
    bool is_built = targets_parse(request, route.targets, session->result) &&
                    read_first_line(&route, request->kernels) &&
                    (route.is_fortran || lower_memrefs(&route, request->kernels));
    for (size_t i = 0; is_built && i < request->target_count; i++)
        is_built = compile(&route, i, request->kernels) && finish(&route, i);
    blob_release(route.llvm_ir);
    for (size_t i = 0; i < BUILD_MAX_TARGETS; i++)
        blob_release(route.compiled[i]);
    return is_built;
}
