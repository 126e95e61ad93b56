//! The rowan tree, behind types of our own.

use std::fmt;
use std::ops::Range;

use rowan::{GreenNode, GreenNodeBuilder, GreenNodeData, GreenTokenData, NodeOrToken, TextRange};

use super::kind::KINDS;
use super::nodes::SyntaxNode;
use super::parser::{self, Sink};
use super::{Kind, MAX_BYTES, tokens};
use crate::diagnostic::{Diagnostic, locate};

/// The syntax tree of a whole text. `Display` prints the text back, byte for byte.
#[derive(Debug, Clone)]
pub struct Tree {
    green: GreenNode,
    errors: Vec<Diagnostic>,
}

impl Tree {
    /// Parses any text. One over 1 GiB gives an empty tree and an error.
    pub fn parse(text: &str) -> Self {
        let mut builder = Builder { text, built: 0, green: GreenNodeBuilder::new() };
        builder.start(Kind::Root, 0);
        let (mut builder, mut errors) = parser::parse(text, 0, builder);
        if text.len() <= MAX_BYTES {
            builder.trivia(text.len());
        }
        builder.finish(Kind::Root, ());
        locate(&mut errors, text);
        Self { green: builder.green.finish(), errors }
    }

    /// The first 100 syntax errors. There are none if, and only if, the text is valid.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// The element that holds all others.
    pub fn root(&self) -> Element<'_> {
        Element { green: NodeOrToken::Node(&self.green), start: 0, root: &self.green }
    }

    /// The token that holds the byte at `offset`: what is under a cursor. Its
    /// [`parent`](Element::parent) leads out to the member, object or array around it.
    ///
    /// ```
    /// use dhmap::syntax::{Element, Kind, Tree};
    ///
    /// let tree = Tree::parse(r#"{ "size": [4, 15] }"#);
    /// let number = tree.token_at(15).unwrap();
    /// assert_eq!(number.to_string(), "15");
    /// let around = std::iter::successors(number.parent(), |node| node.parent());
    /// assert!(around.map(Element::kind).eq([Kind::Array, Kind::Member, Kind::Object, Kind::Root]));
    /// assert_eq!(number.next_sibling().map(Element::kind), Some(Kind::CloseBracket));
    /// ```
    pub fn token_at(&self, offset: usize) -> Option<Element<'_>> {
        std::iter::successors(self.root().child_at(offset), |node| node.child_at(offset)).last()
    }

    pub(super) fn into_valid_root(self) -> Option<SyntaxNode> {
        self.errors.is_empty().then(|| SyntaxNode::new_root(self.green))
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root().fmt(f)
    }
}

/// A node or a token of a [`Tree`]. `Display` prints its text.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    green: NodeOrToken<&'a GreenNodeData, &'a GreenTokenData>,
    start: usize,
    root: &'a GreenNodeData,
}

impl<'a> Element<'a> {
    /// What it is.
    pub fn kind(self) -> Kind {
        KINDS[usize::from(self.green.kind().0)]
    }

    /// Its bytes in the text.
    pub fn range(self) -> Range<usize> {
        self.start..self.start + usize::from(self.green.text_len())
    }

    /// The nodes and tokens directly inside it. A token has none.
    pub fn children(self) -> impl Iterator<Item = Element<'a>> {
        let children = self.green.into_node().into_iter().flat_map(GreenNodeData::children);
        children.scan(self.start, move |start, green| {
            let child = Element { green, start: *start, ..self };
            *start = child.range().end;
            Some(child)
        })
    }

    /// Everything inside it, in the order of the text, each node before its children.
    pub fn descendants(self) -> impl Iterator<Item = Element<'a>> {
        let mut open = vec![self.children()];
        std::iter::from_fn(move || {
            loop {
                match open.last_mut()?.next() {
                    Some(next) => {
                        open.push(next.children());
                        return Some(next);
                    }
                    None => open.pop(),
                };
            }
        })
    }

    /// The node that it lies directly in. The root has none.
    pub fn parent(self) -> Option<Self> {
        let mut around = Self { green: NodeOrToken::Node(self.root), start: 0, ..self };
        loop {
            let child = around.child_at(self.start).filter(|_| around != self)?;
            if child == self {
                return Some(around);
            }
            around = child;
        }
    }

    /// The node or token directly after it in its parent.
    pub fn next_sibling(self) -> Option<Self> {
        self.parent()?.child_at(self.range().end)
    }

    /// The node or token directly before it in its parent.
    pub fn previous_sibling(self) -> Option<Self> {
        self.parent()?.child_at(self.start.checked_sub(1)?)
    }

    /// The child that holds the byte at `offset`, found by rowan's binary search.
    fn child_at(self, offset: usize) -> Option<Self> {
        let node = self.green.into_node().filter(|_| self.range().contains(&offset))?;
        let byte = TextRange::at(u32::try_from(offset - self.start).ok()?.into(), 1.into());
        let child = SyntaxNode::new_root(node.to_owned()).child_or_token_at_range(byte)?;
        let start = self.start + usize::from(child.text_range().start());
        Some(Self { green: node.children().nth(child.index())?, start, ..self })
    }
}

/// Two are equal if they are the same element of the same tree.
impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.root, other.root)
            && (self.kind(), self.range()) == (other.kind(), other.range())
    }
}

impl Eq for Element<'_> {}

impl fmt::Display for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.green {
            NodeOrToken::Token(token) => f.write_str(token.text()),
            NodeOrToken::Node(_) => self.children().try_for_each(|child| child.fmt(f)),
        }
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}@{:?}", self.kind(), self.range())
    }
}

struct Builder<'a> {
    text: &'a str,
    /// How much of the text is in the tree.
    built: usize,
    green: GreenNodeBuilder<'static>,
}

impl Builder<'_> {
    /// Adds the space and comments up to `offset`. This is put off until something follows them,
    /// so that they go to the innermost node that holds both their neighbours.
    fn trivia(&mut self, offset: usize) {
        let gap = &self.text[self.built..offset];
        tokens(gap).for_each(|(kind, range)| self.green.token(raw(kind), &gap[range]));
        self.built = offset;
    }
}

fn raw(kind: Kind) -> rowan::SyntaxKind {
    rowan::SyntaxKind(kind as u16)
}

impl Sink for Builder<'_> {
    type Open = ();

    fn token(&mut self, kind: Kind, range: Range<usize>) {
        self.trivia(range.start);
        self.built = range.end;
        self.green.token(raw(kind), &self.text[range]);
    }

    fn start(&mut self, kind: Kind, offset: usize) {
        self.trivia(offset);
        self.green.start_node(raw(kind));
    }

    fn finish(&mut self, _: Kind, (): ()) {
        self.green.finish_node();
    }
}
