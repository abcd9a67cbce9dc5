/* What a source job may ask of flang's driver. None of it loads code or reads a file that the job
 * lacks, and none depends on the machine. */
#pragma once

#include "core/base/str.h"

typedef enum FlagRole {
    ROLE_OPTION,
    ROLE_FOLDER, /* of the search path */
    ROLE_ACTION, /* -c, -S or -E */
    ROLE_OUTPUT, /* -o */
    ROLE_RULE,   /* an -M option */
    ROLE_SOURCE, /* no flag, but the name of a Fortran file */
} FlagRole;

typedef struct SourceFlag {
    FlagRole role;
    const char *name;  /* NULL for a source */
    const char *value; /* whether it was joined to the name or not; NULL if the flag takes none */
    size_t size;       /* in words */
} SourceFlag;

/* Reads the flag at the start of `words`, which end in NULL. Returns false if it is not known. */
bool source_flag_read(const char *const words[], SourceFlag *flag);

/* Divided by blanks, without their dots. */
extern const char fortran_suffixes[];

bool is_fortran_name(const char *path);

/* The variables that shape what acckiln-flang makes before and after the passes, ended by NULL. */
extern const char *const source_settings[];
