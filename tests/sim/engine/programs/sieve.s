@ Finds the primes below 60,000, and copies each to a list: byte stores that miss, and branches that follow the data.
_start:	ldr	r8, =crossed
	ldr	r9, =60000
	ldr	r10, =primes
	mov	r1, #2
1:	ldrb	r0, [r8, r1]
	cmp	r0, #0
	bne	3f
	strh	r1, [r10], #2
	add	r2, r1, r1
2:	cmp	r2, r9
	strblo	r9, [r8, r2]
	addlo	r2, r2, r1
	blo	2b
3:	add	r1, r1, #1
	cmp	r1, r9
	blo	1b
	ldr	r0, =primes + 2 * 6057
	subs	r0, r10, r0
	mov	r7, #1
	swi	0

	.bss
	.balign	4
crossed: .space	60000
primes:	.space	16000
