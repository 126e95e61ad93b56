//! Makes a map of a text that is half typed.
//!
//! The parser's tree of a broken text still has most of its objects, members and arrays. They are
//! written out again as valid JSON, with `null` for what is missing. The result is only ever read, so
//! completion and the outline can ask an ordinary [`Map`], and no rule needs a second form.

use std::ops::Range;
use std::sync::Arc;

use crate::map::{Layout, Map};
use crate::syntax::{Element, Kind, Tree};

pub(super) struct Mended {
    pub(super) map: Map,
    /// For each token that was kept, where it starts in the typed text and in the map's.
    anchors: Vec<[usize; 2]>,
}

impl Mended {
    pub(super) fn of(typed: &str, layout: Arc<Layout>) -> Option<Self> {
        let mut rewriter = Rewriter { typed, text: String::new(), anchors: Vec::new() };
        let map = Map::parse(typed).or_else(|_| {
            let tree = Tree::parse(typed);
            rewriter.value(tree.root().children().find(|child| is_value(*child)));
            Map::parse(std::mem::take(&mut rewriter.text))
        });
        Some(Self { map: map.ok()?.with_layout(layout), anchors: rewriter.anchors })
    }

    /// Where a token of the typed text is in the map.
    pub(super) fn offset_of(&self, typed: usize) -> usize {
        self.carry(typed, 0, 1)
    }

    /// Where a value of the map is in the typed text.
    pub(super) fn typed(&self, span: Range<usize>) -> Range<usize> {
        self.carry(span.start, 1, 0)..self.carry(span.end - 1, 1, 0) + 1
    }

    fn carry(&self, offset: usize, from: usize, to: usize) -> usize {
        let before = &self.anchors[..self.anchors.partition_point(|it| it[from] <= offset)];
        before.last().map_or(offset, |anchor| anchor[to] + offset - anchor[from])
    }
}

fn is_value(element: Element<'_>) -> bool {
    element.kind().is_scalar() || matches!(element.kind(), Kind::Object | Kind::Array)
}

struct Rewriter<'t> {
    typed: &'t str,
    text: String,
    anchors: Vec<[usize; 2]>,
}

impl Rewriter<'_> {
    /// Writes a token that stands for the typed text at `offset`.
    fn write(&mut self, offset: usize, token: &str) {
        self.anchors.push([offset, self.text.len()]);
        self.text.push_str(token);
    }

    fn value(&mut self, value: Option<Element<'_>>) {
        let Some(value) = value else { return self.text.push_str("null") };
        let Range { start, end } = value.range();
        let (opener, closer) = match value.kind() {
            Kind::Object => ("{", "}"),
            Kind::Array => ("[", "]"),
            _ => return self.write(start, &self.typed[start..end]),
        };
        self.write(start, opener);
        for child in value.children() {
            let mut parts = child.children();
            match child.kind() {
                Kind::Member => {
                    let Some(key) = parts.next().filter(|it| it.kind() == Kind::String) else {
                        continue;
                    };
                    self.value(Some(key));
                    self.text.push(':');
                    self.value(parts.find(|part| is_value(*part)));
                }
                _ if is_value(child) => self.value(Some(child)),
                _ => continue,
            }
            self.text.push(',');
        }
        self.write(end - 1, closer);
    }
}
