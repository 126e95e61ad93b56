//! A map, and what is done to it.

use std::fmt;

use super::Violation;
use super::invariants::check_case;
use super::violation::guarded;
use crate::{Changes, Edit, Error, Map, Patch};

const MAP_HEADING: &str = "--- map\n";

/// The text of a map, with that of an edits file or a patch.
///
/// `Arbitrary` makes up both. `Display` writes them under the headings `--- map` and `--- edits`
/// or `--- patch`, and [`parse`](Self::parse) reads that back.
///
/// ```
/// use dhmap::testing::Case;
///
/// let case = Case::patch("[1, /* two */ 2]", r#"{ "op": "remove", "path": "/0" }"#);
/// assert_eq!(case.check()?.changed(), 1);
/// assert_eq!(Case::parse(&case.to_string()), Some(case));
/// # Ok::<(), dhmap::testing::Violation>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Case {
    pub(super) map: String,
    pub(super) language: Language,
    pub(super) script: String,
}

/// What a case's script is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Edits,
    Patch,
}

impl Language {
    fn heading(self) -> &'static str {
        match self {
            Self::Edits => "\n--- edits\n",
            Self::Patch => "\n--- patch\n",
        }
    }

    pub(super) fn accepts(self, script: &str) -> bool {
        match self {
            Self::Edits => Edit::parse_list(script).is_ok(),
            Self::Patch => Patch::parse(script).is_ok(),
        }
    }

    pub(super) fn run(self, map: &mut Map, script: &str) -> Result<Changes, Error> {
        match self {
            Self::Edits => map.apply(Edit::parse_list(script)?),
            Self::Patch => map.document_mut().patch(&Patch::parse(script)?),
        }
    }
}

impl Case {
    /// A map, and an edits file for it.
    pub fn edits(map: impl Into<String>, edits: impl Into<String>) -> Self {
        Self { map: map.into(), language: Language::Edits, script: edits.into() }
    }

    /// Any document, and a JSON Patch for it.
    pub fn patch(map: impl Into<String>, patch: impl Into<String>) -> Self {
        Self { map: map.into(), language: Language::Patch, script: patch.into() }
    }

    /// Reads what `Display` writes. `None` if a heading is missing.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix(MAP_HEADING)?;
        [Language::Edits, Language::Patch].into_iter().find_map(|language| {
            let (map, script) = text.rsplit_once(language.heading())?;
            Some(Self { map: map.to_owned(), language, script: script.to_owned() })
        })
    }

    /// The text of the map.
    pub fn map(&self) -> &str {
        &self.map
    }

    /// The text of the edits file or the patch.
    pub fn script(&self) -> &str {
        &self.script
    }

    /// Runs the edits one at a time, in place and reopened, and as a batch, and checks every
    /// invariant. It goes on after a refusal. Where a text does not parse, there is nothing to run.
    ///
    /// # Errors
    /// The first violation.
    pub fn check(&self) -> Result<Summary, Violation> {
        guarded(|| check_case(self, &|map, script| self.language.run(map, script)))
            .map_err(|violation| violation.with_input(self.to_string()))
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{MAP_HEADING}{}{}{}", self.map, self.language.heading(), self.script)
    }
}

/// The same as `Display`, which is what a fuzzer then shows.
impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// How far the edits of a [`Case`] got. It tells a check that passed from one that had nothing to
/// judge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Summary {
    pub(super) run: usize,
    pub(super) refused: usize,
    pub(super) changed: usize,
    pub(super) modelled: usize,
}

impl Summary {
    /// How many edits or operations were run.
    pub fn run(self) -> usize {
        self.run
    }

    /// How many of them were refused.
    pub fn refused(self) -> usize {
        self.refused
    }

    /// How many changed the text.
    pub fn changed(self) -> usize {
        self.changed
    }

    /// How many the model judged. It has no opinion on a text with a repeated key, on a value that
    /// serde_json cannot hold, or on a fault that an edit may either mend or refuse.
    pub fn modelled(self) -> usize {
        self.modelled
    }
}
