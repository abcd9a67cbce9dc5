/* The records of source jobs (toolchain/bundle.h). docs/source-jobs.md describes them.
 *
 *     client --job--> server --order--> node: acckiln-flang, for one stage
 *            <-result-       <-report--
 */
#pragma once

#include "storage/blob.h"
#include "toolchain/bundle.h"

/* In a job and in an order. */
#define RECORD_DIRECTORY "directory" /* what flang is told its working directory is */
#define RECORD_FLANG "flang"         /* the build that must do the work; also in a report */
#define RECORD_SETTING "setting"     /* NAME=VALUE */
#define RECORD_OPTIONS "options"     /* what COMPILER_OPTIONS returns */
#define RECORD_ARGUMENT "argument"
/* A path follows. A job gives the file's digest; the others give the file. */
#define RECORD_FILE "file/"
#define RECORD_UPLOAD "upload/" /* after a job: a file, by its digest */
#define RECORD_STAGE "stage"

/* In a report and in a result. */
#define RECORD_ABSENT "absent/" /* a path that was tried, and that the job lacks */
#define RECORD_MESSAGES "messages"
#define RECORD_MILLISECONDS "milliseconds"
#define RECORD_CLOCK "clock"   /* only in a report: the source uses the date or the time */
#define RECORD_FAILED "failed" /* only in a report */
#define RECORD_DIAGNOSTICS "diagnostics" /* only in a result: those of the passes, as JSON */
#define RECORD_IMAGES_FOR "images-for"   /* only there: the release of flang, if it has images */

/* The stages. */
#define STAGE_PLAN "plan"   /* the driver's arguments to those of -fc1, which the others take */
#define STAGE_FRONT "front" /* a source without OpenACC to its output, and one with it to IR */
#define STAGE_IR "ir"       /* any source to IR */
#define STAGE_BACK "back"   /* IR to the output */

/* What acckiln-flang finds in the sandbox. */
#define STAGE_VARIABLE "ACCKILN_STAGE"
#define STAGE_BUILD_VARIABLE "ACCKILN_STAGE_BUILD"
#define DIRECTORY_VARIABLE "ACCKILN_STAGE_DIRECTORY"
#define OPTIONS_VARIABLE "FLANG_COMPILER_OPTIONS_STRING" /* flang's own, for COMPILER_OPTIONS */
#define STAGE_FOLDER "/proc/acckiln/"                    /* where no client can have a file */
#define STAGE_IR_FILE STAGE_FOLDER "ir"
#define STAGE_ARGUMENTS_FILE STAGE_FOLDER "arguments" /* of a plan, each ended by a NUL */

/* The target of a BuildRequest whose `kernels` are an order. Its image is the report. */
#define SOURCE_TARGET "flang"

#define CLOCK_ERROR "a source job cannot use __DATE__, __TIME__ or __TIMESTAMP__"
/* Carries COMPILER_OPTIONS past flang's driver, which sets its own variable anew. */
#define OWN_OPTIONS_VARIABLE "ACCKILN_STAGE_OPTIONS"

enum {
    SOURCE_MAX_FILES = 4096,
    SOURCE_MAX_BYTES = 64 << 20, /* of all files */
    SOURCE_MAX_ARGUMENTS = 2048,
    SOURCE_MAX_WORD = 4095,        /* bytes of a path, an argument or a setting */
    SOURCE_MAX_OPTIONS = 64 << 10, /* Linux starts no program with a variable of 128 KiB */
    SOURCE_MAX_PATHS = 1 << 17,    /* that flang may try, whether or not the job has them */
};

/* Appends a record that is named `kind` and then `name`. On failure it releases the bundle and
 * leaves NULL, which it also accepts, so that one check serves a series. */
void bundle_add_named(Blob **bundle, const char *kind, Str name, Str value);

static inline void bundle_add(Blob **bundle, const char *name, Str value)
{
    bundle_add_named(bundle, name, STR(""), value);
}

/* Appends the records of `from` whose names start with `kind`. */
void bundle_copy(Blob **bundle, Str from, const char *kind);

/* Whether the cache should keep this report. A failure may pass, and a report that ends its job at
 * the front stage is stored as the job's result. */
bool report_is_worth_keeping(Str order, Str report);
