//! Merges three versions of a map, or of any JSONC, by what they mean.
//!
//! ```
//! use dhmap::merge::{Merge, Side};
//!
//! let base   = r#"{ "fog": 1, "sky": 1 }"#;
//! let ours   = r#"{ "fog": 2, "sky": 1, "wind": 4 }"#;
//! let theirs = r#"{ "fog": 3, "sky": 2.50 } // dusk"#;
//!
//! let mut merge = Merge::new(base, ours, theirs);
//! let fog = &merge.conflicts()[0];
//! assert_eq!((fog.pointer(), fog.theirs()), ("/fog", Some(&3.into())));
//! assert!(merge.text()?.starts_with("<<<<<<< ours\n"));
//!
//! merge.settle(0, Side::Ours)?;
//! assert!(merge.is_clean());
//! assert_eq!(merge.text()?, r#"{ "fog": 2, "sky": 2.50, "wind": 4 } // dusk"#);
//! # Ok::<(), dhmap::Error>(())
//! ```
//!
//! `docs/merging.md` has the rules, and `docs/architecture.md` says how the files here work together.

mod arrange;
mod assemble;
mod by_lines;
mod by_meaning;
mod compare;
mod conflict;
mod decide;
mod errors;
mod gap;
mod grid;
mod line_endings;
mod line_up;
mod markers;
mod method;
mod moves;
mod plan;
mod rows;
mod ties;
mod versions;

use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeStruct, Serializer};

pub use self::conflict::{Conflict, ConflictKind};
use self::line_endings::LineEndings;
use self::markers::Markers;
use self::method::Resolution;
pub use self::versions::Side;
use self::versions::Versions;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::map::Layout;
use crate::style::Style;

const NAMES: [&str; 3] = ["base", "ours", "theirs"];

/// The text if we win every conflict, and if they do.
type Outcomes = [Arc<String>; 2];

/// What differs between one use of the merge and another.
#[derive(Debug, Clone)]
pub(crate) struct Rules {
    pub(crate) layout: Arc<Layout>,
    /// How the gaps are laid out that neither side wrote, as between two additions.
    pub(crate) style: Style,
}

/// Our changes and theirs, made to the version that both started from.
///
/// There is always a result. Texts that cannot be merged by meaning are merged by lines, with a
/// [warning](Self::warnings).
#[derive(Clone)]
pub struct Merge {
    resolution: Resolution,
    base: Arc<String>,
    endings: LineEndings,
    markers: Markers,
}

impl Merge {
    /// Merges with the default [`Style`] and [`Layout`]. An empty `base` means that both sides
    /// added the file.
    pub fn new(
        base: impl Into<String>,
        ours: impl Into<String>,
        theirs: impl Into<String>,
    ) -> Self {
        Self::new_with(base, ours, theirs, Style::default(), Layout::default())
    }

    /// As [`new`](Self::new), with a style for what neither side wrote, such as the comma between
    /// two additions, and for maps whose structure has other names.
    pub fn new_with(
        base: impl Into<String>,
        ours: impl Into<String>,
        theirs: impl Into<String>,
        style: Style,
        layout: impl Into<Arc<Layout>>,
    ) -> Self {
        Self::by(
            &Rules { layout: layout.into(), style },
            [base.into(), ours.into(), theirs.into()].map(Arc::new),
        )
    }

    /// Makes each marker this many characters long, up to 1,000. As in git, 0 stands for the usual 7.
    #[must_use]
    pub fn with_marker_size(mut self, size: usize) -> Self {
        self.markers.size = size;
        self
    }

    /// Names the sides on the markers, in place of `ours` and `theirs`.
    #[must_use]
    pub fn with_labels(mut self, ours: impl Into<String>, theirs: impl Into<String>) -> Self {
        self.markers.labels = [ours.into(), theirs.into()];
        self
    }

