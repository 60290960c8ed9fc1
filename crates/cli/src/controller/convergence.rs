//! How long one Gateway has differed from its plan, and why.

use std::time::Duration;

use gateway_cert_planner::NotConvergedReason;
use tokio::time::Instant;

pub struct Convergence {
    patience: Duration,
    /// Since when it has made no progress, and the latest cause.
    behind: Option<(Instant, NotConvergedReason)>,
}

impl Convergence {
    pub fn new(patience: Duration) -> Self {
        Self { patience, behind: None }
    }

    /// Notes that the Gateway does not match a plan that was made for a change at `noticed`.
    pub fn fall_behind(&mut self, noticed: Instant, cause: NotConvergedReason) {
        let (_, known) = self.behind.get_or_insert_with(|| (noticed, cause.clone()));
        // An error's text may differ on each attempt, and each new text would be a new Event.
        if !matches!(
            (&*known, &cause),
            (NotConvergedReason::NudgeFailed(_), NotConvergedReason::NudgeFailed(_))
        ) {
            *known = cause;
        }
    }

    /// Notes that it matches, or is keeping up with a plan that moves. Gives when it fell behind.
    pub fn catch_up(&mut self) -> Option<Instant> {
        self.behind.take().map(|(since, _)| since)
    }

    /// When to report it, if it is behind.
    pub fn deadline(&self) -> Option<Instant> {
        self.behind.as_ref().map(|(since, _)| *since + self.patience)
    }

    /// What to report at `now`.
    pub fn overdue(&self, now: Instant) -> Option<&NotConvergedReason> {
        let (_, cause) = self.behind.as_ref()?;
        (self.deadline()? <= now).then_some(cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_mins(1);

    #[test]
    fn patience_runs_from_the_first_miss_and_starts_over_after_progress() {
        let (start, mut convergence) = (Instant::now(), Convergence::new(PATIENCE));
        convergence.fall_behind(start, NotConvergedReason::NudgeIgnored);
        convergence.fall_behind(start + PATIENCE / 2, NotConvergedReason::MonitorMode);
        assert_eq!(convergence.overdue(start + PATIENCE / 2), None);
        assert_eq!(convergence.overdue(start + PATIENCE), Some(&NotConvergedReason::MonitorMode));

        assert_eq!(convergence.catch_up(), Some(start));
        convergence.fall_behind(start + PATIENCE, NotConvergedReason::NudgeIgnored);
        assert_eq!(convergence.overdue(start + PATIENCE), None);
    }

    #[test]
    fn a_run_of_errors_is_reported_by_its_first() {
        let (start, mut convergence) = (Instant::now(), Convergence::new(PATIENCE));
        let failed =
            |port| NotConvergedReason::NudgeFailed(format!("reset by peer, on port {port}"));
        convergence.fall_behind(start, failed(40001));
        convergence.fall_behind(start, failed(40002));
        assert_eq!(convergence.overdue(start + PATIENCE), Some(&failed(40001)));
    }
}
