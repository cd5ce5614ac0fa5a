@ Squares a 96-word number, row by row. The call returns through a post-indexed load behind a loop's branch.
_start:	ldr	r8, =digits
	ldr	r9, =0x9e3779b9
	mov	r1, #96
	mov	r0, r8
1:	mla	r9, r1, r9, r9
	str	r9, [r0], #4
	subs	r1, r1, #1
	bne	1b
	ldr	r10, =square
	mov	r11, #0
2:	add	r0, r10, r11, lsl #2
	ldr	r3, [r8, r11, lsl #2]
	bl	row
	str	r12, [r0], #4
	add	r11, r11, #1
	cmp	r11, #96
	blt	2b
	mov	r0, #0
	mov	r7, #1
	swi	0

row:	push	{lr}
	mov	r1, r8
	mov	r2, #96
	mov	r12, #0
1:	ldr	r4, [r1], #4
	ldr	r5, [r0]
	mov	lr, #0
	umlal	r5, lr, r4, r3
	adds	r5, r5, r12
	adc	r12, lr, #0
	str	r5, [r0], #4
	subs	r2, r2, #1
	bne	1b
	pop	{pc}

	.bss
	.balign	4
digits:	.space	4 * 96
square:	.space	8 * 96