    /// Shows the base's lines in each conflict too, under this label, as git's style `diff3` does.
    #[must_use]
    pub fn with_base_shown(mut self, label: impl Into<String>) -> Self {
        self.markers.base_label = Some(label.into());
        self
    }

    /// The merged text. Each conflict that is not settled stands between git's markers.
    ///
    /// # Errors
    /// [`Code::ReadBack`] if a text in which each side wins some conflicts fails its own check,
    /// which is a bug.
    pub fn text(&self) -> Result<String, Error> {
        let ours = self.outcome(Side::Ours)?;
        if self.is_clean() {
            return Ok(ours);
        }
        Ok(self
            .markers
            .around([&self.base, &ours, &self.outcome(Side::Theirs)?], self.endings.newline))
    }

    /// Whether every conflict, if there is any, has been settled.
    pub fn is_clean(&self) -> bool {
        self.conflicts().iter().all(|conflict| conflict.settled.is_some())
    }

    /// Every conflict. One that is settled keeps its index.
    pub fn conflicts(&self) -> &[Conflict] {
        &self.resolution.conflicts
    }

    /// Lets one side win the conflict with this index. It can be settled anew.
    ///
    /// A text in which each side wins some conflicts is not checked for new errors.
    ///
    /// # Errors
    /// [`Code::NotFound`] if there is no such conflict.
    pub fn settle(&mut self, index: usize, side: Side) -> Result<(), Error> {
        let missing =
            || Diagnostic::new(Code::NotFound, format!("the merge has no conflict {index}"));
        self.resolution.conflicts.get_mut(index).ok_or_else(missing)?.settled = Some(side);
        Ok(())
    }

    /// Lets one side win every conflict that is not settled yet.
    pub fn settle_all(&mut self, side: Side) {
        self.settle_where(|_| true, side);
    }

    pub(crate) fn settle_where(&mut self, is_meant: impl Fn(&Conflict) -> bool, side: Side) {
        for conflict in self.resolution.conflicts.iter_mut().filter(|it| is_meant(it)) {
            conflict.settled.get_or_insert(side);
        }
    }

    /// The text in which one side wins all conflicts that are open.
    pub(crate) fn outcome(&self, open: Side) -> Result<String, Error> {
        let winner = |index: usize| self.conflicts()[index].settled.unwrap_or(open);
        Ok(self.endings.finish(&self.resolution.text(&winner, open)?))
    }

    /// A [`Code::LineMerge`] that says why, if the texts were merged by lines. Or else the warnings
    /// of [`Map::check`](crate::Map::check) that the result has and neither side does.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.resolution.warnings
    }

    /// Merges the base, ours and theirs.
    pub(crate) fn by(rules: &Rules, texts: [Arc<String>; 3]) -> Self {
        Self::in_one_form(texts, |texts| Resolution::of(texts, rules))
    }

    /// Merges only their lines, and warns `why`.
    #[cfg(feature = "cli")]
    pub(crate) fn by_lines(rules: &Rules, texts: [Arc<String>; 3], why: &str) -> Self {
        Self::in_one_form(texts, |texts| Resolution::by_lines(texts, rules, why))
    }

    fn in_one_form(
        texts: [Arc<String>; 3],
        merge: impl FnOnce(&Versions<Arc<String>>) -> Resolution,
    ) -> Self {
        let mut texts = texts.into();
        let endings = LineEndings::impose(&mut texts);
        Self { resolution: merge(&texts), base: texts.base, endings, markers: Markers::default() }
    }
}

impl fmt::Debug for Merge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut merge = f.debug_struct("Merge");
        merge.field("conflicts", &self.conflicts()).field("warnings", &self.warnings());
        merge.finish_non_exhaustive()
    }
}

/// An object with `clean`, `conflicts` and `diagnostics`, which are the warnings.
impl Serialize for Merge {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Merge", 3)?;
        object.serialize_field("clean", &self.is_clean())?;
        object.serialize_field("conflicts", self.conflicts())?;
        object.serialize_field("diagnostics", self.warnings())?;
        object.end()
    }
}
