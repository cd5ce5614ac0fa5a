//! One run of one program: the engines take turns, and the counters are cut at marks.

use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::{json, Value};

use crate::fault::{Error, Fault};
use crate::interpreter::Interpreter;
use crate::isa::cpu::Cpu;
use crate::isa::instruction::{Instruction, Location, LongMultiply, Operation};
use crate::jit::{Jit, MOST_OVERSHOOT};
use crate::measure::calls::Calls;
use crate::measure::marks::{self, Marks};
use crate::measure::meter::Meter;
use crate::measure::operations::{Operations, Reading};
use crate::measure::profile::Profile;
use crate::measure::stack::Stack;
use crate::process::Process;
use crate::program::Program;
use crate::request::{Engine, Function, Request};
use crate::timing::cortex_m::slowest_instruction;
use crate::timing::hierarchy::Hierarchy;
use crate::timing::{Cause, Hardware, Pipeline};

/// MIRACL's. It answers an error by exiting with status 0, so a program that ends during a call of it has failed.
const ERROR_HANDLER: &str = "mr_berror";
const PROGRESS_PERIOD: Duration = Duration::from_secs(2);
/// Instructions between looks at the clock.
const PROGRESS_STRIDE: u64 = 1 << 22;

pub struct Simulation<P: Pipeline> {
    pub process: Process,
    pub meter: Meter<P>,
    pub operations: Operations,
    pub interpreter: Interpreter,
    jit: Option<Jit<P>>,
    /// Operations begin at these, or else are the calls of the `measured` function.
    marks: Marks,
    measured: Option<Calls>,
    error_handler: Calls,
    stack: Stack,
    /// The last instruction before each handler that is running.
    interrupted_after: Vec<Option<u32>>,
    refuses_negative_smlal: bool,
    limit: u64,
    /// No instruction of a microcontroller takes more cycles.
    slowest_instruction: u64,
}

fn smlal_factors(instruction: &Instruction) -> Option<[usize; 2]> {
    let Operation::MultiplyLong { kind: LongMultiply::Smlal, rn, rm, .. } = instruction.operation else { return None };
    Some([rn, rm].map(usize::from))
}

fn smlal_needs_signs(instruction: &Instruction, cpu: &Cpu) -> bool {
    smlal_factors(instruction).filter(|_| cpu.passes(instruction)).is_some_and(|factors| {
        let [first, second] = factors.map(|register| cpu.registers[register]);
        (i64::from(first as i32) * i64::from(second as i32)) as u64 != u64::from(first) * u64::from(second)
    })
}

impl<P: Pipeline> Simulation<P> {
    pub fn new(request: &Request, program: Rc<Program>, pipeline: P) -> Result<Self, Error> {
        let mut hierarchy = Hierarchy::new(&request.core, program.flash.clone());
        if request.classify_misses {
            hierarchy.classify_misses();
        }
        let profile = request.profile.clone().map(|layout| Profile::new(program.entry.address, layout));
        let mut meter = Meter::new(pipeline, hierarchy, profile);
        let marks = Marks::new(if request.function.is_none() { program.entries_of(marks::SYMBOL) } else { Vec::new() });
        let error_handler = Function { entries: program.entries_of(ERROR_HANDLER), ..Function::default() };
        let refuses_negative_smlal = request.rehearsal.is_some_and(|rehearsal| rehearsal.unsigned_smlal);
        let mut jit = (request.engine == Engine::Jit).then(|| Jit::new(&mut meter)).flatten();
        if let Some(jit) = &mut jit {
            let functions = request.function.iter().chain([&error_handler]);
            let entries = functions.flat_map(|function| &function.entries).chain(&marks.entries).copied();
            let code = program.arm_instructions().take_while(|_| refuses_negative_smlal);
            let smlals = code.filter(|each| smlal_factors(each).is_some()).map(|each| each.at.address);
            entries.chain(smlals).for_each(|address| jit.stop_at(address, &mut meter));
        }
        let mut process = Process::load(program, &request.core, Box::new(std::io::stderr()))?;
        process.is_rehearsal = request.rehearsal.is_some();
        meter.instruments.hierarchy.mapped = process.memory.mapped();
        Ok(Self {
            stack: Stack::new(&process),
            process,
            meter,
            operations: Operations::default(),
            interpreter: Interpreter::default(),
            jit,
            marks,
            measured: request.function.clone().map(Calls::new),
            error_handler: Calls::new(error_handler),
            interrupted_after: Vec::new(),
            refuses_negative_smlal,
            limit: request.max_instructions.unwrap_or(u64::MAX),
            slowest_instruction: slowest_instruction(&request.core),
        })
    }

