//! Two sides of a generated map, merged.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| dhmap_fuzz::report(dhmap::testing::check_merge(data)));
