//! Limits the bytes that one transaction may copy. Each copy of a value into itself doubles it, so thirty
//! small edits could otherwise fill the memory.

use crate::diagnostic::{Code, Diagnostic};

/// So many bytes may be copied in a document of any size, and besides so many times its size.
const ALLOWANCE: usize = 32 << 20;
const TIMES_THE_SIZE: usize = 4;

/// How many more bytes may be copied.
#[derive(Debug, Clone, Default)]
pub(super) struct CopyBudget(usize);

impl CopyBudget {
    pub(super) fn for_text(len: usize) -> Self {
        Self(len.saturating_mul(TIMES_THE_SIZE).saturating_add(ALLOWANCE))
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| {
            let limit =
                format!("{} MiB and {TIMES_THE_SIZE} times the text's size", ALLOWANCE >> 20);
            Diagnostic::new(Code::TooLarge, format!("the edits copy more than {limit}")).with_hint(
                "look for a copy of a value into itself, or make the edits in several runs",
            )
        })?;
        Ok(())
    }
}
