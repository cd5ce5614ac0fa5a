/* What newlib expects of an operating system. A program can write to stdout and stderr; it has no input and no
 * files. Its clock is the simulated time since it started. */
#include <errno.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#include "runtime.h"

#define REPLACEABLE __attribute__((weak))
#define UNUSED __attribute__((unused))

static int refuse(int reason) {
    errno = reason;
    return -1;
}

REPLACEABLE int _write(int descriptor, const void *bytes, size_t length) {
    if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) {
        return refuse(EBADF);
    }
    armcycles_write(descriptor, bytes, length);
    return (int)length; /* a short write on the host must not move a count */
}

REPLACEABLE int _read(UNUSED int descriptor, UNUSED void *bytes, UNUSED size_t length) { return 0; }

REPLACEABLE int _fstat(UNUSED int descriptor, struct stat *status) {
    *status = (struct stat){.st_mode = S_IFCHR};
    return 0;
}

REPLACEABLE int _isatty(UNUSED int descriptor) { return 1; }
REPLACEABLE int _close(UNUSED int descriptor) { return 0; }
REPLACEABLE int _getpid(void) { return 1; }
REPLACEABLE int _kill(UNUSED int process, int signal) { _exit(128 + signal); }
REPLACEABLE int _open(UNUSED const char *path, UNUSED int flags, ...) { return refuse(ENOENT); }
REPLACEABLE int _unlink(UNUSED const char *path) { return refuse(ENOENT); }
REPLACEABLE off_t _lseek(UNUSED int descriptor, UNUSED off_t offset, UNUSED int whence) { return refuse(ESPIPE); }
REPLACEABLE void _init(void) {}
REPLACEABLE void _fini(void) {}

REPLACEABLE int _gettimeofday(struct timeval *time, UNUSED void *zone) {
    struct uptime now;
    armcycles_read_clock(&now);
    if (time) {
        *time = (struct timeval){.tv_sec = now.seconds, .tv_usec = (suseconds_t)(now.nanoseconds / 1000)};
    }
    return 0;
}

REPLACEABLE clock_t _times(struct tms *times) {
    struct uptime now;
    armcycles_read_clock(&now);
    clock_t ticks = now.seconds * CLOCKS_PER_SEC + now.nanoseconds / (1000000000 / CLOCKS_PER_SEC);
    if (times) {
        *times = (struct tms){.tms_utime = ticks};
    }
    return ticks;
}

REPLACEABLE int clock_gettime(UNUSED clockid_t clock, struct timespec *time) {
    struct uptime now;
    armcycles_read_clock(&now);
    *time = (struct timespec){.tv_sec = now.seconds, .tv_nsec = (long)now.nanoseconds};
    return 0;
}