    /// Runs the program to its end, and reports the engine used and each operation.
    pub fn run(mut self, progress: bool) -> Result<Value, Error> {
        self.run_to_exit(progress).map_err(|fault| self.explain(fault))?;
        if let (Some(calls), 1) = (&self.measured, self.operations.report().count()) {
            let name = &calls.function.name;
            return Err(Error::Run(format!("the program never called the function {name} (was it inlined?)")));
        }
        let profile = self.meter.instruments.profile.as_ref();
        let operations = self.operations.report().map(|(index, mut counters)| {
            counters.extend(profile.map(|profile| ("profile".into(), profile.report(index))));
            counters
        });
        let engine = if self.jit.is_some() { Engine::Jit } else { Engine::Interpreter };
        let mut answer = Value::from_iter([("engine", json!(engine)), ("operations", operations.collect())]);
        answer["is_firmware"] = self.process.program.vectors.is_some().into();
        answer["least_heap_bytes"] = self.process.least_heap_bytes(self.operations.pages()).into();
        if self.process.is_rehearsal {
            answer["marks"] = json!(self.marks.passed);
            answer["memory_busy_until"] = self.meter.instruments.hierarchy.memory.busy_until.into();
        }
        Ok(answer)
    }

    fn run_to_exit(&mut self, progress: bool) -> Result<(), Fault> {
        let (mut reported, mut next_look) = (Instant::now(), PROGRESS_STRIDE);
        while !self.process.exited {
            self.cross_boundary()?;
            self.interpret()?;
            self.run_translated(next_look)?;
            let instructions = self.instructions();
            if instructions >= next_look {
                next_look = instructions + PROGRESS_STRIDE;
                if progress && reported.elapsed() >= PROGRESS_PERIOD {
                    eprintln!("armcycles-progress {instructions}");
                    reported = Instant::now();
                }
            }
        }
        if self.error_handler.current.is_some() {
            return Err(Fault::MiraclError);
        }
        self.cut("")
    }

    fn instructions(&self) -> u64 {
        self.meter.instruments.tally.instructions
    }

    /// Runs one instruction on the interpreter, and gives the number of its data accesses.
    pub fn interpret(&mut self) -> Result<usize, Fault> {
        if self.instructions() >= self.limit {
            return Err(Fault::InstructionLimit(self.limit));
        }
        let (cpu, at) = (&self.process.cpu, self.process.cpu.at);
        if self.refuses_negative_smlal && self.process.decode(at).is_ok_and(|next| smlal_needs_signs(&next, cpu)) {
            self.interpreter.previous = Some(at.address);
            return Err(Fault::NegativeSmlal);
        }
        let stack_before = (cpu.stack_pointer(), cpu.system.on_process_stack);
        self.watch_stack();
        let accesses = self.interpreter.step(&mut self.process, &mut self.meter)?;
        self.follow_stack(stack_before);
        if self.is_unwinding() {
            self.follow_unwinding(at)?;
        }
        self.change_context().map(|()| accesses)
    }

    /// Has any move of the stack pointer count as a jump if it leaves the stack, or the frame of the measured call.
    fn watch_stack(&mut self) {
        let mut plain = self.stack.plain_moves(&self.process.cpu);
        if let Some(call) = self.measured.as_ref().and_then(|calls| calls.current) {
            plain.end = plain.end.min(call.stack);
        }
        self.process.cpu.plain_stack_moves = plain;
    }

    /// Looks into a jump of the stack pointer, if there was one, from where it was and which one it was.
    fn follow_stack(&mut self, (pointer, on_process_stack): (u32, bool)) {
        if std::mem::take(&mut self.process.cpu.stack_jumped) {
            let by_selection = on_process_stack != self.process.cpu.system.on_process_stack;
            self.stack.follow_jump(pointer, by_selection, &mut self.process);
            if let Some(calls) = self.measured.as_mut().filter(|_| !by_selection) {
                calls.follow_stack_jump(&self.process.cpu, &self.stack);
            }
        }
    }

    fn is_unwinding(&self) -> bool {
        self.measured.as_ref().and_then(|calls| calls.current).is_some_and(|call| call.is_unwinding)
    }

    #[cold]
    fn follow_unwinding(&mut self, last: Location) -> Result<(), Fault> {
        let instruction = self.process.decode(last)?;
        if let Some(calls) = &mut self.measured {
            calls.follow_unwinding(&instruction, &self.process.cpu, &self.process.program);
        }
        self.follow_measured()
    }

    /// The count of instructions that the JIT may aim for without running past an interrupt. None if one is too near.
    fn before_interrupt(&mut self) -> Option<u64> {
        let now = self.meter.instruments.hierarchy.now;
        let Some(cycle) = self.process.next_interrupt(now) else { return Some(u64::MAX) };
        Some(self.instructions() + ((cycle - now) / self.slowest_instruction).checked_sub(MOST_OVERSHOOT)?)
    }

