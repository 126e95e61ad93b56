//! The text of a case, mutated directly, which reaches what no generator thinks of.

#![no_main]

use dhmap::testing::Case;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|text: &str| -> Corpus {
    let Some(case) = Case::parse(text) else { return Corpus::Reject };
    let outcome = case.check();
    // Texts that do not parse are the business of the target `text`, and would crowd out the rest.
    let is_idle = outcome.as_ref().is_ok_and(|summary| summary.run() == 0);
    dhmap_fuzz::report(outcome);
    if is_idle { Corpus::Reject } else { Corpus::Keep }
});
