/* The `#name = ...` definitions of the output. They must be known before the first op is written,
 * so a module that needs any is printed twice, first as a survey. */
#pragma once

#include "core/text/printer.h"

enum {
    LONGEST_UNALIASED_TUPLE = 16
};

/* Notes the name that the input gave to an attribute. Dialects that ask for aliases name them
 * after the attribute's mnemonic, so such a name is kept for an attribute that we do not know. */
void alias_remember(Context *context, Attr *attr, Str name);

void aliases_init(Printer *printer);
/* Visits an attribute in the survey. */
void alias_survey(Printer *printer, Attr *attr);
/* Visits an op's location, whose definition can wait until the end of the file. */
void alias_survey_deferred(Printer *printer, Attr *location);
/* Ends the survey. */
void aliases_assign_names(Printer *printer);
void aliases_print_definitions(Printer *printer, bool deferred);
/* Prints the attribute's alias, if it has one. */
bool alias_print(Printer *printer, const Attr *attr);
