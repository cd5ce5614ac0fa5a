/* The entry point, the marks and the system calls. */
#include "assembly.h"

#define SYSTEM_EXIT 1
#define SYSTEM_WRITE 4
#define SYSTEM_CLOCK_GETTIME 263
#define PROCESS_CLOCK 2
#define NAME_BYTES 32

/* The program moves to a stack of its own, so that argv and the environment cannot move a count. */
function _start
	ldr	r0, =armcycles_stack_top
	mov	sp, r0
	bl	armcycles_main
	bl	_exit
end_function _start

function _exit
	movs	r7, #SYSTEM_EXIT
	svc	0
1:	b	1b
end_function _exit

function armcycles_write
	mov	ip, r7
	movs	r7, #SYSTEM_WRITE
	svc	0
	mov	r7, ip
	return
end_function armcycles_write

function armcycles_read_clock
	mov	ip, r7
	movs	r1, r0
	movs	r0, #PROCESS_CLOCK
	ldr	r7, =SYSTEM_CLOCK_GETTIME
	svc	0
	mov	r7, ip
	return
end_function armcycles_read_clock

/* Call number armcycles_stop_at prints its name and ends the program. A simulator with no regions patches that word,
 * and subtracts one run from the next. */
function armcycles_mark
	ldr	r1, =armcycles_stop_at
	ldr	r3, [r1, #4]
	ldr	r2, [r1]
	adds	r3, r3, #1
	str	r3, [r1, #4]
	cmp	r2, r3
	beq	1f
	return
1:	movs	r1, r0
	movs	r0, #1
	movs	r2, #NAME_BYTES
	movs	r7, #SYSTEM_WRITE
	svc	0
	movs	r0, #0
	movs	r7, #SYSTEM_EXIT
	svc	0
2:	b	2b
end_function armcycles_mark

	.data
	.balign	8
	.global	armcycles_stop_at
	.type	armcycles_stop_at, %object
	.size	armcycles_stop_at, 4
armcycles_stop_at:
	.word	0
	.word	0	@ marks so far
