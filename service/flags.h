/* A command's settings. One table gives its flags, their ACCKILN_* variables, the defaults and
 * --help. */
#pragma once

#include <stddef.h>

#include "core/base/str.h"

#define VARIABLE_PREFIX "ACCKILN_"

enum {
    EXIT_USAGE = 2,
    FLAG_MAX_ITEMS = 64,
    FLAG_MAX_NAME = 64,
};

typedef enum FlagKind {
    FLAG_KIND_SWITCH, /* bool */
    FLAG_KIND_TEXT,   /* const char * */
    FLAG_KIND_SECRET, /* const char *; has only a variable, since anyone can read a command line */
    FLAG_KIND_LIST,   /* FlagList; the flag may be repeated, and commas divide its value */
    FLAG_KIND_SIZE,   /* uint64_t, in bytes */
    FLAG_KIND_COUNT,  /* uint64_t */
    FLAG_KIND_TIME,   /* Milliseconds */
} FlagKind;

typedef struct FlagList {
    const char *items[FLAG_MAX_ITEMS];
    size_t count;
} FlagList;

typedef struct Setting {
    FlagKind kind;
    size_t offset;
    const char *argument;
    const char *least, *most;
} Setting;

typedef struct Flag {
    const char *name; /* NULL ends a table */
    Setting setting;
    const char *default_value; /* NULL leaves the field as it is */
    const char *summary;
} Flag;

/* clang-format off */
#define FLAG_SWITCH(type, field) {FLAG_KIND_SWITCH, offsetof(type, field), "", NULL, NULL}
#define FLAG_TEXT(type, field, what) {FLAG_KIND_TEXT, offsetof(type, field), what, NULL, NULL}
#define FLAG_SECRET(type, field) {FLAG_KIND_SECRET, offsetof(type, field), "", NULL, NULL}
#define FLAG_LIST(type, field, what) {FLAG_KIND_LIST, offsetof(type, field), what, NULL, NULL}
#define FLAG_SIZE(type, field, least, most) {FLAG_KIND_SIZE, offsetof(type, field), "SIZE", least, most}
#define FLAG_COUNT(type, field, least, most) {FLAG_KIND_COUNT, offsetof(type, field), "N", least, most}
#define FLAG_TIME(type, field, least) {FLAG_KIND_TIME, offsetof(type, field), "TIME", least, "1440m"}
/* clang-format on */

/* A table, and the struct that its offsets are in. */
typedef struct FlagGroup {
    const Flag *flags; /* NULL ends a list */
    void *values;
} FlagGroup;

typedef struct Subcommand {
    const char *name; /* what follows "acckiln" */
    const char *summary;
    const FlagGroup *groups;
} Subcommand;

typedef struct VariableName {
    char text[FLAG_MAX_NAME];
} VariableName;

VariableName flag_variable(const Flag *flag);

/* `argv[0]` is the command's name. A flag wins over its variable. Returns false when the program
 * should end with `*exit_status`: help has been shown, or a mistake logged. */
bool flags_read(const Subcommand *command, int argc, char **argv, int *exit_status);

void flag_list_release(FlagList *list);

/* The processors that this process may run on. */
unsigned processor_count(void);
