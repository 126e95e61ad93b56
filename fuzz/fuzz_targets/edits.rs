//! Generated maps and collider edits.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| dhmap_fuzz::generated(0, data));
