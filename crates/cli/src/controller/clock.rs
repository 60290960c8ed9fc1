//! The time of day, for grace periods.

use std::time::SystemTime;

use tokio::time::Instant;

/// Reads the system's clock only once, so that setting that forward ends no grace period.
pub struct Clock(SystemTime, Instant);

impl Clock {
    pub fn start() -> Self {
        Self(SystemTime::now(), Instant::now())
    }

    pub fn now(&self) -> SystemTime {
        self.0 + self.1.elapsed()
    }

    pub fn instant_of(&self, time: SystemTime) -> Instant {
        self.1 + time.duration_since(self.0).unwrap_or_default()
    }
}
