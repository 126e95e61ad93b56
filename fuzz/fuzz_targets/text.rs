//! Any bytes: decoding, the tree, the outline, and serde_json as a second opinion.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| dhmap_fuzz::report(dhmap::testing::check_bytes(data)));
