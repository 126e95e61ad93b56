//! Typed nodes of rowan's tree, as `grammar/jsonc.ungram` has them: what the list editor works on.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use rowan::{GreenToken, NodeOrToken};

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

/// So many lists are remembered, if their text is no longer than this.
const MOST_REMEMBERED: usize = 256;
const LONGEST_REMEMBERED: usize = 256;

thread_local! {
    /// With their values folded away, the lists of a file are a few texts over and over. Parsing
    /// each once saves about a fifth of a save of many edits.
    static REMEMBERED: RefCell<HashMap<Box<str>, Rc<ListNode>>> = RefCell::default();
}

/// An object or an array.
pub(crate) struct ListNode {
    /// What follows the opening bracket.
    pub(crate) opening: Vec<Filler>,
    pub(crate) items: Vec<ItemNode>,
}

/// A member or an element.
pub(crate) struct ItemNode {
    /// An element has no key, and nothing after it.
    pub(crate) key_len: usize,
    pub(crate) after_key: Vec<Filler>,
    pub(crate) after_value: Vec<Filler>,
}

/// A comma, a colon, space or a comment.
#[derive(Debug, Clone)]
pub(crate) struct Filler(GreenToken);

impl ListNode {
    /// `None` unless the text is valid, and starts with a list.
    pub(crate) fn parse(text: &str) -> Option<Rc<Self>> {
        let recall = |known: &RefCell<HashMap<Box<str>, Rc<Self>>>| {
            let mut known = known.borrow_mut();
            if let Some(list) = known.get(text) {
                return Some(list.clone());
            }
            if known.len() == MOST_REMEMBERED {
                known.clear();
            }
            Self::read(text).inspect(|list| _ = known.insert(text.into(), list.clone()))
        };
        // A thread that is ending has no memory left.
        let recalled = (text.len() <= LONGEST_REMEMBERED).then(|| REMEMBERED.try_with(recall).ok());
        recalled.flatten().unwrap_or_else(|| Self::read(text))
    }

    fn read(text: &str) -> Option<Rc<Self>> {
        let list = Tree::parse(text).into_valid_root()?.first_child()?;
        let (opening, mut next) = fillers_after(list.first_child_or_token()?);
        let mut items = Vec::new();
        while let Some(item) = next {
            let member = item.as_node().filter(|_| kind(&item) == Kind::Member);
            let key = member.and_then(SyntaxNode::first_child_or_token);
            let key_len = key.as_ref().map_or(0, |key| key.text_range().len().into());
            let after_key = key.map(|key| fillers_after(key).0).unwrap_or_default();
            let after_value;
            (after_value, next) = fillers_after(item);
            items.push(ItemNode { key_len, after_key, after_value });
        }
        Some(Rc::new(Self { opening, items }))
    }
}

impl Filler {
    pub(super) fn new(kind: Kind, text: &str) -> Self {
        Self(GreenToken::new(rowan::SyntaxKind(kind as u16), text))
    }

    pub(crate) fn kind(&self) -> Kind {
        KINDS[usize::from(self.0.kind().0)]
    }

    pub(crate) fn text(&self) -> &str {
        self.0.text()
    }
}

/// What follows an element, and the item or value after that.
fn fillers_after(element: SyntaxElement) -> (Vec<Filler>, Option<SyntaxElement>) {
    let (mut fillers, mut next) = (Vec::new(), element.next_sibling_or_token());
    while let Some(element) = next {
        match (kind(&element), &element) {
            (Kind::CloseBrace | Kind::CloseBracket, _) => break,
            (kind, NodeOrToken::Token(token)) if !kind.is_scalar() => {
                fillers.push(Filler(token.green().to_owned()))
            }
            _ => return (fillers, Some(element)),
        }
        next = element.next_sibling_or_token();
    }
    (fillers, None)
}
