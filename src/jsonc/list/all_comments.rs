//! All the comments of one list, each with the item that it belongs to.

use foldhash::HashSet;

use super::attach::{Attached, Reach};
use super::view::List;
use crate::jsonc::Document;
use crate::syntax::Token;
use crate::value::Node;

impl Document {
    /// The comments between a list's items and after its keys, each with its item's index if it has
    /// one. Every run of space in them is one space, since that is layout.
    pub(crate) fn comments_in(&self, list: Node<'_>) -> Vec<(Option<usize>, String)> {
        let (mut found, mut seen) = (Vec::new(), HashSet::default());
        let mut note = |owner: Option<usize>, token: &Token| {
            if token.is_comment() && seen.insert(token.start) {
                found.push((owner, plain(token.text())));
            }
        };
        let has_slash = |range| self.buffer().chunks(range).any(|chunk| chunk.contains('/'));
        let len = if has_slash(list.span()) { list.len() } else { return found };
        for index in 0..len {
            let value = list.item(index).map_or(0..0, Node::span);
            let around = [list.gap(index).start..value.start, list.gap(index + 1)];
            let read =
                around.into_iter().any(has_slash).then(|| List::read(list, index..=index + 1));
            let Some(Ok(view)) = read else { continue };
            let attached = Attached::of(self.buffer(), &view, index, Reach::Own);
            let own = attached.leading().chain(&view.item(index).inner.tokens);
            own.chain(attached.trailing()).for_each(|token| note(Some(index), token));
            view.gap(index).tokens.iter().for_each(|token| note(None, token));
        }
        if let Ok(view) = List::read(list, len..=len) {
            view.gap(len).tokens.iter().for_each(|token| note(None, token));
        }
        found
    }

    /// The comments before and after the root, as [`comments_in`](Self::comments_in) gives them.
    pub(crate) fn comments_around_root(&self) -> Vec<String> {
        let Ok(view) = List::around_root(&self.source) else { return Vec::new() };
        let tokens = [0, 1].into_iter().flat_map(|gap| &view.gap(gap).tokens);
        tokens.filter(|token| token.is_comment()).map(|token| plain(token.text())).collect()
    }
}

fn plain(comment: &str) -> String {
    Vec::from_iter(comment.split_whitespace()).join(" ")
}
