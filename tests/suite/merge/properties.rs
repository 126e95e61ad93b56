//! The merge's invariants, over a fixed sample in both styles.

use dhmap::testing::check_merge;

use crate::sample;
use crate::support::root;

/// How many conflicts each of some random merges of one kind has.
fn conflicts(kind: u8) -> Vec<usize> {
    let check = |seed: u64| {
        let mut bytes = vec![kind + 3 * (seed % 2) as u8; 1500];
        fastrand::Rng::with_seed(seed).fill(&mut bytes[1..]);
        check_merge(&bytes).unwrap_or_else(|violation| panic!("seed {seed}: {violation}"))
    };
    let all = Vec::from_iter(sample::seeds(200).map(check));
    sample::report(all.len(), "merges");
    all
}

#[test]
fn edits_of_different_records_or_fields_merge_to_one_after_the_other() {
    let conflicts = conflicts(0);
    assert!(10 * conflicts.iter().filter(|count| **count > 0).count() < conflicts.len());
}

#[test]
fn any_edits_merge_or_conflict_soundly() {
    let conflicts = conflicts(1);
    let clean = conflicts.iter().filter(|count| **count == 0).count();
    assert!((conflicts.len() / 10..conflicts.len() * 9 / 10).contains(&clean), "{clean} are clean");
}

#[test]
fn moves_renames_tiles_and_runs_merge_to_what_their_edits_say() {
    let conflicts = conflicts(2);
    let clean = conflicts.iter().filter(|count| **count == 0).count();
    assert!((conflicts.len() / 2..conflicts.len() * 19 / 20).contains(&clean), "{clean} are clean");
}

#[test]
fn the_fuzzers_seeds_pass() {
    for entry in std::fs::read_dir(root().join("fuzz/seeds/merge")).unwrap() {
        check_merge(&std::fs::read(entry.unwrap().path()).unwrap()).unwrap();
    }
}
