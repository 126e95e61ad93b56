//! The kinds of token and node.

macro_rules! kinds {
    ($($(#[$doc:meta])* $variant:ident,)*) => {
        /// What an [`Element`](super::Element) is. `grammar/jsonc.ungram` says how they nest.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[$doc])* $variant,)*
        }

        /// Indexed by discriminant, which is what rowan stores.
        pub(super) const KINDS: &[Kind] = &[$(Kind::$variant,)*];
    };
}

kinds! {
    /// The whole text.
    Root,
    /// An object, from brace to brace.
    Object,
    /// A key, a colon and a value.
    Member,
    /// An array, from bracket to bracket.
    Array,
    /// `{`
    OpenBrace,
    /// `}`
    CloseBrace,
    /// `[`
    OpenBracket,
    /// `]`
    CloseBracket,
    /// `,`
    Comma,
    /// `:`
    Colon,
    /// A string, with its quotes.
    String,
    /// A number.
    Number,
    /// `true`
    True,
    /// `false`
    False,
    /// `null`
    Null,
    /// Spaces and tabs.
    Space,
    /// One LF, CRLF or CR.
    Newline,
    /// `//` and the rest of its line.
    LineComment,
    /// `/* … */`
    BlockComment,
    /// U+FEFF at the start of the text.
    ByteOrderMark,
    /// Text that is no token, or a token that does not belong where it is.
    Error,
}

impl Kind {
    /// Whether this is a comment of either form.
    pub fn is_comment(self) -> bool {
        matches!(self, Self::LineComment | Self::BlockComment)
    }

    /// Whether this may stand between any two tokens without changing what they mean.
    pub fn is_trivia(self) -> bool {
        matches!(self, Self::Space | Self::Newline | Self::ByteOrderMark) || self.is_comment()
    }

    /// That of the valid value that `text` starts with.
    #[inline]
    pub(crate) fn of_value(text: &str) -> Self {
        match text.as_bytes().first() {
            Some(b'{') => Self::Object,
            Some(b'[') => Self::Array,
            Some(b'"') => Self::String,
            Some(b't') => Self::True,
            Some(b'f') => Self::False,
            Some(b'n') => Self::Null,
            _ => Self::Number,
        }
    }

    pub(crate) fn is_scalar(self) -> bool {
        matches!(self, Self::String | Self::Number | Self::True | Self::False | Self::Null)
    }
}
