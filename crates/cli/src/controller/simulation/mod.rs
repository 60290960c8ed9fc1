//! Policy, companion and API server together, one request or watch event at a time, in an order
//! that a seed decides.
//!
//! The planner and the companion's cache and reconciler are the real ones. The API server and the
//! policy server's caches are models, and so is the clock.

mod companion;
mod continuity;
mod people;
mod policy;
mod rules;
mod server;

use std::{collections::BTreeMap, env, thread};

use fastrand::Rng;
use gateway_cert_planner::{Kind, ObjectName};
use serde_json::Value;

use super::watch;
use companion::Companion;
use continuity::Sightings;
use policy::Replica;
use server::Server;

/// How many steps each storm of a seed has. In a long one, later changes cover up for a lost one.
const STORMS: [u64; 8] = [200, 50, 50, 300, 100, 50, 200, 50];
/// Many times what a rest takes.
const PATIENCE: usize = 5000;

type Step = fn(&mut Simulation);

struct Simulation {
    seed: u64,
    rng: Rng,
    server: Server,
    replicas: [Replica; 2],
    companion: Companion,
    /// What people have deleted, and will create again.
    backup: Vec<(Kind, ObjectName, Value)>,
    /// The namespace in which a quota refuses new grants.
    out_of_quota: Option<&'static str>,
    sightings: Sightings,
    /// Whether things go wrong.
    is_stormy: bool,
    /// What has happened, for whoever reads a failure.
    trace: Vec<String>,
    /// How often each thing worth testing came about.
    met: BTreeMap<&'static str, u64>,
}

#[test]
fn no_rule_is_broken_in_a_storm_and_after_it_the_cluster_reaches_the_plan_and_is_silent() {
    let number = |name, default| env::var(name).map_or(default, |it| it.parse::<u64>().unwrap());
    let (first, steps) = (number("SIMULATION_SEED", 0), number("SIMULATION_STEPS", 20_000));
    let mut met = BTreeMap::<_, u64>::new();
    for seed in first..first + steps.div_ceil(STORMS.iter().sum()) {
        let mut simulation = Simulation::new(seed);
        for length in STORMS {
            simulation.storm(length);
            simulation.rest();
        }
        for (what, count) in &simulation.met {
            *met.entry(*what).or_default() += count;
        }
    }
    println!("{met:#?}");
    for what in rules::WORTH_MEETING {
        assert!(met.contains_key(what), "no seed came to this: {what}");
    }
}

fn kinds() -> impl Iterator<Item = Kind> {
    [Kind::POLICY]
        .into_iter()
        .chain(watch::REQUIRED)
        .chain(watch::optional())
        .chain([Kind::SERVICE])
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let mut simulation = Self {
            seed,
            rng: Rng::with_seed(seed),
            server: Server::default(),
            replicas: Default::default(),
            companion: Companion::default(),
            backup: Vec::new(),
            out_of_quota: None,
            sightings: Sightings::default(),
            is_stormy: false,
            trace: Vec::new(),
            met: BTreeMap::new(),
        };
        simulation.install();
        simulation.rest();
        simulation
    }

    fn storm(&mut self, length: u64) {
        self.is_stormy = true;
        // An even mix would hardly ever let one part get far ahead of another, or one kind of edit
        // go on undisturbed.
        let edits = [(); 3].map(|()| (self.pick(&people::EDITS), 5));
        let others: [(Step, _); 8] = [
            (Self::feed_policy, 16),
            (Self::feed_companion, 24),
            (Self::work, 64),
            (Self::collect_garbage, 2),
            (Self::restart, 3),
            (Self::issue, 12),
            (Self::restore, 4),
            (Self::wait, 3),
        ];
        let weighted = |(step, most)| vec![step; self.rng.usize(1..=most)];
        let bag: Vec<_> = edits.into_iter().chain(others).flat_map(weighted).collect();
        self.break_watch();
        for _ in 0..length {
            self.pick(&bag)(self);
        }
        (self.is_stormy, self.out_of_quota) = (false, None);
    }

    fn rest(&mut self) {
        self.trace.push("The faults and the edits stop".into());
        self.run_until_idle();
        rules::at_rest(&self.server.objects, &mut self.met);

        let writes = |it: &Self| (it.server.objects.revision, it.companion.requests);
        let (before, told) = (writes(self), self.companion.events.len());
        self.restart_companion();
        self.run_until_idle();
        assert_eq!(before, writes(self), "a new companion found something to write");
        let repeated = &self.companion.events[told..];
        assert!(repeated.is_empty(), "a new companion found something to report: {repeated:#?}");
    }

    /// The caches still lag, but only for a while, and each grace period ends.
    fn run_until_idle(&mut self) {
        for _ in 0..PATIENCE {
            let server = &self.server;
            let due: [(bool, Step); 4] = [
                (self.replicas.iter().any(|it| it.watch.lags(server)), Self::feed_policy),
                (self.companion.lags(server), Self::feed_companion),
                (self.companion.has_work_at(server.objects.now()), Self::work),
                (server.objects.garbage().is_some(), Self::collect_garbage),
            ];
            let due: Vec<_> = due.into_iter().filter_map(|(is, step)| is.then_some(step)).collect();
            match self.rng.choice(due) {
                Some(step) => step(self),
                None if self.companion.next_end().is_some() => self.wait(),
                None => return,
            }
        }
        panic!("it never comes to rest");
    }

    fn collect_garbage(&mut self) {
        if let Some((kind, id)) = self.server.objects.garbage() {
            self.trace.push(format!("{} {} is collected", kind.name, id.as_str()));
            self.server.delete(kind, &id);
        }
    }

    fn restart(&mut self) {
        match self.rng.u8(..4) {
            0 => self.restart_policy(),
            1 => self.restart_companion(),
            _ => self.break_watch(),
        }
    }

    /// One time in `odds`, and only in a storm.
    fn goes_wrong(&mut self, odds: u8) -> bool {
        self.is_stormy && self.rng.u8(..odds) == 0
    }

    fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        self.rng.choice(all).unwrap().clone()
    }

    fn meet(&mut self, what: &'static str) {
        *self.met.entry(what).or_default() += 1;
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        if thread::panicking() {
            let latest = &self.trace[self.trace.len().saturating_sub(300)..];
            eprintln!("{}\nThat was SIMULATION_SEED={}.", latest.join("\n"), self.seed);
        }
    }
}
