//! Time and peak memory. The report is ratios between contenders, which criterion and divan do not
//! hand back, so the clock is read here.

use std::ffi::OsStr;
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

/// Work is repeated for about this long, and at least `FEWEST_RUNS` times unless it is very slow.
const BUDGET: Duration = Duration::from_millis(1500);
const PATIENCE: Duration = Duration::from_secs(8);
const FEWEST_RUNS: usize = 7;

/// The first argument of this program when it runs only to measure another.
pub(crate) const AS_GAUGE: &str = "--gauge";

/// The median time of `work`, in seconds. Dropping its result is not timed.
pub(crate) fn time<R>(mut work: impl FnMut() -> R) -> f64 {
    time_with(|| (), |()| work())
}

/// As [`time`], with a `setup` before each run that is not timed either.
pub(crate) fn time_with<S, R>(mut setup: impl FnMut() -> S, mut work: impl FnMut(S) -> R) -> f64 {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.is_empty()
        || began.elapsed() < if times.len() < FEWEST_RUNS { PATIENCE } else { BUDGET }
    {
        let input = setup();
        let start = Instant::now();
        let result = black_box(work(black_box(input)));
        times.push(start.elapsed());
        drop(result);
    }
    times.sort();
    times[times.len() / 2].as_secs_f64()
}

/// Runs `dhmap`, and returns its time in seconds and its peak resident memory in bytes.
///
/// A child's peak starts from its parent's, so a fresh copy of this program stands between.
pub(crate) fn run_dhmap(arguments: &[&dyn AsRef<OsStr>]) -> (f64, f64) {
    let this = std::env::current_exe().expect("the benchmark knows its path");
    let output =
        Command::new(this).arg(AS_GAUGE).args(arguments).output().expect("the gauge starts");
    let report = String::from_utf8_lossy(&output.stdout);
    let numbers: Vec<f64> =
        report.split_whitespace().filter_map(|number| number.parse().ok()).collect();
    assert!(numbers.len() == 2, "dhmap failed: {}", String::from_utf8_lossy(&output.stderr));
    (numbers[0], numbers[1])
}

pub(crate) fn gauge() {
    let start = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_dhmap"));
    command.args(std::env::args_os().skip(2)).stdout(Stdio::null());
    let usage = command.spawn().and_then(|mut child| child.wait4()).expect("dhmap runs");
    if usage.status.success() {
        println!("{} {}", start.elapsed().as_secs_f64(), usage.rusage.maxrss);
    }
}

/// Three significant digits, in a unit that suits.
pub(crate) fn seconds(time: f64) -> String {
    match time {
        1.0.. => format!("{} s", figure(time)),
        0.001.. => format!("{} ms", figure(time * 1e3)),
        _ => format!("{} µs", figure(time * 1e6)),
    }
}

pub(crate) fn ratio(over: f64, under: f64) -> String {
    format!("{}×", figure(over / under))
}

pub(crate) fn figure(number: f64) -> String {
    let decimals = usize::from(number < 10.0) + usize::from(number < 100.0);
    format!("{number:.decimals$}")
}
