//! The merge's invariants, over a fixed sample. `PROPTEST_CASES` gives a larger one, and
//! `PROPTEST_RNG_SEED` another.

use dhmap::testing::check_merge;

use crate::support::root;

/// How many conflicts each of some random merges has. `first` says which kind they are.
fn sample(first: u8) -> Vec<usize> {
    let cases = std::env::var("PROPTEST_CASES").map_or(200, |cases| cases.parse().unwrap());
    let start: u64 = std::env::var("PROPTEST_RNG_SEED").map_or(0, |seed| seed.parse().unwrap());
    let check = |case| {
        let seed = start << 32 | case;
        let mut bytes = vec![first; 1500];
        fastrand::Rng::with_seed(seed).fill(&mut bytes[1..]);
        check_merge(&bytes).unwrap_or_else(|violation| panic!("seed {seed}: {violation}"))
    };
    (0..cases).map(check).collect()
}

#[test]
fn edits_of_different_records_or_fields_merge_to_one_after_the_other() {
    let conflicts = sample(0);
    assert!(10 * conflicts.iter().filter(|count| **count > 0).count() < conflicts.len());
}

#[test]
fn any_edits_merge_or_conflict_soundly() {
    let conflicts = sample(1);
    let clean = conflicts.iter().filter(|count| **count == 0).count();
    assert!((conflicts.len() / 10..conflicts.len() * 9 / 10).contains(&clean), "{clean} are clean");
}

#[test]
fn moves_renames_tiles_and_runs_merge_to_what_their_edits_say() {
    let conflicts = sample(2);
    let clean = conflicts.iter().filter(|count| **count == 0).count();
    assert!((conflicts.len() / 2..conflicts.len() * 19 / 20).contains(&clean), "{clean} are clean");
}

#[test]
fn the_fuzzers_seeds_pass() {
    for entry in std::fs::read_dir(root().join("fuzz/seeds/merge")).unwrap() {
        check_merge(&std::fs::read(entry.unwrap().path()).unwrap()).unwrap();
    }
}
