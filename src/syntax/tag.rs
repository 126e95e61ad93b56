//! What the outline remembers of a key, so that looking for a member seldom has to read the text.
//!
//! That saves up to an eighth of a save, and about a third of `check`.

/// A key's length, and its first and last byte less their case. Keys that differ only in letter
/// case have one tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tag(pub(super) u32);

impl Tag {
    /// Says nothing, so the text has to be read. It is for keys with escapes, and is never wrong.
    pub(crate) const UNKNOWN: Self = Self(u32::MAX);

    /// `key` has no quotes and no escapes.
    #[inline]
    pub(crate) fn of(key: &[u8]) -> Self {
        let folded = |byte: Option<&u8>| byte.map_or(0, |byte| u32::from(byte | 0x20));
        match u16::try_from(key.len()) {
            Ok(len) => Self(u32::from(len) << 16 | folded(key.first()) << 8 | folded(key.last())),
            Err(_) => Self::UNKNOWN,
        }
    }

    /// False only for keys that differ in more than letter case.
    #[inline]
    pub(crate) fn may_be(self, other: Self) -> bool {
        self == other || self == Self::UNKNOWN || other == Self::UNKNOWN
    }

    /// How many bytes stand between the key's quotes, if they are the key itself.
    #[inline]
    pub(crate) fn plain_len(self) -> Option<usize> {
        (self != Self::UNKNOWN).then_some((self.0 >> 16) as usize)
    }
}
