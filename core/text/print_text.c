/* The printer's buffer, and plain text. The buffer is flushed only between ops, so the text of a
 * type is always whole in it, ready to be cached. */
#include "core/text/hex.h"
#include "core/text/parser.h"
#include "core/text/printer_internal.h"

enum {
    LARGE_TEXT = 32 << 10
};

void printer_init(Printer *printer, size_t capacity)
{
    printer->begin = printer->at = arena_alloc(printer->scratch, capacity + PRINT_SLACK);
    printer->end = printer->begin + capacity;
}

void printer_make_room(Printer *printer, size_t size)
{
    Str used = str_between(printer->begin, printer->at);
    size_t capacity = 2 * (size_t)(printer->end - printer->begin);
    printer_init(printer, capacity > used.size + size ? capacity : used.size + size + 1);
    printer->at = mempcpy(printer->begin, used.data, used.size);
}

static void write_out(Printer *printer, Str text)
{
    if (printer->mode == PRINT_OUTPUT && text.size &&
        !printer->options.write(printer->options.user, text))
        longjmp(printer->context->budget.escape, ESCAPE_WRITE_FAILED);
}

void printer_flush(Printer *printer)
{
    write_out(printer, str_between(printer->begin, printer->at));
    printer->at = printer->begin;
    printer->flush_count++;
}

void print_large(Printer *printer, Str text)
{
    if (text.size < LARGE_TEXT || printer->mode == PRINT_MESSAGE) {
        print_str(printer, text);
        return;
    }
    printer_flush(printer);
    write_out(printer, text);
}

char *write_unsigned(char *out, uint64_t value)
{
    if (value >= 100000000) {
        out = write_unsigned(out, value / 10);
        *out = (char)('0' + value % 10);
        return out + 1;
    }
    /* Eight digits are split apart in one word: into fours, twos and ones. Each product and shift
     * divides all parts at once. */
    uint64_t parts = value / 10000 | value % 10000 << 32;
    uint64_t high = parts * 10486 >> 20 & 0x0000007F0000007FU;
    parts = high | (parts - 100 * high) << 16;
    high = parts * 103 >> 10 & 0x000F000F000F000FU;
    parts = high | (parts - 10 * high) << 8;
    int zeros = __builtin_ctzll(parts | (uint64_t)1 << 56) / 8;
    parts = parts >> 8 * zeros | 0x3030303030303030U;
    memcpy(out, &parts, sizeof parts);
    return out + 8 - zeros;
}

void print_int(Printer *printer, int64_t value)
{
    char *out = printer_reserve(printer);
    *out = '-';
    printer->at = write_unsigned(out + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void print_string(Printer *printer, Str text)
{
    print_char(printer, '"');
    const char *plain = text.data;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c >= ' ' && c <= '~' && c != '"' && c != '\\')
            continue;
        char escape[3] = {'\\', '\\'};
        if (c != '\\')
            hex_write_byte(escape + 1, c);
        print_str(printer, str_between(plain, text.data + i));
        print_str(printer, (Str){escape, c == '\\' ? 2 : 3});
        plain = text.data + i + 1;
    }
    print_str(printer, str_between(plain, text.data + text.size));
    print_char(printer, '"');
}

void print_word_or_string(Printer *printer, Str text)
{
    bool word = text.size && char_is(text.data[0], CHAR_LETTER);
    for (size_t i = 1; word && i < text.size; i++)
        word = char_is(text.data[i], CHAR_WORD);
    if (word)
        print_str(printer, text);
    else
        print_string(printer, text);
}

void print_symbol_name(Printer *printer, const Attr *name)
{
    print_char(printer, '@');
    print_word_or_string(printer, name->str);
}

void print_newline(Printer *printer)
{
    size_t size = 1 + 2 * (size_t)printer->indent;
    if ((ptrdiff_t)size >= printer->end - printer->at)
        printer_make_room(printer, size);
    for (size_t i = 0; i < size; i += 32)
        memset(printer->at + i, ' ', 32);
    *printer->at = '\n';
    printer->at += size;
}
