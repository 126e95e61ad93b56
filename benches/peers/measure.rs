//! Time and peak memory. The report is ratios between contenders, which criterion and divan do not
//! hand back, so the clock is read here.

use std::ffi::OsStr;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

/// In one turn, work is repeated for about this long.
const TURN: Duration = Duration::from_millis(800);
/// The first runs pay for fresh memory, so slow work is repeated too.
const FEWEST_RUNS: usize = 3;
const ROUNDS: usize = 5;
/// No round starts after this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// Holds a contender's index while this program runs for one turn.
const WHOSE_TURN: &str = "DHMAP_BENCH_TURN";

/// The first argument of this program when it runs only to measure another.
pub(crate) const AS_GAUGE: &str = "--gauge";

/// The least time of each contender. They take turns, so that a slow spell of the machine falls on
/// all of them. Such a spell only ever adds time, which is why the least counts.
///
/// For each turn the row is started again in a new process, which ends here, so that no contender
/// gains or loses by the heap that another left. A row can therefore call this only once.
pub(crate) fn in_turns<const N: usize>(contenders: [&dyn Fn() -> f64; N]) -> [f64; N] {
    if let Ok(index) = std::env::var(WHOSE_TURN) {
        print!("{}", contenders[index.parse::<usize>().expect("an index")]());
        std::process::exit(0);
    }
    let (began, mut least) = (Instant::now(), [f64::INFINITY; N]);
    for _ in (0..ROUNDS).take_while(|_| began.elapsed() < PATIENCE) {
        for (index, least) in least.iter_mut().enumerate() {
            *least = least.min(turn(index));
        }
    }
    least
}

pub(crate) fn this_program() -> Command {
    Command::new(std::env::current_exe().expect("the benchmark knows its path"))
}

fn turn(contender: usize) -> f64 {
    let mut command = this_program();
    command.args(std::env::args_os().skip(1)).env(WHOSE_TURN, contender.to_string());
    let output = command.stderr(Stdio::inherit()).output().expect("a turn starts");
    String::from_utf8_lossy(&output.stdout).parse().expect("a turn prints its time")
}

/// The least time of `work` in one turn, in seconds. Dropping its result is not timed.
pub(crate) fn time<R>(mut work: impl FnMut() -> R) -> f64 {
    time_with(|| (), |()| work())
}

/// As [`time`], with a `setup` before each run that is not timed either.
pub(crate) fn time_with<S, R>(mut setup: impl FnMut() -> S, mut work: impl FnMut(S) -> R) -> f64 {
    let (began, mut least) = (Instant::now(), Duration::MAX);
    for _ in (0..).take_while(|&runs| runs < FEWEST_RUNS || began.elapsed() < TURN) {
        let input = setup();
        let start = Instant::now();
        let result = black_box(work(black_box(input)));
        least = least.min(start.elapsed());
        drop(result);
    }
    least.as_secs_f64()
}

/// Runs `dhmap`, and returns its time in seconds and its peak resident memory in bytes.
///
/// A child's peak starts from its parent's, so a fresh copy of this program stands between.
pub(crate) fn run_dhmap(arguments: &[&dyn AsRef<OsStr>]) -> (f64, f64) {
    let output = this_program().arg(AS_GAUGE).args(arguments).output().expect("the gauge starts");
    let report = String::from_utf8_lossy(&output.stdout);
    let numbers: Vec<f64> =
        report.split_whitespace().filter_map(|number| number.parse().ok()).collect();
    assert!(numbers.len() == 2, "dhmap failed: {}", String::from_utf8_lossy(&output.stderr));
    (numbers[0], numbers[1])
}

/// Runs `dhmap` with these words in a folder, and returns its exit status.
pub(crate) fn dhmap_in(folder: &Path, words: &str) -> Option<i32> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dhmap"));
    command.args(words.split(' ')).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    command.status().expect("dhmap runs").code()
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
