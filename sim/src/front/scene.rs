//! Where the core was when a run crashed, or ended without an exit.

use serde_json::{json, Value};

use crate::exec::backtrace::{backtrace, Frame, Layouts};
use crate::exec::simulation::{End, Simulation};
use crate::isa::cpu::Cpu;
use crate::machine::exceptions::FIRST_RETURN;
use crate::machine::fault::Fault;
use crate::machine::{nvic, Machine};
use crate::measure::names::function_name;
use crate::timing::Pipeline;

const NAMES: [&str; 15] = ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "sp", "lr"];

fn scene(cpu: &Cpu, blamed: u32, machine: &Machine) -> Value {
    let mut registers: Vec<_> = NAMES.into_iter().zip(cpu.registers).chain([("pc", cpu.at.address)]).collect();
    // Elsewhere the JIT may have left flags stale.
    if machine.fault_under_way().is_some() {
        let status = cpu.application_status() | u32::from(cpu.at.thumb) << 24 | u32::from(cpu.system.exception);
        registers.extend([("xpsr", status)].into_iter().chain(machine.fault_status()));
    }
    let handler = Some(cpu.system.exception).filter(|exception| *exception != 0).map(nvic::name);
    let frames = backtrace(cpu, blamed, machine, &mut Layouts::default());
    let frames = frames.into_iter().map(|Frame { address, was_interrupted }| {
        let function = function_name(address, &machine.program);
        json!({"address": address, "function": function, "was_interrupted": was_interrupted})
    });
    json!({"registers": registers, "backtrace": Value::from_iter(frames), "handler": handler})
}

/// Null where the program has done nothing wrong.
pub fn of_fault<P: Pipeline>(simulation: &Simulation<P>, fault: &Fault) -> Value {
    use Fault::*;
    let (machine, taken) = (&simulation.machine, simulation.machine.fault_under_way());
    if matches!(fault, NotCalled(_) | InlinedCopyRan(..) | CalledOnTwoStacks(_) | Unmeasurable(_) | MiraclError) {
        return Value::Null;
    }
    let mut scene = scene(taken.map_or(&machine.cpu, |taken| &taken.cpu), simulation.blamed_address(), machine);
    scene["is_exit"] = (matches!(fault, Exit(_)) && taken.is_none()).into();
    scene
}

pub fn of_end<P: Pipeline>(simulation: &Simulation<P>) -> Value {
    let Simulation { ends, machine, contexts, .. } = simulation;
    let mut end = json!({"kind": ends.reached, "main_result": ends.main_result, "exit_status": ends.exit_status});
    end["is_altered"] = ends.is_altered.into();
    if ends.reached == End::Exit {
        return end;
    }
    let address = ends.asleep_at.unwrap_or(machine.cpu.at.address);
    let found = ends.found.as_ref();
    let head = found.and_then(|found| found.outermost.get(&address).or(found.outermost.first()));
    if let Some(head) = head.copied().or(ends.asleep_at) {
        let [function, root] =
            [head, contexts.tasks[contexts.task].function].map(|it| function_name(it, &machine.program));
        end["loop"] = json!({
            "address": head,
            "extent": found.map_or([head; 2], |found| found.extent()),
            "function": function,
            "is_in_root": function == root,
            "wait": found.and_then(|found| machine.explain_wait(found.waits_for?, simulation.cycles())),
            "is_outlined": found.is_some_and(|found| found.is_outlined),
            "primask": machine.cpu.system.primask,
            "basepri": machine.cpu.system.basepri,
        });
    }
    end["is_in_call"] = ends.is_in_call.into();
    end["scene"] = scene(&machine.cpu, address, machine);
    if ends.reached == End::Sleep && machine.cpu.at.address >= FIRST_RETURN {
        // The core sleeps on its way out of a handler, for the task.
        end["scene"]["handler"] = Value::Null;
    }
    end
}
