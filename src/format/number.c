#include "format/number.h"

#include "base/memory.h"
#include "base/text.h"

#include <locale.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// Up to here, both the digits and the power of ten are exact, so one operation rounds rightly.
enum { EXACT_DIGITS = 15, EXACT_POWER = 22, HUGE_EXPONENT = 100000 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *scan_sign(const char *at, bool *negative) {
    *negative = *at == '-';
    if (*at == '-' || *at == '+') {
        return at + 1;
    }
    if (*at == '\xE2') { // U+2212, and the hyphens and dashes from U+2010 to U+2015
        bool dash = at[1] == '\x80' && (unsigned char)at[2] >= 0x90 && (unsigned char)at[2] <= 0x95;
        *negative = dash || (at[1] == '\x88' && at[2] == '\x92');
    }
    return *negative ? at + 3 : at;
}

static const char *scan_exponent(const char *at, long *exponent) {
    bool negative = false;
    const char *digits = *at == 'e' || *at == 'E' ? scan_sign(at + 1, &negative) : NULL;
    if (!digits || !is_digit(*digits)) {
        return at;
    }
    for (at = digits; is_digit(*at); at++) {
        *exponent = *exponent < HUGE_EXPONENT ? *exponent * 10 + (*at - '0') : *exponent;
    }
    *exponent = negative ? -*exponent : *exponent;
    return at;
}

static locale_t plain_locale;

static void create_plain_locale(void) {
    plain_locale = kr_require_memory(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static locale_t get_plain_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_plain_locale);
    return plain_locale;
}

void kr_number_append(kr_text *text, double value, int digits) {
    locale_t before = uselocale(get_plain_locale());
    kr_text_append(text, "%.*g", digits, value + 0.0); // never "-0"
    uselocale(before);
}

void kr_vector_append(kr_text *text, kr_vec3 vector, int digits) {
    for (int i = 0; i < 3; i++) {
        kr_text_append(text, "%s", i ? ", " : "[");
        kr_number_append(text, vector.at[i], digits);
    }
    kr_text_append(text, "]");
}

// The exponent is written again, since its minus sign may be a typographic one.
static double convert_slowly(const char *digits, const char *end, long exponent) {
    char *plain = kr_text_format("%.*se%ld", (int)(end - digits), digits, exponent);
    double value = strtod_l(plain, NULL, get_plain_locale());
    free(plain);
    return value;
}

size_t kr_number_scan(const char *text, double *value) {
    static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    bool negative = false;
    const char *start = scan_sign(text, &negative);
    const char *at = start;
    uint64_t digits = 0;
    for (; is_digit(*at); at++) {
        digits = digits * 10 + (uint64_t)(*at - '0');
    }
    long count = at - start;
    long decimals = 0;
    if (*at == '.') {
        for (at++; is_digit(*at); at++, decimals++) {
            digits = digits * 10 + (uint64_t)(*at - '0');
        }
    }
    if (count + decimals == 0) {
        return 0;
    }
    long exponent = 0;
    const char *end = scan_exponent(at, &exponent);
    long power = exponent - decimals;
    if (count + decimals > EXACT_DIGITS || labs(power) > EXACT_POWER) {
        *value = convert_slowly(start, at, exponent);
    } else {
        *value = power < 0 ? (double)digits / powers[-power] : (double)digits * powers[power];
    }
    *value = negative ? -*value : *value;
    return (size_t)(end - text) + (*end == 'f' || *end == 'F');
}
