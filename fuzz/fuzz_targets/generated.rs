//! Generated maps, with collider edits or patches.

#![no_main]

libfuzzer_sys::fuzz_target!(|case: dhmap::testing::Case| dhmap_fuzz::report(case.check()));
