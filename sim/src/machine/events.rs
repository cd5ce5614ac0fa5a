//! What devices will do by themselves, and when.

use super::devices::DeviceNumber;
use super::nvic::Exception;

/// In this cycle the device must be woken, and will ask for the exception.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    pub cycle: u64,
    pub device: DeviceNumber,
    pub raises: Exception,
}

/// The earliest first. A device has at most one.
#[derive(Default)]
pub struct Events(Vec<Event>);

impl Events {
    pub fn replace(&mut self, device: DeviceNumber, event: Option<Event>) {
        self.0.retain(|event| event.device != device);
        self.0.extend(event);
        self.0.sort_unstable();
    }

    #[inline]
    pub fn take_due(&mut self, now: u64) -> Option<Event> {
        self.0.first().is_some_and(|event| event.cycle <= now).then(|| self.0.remove(0))
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &Event> {
        self.0.iter()
    }
}
