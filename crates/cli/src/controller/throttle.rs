//! Spaces out the nudges that time out, for all Gateways together.
//!
//! A policy server that lacks its RBAC waits for ever on each list. The API server gives up on the
//! write, but the thread and the watch behind it stay until the permission is there. So the pauses
//! double without a limit, and a year of that costs some twenty threads.

use std::{collections::BTreeSet, time::Duration};

use gateway_cert_planner::ObjectName;
use parking_lot::Mutex;
use tokio::time::Instant;

/// A nudge that fails this late has timed out. Kubewarden's shortest useful time-out is no less.
const TIMEOUT: Duration = Duration::from_secs(2);
const FIRST_PAUSE: Duration = Duration::from_secs(15);
/// After this many time-outs in a row, the other Gateways wait too.
const MAX_STREAK: usize = 8;

#[derive(Default)]
pub struct Throttle(Mutex<Option<Outage>>);

struct Outage {
    /// Those whose latest nudge timed out. Others may need no kind that the policy server lacks.
    gateways: BTreeSet<ObjectName>,
    streak: usize,
    pause: Duration,
    next_attempt: Instant,
}

impl Throttle {
    /// Whether `gateway` may be nudged `now`.
    pub fn admits(&self, gateway: &ObjectName, now: Instant) -> bool {
        let mut outage = self.0.lock();
        let Some(outage) = outage.as_mut().filter(|it| it.affects(gateway)) else { return true };
        let is_due = now >= outage.next_attempt;
        if is_due {
            outage.pause *= 2;
            outage.next_attempt = now + outage.pause;
        }
        is_due
    }

    /// Notes a nudge that was `sent` then and has ended `now`. Tells whether it timed out.
    pub fn record(
        &self,
        gateway: &ObjectName,
        has_failed: bool,
        [sent, now]: [Instant; 2],
    ) -> bool {
        let mut outage = self.0.lock();
        let has_timed_out = has_failed && now - sent >= TIMEOUT;
        if has_timed_out {
            let outage = outage.get_or_insert_with(|| Outage {
                gateways: BTreeSet::new(),
                streak: 0,
                pause: FIRST_PAUSE,
                next_attempt: now + FIRST_PAUSE,
            });
            outage.gateways.insert(gateway.clone());
            outage.streak += 1;
        } else {
            outage.take_if(|it| it.gateways.contains(gateway));
            outage.iter_mut().for_each(|it| it.streak = 0);
        }
        has_timed_out
    }

    /// For a Gateway that has gone. It would never get the answer that
    /// ends the outage, and the next outage would start with this one's long pause.
    pub fn forget(&self, gateway: &ObjectName) {
        self.0
            .lock()
            .take_if(|outage| outage.gateways.remove(gateway) && outage.gateways.is_empty());
    }
}

impl Outage {
    fn affects(&self, gateway: &ObjectName) -> bool {
        self.streak >= MAX_STREAK || self.gateways.contains(gateway)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn gateway(number: u32) -> ObjectName {
        ObjectName::new("infra", &number.to_string())
    }

    /// Offers a nudge of each of `count` Gateways in turn, one a second, and counts those that are sent.
    fn time_out(throttle: &Throttle, start: Instant, count: u32, seconds: u32) -> usize {
        let is_sent = |&second: &u32| {
            let (id, now) = (gateway(second % count), start + SECOND * second);
            throttle.admits(&id, now) && throttle.record(&id, true, [now, now + TIMEOUT])
        };
        (0..seconds).filter(is_sent).count()
    }

    #[test]
    fn a_week_of_time_outs_on_200_gateways_costs_few_nudges() {
        let sent = time_out(&Throttle::default(), Instant::now(), 200, 7 * 24 * 3600);
        assert_eq!(sent, MAX_STREAK + 15);
    }

    #[test]
    fn a_nudge_that_is_refused_at_once_holds_up_none() {
        let (throttle, now) = (Throttle::default(), Instant::now());
        assert!(!throttle.record(&gateway(0), true, [now, now + SECOND]));
        assert!(throttle.admits(&gateway(0), now + SECOND));
    }

    #[test]
    fn another_gateways_success_neither_waits_nor_ends_the_pauses() {
        let (throttle, now) = (Throttle::default(), Instant::now());
        time_out(&throttle, now, 1, 1);
        assert!(throttle.admits(&gateway(1), now));
        throttle.record(&gateway(1), false, [now, now]);
        assert!(!throttle.admits(&gateway(0), now + SECOND));
    }

    #[test]
    fn an_outage_ends_with_its_last_gateway_and_the_next_starts_with_the_first_pause() {
        let (throttle, start) = (Throttle::default(), Instant::now());
        time_out(&throttle, start, 2, 3600);
        let now = start + SECOND * 3600;
        throttle.forget(&gateway(0));
        assert!(!throttle.admits(&gateway(1), now));
        throttle.forget(&gateway(1));
        throttle.record(&gateway(2), true, [now, now + TIMEOUT]);
        assert!(throttle.admits(&gateway(2), now + TIMEOUT + FIRST_PAUSE));
    }

    #[test]
    fn one_answer_to_a_gateway_that_timed_out_frees_all() {
        let (throttle, now) = (Throttle::default(), Instant::now());
        time_out(&throttle, now, 10, 10);
        assert!(!throttle.admits(&gateway(9), now + SECOND * 10));
        throttle.record(&gateway(0), false, [now, now + TIMEOUT]);
        assert!((0..10).all(|it| throttle.admits(&gateway(it), now + SECOND * 10)));
    }
}
