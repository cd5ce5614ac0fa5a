"""Seeded ARMv4 programs that end well, and print all that they computed."""

import random

from tests.support.engine import DATA
from tests.support.programs import EXIT

CONDITIONS = ["eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"]
REGISTERS = [*(f"r{number}" for number in range(13)), "lr"]
EDGES = [0, 1, 2, 31, 32, 33, 0xFF, 0x100, 0x7FFF, 0x8000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF]
BUFFER_BYTES = 0x2200
MIDDLE = DATA + 0x1000


class Generator:
    """`plain` leaves out what SimpleScalar/ARM computes wrongly, or dies of on its wrong path."""

    def __init__(self, seed, plain=False):
        self.random = random.Random(seed)
        self.plain = plain
        self.labels = 0
        self.functions = []

    def choose(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def registers(self, count):
        return self.random.sample(REGISTERS, count)

    def register(self):
        return self.choose(*REGISTERS)

    def label(self):
        self.labels += 1
        return f".L{self.labels}"

    def condition(self):
        return self.choose(*CONDITIONS) if self.chance(0.2) else ""

    def suffix(self):
        return self.choose("", "", "s") + self.condition()

    def value(self):
        return self.choose(*EDGES) if self.chance(0.3) else self.random.getrandbits(32)

    def immediate(self):
        byte, rotation = self.random.getrandbits(8), self.choose(0, 0, *range(0, 32, 2))
        return f"#{(byte >> rotation | byte << 32 - rotation) & 0xFFFFFFFF}"

    def operand(self):
        shift, rm = self.choose("lsl", "lsr", "asr", "ror"), self.register()
        widest = 32 if shift in ("lsr", "asr") and not self.plain else 31
        by_constant = f"{rm}, {shift} #{self.choose(1, widest, self.random.randint(1, widest))}"
        unusual = [] if self.plain else [f"{rm}, rrx", "pc", "pc, lsr #1"]
        return self.choose(
            *[self.immediate(), rm, by_constant] * 4, *[f"{rm}, {shift} {self.register()}"] * 2, *unusual
        )

    def compute(self):
        op = self.choose("and", "eor", "sub", "rsb", "add", "adc", "sbc", "rsc", "orr", "bic")
        return [f"{op}{self.suffix()} {self.register()}, {self.register()}, {self.operand()}"]

    def move(self):
        return [f"{self.choose('mov', 'mvn')}{self.suffix()} {self.register()}, {self.operand()}"]

    def compare(self):
        return [f"{self.choose('tst', 'teq', 'cmp', 'cmn')}{self.condition()} {self.register()}, {self.operand()}"]

    def multiply(self):
        op = self.choose("mul", "mla", "umull", "umlal", "smull", *([] if self.plain else ["smlal"]))
        operands = [*self.registers(3), self.register()][: 3 if op == "mul" else 4]
        return [f"{op}{self.condition() if self.plain else self.suffix()} {', '.join(operands)}"]

    def point(self, base, alignment):
        """Aims a register into the buffer, at a place that depends on the data."""
        mask = self.choose(0x0C, 0x3FC, 0xFF0) if alignment == 4 else 0xFF & -alignment
        return [f"and {base}, {self.register()}, #{mask}", f"add {base}, {base}, #{MIDDLE}"]

    def transfer(self):
        op, size = self.choose(
            *[("ldr", 4), ("str", 4)] * 3,
            ("ldrb", 1),
            ("strb", 1),
            ("ldrh", 2),
            ("strh", 2),
            ("ldrsb", 1),
            ("ldrsh", 2),
        )
        rt, base, index = self.registers(3)
        lines, sign = self.point(base, size), self.choose("", "-")
        offset = f"#{sign}{size * self.choose(0, 1, self.random.randrange(60))}"
        if self.chance(0.3):
            lines.append(f"and {index}, {index}, #0x3c")
            offset = sign + index + (self.choose("", ", lsl #2") if op in ("ldr", "str", "ldrb", "strb") else "")
        address = self.choose(f"[{base}, {offset}]", f"[{base}, {offset}]!", f"[{base}], {offset}")
        return lines + self.maybe_skip([f"{op}{self.condition()} {rt}, {address}"])

    def transfer_multiple(self):
        base, *moved = self.registers(self.random.randint(2, 8))
        writeback = self.choose("", "!")
        if not writeback and not self.plain and self.chance(0.3):
            moved.append(base)
        op = self.choose("ldm", "stm") + self.choose("ia", "ib", "da", "db") + self.condition()
        return [*self.point(base, 4), f"{op} {base}{writeback}, {{{', '.join(sorted(moved, key=REGISTERS.index))}}}"]

    def swap(self):
        rt, rm, base = self.registers(3)
        return [*self.point(base, 4), f"{self.choose('swp', 'swpb')}{self.condition()} {rt}, {rm}, [{base}]"]

    def status(self):
        rd = self.register()
        reads = [f"mrs {rd}, cpsr", f"and {rd}, {rd}, #0xf0000000"]
        writes = [f"and {rd}, {rd}, #0xf0000000", f"msr{self.condition()} cpsr_f, {rd}"]
        return self.choose(reads, writes, [f"msr{self.condition()} cpsr_f, #{self.random.getrandbits(4) << 28}"])

    def constant(self):
        return [f"ldr {self.register()}, ={self.value()}"]

    def maybe_skip(self, lines, probability=0.3):
        if not self.chance(probability):
            return lines
        label = self.label()
        return [f"b{self.choose(*CONDITIONS)} {label}", *lines, f"{label}:"]

    def skip(self):
        return self.maybe_skip(self.simple() + self.simple(), 1)

    def computed_jump(self):
        rd, label = self.register(), self.label()
        table = [f"and {rd}, {rd}, #1", f"add{self.condition()} pc, pc, {rd}, lsl #2", "nop", *self.compute(), "nop"]
        loaded = [f"ldr{self.condition()} pc, ={label}", *self.compute(), f"{label}:"]
        moved = [f"adr {rd}, {label}", f"mov{self.condition()} pc, {rd}", *self.compute(), f"{label}:"]
        return self.choose(table, loaded, moved)

    def call(self):
        name, kept = self.label(), self.choose("", "r4, ", "r4-r7, ")
        body = [line for _ in range(self.random.randint(1, 4)) for line in self.simple()]
        early = f"pop{self.choose(*CONDITIONS)} {{{kept}pc}}"
        self.functions += [f"{name}:", f"push {{{kept}lr}}", early, *body, f"pop {{{kept}pc}}", ".ltorg"]
        return [f"bl{self.condition()} {name}"]

    def simple(self):
        common = [self.compute] * 8 + [self.move, self.compare, self.transfer] * 3 + [self.multiply, self.constant] * 2
        return self.choose(*common, self.transfer_multiple, *([] if self.plain else [self.swap, self.status]))()

    def any(self):
        return self.choose(*[self.simple] * 14, self.skip, self.skip, self.call, self.computed_jump)()

    def observation(self):
        """Folds some registers, and at times the flags, into a digest on the stack."""
        digest, *seen = self.registers(self.choose(4, 14))
        lines = [f"push {{{digest}}}", f"ldr {digest}, [sp, #8]"]
        lines += [f"add {digest}, {register}, {digest}, ror #7" for register in seen]
        if not self.plain and self.chance(0.5):
            lines += [f"mrs {seen[0]}, cpsr", f"eor {digest}, {digest}, {seen[0]}, lsr #28", f"mov {seen[0]}, {digest}"]
        return [*lines, f"str {digest}, [sp, #8]", f"ldr {seen[-1]}, [sp], #4", f"eor {seen[-1]}, {seen[-1]}, {digest}"]

    def first_constants(self):
        """An address that reads as a conditional load or store of a halfword, as a compiler's constants often do."""
        return [f".word {self.choose(0, 0x2000_0000) | self.random.getrandbits(21) & ~0xF0000 | 0xB0}", "nop", "nop"]

    def program(self, groups, rounds):
        lines = ["", f"ldr r0, ={rounds}", "mov r1, #0", "push {r0, r1}", "cmp r0, r1"]
        lines += [f"ldr {register}, ={self.value()}" for register in REGISTERS]
        lines.append("again:")
        for _ in range(groups):
            for _ in range(self.random.randint(2, 10)):
                lines += self.any()
            past_constants = self.label()
            lines += self.observation()
            if self.labels % 4 == 0:
                lines += [f"b {past_constants}", *self.first_constants(), ".ltorg", f"{past_constants}:"]
        lines += ["ldr r0, [sp]", "subs r0, r0, #1", "str r0, [sp]", "bne again"]
        lines += [f"mov r1, #{DATA}", "ldr r0, [sp, #4]", "str r0, [r1]"]
        lines += ["mov r0, #1", f"mov r2, #{BUFFER_BYTES}", "mov r7, #4", "swi 0", EXIT, ".ltorg", *self.functions]
        lines += [".data", *(f".word {self.value()}" for _ in range(BUFFER_BYTES // 4))]
        return "\n".join(lines)


def random_program(seed, groups=40, rounds=40, plain=False):
    return Generator(seed, plain).program(groups, rounds)


def random_settings(seed):
    """Small caches and TLBs, so that a short program meets every kind of miss."""
    choose = random.Random(seed).choice

    def cache(sizes, lines, latencies):
        policy = choose(["lru", "fifo", "random"])
        shape = {"size": choose(sizes), "ways": choose([1, 2, 4, 8]), "line": choose(lines)}
        return shape | {"replacement": policy, "latency": choose(latencies)}

    def tlb():
        entries = choose([2, 4, 32])
        return {"entries": entries, "ways": choose([1, entries]), "replacement": choose(["lru", "fifo"])}

    return {
        "il1": cache([1024, 4096, 16384], [16, 32, 64], [1, 1, 2]),
        "dl1": cache([512, 2048, 16384], [16, 32, 64], [1, 1, 3]),
        "l2": choose([None, cache([4096, 65536], [64, 128], [4, 12])]),
        "itlb": tlb(),
        "dtlb": tlb(),
        "memory.first_latency": choose([8, 20, 64]),
        "memory.next_latency": choose([1, 4]),
        "memory.pipelined": choose([False, True]),
        "predictor.kind": choose(["not-taken", "not-taken", "taken", "bimodal"]),
        "predictor.entries": choose([16, 2048]),
    }
