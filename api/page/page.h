/* The web page's files, which are built into the program. */
#pragma once

#include "core/base/str.h"

/* The Content-Security-Policy: only our own script, style and requests, and no markup from text. */
#define PAGE_POLICY                                                                                \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "            \
    "require-trusted-types-for 'script'; trusted-types 'none'"

typedef struct PageFile {
    const char *name;
    const char *content_type;
    const Str *body;
} PageFile;

/* "index.html" is served at `/` and the others under `/page/`. Returns NULL for any other name. */
const PageFile *page_file(const char *name);
