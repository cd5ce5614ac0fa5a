//! Passes on to the timing what firmware does to its clock and its flash controller.

use super::Simulation;
use crate::timing::Pipeline;

impl<P: Pipeline> Simulation<P> {
    #[inline(always)]
    pub(super) fn follow_speed(&mut self) {
        let Some([old, new]) = self.machine.take_change_of_speed(self.meter.instruments.hierarchy.now) else { return };
        self.meter.clock = self.meter.clock.and(Some(self.machine.host.clock));
        if new.flash != old.flash {
            self.meter.pipeline.set_flash_mode(new.flash);
            self.meter.instruments.hierarchy.set_flash_mode(new.flash);
            self.jit.iter_mut().for_each(|jit| jit.time_afresh(&mut self.meter));
        }
    }
}
