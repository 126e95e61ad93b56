//! A map, and what is done to it.

use std::fmt;

use super::language::Language;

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
/// judge. It counts one run, that in the default style.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Summary {
    pub(super) run: usize,
    pub(super) refused: usize,
    pub(super) changed: usize,
    pub(super) modelled: usize,
    /// Items that took a comment past another item, and changed as well.
    pub(super) followed: usize,
    /// Items that were taken out of a printer's text and put back.
    pub(super) restored: usize,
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
