/* A MIRACL built with MR_NO_STANDARD_IO goes on after an error as if there had been none, unless ERCON is set. The
 * linker sends three calls through here, so that such an error fails the program. */
#include <unistd.h>

#include "miracl.h"
#include "runtime.h"

/* True, as MIRACL reads it, and not what a program sets when it handles errors itself. */
#define SET_BY_US 0x41524d

miracl *__real_mirsys(int digits, mr_small base);
void __real_mirexit(void);
_Noreturn void __real_exit(int status);

static void fail_after_error(void) {
    static const char message[] = "MIRACL error\n";
    if (get_mip() && get_mip()->ERCON == SET_BY_US && get_mip()->ERNUM != 0) {
        armcycles_write(STDERR_FILENO, message, sizeof message - 1);
        _exit(1);
    }
}

miracl *__wrap_mirsys(int digits, mr_small base) {
    miracl *instance = __real_mirsys(digits, base);
    if (instance) {
        instance->ERCON = SET_BY_US;
    }
    return instance;
}

void __wrap_mirexit(void) {
    fail_after_error();
    __real_mirexit();
}

_Noreturn void __wrap_exit(int status) {
    fail_after_error();
    __real_exit(status);
}
