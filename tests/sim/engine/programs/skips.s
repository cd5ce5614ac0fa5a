@ Sums random words of a 256 KiB table, and skips half of them. SimpleScalar/ARM makes the skipped loads all the same.
_start:	ldr	r8, =table
	ldr	r9, =1664525
	ldr	r10, =20000
	mov	r1, #1
1:	mla	r1, r9, r1, r10
	mov	r2, r1, lsr #16
	add	r2, r8, r2, lsl #2
	tst	r1, #1 << 12
	beq	2f
	ldr	r3, [r2], #4
	add	r4, r4, r3
2:	subs	r10, r10, #1
	bne	1b
	mov	r0, #0
	mov	r7, #1
	swi	0

	.bss
	.balign	4
table:	.space	4 << 16
