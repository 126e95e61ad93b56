//! Line endings and the byte order mark, which belong to a file as a whole.

use std::sync::Arc;

use memchr::memchr_iter;

use super::versions::{Side, Versions};
use crate::text::{BYTE_ORDER_MARK, with_newline};

/// Those of the merged text: ours, unless only they have changed them.
#[derive(Debug, Clone, Copy)]
pub(super) struct LineEndings {
    pub(super) newline: &'static str,
    byte_order_mark: &'static str,
}

impl LineEndings {
    /// Finds them, and gives all versions those line endings and no mark.
    pub(super) fn impose(texts: &mut Versions<Arc<String>>) -> Self {
        let endings = texts.each().map(|text| commonest_newline(text));
        let side = endings.changer().unwrap_or(Side::Ours);
        let newline = endings[side].or(endings[side.other()]).unwrap_or("\n");
        let has_mark = texts.each().map(|text| text.starts_with(BYTE_ORDER_MARK));
        let base = (!texts.base.is_empty()).then_some(has_mark.base);
        let side = Side::that_changed(base, has_mark.ours, has_mark.theirs).unwrap_or(Side::Ours);

        // A side that has only changed line endings may have made mixed ones all alike.
        let is_only_endings = |side: Side| {
            let bytes = |text| str::bytes(text).filter(|byte| !matches!(byte, b'\r' | b'\n'));
            texts[side] != texts.base
                && bytes(&texts[side]).eq(bytes(&texts.base))
                && with_newline(&texts[side], "\n") == with_newline(&texts.base, "\n")
        };
        let unifies = texts.changer().is_none() && Side::BOTH.into_iter().any(is_only_endings);

        for (text, own) in texts.each_mut().zip(endings).all() {
            if let Some(rest) = text.strip_prefix(BYTE_ORDER_MARK) {
                *text = Arc::new(rest.to_owned());
            }
            if unifies || own.is_some_and(|own| own != newline) {
                *text = Arc::new(with_newline(text, newline));
            }
        }
        Self { newline, byte_order_mark: if has_mark[side] { BYTE_ORDER_MARK } else { "" } }
    }

    pub(super) fn finish(self, text: &str) -> String {
        [self.byte_order_mark, text].concat()
    }
}

fn commonest_newline(text: &str) -> Option<&'static str> {
    let bytes = text.as_bytes();
    let [feeds, returns] = [b'\n', b'\r'].map(|byte| memchr_iter(byte, bytes).count());
    let pairs = memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) == Some(&b'\n')).count();
    let counts = [("\r", returns - pairs), ("\r\n", pairs), ("\n", feeds - pairs)];
    counts
        .into_iter()
        .filter(|(_, count)| *count > 0)
        .max_by_key(|(_, count)| *count)
        .map(|it| it.0)
}
