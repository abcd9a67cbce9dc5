/* What each kernel uses, from the output of `ptxas --verbose`. */
#pragma once

#include "core/base/diagnostic.h"
#include "toolchain/target_list.h"

/* Cuts up `report`. Returns false when memory has run out. */
bool usage_read(char *report, BuiltImage *image);

/* Gives those figures as a remark at each kernel's construct. */
void usage_report(Str manifest_text, const TargetList *targets, const BuiltImage *images,
                  void (*report)(void *user, const Diagnostic *diagnostic), void *user);
