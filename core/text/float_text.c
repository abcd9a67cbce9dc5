/* printf cannot do this job: LLVM cuts a long expansion short before it rounds, so 0.7f has no
 * six-digit form there. And LLVM reads every decimal literal through a double, which would lose
 * the last digits of flang's real(10) and real(16) constants; we read those exactly and write them
 * in hex. */
#include "core/text/float_text.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SHORT_DIGITS = 6,
    MAX_ZERO_PADDING = 3,
    MAX_READ_DIGITS = 60,
    MAX_DECIMAL_EXPONENT = 5100, /* beyond the range of f128 */
    MAX_LIMBS = 1280,            /* holds 5^16494, for the least f128 */
};

typedef struct Natural {
    int count;
    uint32_t limbs[MAX_LIMBS];
} Natural;

static void natural_set(Natural *n, UnsignedWide value)
{
    for (n->count = 0; value; value >>= 32)
        n->limbs[n->count++] = (uint32_t)value;
}

static int natural_bits(const Natural *n)
{
    return n->count ? n->count * 32 - __builtin_clz(n->limbs[n->count - 1]) : 0;
}

static void multiply_add(Natural *n, uint32_t factor, uint64_t carry)
{
    for (int i = 0; i < n->count; i++) {
        carry += (uint64_t)n->limbs[i] * factor;
        n->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry)
        n->limbs[n->count++] = (uint32_t)carry;
}

