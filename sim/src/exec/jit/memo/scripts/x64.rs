//! Scripts for x86-64.
//!
//! rbp points to the `Frame`, rbx to the stretch's first access and r13 to its passage. r12 is the cycle in which it
//! began, and r14 the clock of uses. r15 and the registers in `load_tables` point to what data accesses look at.
//! rax, rcx and rdx are free, but between two stretches rdx is `Start::without_passage`.

use std::mem::offset_of;

use dynasmrt::{DynasmApi, SimpleAssembler};

use super::frame::{Frame, Helper, Side, NO_NODE};
use super::steps::{Call, DataTest, Step, Test};
use super::{Beginning, End, ENTRY_BITS, START_ROTATION};
use crate::exec::jit::memo::latest_load::LatestLoad;
use crate::exec::jit::memo::plan::Comparison;
use crate::machine::memory::PAGE;
use crate::measure::meter::Offset;
use crate::timing::memory::cache::{CacheTables, Indexing};

macro_rules! asm {
    ($code:expr; $($lines:tt)*) => { dynasmrt::dynasm!($code.bytes; .arch x64; $($lines)*) };
}

macro_rules! field {
    ($($name:tt)*) => { offset_of!(Frame, $($name)*) as i32 };
}

const BELOW: u8 = 2;
const NOT_BELOW: u8 = 3;
const EQUAL: u8 = 4;
const UNEQUAL: u8 = 5;

/// Code that will stand at `origin`.
pub struct Code {
    pub origin: usize,
    pub bytes: SimpleAssembler,
}

/// The offsets of the code that all scripts share.
#[derive(Clone, Copy)]
pub struct Routines {
    /// To jump to between two stretches.
    pub leave: usize,


    /// To jump to with a node in ecx and its answer in rax.
    fork: usize,
    /// To call with the arguments in eax and edx.
    helpers: [usize; Helper::ALL.len()],
}

fn cache_table(side: Side, field: usize) -> i32 {
    field!(tables.caches) + (side as usize * size_of::<CacheTables>() + field) as i32
}

fn logged(offset: Offset) -> i32 {
    8 * i32::from(offset)
}

pub fn aim(jump_end: usize, target: usize) -> [u8; 4] {
    (target.wrapping_sub(jump_end) as u32).to_le_bytes()
}

impl Code {
    pub fn at(origin: usize) -> Self {
        Self { origin, bytes: SimpleAssembler { ops: Vec::with_capacity(1 << 12) } }
    }

    pub fn here(&self) -> usize {
        self.origin + self.bytes.ops.len()
    }

    fn branch(&mut self, opcode: &[u8], target: usize) {
        let distance = aim(self.here() + opcode.len() + 4, target);
        self.bytes.ops.extend_from_slice(opcode);
        self.bytes.ops.extend_from_slice(&distance);
    }

    fn jump(&mut self, target: usize) {
        self.branch(&[0xe9], target);
    }

    fn jump_if(&mut self, test: u8, target: usize) {
        self.branch(&[0x0f, 0x80 | test], target);
    }

    fn load(&mut self, register: u8, base: u8, offset: i32) {
        match i8::try_from(offset) {
            Ok(offset) => asm!(self; mov Rd(register), [BYTE Rq(base) + offset]),
            Err(_) => asm!(self; mov Rd(register), [Rq(base) + offset]),
        }
    }

    fn load_address(&mut self, offset: Offset) {
        self.load(0, 3, logged(offset));
    }

    fn load_field(&mut self, register: u8, offset: i32) {
        match i8::try_from(offset) {
            Ok(offset) => asm!(self; mov Rq(register), [BYTE rbp + offset]),
            Err(_) => asm!(self; mov Rq(register), [rbp + offset]),
        }
    }

    fn load_tables(&mut self, minds_data_hits: bool) {
        asm!(self; mov rdi, [rbp + field!(tables.latest_load)]);
        if minds_data_hits {
            asm!(self
                ; mov rsi, [rbp + cache_table(Side::Data, offset_of!(CacheTables, lines))]
                ; mov r8, [rbp + cache_table(Side::Data, offset_of!(CacheTables, hints))]
                ; mov r9, [rbp + cache_table(Side::Data, offset_of!(CacheTables, last_used))]
                ; mov r10, [rbp + cache_table(Side::Dtlb, offset_of!(CacheTables, hints))]
                ; mov r11, [rbp + cache_table(Side::Dtlb, offset_of!(CacheTables, last_used))]
            );
        }
    }

