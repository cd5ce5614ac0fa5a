//! Has the wrong path executed only as far as the pipeline's questions need.

use crate::isa::instruction::{Instruction, Location};
use crate::timing::wrong_path::{Slot, Speculation};
use crate::timing::{Answer, Cause, Count, Hardware, Question};

/// Stands before the hardware for one step, in which a wrong path that is executed begins and ends.
pub struct Speculator<'a, H> {
    hardware: &'a mut H,
    /// The step's instruction.
    branch: &'a Instruction,
    /// None until the wrong path has an instruction, as in most steps.
    path: Option<Path>,
    /// Whether the latest instruction of the wrong path passes, and the slot of its next access.
    pub latest: (bool, Slot),
}

#[derive(Default)]
struct Path {
    /// A question has needed the registers that the branch left.
    has_begun: bool,
    /// What has been dispatched and not executed: the address and length of each run of instructions.
    runs: Vec<(u32, u8)>,
    next: u32,
    slots: Slot,
    executed_slots: Slot,
    /// One of the `runs` may set the flags.
    owes_flags: bool,
}

impl Path {
    /// Gives whether the last instruction passed.
    #[inline(never)]
    fn catch_up(&mut self, branch: Location, hardware: &mut impl Hardware) -> bool {
        if !std::mem::replace(&mut self.has_begun, true) {
            let begin = Speculation::Begin { branch: branch.address, thumb: branch.thumb, checkpoint: 0 };
            hardware.ask(Question::Speculate(begin));
        }
        (self.executed_slots, self.owes_flags) = (self.slots, false);
        let execute = |(first, count)| hardware.ask(Question::Speculate(Speculation::Execute { first, count }));
        self.runs.drain(..).map(execute).fold(false, |_, passed| passed == 1)
    }
}

impl<'a, H: Hardware> Speculator<'a, H> {
    #[inline(always)]
    pub fn new(hardware: &'a mut H, branch: &'a Instruction) -> Self {
        Self { hardware, branch, path: None, latest: (true, 0) }
    }

    /// Takes in the next instruction. Gives whether it passes if that `matters`, and the slot of its first access.
    pub fn follow(&mut self, instruction: &Instruction, matters: bool) -> (bool, Slot) {
        let path = self.path.get_or_insert_default();
        match path.runs.last_mut() {
            Some((_, count)) if path.next == instruction.at.address && *count < u8::MAX => *count += 1,
            _ => path.runs.push((instruction.at.address, 1)),
        }
        path.owes_flags |= instruction.usage.flags_written != 0;
        path.next = instruction.next().address;
        let passed = !(matters && instruction.is_conditional()) || path.catch_up(self.branch.at, self.hardware);
        let first = path.slots;
        path.slots += Slot::from(passed) * Slot::from(instruction.usage.accesses());
        if path.runs.is_empty() {
            path.executed_slots = path.slots;
        }
        (passed, first)
    }

    /// Has the wrong path executed as far as it sets any flag.
    pub fn leave_flags(&mut self) {
        if let Some(path) = self.path.as_mut().filter(|path| path.owes_flags) {
            path.catch_up(self.branch.at, self.hardware);
        }
    }
}

impl<H: Hardware> Hardware for Speculator<'_, H> {
    #[inline(always)]
    fn ask(&mut self, question: Question) -> Answer {
        use Speculation::*;
        if let Question::Speculate(Load(slot) | Translate(slot) | LatestSame { slot, .. } | LatestStore(slot)) =
            question
        {
            let path = self.path.get_or_insert_default();
            if slot >= path.executed_slots {
                path.catch_up(self.branch.at, self.hardware);
            }
        }
        self.hardware.ask(question)
    }

    #[inline(always)]
    fn elapse(&mut self, cycles: u64, cause: Cause, instructions_ago: u8) {
        self.hardware.elapse(cycles, cause, instructions_ago);
    }

    #[inline(always)]
    fn count(&mut self, what: Count) {
        self.hardware.count(what);
    }

    #[inline(always)]
    fn wants_causes(&self) -> bool {
        self.hardware.wants_causes()
    }
}
