/* Every shape of call. Each `work_*` is called from one place, so the inclusive costs can be worked out. */
#include <setjmp.h>

#include "armcycles.h"

#define SEPARATE __attribute__((noipa))
#define WORK(name)                        \
    SEPARATE void name(void) {            \
        for (int i = 0; i < 50; i++) {    \
            sink += i;                    \
        }                                 \
    }

volatile int sink;
static jmp_buf escape;

WORK(work_in_recursion)
WORK(work_in_mutual_recursion)
WORK(work_after_tail_calls)
WORK(work_by_pointer)
WORK(work_after_longjmp)

SEPARATE void recursive(int depth) {
    if (depth == 0) {
        work_in_recursion();
    } else {
        recursive(depth - 1); /* first half */
        sink++;
        recursive(depth - 1); /* second half */
    }
    sink++;
}

SEPARATE void inner(int depth);

SEPARATE void outer(int depth) {
    if (depth == 0) {
        work_in_mutual_recursion();
    } else {
        inner(depth - 1);
    }
    sink++;
}

SEPARATE void inner(int depth) {
    outer(depth);
    sink++;
}

SEPARATE int is_odd(int n);
SEPARATE int is_even(int n) { return n == 0 ? 1 : is_odd(n - 1); }
SEPARATE int is_odd(int n) { return n == 0 ? 0 : is_even(n - 1); }

SEPARATE void tail_calls(void) {
    sink = is_even(1000);
    work_after_tail_calls();
    sink++;
}

SEPARATE void indirect(void (*function)(void)) {
    function();
    sink++;
}

SEPARATE void thrower(void) { longjmp(escape, 1); }

SEPARATE void catcher(void) {
    if (setjmp(escape) == 0) {
        thrower();
    }
    work_after_longjmp();
    sink++;
}

int main(void) {
    armcycles_mark("recursion");
    recursive(4);
    outer(7);
    armcycles_mark("jumps");
    tail_calls();
    indirect(work_by_pointer);
    catcher();
    armcycles_mark("");
    return 0;
}