    fn look_up(&mut self) {
        asm!(self
            ; mov rcx, rdx
            ; rol rcx, START_ROTATION as i8
            ; xor rcx, [r13]
            ; imul rcx, [BYTE rbp + field!(golden) as i8]
            ; shr rcx, 64 - ENTRY_BITS as i8
            ; mov rax, [BYTE rbp + field!(entries) as i8]
            ; jmp QWORD [rax + 8 * rcx]
        );
    }

    fn set_start(&mut self, start: u64) {
        match u32::try_from(start) {
            Ok(start) => asm!(self; mov edx, start as i32),
            Err(_) => asm!(self; mov rdx, QWORD start as i64),
        }
    }

    /// Sets the zero flag if the two are equal.
    fn compare(&mut self, register: u8, value: u64) {
        match i32::try_from(value) {
            Ok(value) => asm!(self; cmp Rq(register), value),
            Err(_) => asm!(self; mov rcx, QWORD value as i64; cmp Rq(register), rcx),
        }
    }
}

/// The way into scripts, a function of the `Frame`, and the routines after it.
pub fn gate(minds_data_hits: bool) -> (Code, Routines) {
    let mut code = Code::at(0);
    asm!(code
        ; push rbx; push rbp; push r12; push r13; push r14; push r15; push rax
        ; mov rbp, rdi
        ; mov rbx, [rbp + field!(log)]
        ; mov r12, [rbp + field!(now)]
        ; mov r13, [rbp + field!(passage)]
        ; mov rax, [rbp + field!(tables.clock)]
        ; mov r14, [rax]
        ; mov r15, [rbp + field!(tables.data)]
        ; mov rdx, [rbp + field!(start)]
    );
    code.load_tables(minds_data_hits);

    code.look_up();
    let leave = code.here();
    asm!(code; mov [rbp + field!(start)], rdx; mov ecx, NO_NODE as i32);
    let fork = code.here();
    asm!(code
        ; mov [rbp + field!(node)], ecx
        ; mov [rbp + field!(answer)], rax
        ; mov [rbp + field!(log)], rbx
        ; mov [rbp + field!(now)], r12
        ; mov [rbp + field!(passage)], r13
        ; mov rax, [rbp + field!(tables.clock)]
        ; mov [rax], r14
        ; pop rax; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
        ; ret
    );
    let helpers = Helper::ALL.map(|helper| {
        let (start, keeps_clock) = (code.here(), helper.reaches_caches());
        asm!(code; mov rdi, rbp; mov esi, eax; mov rcx, r12; mov r8, rbx);
        if keeps_clock {
            asm!(code; mov rax, [rbp + field!(tables.clock)]; mov [rax], r14);
        }
        asm!(code; push rax; mov rax, QWORD helper.function() as usize as i64; call rax; pop rcx);
        if keeps_clock {
            asm!(code; mov r14, [rcx]);
        }
        code.load_tables(minds_data_hits);
        asm!(code; ret);
        start
    });
    (code, Routines { leave, fork, helpers })
}

/// What mostly runs goes to `hot`, and the rest to `cold`.
pub struct Emitter {
    pub routines: Routines,
    pub hot: Code,
    pub cold: Code,
}

impl Emitter {
    fn call(code: &mut Code, routines: &Routines, Call(helper, first, second): Call) {
        asm!(code; mov eax, first as i32; mov edx, second as i32);
        code.branch(&[0xe8], routines.helpers[helper as usize]);
    }

    pub fn begin(&mut self, beginning: &Beginning) {
        let Self { routines, hot, cold } = self;
        asm!(hot; mov rax, [r13]);
        for (register, value) in [(0, beginning.start.passage.0), (2, beginning.start.without_passage())] {
            hot.compare(register, value);
            hot.jump_if(UNEQUAL, beginning.otherwise);
        }
        if let Some(longest) = beginning.longest {
            asm!(hot; lea rax, [r12 + longest]; cmp rax, [BYTE rbp + field!(deadline) as i8]);
            hot.jump_if(NOT_BELOW, routines.leave);
        }
        if let Some((call, progress)) = beginning.guess {
            Self::call(hot, routines, call);
            asm!(hot; mov edx, beginning.start.state as i32; mov rcx, rax; shl rcx, 32; or rdx, rcx);
            asm!(hot; cmp eax, progress.0 as i32);
            hot.jump_if(UNEQUAL, cold.here());
            cold.look_up();
        }
        asm!(hot; mov [BYTE rbp + field!(start) as i8], rdx);
    }

