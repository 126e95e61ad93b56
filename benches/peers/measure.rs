//! Time and peak memory. The report is ratios between contenders, which criterion and divan do not
//! hand back, so the clock is read here.

use std::ffi::OsStr;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

/// In one turn, work is repeated for about this long.
const TURN: Duration = Duration::from_millis(300);
/// The first runs pay for fresh memory, so slow work is repeated too, unless it is very slow.
const FEWEST_RUNS: usize = 3;
const LONGEST_TURN: Duration = Duration::from_secs(3);
const ROUNDS: usize = 5;
/// No round starts after this long.
const PATIENCE: Duration = Duration::from_secs(15);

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
    let limit = |runs| if runs < FEWEST_RUNS { LONGEST_TURN } else { TURN };
    for _ in (0..).take_while(|&runs| began.elapsed() < limit(runs)) {
        let input = setup();
        let start = Instant::now();
        let result = black_box(work(black_box(input)));
        least = least.min(start.elapsed());
        drop(result);
    }
    least.as_secs_f64()
}

/// One run of `dhmap`.
pub(crate) struct Run {
    /// In seconds.
    pub(crate) time: f64,
    /// The most that was resident, in bytes.
    pub(crate) memory: f64,
    /// What it said, if it failed.
    pub(crate) failure: Option<String>,
}

pub(crate) fn run_dhmap(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
    run(Command::new(env!("CARGO_BIN_EXE_dhmap")).args(arguments))
}

/// A child's peak memory starts from its parent's, so a fresh copy of this program stands between.
pub(crate) fn run(command: &Command) -> Run {
    let mut gauge = this_program();
    gauge.arg(AS_GAUGE).arg(command.get_program()).args(command.get_args());
    let output = gauge.output().expect("the gauge starts");
    let report = String::from_utf8_lossy(&output.stdout);
    let mut numbers = report.split_whitespace().filter_map(|number| number.parse().ok());
    let [time, memory] = [(); 2].map(|()| numbers.next().expect("the gauge prints two numbers"));
    let failure =
        (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into());
    Run { time, memory, failure }
}

/// Runs `dhmap` with these words in a folder, and returns its exit status.
pub(crate) fn dhmap_in(folder: &Path, words: &str) -> Option<i32> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dhmap"));
    command.args(words.split(' ')).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    command.status().expect("dhmap runs").code()
}

pub(crate) fn gauge() {
    let start = Instant::now();
    let mut command = Command::new(std::env::args_os().nth(2).expect("a program is named"));
    command.args(std::env::args_os().skip(3)).stdout(Stdio::null());
    let usage = command.spawn().and_then(|mut child| child.wait4()).expect("dhmap runs");
    println!("{} {}", start.elapsed().as_secs_f64(), usage.rusage.maxrss);
    std::process::exit(usage.status.code().expect("dhmap is not killed"));
}

pub(crate) fn megabytes(bytes: f64) -> String {
    format!("{} MB", figure(bytes / 1e6))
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

fn figure(number: f64) -> String {
    let decimals = usize::from(number < 10.0) + usize::from(number < 100.0);
    format!("{number:.decimals$}")
}
