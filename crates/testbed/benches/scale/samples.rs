//! Times and memory, and the tables that show them.

use std::{
    fs,
    thread::sleep,
    time::{Duration, Instant},
};

use gateway_cert_testbed::rig::process::Process;

#[derive(Default)]
pub struct Samples(Vec<Duration>);

/// Runs the `contenders` by turns, each starting a round as often as any other, so that a machine
/// that slows down does so for all. The first round only warms up.
pub fn interleave<const N: usize>(
    rounds: usize,
    mut run: impl FnMut(usize) -> Duration,
) -> [Samples; N] {
    let mut all = [(); N].map(|()| Samples::default());
    for round in 0..=rounds {
        for contender in (0..N).map(|turn| (round + turn) % N) {
            let time = run(contender);
            all[contender].0.extend((round > 0).then_some(time));
        }
    }
    all
}

pub fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

impl Samples {
    pub fn push(&mut self, time: Duration) {
        self.0.push(time);
    }

    /// In milliseconds, by nearest rank: with under 100 samples, the 99th is the slowest.
    pub fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort();
        milliseconds(sorted[(sorted.len() * percent).div_ceil(100) - 1])
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    /// `p50 / p99`
    pub fn cell(&self) -> String {
        format!("{:.1} / {:.1}", self.median(), self.percentile(99))
    }

    pub fn over(&self, other: &Self) -> String {
        format!("{:.2}", self.median() / other.median())
    }
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

#[expect(clippy::cast_precision_loss, reason = "no memory is that large")]
pub fn mebibytes(bytes: usize) -> f64 {
    bytes as f64 / 1024.0 / 1024.0
}

/// The most that `process` has had resident, in MiB. Only Linux tells.
pub fn peak_memory(process: &Process) -> String {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    let kibibytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    (kibibytes.parse::<usize>().unwrap() / 1024).to_string()
}

/// The CPU time that `process` has had so far, in steps of 10 ms.
pub fn cpu_time(process: &Process) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{}/stat", process.id())).unwrap();
    let user_and_system = stat.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(2);
    Duration::from_millis(10 * user_and_system.map(|it| it.parse::<u64>().unwrap()).sum::<u64>())
}

/// Gives the CPU time of `process` once that has hardly grown for a while.
pub fn await_idle(process: &Process) -> Duration {
    loop {
        let before = cpu_time(process);
        sleep(Duration::from_secs(2));
        let now = cpu_time(process);
        if now <= before + Duration::from_millis(10) {
            return now;
        }
    }
}

pub fn heading(titles: &[&str]) {
    println!("\n| {} |\n|{}", titles.join(" | "), "---|".repeat(titles.len()));
}

pub fn row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}
