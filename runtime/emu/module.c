#include "runtime/emu/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/emu/protocol.h"
#include "runtime/emu/reply.h"

/* `ld` defines these around the section that holds shared memory. */
#define SHARED_START "__start_acckiln_shared"
#define SHARED_STOP "__stop_acckiln_shared"

/* In memory, with a path that this process and its children can open. */
typedef struct File {
    int descriptor;
    char path[32];
    struct File *next;
} File;

static File *objects;

static File create_file(void)
{
    File file = {.descriptor = memfd_create("acckiln-emu-code", 0)};
    if (file.descriptor < 0)
        reply_fatal("the emulated device cannot create a file: %s", strerror(errno));
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

void module_add_object(const void *bytes, size_t size)
{
    File *object = allocate(sizeof *object);
    *object = create_file();
    object->next = objects;
    objects = object;
    if (write(object->descriptor, bytes, size) != (ssize_t)size)
        reply_fatal("the emulated device cannot store its code: %s", strerror(errno));
    reply_value(0);
}

static const char **linker_command(const File *output)
{
    static const char *const start[] = {"ld",
                                        "-shared",
                                        "-Bsymbolic",
                                        "--export-dynamic",
                                        "-znoexecstack",
                                        "--wrap=malloc",
                                        "--wrap=calloc",
                                        "--wrap=free",
                                        "-u",
                                        SHARED_START,
                                        "-u",
                                        SHARED_STOP,
                                        "-o"};
    size_t count = sizeof start / sizeof *start, room = count + 2;
    for (File *object = objects; object; object = object->next)
        room++;
    const char **command = memcpy(allocate(room * sizeof *command), start, sizeof start);
    command[count++] = output->path;
    for (File *object = objects; object; object = object->next)
        command[count++] = object->path;
    command[count] = NULL;
    return command;
}

/* Replies only if it fails. */
static bool link_objects(const File *output)
{
    const char **command = linker_command(output);
    File log = create_file();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, log.descriptor, STDERR_FILENO);
    pid_t linker;
    int status = -1;
    int error = posix_spawnp(&linker, *command, &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(command);

    char text[EMU_MAX_MESSAGE];
    if (error) {
        reply_error("the emulated device needs `ld` on the path: %s", strerror(error));
    } else if (waitpid(linker, &status, 0) < 0 || status != 0) {
        ssize_t length = pread(log.descriptor, text, sizeof text, 0);
        reply_error("%.*s", length > 0 ? (int)length - 1 : 0, text); /* less its newline */
    }
    close(log.descriptor);
    return status == 0;
}

static void drop_objects(void)
{
    for (File *next; objects; objects = next) {
        next = objects->next;
        close(objects->descriptor);
        free(objects);
    }
}

static void open_library(const File *file)
{
    void *library = dlopen(file->path, RTLD_NOW);
    if (!library) {
        const char *error = dlerror(), *after_path = strstr(error, ": ");
        reply_error("%s", after_path ? after_path + 2 : error);
        return;
    }
    LinkedModule *module = allocate(sizeof *module);
    char *start = dlsym(library, SHARED_START), *stop = dlsym(library, SHARED_STOP);
    *module = (LinkedModule){library, start, start ? (size_t)(stop - start) : 0};
    reply_value((uintptr_t)module);
}

/* The library's file stays open: dlopen would take another with the same path for this one. */
void module_load(void)
{
    File output = create_file();
    bool linked = link_objects(&output);
    drop_objects();
    if (linked)
        open_library(&output);
}

/* Replies only if it fails. */
static void *find(const LinkedModule *module, const char *name)
{
    void *address = dlsym(module->library, name);
    if (!address)
        reply_error("the device code has no symbol %s", name);
    return address;
}

void module_find_symbol(const LinkedModule *module, const char *name)
{
    void *address = find(module, name);
    if (address)
        reply_value((uintptr_t)address);
}

static ffi_type *type_of(char letter)
{
    static const char letters[] = "bhilfdptg";
    static ffi_type *const types[] = {&ffi_type_sint8,   &ffi_type_sint16,  &ffi_type_sint32,
                                      &ffi_type_sint64,  &ffi_type_float,   &ffi_type_double,
                                      &ffi_type_pointer, &ffi_type_pointer, &ffi_type_pointer};
    const char *found = strchr(letters, letter);
    if (!found)
        reply_fatal("'%c' is not a letter of a kernel's signature", letter);
    return types[found - letters];
}

void module_find_kernel(const LinkedModule *module, const char *name, const char *signature)
{
    void *function = find(module, name);
    if (!function)
        return;
    size_t count = strlen(signature), name_size = strlen(name) + 1;
    LinkedKernel *kernel = allocate(sizeof *kernel + count * sizeof *kernel->types);
    kernel->module = module;
    kernel->name = memcpy(allocate(name_size), name, name_size);
    kernel->function = FFI_FN(function);
    for (size_t i = 0; i < count; i++)
        kernel->types[i] = type_of(signature[i]);
    ffi_prep_cif(&kernel->call, FFI_DEFAULT_ABI, (unsigned)count, &ffi_type_void, kernel->types);
    reply_value((uintptr_t)kernel);
}
