/* Bytes as pairs of hex digits. Reading assumes that the digits are valid. */
#pragma once

#define HEX_DIGITS "0123456789ABCDEF"

static inline unsigned hex_digit_value(char c)
{
    return (unsigned)(c & 15) + (c > '9' ? 9 : 0);
}

static inline unsigned hex_byte(const char *digits)
{
    return hex_digit_value(digits[0]) << 4 | hex_digit_value(digits[1]);
}

static inline void hex_write_byte(char *digits, unsigned byte)
{
    digits[0] = HEX_DIGITS[byte >> 4 & 15];
    digits[1] = HEX_DIGITS[byte & 15];
}
