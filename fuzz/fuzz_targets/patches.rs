//! Generated documents and patches.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| dhmap_fuzz::generated(1, data));
