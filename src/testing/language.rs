//! The two kinds of script, and how each is run.

use super::model::records::counted_id;
use crate::{Changes, Edit, Error, Map, Patch};

/// What a case's script is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Edits,
    Patch,
}

impl Language {
    pub(super) fn heading(self) -> &'static str {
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
        map.new_id = |map| {
            let is_free = |id: &String| map.records_with_id(id).next().is_none();
            (0..).map(counted_id).find(is_free).unwrap_or_default()
        };
        match self {
            Self::Edits => map.apply(Edit::parse_list(script)?),
            Self::Patch => Self::run_patch(map, script),
        }
    }

    pub(super) fn run_patch(map: &mut Map, script: &str) -> Result<Changes, Error> {
        map.patch(&Patch::parse(script)?)
    }
}
