/* What this process may use of the machine, or of its container. */
#ifndef CLI_MACHINE_H
#define CLI_MACHINE_H

#include <stdint.h>

uint64_t machine_cores(void);
uint64_t machine_memory(void);

/* Sets up the process for serving: open files, the allocator, and signals that must not kill. */
void machine_prepare(void);

#endif
