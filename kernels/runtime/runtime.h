/* What the parts of the runtime and the driver share. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include <stddef.h>

/* Runs the program and returns its exit status: the driver for a kernel, hosted.c for a program with a main(). */
int armcycles_main(void);

int armcycles_write(int descriptor, const void *bytes, size_t length);

struct uptime {
    unsigned seconds, nanoseconds;
};

void armcycles_read_clock(struct uptime *now);

/* Moves the end of the heap, as sbrk does. Returns (void *)-1 if the heap would meet the stack. */
void *_sbrk(ptrdiff_t increment);

#endif