/* Returns the remainder. */
static uint32_t divide(Natural *n, uint32_t divisor)
{
    uint64_t rest = 0;
    for (int i = n->count - 1; i >= 0; i--) {
        rest = rest << 32 | n->limbs[i];
        n->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    while (n->count && !n->limbs[n->count - 1])
        n->count--;
    return (uint32_t)rest;
}

/* Multiplies by base^power, rounding down. Returns whether anything was lost. */
static bool scale(Natural *n, uint32_t base, int power)
{
    bool inexact = false;
    for (int left = abs(power); left;) {
        uint32_t factor = 1;
        for (; left && factor <= UINT32_MAX / base; left--)
            factor *= base;
        if (power > 0)
            multiply_add(n, factor, 0);
        else
            inexact |= divide(n, factor) != 0;
    }
    return inexact;
}

static Float read_exactly(Str literal)
{
    Natural n;
    n.count = 0;
    const char *at = literal.data, *end = at + literal.size;
    long power = 0;
    bool fraction = false, inexact = false;
    for (int digits = 0; at < end && (*at | 32) != 'e'; at++) {
        if (*at == '.') {
            fraction = true;
        } else if (digits < MAX_READ_DIGITS) {
            multiply_add(&n, 10, (uint64_t)(*at - '0'));
            digits += n.count > 0;
            power -= fraction;
        } else {
            inexact |= *at != '0';
            power += !fraction;
        }
    }
    long written = at < end ? strtol(at + 1, NULL, 10) : 0;
    if (!n.count || written < -MAX_DECIMAL_EXPONENT - power)
        return (Float){0};
    if (written > MAX_DECIMAL_EXPONENT - power)
        return (Float){.class = FLOAT_INFINITE};
    power += written;

    /* 10^power is 5^power * 2^power. Shift first, so that a division leaves enough bits. */
    int shift = 128 + (power < 0 ? (int)-power * 7 / 3 : 0);
    scale(&n, 2, shift);
    inexact |= scale(&n, 5, (int)power);
    int excess = natural_bits(&n) - 124;
    inexact |= scale(&n, 2, -excess);

    Float number = {.exponent = (int)power - shift + excess};
    for (int i = n.count - 1; i >= 0; i--)
        number.significand = number.significand << 32 | n.limbs[i];
    number.significand |= inexact;
    return number;
}

static UnsignedWide read_as_llvm_does(const FloatFormat *format, const char *literal, bool negative)
{
    double value = strtod(literal, NULL);
    return float_encode(format, float_from_double(negative ? -value : value));
}

UnsignedWide float_read(const FloatFormat *format, Str literal, bool negative)
{
    if (format->width <= 64)
        return read_as_llvm_does(format, literal.data, negative);
    Float number = read_exactly(literal);
    number.negative = negative;
    return float_encode(format, number);
}

/* digits * 10^exponent, with no zero at the end. */
typedef struct Decimal {
    char digits[FLOAT_MAX_TEXT];
    int count, exponent;
} Decimal;

static Decimal to_decimal(Float number, int precision)
{
    for (; !(number.significand & 1); number.significand >>= 1)
        number.exponent++;
    Natural n;
    natural_set(&n, number.significand);
    scale(&n, number.exponent > 0 ? 2 : 5, abs(number.exponent));
    Decimal decimal = {.exponent = number.exponent > 0 ? 0 : number.exponent};

    /* LLVM's cut; 59/196 is just below log10(2). */
    int spare_bits = natural_bits(&n) - (precision * 196 + 58) / 59;
    int cut = spare_bits > 0 ? spare_bits * 59 / 196 : 0;
    scale(&n, 10, -cut);
    decimal.exponent += cut;

    char *end = decimal.digits + sizeof decimal.digits, *begin = end;
    while (n.count)
        *--begin = (char)('0' + divide(&n, 10));
    decimal.count = (int)(end - begin);
    memmove(decimal.digits, begin, (size_t)decimal.count);

    bool round_up = decimal.count > precision && decimal.digits[precision] >= '5';
    while (decimal.count > precision ||
           (decimal.count && decimal.digits[decimal.count - 1] == (round_up ? '9' : '0'))) {
        decimal.count--;
        decimal.exponent++;
    }
    if (!decimal.count)
        decimal.digits[decimal.count++] = '1';
    else if (round_up)
        decimal.digits[decimal.count - 1]++;
    return decimal;
}

static void write_short(char *text, size_t size, Float number)
{
    Decimal decimal = number.significand ? to_decimal(number, SHORT_DIGITS) : (Decimal){"0", 1, 0};
    snprintf(text, size, "%c.%.*s%.*se%+03d", decimal.digits[0], decimal.count - 1,
             decimal.digits + 1, SHORT_DIGITS + 1 - decimal.count, "000000",
             decimal.exponent + decimal.count - 1);
}

/* Returns false for a whole number that LLVM would write with no point. */
static bool write_long(char *text, size_t size, const FloatFormat *format, Float number)
{
    int precision = 2 + format->precision * 59 / 196;
    Decimal decimal = to_decimal(number, precision);
    const char *digits = decimal.digits;
    int whole = decimal.count + decimal.exponent;
    bool scientific = decimal.exponent >= 0
                          ? decimal.exponent > MAX_ZERO_PADDING || whole > precision
                          : 1 - whole > MAX_ZERO_PADDING;
    if (scientific)
        snprintf(text, size, "%c.%.*sE%+d", digits[0], decimal.count > 1 ? decimal.count - 1 : 1,
                 decimal.count > 1 ? digits + 1 : "0", whole - 1);
    else if (decimal.exponent >= 0)
        return false;
    else if (whole > 0)
        snprintf(text, size, "%.*s.%.*s", whole, digits, -decimal.exponent, digits + whole);
    else
        snprintf(text, size, "0.%.*s%.*s", -whole, "000", decimal.count, digits);
    return true;
}

static bool reads_back(const FloatFormat *format, const char *literal, bool negative,
                       UnsignedWide bits)
{
    return read_as_llvm_does(format, literal, negative) == bits &&
           (format->width <= 64 || float_read(format, str_from(literal), negative) == bits);
}

Str float_write(const FloatFormat *format, UnsignedWide bits, char text[FLOAT_MAX_TEXT],
                bool *is_hex)
{
    Float number = float_decode(format, bits);
    *is_hex = false;
    if (number.class == FLOAT_FINITE) {
        text[0] = '-';
        char *literal = text + number.negative;
        write_short(literal, FLOAT_MAX_TEXT - 1, number);
        if (reads_back(format, literal, number.negative, bits))
            return str_from(text);
        if (number.significand && write_long(literal, FLOAT_MAX_TEXT - 1, format, number) &&
            (format->width <= 64 || reads_back(format, literal, number.negative, bits)))
            return str_from(text);
    }
    *is_hex = true;
    unsigned long long high = (uint64_t)(bits >> 64), low = (uint64_t)bits;
    if (high)
        snprintf(text, FLOAT_MAX_TEXT, "0x%llX%016llX", high, low);
    else
        snprintf(text, FLOAT_MAX_TEXT, "0x%llX", low);
    return str_from(text);
}
