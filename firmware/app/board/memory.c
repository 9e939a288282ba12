#include "memory.h"

#include "core/number.h"

void *memcpy(void *to, const void *from, size_t size) {
    lc_copy_bytes(to, from, size);
    return to;
}

void *memset(void *to, int value, size_t size) {
    unsigned char *out = to;
    for (size_t i = 0; i < size; i++) {
        out[i] = (unsigned char)value;
    }
    return to;
}

int memcmp(const void *a, const void *b, size_t size) {
    const unsigned char *left = a, *right = b;
    for (size_t i = 0; i < size; i++) {
        if (left[i] != right[i]) {
            return left[i] - right[i];
        }
    }
    return 0;
}
