/* Locations. */
#include "core/text/printer_internal.h"

static void print_location_body(Printer *printer, const Attr *location);

static void print_nested_location(Printer *printer, Attr *location)
{
    if (printer->mode == PRINT_MESSAGE)
        print_location_body(printer, location);
    else
        print_attr(printer, location);
}

static void print_file_location(Printer *printer, const Attr *location)
{
    print_attr(printer, location->type);
    print_char(printer, ':');
    print_int(printer, location->value);
    print_char(printer, ':');
    print_int(printer, location->high);
    if (!location->int_count)
        return;
    print_text(printer, " to ");
    if (location->ints[0] != location->value)
        print_int(printer, location->ints[0]);
    print_char(printer, ':');
    print_int(printer, location->ints[1]);
}

static void print_location_body(Printer *printer, const Attr *location)
{
    switch (location->kind) {
    case KIND_FILE_LOC:
        print_file_location(printer, location);
        break;
    case KIND_NAME_LOC:
        print_attr(printer, location->items[0]);
        if (location->items[1]->kind != KIND_UNKNOWN_LOC) {
            print_char(printer, '(');
            print_nested_location(printer, location->items[1]);
            print_char(printer, ')');
        }
        break;
    case KIND_CALLSITE_LOC:
        print_text(printer, "callsite(");
        print_nested_location(printer, location->items[0]);
        print_text(printer, " at ");
        print_nested_location(printer, location->items[1]);
        print_char(printer, ')');
        break;
    case KIND_FUSED_LOC:
        print_text(printer, location->type ? "fused<" : "fused");
        if (location->type)
            print_attr(printer, location->type);
        print_text(printer, location->type ? ">[" : "[");
        for (uint32_t i = 0; i < location->count; i++) {
            print_comma(printer, i);
            print_nested_location(printer, location->items[i]);
        }
        print_char(printer, ']');
        break;
    default:
        print_text(printer, "unknown");
    }
}

void print_location(Printer *printer, const Attr *location)
{
    print_text(printer, "loc(");
    print_location_body(printer, location);
    print_char(printer, ')');
}
