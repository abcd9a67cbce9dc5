#include "tests/node/support.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "toolchain/locate.h"

enum {
    MAX_WORDS = 32,
    PATIENCE = 60000,
    SLOW_KERNEL_COUNT = 100,
};

struct Building {
    pthread_t thread;
    Builders *builders;
    BuildRequest request;
    BuildResult result;
};

void check_build(const char *file, int line, const BuildResult *result, BuildStatus status,
                 const char *part)
{
    if (result->status != status)
        test_fail(file, line, "the status is %d, not %d: %s", result->status, status,
                  result->message);
    check_contains(file, line, result->message, part);
    check_equal(file, line, "the presence of an image", result->images[0].bytes != NULL,
                status == BUILD_OK);
}

Str kernels_of(const char *name, int count)
{
    char *text = text_of("// acckiln kernels: dialects=fir linkage=whole\n"
                         "func.func private @acckiln_lane() -> i32\n");
    for (int i = 0; i < count; i++)
        text = text_of("%sfunc.func @%s%d(%%p: !fir.ref<i32>)\n"
                       "    attributes {CConv = #llvm.cconv<ptx_kernelcc>} {\n"
                       "  %%lane = fir.call @acckiln_lane() : () -> i32\n"
                       "  fir.store %%lane to %%p : !fir.ref<i32>\n"
                       "  return\n"
                       "}\n",
                       text, name, i);
    return str_from(text);
}

Str slow_kernels(void)
{
    return kernels_of("slow", SLOW_KERNEL_COUNT);
}

Str kernel_with(const char *first_line, const char *declarations, const char *body)
{
    return str_from(
        text_of("// acckiln kernels: %s\n%s\n"
                "func.func @k(%%p: !llvm.ptr) attributes {CConv = #llvm.cconv<ptx_kernelcc>} {\n"
                "%s\nreturn\n}\n",
                first_line, declarations, body));
}

BuildRequest request_for(Str kernels, const char *targets)
{
    Str *names = test_alloc(BUILD_MAX_TARGETS * sizeof *names);
    size_t count = 0;
    for (char *rest = text_of("%s", targets), *name; (name = strsep(&rest, ","));)
        names[count++] = str_from(name);
    return (BuildRequest){kernels, names, count, PATIENCE, -1, 0};
}

static void *run_build(void *user)
{
    Building *building = user;
    building->result = builders_build(building->builders, &building->request);
    return NULL;
}

Building *build_later(Builders *builders, BuildRequest request)
{
    Building *building = test_alloc(sizeof *building);
    building->builders = builders;
    building->request = request;
    CHECK_EQUAL(pthread_create(&building->thread, NULL, run_build, building), 0);
    return building;
}

BuildResult await_build(Building *building)
{
    pthread_join(building->thread, NULL);
    return building->result;
}

ToolchainOptions real_tools(void)
{
    ToolchainOptions options = {.support = SUPPORT_FOLDER};
    Locations *locations = test_alloc(sizeof *locations);
    locate_parts(&options, locations);
    options.ptxas = locations->paths[PART_PTXAS];
    options.libdevice = locations->paths[PART_LIBDEVICE];
    if (!*options.ptxas || !*options.libdevice)
        test_skip("there is no ptxas");
    return options;
}

void install_ptxas(const char *path, const char *mark)
{
    const char *draft = text_of("%s.new", path);
    write_file(draft, read_file(real_tools().ptxas));
    FILE *file = fopen(draft, "ab");
    CHECK(file && fputs(mark, file) >= 0 && fclose(file) == 0);
    CHECK(chmod(draft, S_IRWXU) == 0 && rename(draft, path) == 0);
}

Server node_start(const char *const *flags)
{
    ToolchainOptions tools = real_tools();
    const char *words[MAX_WORDS] = {"gpu-node", "--listen=127.0.0.1:0", "--workers=2",
                                    text_of("--ptxas=%s", tools.ptxas),
                                    text_of("--libdevice=%s", tools.libdevice)};
    for (size_t count = 5; flags && *flags; flags++)
        words[count++] = *flags;
    return launch_server((Launch){.arguments = words});
}

/* Empty if the process has gone. */
static Str read_process_file(pid_t process, const char *name, char *buffer, size_t capacity)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    int file = open(path, O_RDONLY);
    ssize_t size = read(file, buffer, capacity);
    close(file);
    return (Str){buffer, size > 0 ? (size_t)size : 0};
}

static pid_t find_flang(pid_t parent)
{
    glob_t processes;
    CHECK_EQUAL(glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &processes), 0);
    char buffer[4096], link[32];
    snprintf(link, sizeof link, "\nPPid:\t%d\n", parent);
    pid_t found = 0;
    for (size_t i = 0; !found && i < processes.gl_pathc; i++) {
        pid_t process = (pid_t)strtol(processes.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        Str status = read_process_file(process, "status", buffer, sizeof buffer);
        if (str_starts_with(status, STR("Name:\tflang")) && str_contains(status, str_from(link)) &&
            !str_contains(status, STR("\nState:\tT")) &&
            str_contains(read_process_file(process, "cmdline", buffer, sizeof buffer), STR("-O3")))
            found = process;
    }
    globfree(&processes);
    return found;
}

pid_t freeze_flang(pid_t parent)
{
    pid_t flang;
    WAIT_UNTIL((flang = find_flang(parent)));
    CHECK_EQUAL(kill(flang, SIGSTOP), 0);
    WAIT_UNTIL(process_state(flang) == 'T');
    return flang;
}
