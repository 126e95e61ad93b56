//! Typed nodes of rowan's tree, as `grammar/jsonc.ungram` has them: what the list editor works on.

use rowan::NodeOrToken;

use super::kind::KINDS;
use super::{Kind, Tree};

/// Tells rowan our kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Jsonc {}

impl rowan::Language for Jsonc {
    type Kind = u16;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> u16 {
        raw.0
    }

    fn kind_to_raw(kind: u16) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind)
    }
}

pub(super) type SyntaxNode = rowan::SyntaxNode<Jsonc>;
type SyntaxElement = rowan::SyntaxElement<Jsonc>;

fn kind(element: &SyntaxElement) -> Kind {
    KINDS[usize::from(element.kind())]
}

/// An object or an array.
pub(crate) struct ListNode(SyntaxNode);

/// A member or an element.
pub(crate) struct ItemNode(SyntaxElement);

/// A comma, a colon, space or a comment.
#[derive(Debug, Clone)]
pub(crate) struct Filler(rowan::SyntaxToken<Jsonc>);

impl ListNode {
    /// `None` unless the text is valid, and starts with a list.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        Tree::parse(text).into_valid_root()?.first_child().map(Self)
    }

    /// Shows `visit` what follows the opening bracket, and returns the first item.
    pub(crate) fn first_item(&self, visit: impl FnMut(Filler)) -> Option<ItemNode> {
        item_after(self.0.first_child_or_token()?, visit)
    }
}

impl ItemNode {
    /// Shows `visit` what follows the item, and returns the next one.
    pub(crate) fn next_item(self, visit: impl FnMut(Filler)) -> Option<Self> {
        item_after(self.0, visit)
    }

    fn key(&self) -> Option<SyntaxElement> {
        self.0.as_node().filter(|_| kind(&self.0) == Kind::Member)?.first_child_or_token()
    }

    /// The length of a member's key. An element has none.
    pub(crate) fn key_len(&self) -> usize {
        self.key().map_or(0, |key| key.text_range().len().into())
    }

    /// Shows `visit` what stands between a member's key and its value.
    pub(crate) fn after_key(&self, visit: impl FnMut(Filler)) {
        self.key().and_then(|key| item_after(key, visit));
    }
}

impl Filler {
    pub(crate) fn kind(&self) -> Kind {
        KINDS[usize::from(self.0.kind())]
    }

    pub(crate) fn text(&self) -> &str {
        self.0.text()
    }
}

fn item_after(mut element: SyntaxElement, mut visit: impl FnMut(Filler)) -> Option<ItemNode> {
    loop {
        element = element.next_sibling_or_token()?;
        match (kind(&element), &element) {
            (Kind::CloseBrace | Kind::CloseBracket, _) => return None,
            (kind, NodeOrToken::Token(token)) if !kind.is_scalar() => visit(Filler(token.clone())),
            _ => return Some(ItemNode(element)),
        }
    }
}
