// What the test programs share.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mouthpiece.h"

#define REQUIRE(condition)                                                                               \
    do {                                                                                                 \
        if (!(condition)) {                                                                              \
            fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, mouthpiece_last_error()); \
            exit(1);                                                                                     \
        }                                                                                                \
    } while (0)
#define GIVES(status, call) REQUIRE(mouthpiece_##call == MOUTHPIECE_STATUS_##status)
#define COUNT(array) (sizeof(array) / sizeof *(array))

// It ends with a zero. `length` may be null.
static inline char *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
    size_t bytes = (size_t)ftell(file);
    char *text = (char *)calloc(bytes + 1, 1);
    rewind(file);
    REQUIRE(text && fread(text, 1, bytes, file) == bytes);
    fclose(file);
    if (length) *length = bytes;
    return text;
}