    /// Enters or leaves an interrupt's handler, if it is time to. Either empties the pipeline.
    #[inline]
    fn change_context(&mut self) -> Result<(), Fault> {
        // A return may be followed at once by the next entry.
        for _ in 0..2 {
            let cpu = &self.process.cpu;
            let (left, stack_before) = (cpu.at.address, (cpu.stack_pointer(), cpu.system.on_process_stack));
            let Some(cycles) = self.process.change_context(self.meter.instruments.hierarchy.now)? else { break };
            self.follow_stack(stack_before);
            self.meter.state = P::State::default();
            if self.process.cpu.system.exception == 0 {
                self.leave_handler(cycles)?;
            } else {
                self.enter_handler(left, cycles)?;
            }
        }
        Ok(())
    }

    /// The cycles of the entry, and those of the return, are the handler's.
    fn enter_handler(&mut self, left: u32, cycles: u64) -> Result<(), Fault> {
        self.interrupted_after.push(self.interpreter.previous);
        for calls in self.measured.iter_mut().chain([&mut self.error_handler]) {
            calls.enter_handler(&self.process.cpu);
        }
        self.follow_measured()?;
        if let Some(profile) = &mut self.meter.instruments.profile {
            profile.enter_handler(left, self.process.cpu.at.address);
        }
        self.meter.instruments.elapse(cycles, Cause::Branch, 0);
        Ok(())
    }

    fn leave_handler(&mut self, cycles: u64) -> Result<(), Fault> {
        self.meter.instruments.elapse(cycles, Cause::Branch, 0);
        self.meter.instruments.profile.iter_mut().for_each(Profile::leave_handler);
        self.interpreter.previous = self.interrupted_after.pop().flatten();
        self.measured.iter_mut().chain([&mut self.error_handler]).for_each(Calls::leave_handler);
        self.follow_measured()
    }

    /// Lets the JIT, if there is one, run up to the next boundary, or until about `instructions` have run in all.
    pub fn run_translated(&mut self, instructions: u64) -> Result<(), Fault> {
        self.watch_stack();
        let needs_interpreter = self.process.exited || self.is_unwinding();
        let (Some(safe), Some(jit), false) = (self.before_interrupt(), &mut self.jit, needs_interpreter) else {
            return Ok(());
        };
        let until = instructions.min(self.limit).min(safe);
        jit.run(&mut self.process, &mut self.meter, until, &mut self.interpreter.previous)?;
        self.change_context()
    }

    /// Cuts the counters if the next instruction begins or ends an operation.
    pub fn cross_boundary(&mut self) -> Result<(), Fault> {
        let cpu = &self.process.cpu;
        for calls in self.measured.iter_mut().chain([&mut self.error_handler]) {
            calls.arrive(cpu, self.interpreter.previous, &self.stack)?;
            if let (Some(jit), Some(call)) = (&mut self.jit, calls.current) {
                jit.stop_at(call.returns_to, &mut self.meter);
            }
        }
        if self.marks.entries.contains(&cpu.at.address) {
            let name = self.marks.pass(cpu.registers[0], &self.process.memory)?;
            return self.cut(&name);
        }
        self.follow_measured()
    }

    /// Cuts the counters if a call of the measured function has begun or ended.
    fn follow_measured(&mut self) -> Result<(), Fault> {
        match &self.measured {
            Some(calls) if calls.current.is_some() != self.operations.current.is_some() => {
                self.cut(&calls.current.map_or_else(String::new, |_| calls.function.name.clone()))
            }
            _ => Ok(()),
        }
    }

    fn cut(&mut self, next: &str) -> Result<(), Fault> {
        self.stack.check(&self.process)?;
        if let Some(jit) = &mut self.jit {
            jit.end_interval(&mut self.meter);
        }
        let reading = Reading {
            counts: self.meter.counts(),
            footprint: &self.meter.instruments.footprint,
            stack_bytes: self.stack.depth(&self.process.cpu),
            heap_bytes: self.process.heap_bytes(),
        };
        if let (Some(calls), None) = (&self.measured, self.operations.current) {
            calls.check_no_inlined_copy_ran(reading.footprint)?;
        }
        self.operations.cut(&reading, next)?;
        let (cpu, instruments) = (&mut self.process.cpu, &mut self.meter.instruments);
        cpu.stack_low = cpu.stack_pointer().min(self.stack.room.end);
        instruments.footprint.next_interval();
        if let Some(profile) = &mut instruments.profile {
            profile.operation = self.operations.current;
        }
        Ok(())
    }

    /// Adds the address and function of the instruction to blame. An overflow of the stack explains whatever followed.
    pub fn explain(&self, fault: Fault) -> Error {
        let fault = self.stack.blame(fault, &self.process);
        let address = self.interpreter.previous.unwrap_or(self.process.cpu.at.address);
        let function = self.process.program.function_at(address).map(|symbol| format!(" in {}", symbol.name));
        let message = format!("{fault}, at {address:#010x}{}", function.unwrap_or_default());
        match fault {
            Fault::InstructionLimit(_) => Error::InstructionLimit(message),
            Fault::InlinedCopyRan(..) | Fault::MiraclError => Error::Run(fault.to_string()),
            _ => Error::Run(message),
        }
    }
}
