// The kinds of argument that PKCS#11's functions have, and their way to the helper and back.
// ../messages.py is the other end, and has the format.
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include <p11-kit/pkcs11.h>
#include <stdbool.h>
#include <stddef.h>

enum kind { NUMBER, BYTES, MECHANISM, TEMPLATE, QUERY, OUTPUT };

struct argument {
    enum kind kind;
    void *data;
    CK_ULONG size;    // a number's value, an input's bytes, or how many attributes
    size_t unit;      // an output's bytes for each item
    CK_ULONG *length; // an output's items: how many fit before the call, and how many there are after it
};

#define IN_NUMBER(number) ((struct argument){.kind = NUMBER, .size = (number)})
#define IN_BYTES(bytes, total) ((struct argument){.kind = BYTES, .data = (bytes), .size = (total)})
#define IN_MECHANISM(mechanism) ((struct argument){.kind = MECHANISM, .data = (mechanism)})
#define IN_TEMPLATE(list, total) ((struct argument){.kind = TEMPLATE, .data = (list), .size = (total)})
#define OUT_TEMPLATE(list, total) ((struct argument){.kind = QUERY, .data = (list), .size = (total)})
// With no `list`, the caller asks only for its length.
#define OUT_LIST(list, total)                                                                                \
    ((struct argument){.kind = OUTPUT, .data = (list), .unit = sizeof *(list), .length = (total)})
#define OUT_ONE(item) OUT_LIST(item, (item) ? &(CK_ULONG){1} : NULL)

// Whether no pointer is missing, and no size is beyond reason.
bool arguments_are_sound(const struct argument *arguments, size_t total);

// Has the helper run `function`. Returns false if that failed, and else its return value in `outcome`.
bool arguments_exchange(const char *function, const struct argument *arguments, size_t total, CK_RV *outcome);

#endif