    /// Goes on if a node has got this answer. Gives the end of the jump that any other one takes.
    pub fn take_fork(&mut self, answer: i32) -> usize {
        asm!(self.hot; cmp rax, answer);
        self.hot.jump_if(UNEQUAL, self.routines.fork);
        self.hot.here()
    }

    /// Gives the same as `take_fork`.
    pub fn step(&mut self, step: &Step) -> usize {
        match &step.quickly {
            Some(test) => {
                self.test(test);
                Self::call(&mut self.cold, &self.routines, step.call);
                asm!(self.cold; cmp rax, step.answer);
                self.cold.jump_if(EQUAL, self.hot.here());
            }
            None => {
                Self::call(&mut self.hot, &self.routines, step.call);
                asm!(self.hot; cmp rax, step.answer);
                self.hot.jump_if(UNEQUAL, self.cold.here());
            }
        }
        asm!(self.cold; mov ecx, step.node as i32);
        self.cold.jump(self.routines.fork);
        self.cold.here()
    }

    /// Where it fails, it goes on with the cold code that follows.
    fn test(&mut self, test: &Test) {
        let (hot, fails) = (&mut self.hot, self.cold.here());
        match test {
            Test::Data(test) => self.test_data(test),
            Test::Code { block, lines } => {
                hot.load_field(0, field!(tables.code));
                asm!(hot; cmp BYTE [rax + *block as i32], 0);
                hot.jump_if(EQUAL, fails);
                lines.iter().for_each(|(side, indexing, line)| self.use_line(*side, *indexing, *line));
            }
            Test::Compared(comparisons) => {
                let mut loaded = None;
                for &Comparison { first, second, mask, same } in comparisons {
                    if loaded.replace(first) != Some(first) {
                        hot.load_address(first);
                    }
                    match (mask, i8::try_from(logged(second))) {
                        (-1, Ok(second)) => asm!(hot; cmp eax, [BYTE rbx + second]),
                        (-1, _) => asm!(hot; cmp eax, [rbx + logged(second)]),
                        _ => {
                            hot.load(1, 3, logged(second));
                            asm!(hot; xor ecx, eax; and ecx, BYTE mask);
                        }
                    }
                    hot.jump_if(if same { UNEQUAL } else { EQUAL }, fails);
                }
            }
            Test::Predict { places, target } | Test::Train { places, target } => {
                if let Some(target) = target {
                    hot.load_field(0, field!(tables.targets));
                    asm!(hot; cmp DWORD [rax + 4 * places.target as i32], *target as i32);
                    hot.jump_if(UNEQUAL, fails);
                }
                let counter = places.counter as i32;
                hot.load_field(0, field!(tables.counters));
                match (test, target) {
                    (Test::Train { .. }, Some(_)) => asm!(hot; cmp BYTE [rax + counter], 3; adc BYTE [rax + counter], 0),
                    (Test::Train { .. }, None) => asm!(hot; cmp BYTE [rax + counter], 1; adc BYTE [rax + counter], -1),
                    _ => {
                        asm!(hot; cmp BYTE [rax + counter], 2);
                        hot.jump_if(if target.is_some() { BELOW } else { NOT_BELOW }, fails);
                    }
                }
            }
        }
    }

    fn use_line(&mut self, side: Side, indexing: Indexing, line: u32) {
        let hot = &mut self.hot;
        hot.load_field(0, cache_table(side, offset_of!(CacheTables, hints)));
        asm!(hot; mov eax, [rax + 4 * (line & indexing.hint_mask) as i32]);
        if !indexing.are_hints_sure() {
            hot.load_field(1, cache_table(side, offset_of!(CacheTables, lines)));
            asm!(hot; cmp DWORD [rcx + 4 * rax], line as i32);
            hot.jump_if(UNEQUAL, self.cold.here());
        }
        hot.load_field(1, cache_table(side, offset_of!(CacheTables, last_used)));
        asm!(hot; inc r14; mov [rcx + 8 * rax], r14);
    }

