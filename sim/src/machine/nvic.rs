//! The interrupt controller's state: which exceptions wait, which are running, and how urgent each is.

use crate::isa::system::SystemRegisters;

pub type Exception = u8;
pub const NMI: Exception = 2;
pub const HARD_FAULT: Exception = 3;
pub const MEMORY_FAULT: Exception = 4;
pub const BUS_FAULT: Exception = 5;
pub const USAGE_FAULT: Exception = 6;
pub const SECURE_FAULT: Exception = 7;
pub const SUPERVISOR_CALL: Exception = 11;
pub const DEBUG_MONITOR: Exception = 12;
pub const PEND_SV: Exception = 14;
pub const SYSTICK: Exception = 15;
pub const FIRST_INTERRUPT: Exception = 16;
pub const MOST_INTERRUPTS: u32 = 240;

/// The lowest is the most urgent.
pub type Priority = i16;
const THREAD: Priority = 256;

/// The exception of an external interrupt, whose number must be below `MOST_INTERRUPTS`.
pub fn external(interrupt: u8) -> Exception {
    FIRST_INTERRUPT + interrupt
}

pub fn name(exception: Exception) -> String {
    let known = match exception {
        NMI => "NMI",
        HARD_FAULT => "HardFault",
        MEMORY_FAULT => "MemManage",
        BUS_FAULT => "BusFault",
        USAGE_FAULT => "UsageFault",
        SUPERVISOR_CALL => "SVCall",
        PEND_SV => "PendSV",
        SYSTICK => "SysTick",
        FIRST_INTERRUPT.. => return format!("IRQ {}", exception - FIRST_INTERRUPT),
        _ => return format!("exception {exception}"),
    };
    known.into()
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Exceptions([u64; 4]);

impl Exceptions {
    #[inline]
    pub fn has(&self, exception: Exception) -> bool {
        self.0[usize::from(exception / 64)] >> (exception % 64) & 1 == 1
    }

    pub fn set(&mut self, exception: Exception, present: bool) {
        let (word, bit) = (&mut self.0[usize::from(exception / 64)], exception % 64);
        *word = *word & !(1 << bit) | u64::from(present) << bit;
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Exception> {
        self.0.into_iter().zip([0, 64, 128, 192]).flat_map(|(mut word, first)| {
            std::iter::from_fn(move || {
                let lowest = (word != 0).then(|| first + word.trailing_zeros() as u8);
                word &= word.wrapping_sub(1);
                lowest
            })
        })
    }
}

pub struct Nvic {
    pub vector_table: u32,
    pub enabled: Exceptions,
    pub active: Exceptions,
    pending: Exceptions,
    /// The lines that are held high.
    asserted: Exceptions,
    /// By exception.
    pub priorities: [u8; 256],
    /// AIRCR.PRIGROUP: the highest bit of a priority that only orders exceptions, and lets none preempt.
    pub grouping: u8,
    /// What WFE waits for.
    pub has_event: bool,
    /// SCR.SEVONPEND.
    pub pending_is_event: bool,
}

impl Nvic {
    pub fn new(vector_table: u32) -> Self {
        let [mut enabled, none] = [Exceptions::default(); 2];
        for exception in [NMI, HARD_FAULT, SUPERVISOR_CALL, PEND_SV, SYSTICK] {
            enabled.set(exception, true);
        }
        Self {
            vector_table,
            enabled,
            active: none,
            pending: none,
            asserted: none,
            priorities: [0; 256],
            grouping: 0,
            has_event: false,
            pending_is_event: false,
        }
    }

    pub fn pending(&self) -> Exceptions {
        self.pending
    }

    /// A line that is held high keeps its interrupt pending until the handler runs.
    pub fn set_pending(&mut self, exception: Exception, pending: bool) {
        let pending = pending || self.asserted.has(exception) && !self.active.has(exception);
        self.has_event |= self.pending_is_event && pending && !self.pending.has(exception);
        self.pending.set(exception, pending);
    }

    pub fn pulse(&mut self, interrupt: u8) {
        self.set_pending(external(interrupt), true);
    }

    /// A rising edge makes the interrupt pending, and so does a line that is still high when its handler returns.
    pub fn set_line(&mut self, interrupt: u8, high: bool) {
        if high && !self.asserted.has(external(interrupt)) {
            self.pulse(interrupt);
        }
        self.asserted.set(external(interrupt), high);
    }

    pub fn activate(&mut self, exception: Exception) {
        self.active.set(exception, true);
        self.pending.set(exception, false);
        self.has_event = true;
    }

    pub fn deactivate(&mut self, exception: Exception) {
        self.active.set(exception, false);
        self.set_pending(exception, self.pending.has(exception));
        self.has_event = true;
    }

    fn priority(&self, exception: Exception) -> Priority {
        match exception {
            NMI => -2,
            HARD_FAULT => -1,
            _ => self.priorities[usize::from(exception)].into(),
        }
    }

    fn group(&self, priority: Priority) -> Priority {
        priority.min(priority.max(0) & !0 << (self.grouping + 1))
    }

    /// What it takes to preempt the exception.
    pub fn group_priority(&self, exception: Exception) -> Priority {
        self.group(self.priority(exception))
    }

    /// The priority that an exception must beat, were PRIMASK clear.
    pub fn priority_without_primask(&self, system: &SystemRegisters) -> Priority {
        let masked = match system.basepri {
            _ if system.faultmask => -1,
            0 => THREAD,
            basepri => basepri.into(),
        };
        self.group(self.active.iter().fold(masked, |least, exception| least.min(self.priority(exception))))
    }

    /// The priority that an exception must beat.
    pub fn execution_priority(&self, system: &SystemRegisters) -> Priority {
        self.priority_without_primask(system).min(if system.primask { 0 } else { THREAD })
    }

    /// Whether the exception is taken once it is pending.
    pub fn beats(&self, exception: Exception, priority: Priority) -> bool {
        self.enabled.has(exception) && self.group_priority(exception) < priority
    }

    /// Among equals the lowest number goes first.
    #[inline]
    pub fn most_urgent(&self) -> Option<Exception> {
        let waiting = Exceptions(std::array::from_fn(|word| self.pending.0[word] & self.enabled.0[word]));
        let rank = |exception| i32::from(self.priority(exception)) << 8 | i32::from(exception);
        (!waiting.is_empty()).then(|| waiting.iter().map(rank).fold(i32::MAX, i32::min) as Exception)
    }

    #[inline]
    pub fn preempting(&self, priority: Priority) -> Option<Exception> {
        self.most_urgent().filter(|exception| self.beats(*exception, priority))
    }
}
