//! Invariants and generators for fuzzers, behind the feature `testing`.
//!
//! A [`Case`] is a map with edits or a patch. [`Case::check`] runs it in each style and holds the result
//! to every [`Invariant`], one of which is that it means what a separate model over
//! `serde_json::Value` says. [`check_bytes`] and [`check_text`] judge the reading of any input.
//! A whole fuzz target is:
//!
//! ```text
//! libfuzzer_sys::fuzz_target!(|case: dhmap::testing::Case| {
//!     case.check().unwrap();
//! });
//! ```
//!
//! Edits can be made up for a map of your own, too:
//!
//! ```
//! use dhmap::testing::{Case, Unstructured};
//!
//! let map = r#"{ "$type": "boxBrush", "name": "pier" /* the old one */ }"#;
//! let mut data = Unstructured::new(b"whatever bytes the fuzzer came up with");
//! Case::arbitrary_edits(map, &mut data).check()?;
//! # Ok::<(), dhmap::testing::Violation>(())
//! ```
//!
//! Which case a run of bytes generates may change with any release. To keep a case, keep its text.

mod case;
mod generate;
mod invariants;
mod language;
mod merge;
mod model;
mod printer;
mod reading;
mod violation;

pub use arbitrary::{Arbitrary, Unstructured};
pub use case::{Case, Summary};
pub use generate::StyledMap;
pub use invariants::{check_bytes, check_text};
pub use merge::check_merge;
pub use violation::{Invariant, Violation};
