/* Numbers as JSON, CSV and XML all spell them: short, and exact when read back as the same type.
 * Each function writes at `to`, which has NUMBER_BYTES of room, and returns the end. */
#ifndef FORMATS_WRITERS_NUMBER_H
#define FORMATS_WRITERS_NUMBER_H

#include <stdint.h>

enum { NUMBER_BYTES = 32 };

char *number_put_count(char *to, uint64_t value);

/* `value` is finite. */
char *number_put_float(char *to, float value);
char *number_put_double(char *to, double value);

#endif
