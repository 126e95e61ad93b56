//! The size and the seed of each random sample.
//!
//! Both are fixed, so every run tries the same cases. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` give
//! others, as `.ci/long` does.

use std::ops::Range;

use proptest::test_runner::{Config, RngSeed};

fn setting(name: &str) -> Option<u32> {
    Some(std::env::var(name).ok()?.parse().expect(name))
}

/// For a test whose cases proptest draws.
pub(crate) fn config(cases: u32, seed: u32) -> Config {
    Config {
        cases: setting("PROPTEST_CASES").unwrap_or(cases),
        rng_seed: RngSeed::Fixed(setting("PROPTEST_RNG_SEED").unwrap_or(seed).into()),
        failure_persistence: None,
        ..Config::default()
    }
}

/// For a test that makes each case from a seed of its own.
pub(crate) fn seeds(cases: u32) -> Range<u64> {
    let first = u64::from(setting("PROPTEST_RNG_SEED").unwrap_or(0)) << 32;
    first..first + u64::from(setting("PROPTEST_CASES").unwrap_or(cases))
}

/// Tells `.ci/long` how much a test has judged.
pub(crate) fn report(count: usize, what: &str) {
    println!("\njudged {count} {what}");
}