    fn test_data(&mut self, test: &DataTest) {
        let Self { hot, cold, .. } = self;
        let (mut unknown, mut fails) = (cold.here(), Vec::new());
        let mut fail_if = |code: &mut Code, condition| {
            code.jump_if(condition, 0);
            fails.push(code.here());
        };
        let test_latest = |code: &mut Code, arrival: i32, fail_if: &mut dyn FnMut(&mut Code, u8)| {
            asm!(code; mov rdx, [rbx + logged(test.offset)]; shr rdx, test.block_bits as i8);
            asm!(code; cmp rdx, [BYTE rdi + offset_of!(LatestLoad, block) as i8]);
            fail_if(code, UNEQUAL);
            asm!(code; lea rdx, [r12 + arrival]; cmp rdx, [BYTE rdi + offset_of!(LatestLoad, arrives) as i8]);
            fail_if(code, if test.may_be_known { BELOW } else { UNEQUAL });
        };
        hot.load_address(test.offset);
        asm!(hot; mov ecx, eax; shr ecx, test.block_bits as i8);
        if test.may_be_known {
            if test.offset < 0 {
                asm!(hot; cmp DWORD [rbx + logged(test.offset) + 4], (test.sample.0 >> 32) as i32);
                fail_if(hot, UNEQUAL);
            }
            asm!(hot; cmp BYTE [r15 + rcx], test.sample.demand() as i8);
            hot.jump_if(BELOW, unknown);
        }
        match test.arrival {
            Some(arrival) if test.may_be_known => {
                test_latest(cold, arrival, &mut fail_if);
                cold.jump(hot.here());
                unknown = cold.here();
            }
            Some(arrival) => test_latest(hot, arrival, &mut fail_if),
            None => {}
        }
        if test.cache.is_some() || test.tlb.is_some() {
            asm!(hot; inc r14);
        }
        if let Some(cache) = test.cache {
            if cache.line_bits != test.block_bits {
                asm!(hot; shr ecx, (cache.line_bits - test.block_bits) as i8);
            }
            asm!(hot; mov edx, ecx; and edx, cache.hint_mask as i32; mov edx, [r8 + 4 * rdx]; cmp ecx, [rsi + 4 * rdx]);
            fail_if(hot, UNEQUAL);
            asm!(hot; mov [r9 + 8 * rdx], r14);
        }
        if let Some(tlb) = test.tlb {
            asm!(hot; shr eax, tlb.line_bits as i8);
            if tlb.are_hints_sure() {
                asm!(hot; mov edx, [r10 + 4 * rax]);
            } else {
                asm!(hot; mov edx, eax; and edx, tlb.hint_mask as i32; mov edx, [r10 + 4 * rdx]);
                hot.load_field(1, cache_table(Side::Dtlb, offset_of!(CacheTables, lines)));
                asm!(hot; cmp eax, [rcx + 4 * rdx]);
                fail_if(hot, UNEQUAL);
            }
            asm!(hot; mov [r11 + 8 * rdx], r14);
        }
        for end in fails {
            let code = if end > cold.origin { &mut *cold } else { &mut *hot };
            code.bytes.ops[end - code.origin - 4..][..4].copy_from_slice(&aim(end, unknown));
        }
    }

    pub fn end(&mut self, end: &End) {
        let (Self { routines, hot, cold }, outcome) = (self, end.outcome);
        if !end.unasked.is_empty() {
            hot.load_field(1, field!(tables.pages));
            hot.load_field(2, field!(tables.interval));
            for offset in &end.unasked {
                hot.load_address(*offset);
                asm!(hot; shr eax, PAGE.ilog2() as i8; cmp rdx, [rcx + 8 * rax]);
                hot.jump_if(UNEQUAL, cold.here());
            }
            Self::call(cold, routines, Call(Helper::CountPages, outcome.accesses.into(), 0));
            cold.jump(hot.here());
        }
        let count = 8 * outcome.number as i32;
        asm!(hot; mov rax, [BYTE rbp + field!(counts) as i8]; cmp QWORD [rax + count], 0);
        hot.jump_if(EQUAL, cold.here());
        asm!(hot; inc QWORD [rax + count]);
        Self::call(cold, routines, Call(Helper::CountFirst, outcome.number, 0));
        cold.jump(hot.here());
        if end.is_profiled {
            asm!(hot; mov rax, [BYTE rbp + field!(profiled) as i8]; mov DWORD [rax], outcome.number as i32);
            asm!(hot; add rax, 4; mov [BYTE rbp + field!(profiled) as i8], rax);
        }
        asm!(hot
            ; add r12, outcome.cycles as i32
            ; add rbx, logged(outcome.accesses as Offset)
            ; add QWORD [BYTE rbp + field!(instructions) as i8], i32::from(outcome.instructions)
        );
        if outcome.checkpoints > 0 {
            asm!(hot; add QWORD [BYTE rbp + field!(checkpoints) as i8], i32::from(outcome.checkpoints));
        }
        hot.set_start(end.next);
        if outcome.next_index == 0 {
            asm!(hot; add r13, BYTE 8; cmp r13, [BYTE rbp + field!(passages_end) as i8]);
            hot.jump_if(NOT_BELOW, routines.leave);
        }
        hot.look_up();
    }
}
