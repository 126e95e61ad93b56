//! Puts the merged text together, from the values that were decided on and the gaps between them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::arrange::Draft;
use super::gap::{self, Near, Texts};
use super::plan::{CommentChoice, Decision, ListPlan, NestedMerge, Plan, Winners};
use super::rows::Row;
use super::versions::{Nodes, Side, Versions};
use crate::diagnostic::Diagnostic;
use crate::jsonc::Document;
use crate::style::Margin;
use crate::text::newline_in;
use crate::value::{Node, NodeId};

/// Where comments stand, in words that hold whoever wins the other conflicts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CommentSite {
    /// The value that they are near to, in a side that has it.
    pub(super) value: (Side, NodeId),
    stretch: Stretch,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Stretch {
    Before,
    AfterKey,
    After,
    AfterOpener,
    BeforeCloser,
}

/// Where a value of the merged text comes from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Piece {
    pub(super) start: usize,
    pub(super) source: (Side, NodeId),
    /// Whether its items are pieces too.
    is_merged: bool,
}

/// A merged text that has been read back.
pub(super) struct Assembled {
    pub(super) text: Arc<String>,
    pub(super) document: Document,
    /// In the order of the text.
    pub(super) pieces: Vec<Piece>,
}

type Settle<'a> = &'a mut dyn FnMut(CommentSite, Texts<'_>) -> Side;

struct Assembler<'a, 'r> {
    originals: Versions<&'a Document>,
    winners: Winners<'a>,
    settle: Settle<'r>,
    text: String,
    pieces: Vec<Piece>,
}

/// `settle` is told of comments that both sides have changed, and says who wins.
pub(super) fn assemble(
    documents: Versions<&Document>,
    plan: &Plan,
    winners: Winners<'_>,
    settle: Settle<'_>,
) -> Result<Assembled, Diagnostic> {
    let (root, winners) = (&plan.root, &|conflict: usize| winners(plan.reported_as[conflict]));
    let commented = with_comments(documents, &plan.comments, winners)?;
    let originals = commented.each().map(|document| &**document);
    let drafts = arranged(originals.map(Cow::Borrowed), originals, root, winners)?;
    let mut roots = drafts.each().map(|draft| Some(draft.root()));
    roots.base = roots.base.filter(|_| plan.has_base);

    let text = String::with_capacity(drafts.ours.buffer().len());
    let mut assembler = Assembler { originals, winners, settle, text, pieces: Vec::new() };
    let side = root.side(winners);
    let source = (side, originals[side].root().id());
    let value = (Side::Ours, originals.ours.root().id());
    let site = |stretch| [CommentSite { value, stretch }; 2];
    assembler.gap(roots, |root| 0..root.start(), site(Stretch::Before));
    assembler.value(root, source, roots)?;
    assembler.gap(roots, |root| root.span().end..root.source.buffer.len(), site(Stretch::After));

    let Assembler { text, pieces, .. } = assembler;
    let text = Arc::new(text);
    let document = Document::share(text.clone()).ok();
    let reads_back = |document: &Document| {
        let mut pieces = pieces.iter();
        is_made_of(document.root(), &mut pieces) && pieces.next().is_none()
    };
    match document.filter(reads_back) {
        Some(document) => Ok(Assembled { text, document, pieces }),
        None => Err(Diagnostic::read_back("the merged text lacks the merged values")),
    }
}

/// Both sides, with the comments that each moved record is to have.
fn with_comments<'a>(
    documents: Versions<&'a Document>,
    choices: &[CommentChoice],
    winners: Winners<'_>,
) -> Result<Versions<Cow<'a, Document>>, Diagnostic> {
    let mut copies = documents.map(Cow::Borrowed);
    for CommentChoice { slots, place, decision } in choices {
        let side = decision.side(winners);
        let other = copies[side.other()].to_mut();
        other.copy_comments(slots[side.other()], *place, (documents[side], slots[side]))?;
    }
    Ok(copies)
}

fn arranged<'a>(
    copies: Versions<Cow<'a, Document>>,
    originals: Versions<&'a Document>,
    root: &Decision,
    winners: Winners<'a>,
) -> Result<Versions<Cow<'a, Document>>, Diagnostic> {
    let copies = copies.zip([None, Some(Side::Ours), Some(Side::Theirs)].into());
    copies.map(|(copy, side)| Draft::arranged(copy, side, originals, root, winners)).transpose()
}

fn lost() -> Diagnostic {
    Diagnostic::read_back("an item is missing from its list")
}

/// Whether each value that was written is read where it was written, and no other is.
fn is_made_of(node: Node<'_>, pieces: &mut std::slice::Iter<'_, Piece>) -> bool {
    pieces.next().is_some_and(|piece| {
        piece.start == node.start()
            && (!piece.is_merged || node.items().all(|item| is_made_of(item, pieces)))
    })
}

/// The drafts to take a list's gaps from. One that was empty has only the list editor's layout,
/// which must not pass for a change, or for what the sides have changed.
fn with_a_layout<'a>(
    plan: &ListPlan,
    base: &Document,
    mut drafts: Nodes<'a>,
    len: usize,
) -> Nodes<'a> {
    let was_empty = plan.sequences.each().map(|rows| rows.is_empty() && len > 0);
    let comments = |list: Option<Node<'_>>| list.map(|list| gap::comments(&list.text()));
    for side in Side::BOTH.into_iter().filter(|side| was_empty[*side] && !was_empty.base) {
        if comments(drafts[side]) == comments(drafts.base) {
            drafts[side] = drafts.base;
        }
    }
    if was_empty.all() == [true, false, false]
        && plan.lists.base.is_some_and(|list| !base.node(list).has_comments())
    {
        drafts.base = None;
    }
    drafts
}

/// The drafts to take the gap between two rows from. Where only one side has them next to each
/// other, blank lines in the other's draft are the list editor's, and must not pass for a change.
fn without_stray_blanks<'a>(
    plan: &ListPlan,
    mut drafts: Nodes<'a>,
    merged: &[usize],
    gap: usize,
) -> Nodes<'a> {
    let has_gap = |side: Side| {
        let start = gap.checked_sub(1).map_or(Some(0), |it| Some(plan.rows[merged[it]][side]? + 1));
        let end =
            merged.get(gap).map_or(Some(plan.sequences[side].len()), |it| plan.rows[*it][side]);
        start.is_some() && start == end
    };
    for side in Side::BOTH.into_iter().filter(|side| !has_gap(*side) && has_gap(side.other())) {
        let text =
            |list: Option<Node<'a>>| list.map(|list| list.source.buffer.slice(list.gap(gap)));
        if let Some((own, base)) = text(drafts[side]).zip(text(drafts.base))
            && gap::whole_lines(&own) != gap::whole_lines(&base)
            && gap::comments(&own) == gap::comments(&base)
        {
            drafts[side] = drafts.base;
        }
    }
    drafts
}

impl Assembler<'_, '_> {
    fn value(
        &mut self,
        decision: &Decision,
        source: (Side, NodeId),
        drafts: Nodes<'_>,
    ) -> Result<(), Diagnostic> {
        let is_merged = matches!(decision, Decision::Merge(_));
        self.pieces.push(Piece { start: self.text.len(), source, is_merged });
        if let Decision::Merge(plan) = decision {
            let drafts = drafts.zip(plan.lists).map(|(draft, original)| original.and(draft));
            return self.list(plan, source, drafts);
        }
        let (side, id) = source;
        let value = self.originals[side].node(id);
        let text = match decision {
            Decision::Receive(_, arrivals) => self.with_arrivals(side, value, arrivals)?.into(),
            _ => value.text(),
        };
        let text = if newline_in(&text).is_some() {
            self.indented(side, value, &text)
        } else {
            (*text).into()
        };
        self.text.push_str(&text);
        Ok(())
    }

    /// A side's value, with the merged text of each of these values in it.
    fn with_arrivals(
        &mut self,
        side: Side,
        value: Node<'_>,
        arrivals: &[NestedMerge],
    ) -> Result<String, Diagnostic> {
        let (mut text, mut rest) = (String::new(), value.span());
        for NestedMerge { values, decision } in arrivals {
            let values = self
                .originals
                .zip(*values)
                .map(|(document, id)| id.map(|id| document.node(id)).ok_or_else(lost));
            let values = values.transpose()?;
            text += &value.source.buffer.slice(rest.start..values[side].start());
            match values[decision.side(self.winners)] {
                winner if !winner.is_container() => text += winner.spelling(),
                _ => text += &self.alone(side, values, decision)?,
            }
            rest.start = values[side].span().end;
        }
        Ok(text + &value.source.buffer.slice(rest))
    }

    /// The merged text of a value, for the line that it starts on in `side`. Each version of it is
    /// made a document of its own, on a line that is indented as it was.
    fn alone(
        &mut self,
        side: Side,
        values: Versions<Node<'_>>,
        decision: &Decision,
    ) -> Result<String, Diagnostic> {
        let (originals, winners) = (self.originals, self.winners);
        let lines = originals.zip(values).map(|(document, value)| document.line_at(value.start()));
        let copies = lines.each().zip(values).map(|(line, value)| {
            let copy = Document::parse(line.line_break() + &value.text()).map_err(|_| lost())?;
            Ok::<_, Diagnostic>(Cow::Owned(copy.with_style(originals.ours.style())))
        });
        let drafts = arranged(copies.transpose()?, originals, decision, winners)?;
        let (winner, text) = (decision.side(winners), lines[side].indent.clone());
        let mut inner = Assembler { originals, winners, settle: self.settle, text, pieces: vec![] };
        inner.value(
            decision,
            (winner, values[winner].id()),
            drafts.each().map(|it| Some(it.root())),
        )?;
        Ok(inner.text.split_off(lines[side].indent.len()))
    }

    /// A value's text for the line that it is to start on, which the other side may have indented.
    fn indented<'t>(&self, side: Side, value: Node<'_>, text: &'t str) -> Cow<'t, str> {
        let line = &self.text[self.text.rfind(['\n', '\r']).map_or(0, |at| at + 1)..];
        let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let own = self.originals[side].line_at(value.start());
        if own.indent == indent {
            return text.into();
        }
        let other = || self.originals[side.other()].line_at(0).indented(indent.into());
        Margin { indent: own.indent, unit: Some(own.unit) }.shift(text, &other)
    }

    fn list(
        &mut self,
        plan: &ListPlan,
        list: (Side, NodeId),
        drafts: Nodes<'_>,
    ) -> Result<(), Diagnostic> {
        let is_object = drafts.ours.is_some_and(Node::is_object);
        self.text.push(if is_object { '{' } else { '[' });
        let merged = plan.merged(self.winners);
        let gaps = with_a_layout(plan, self.originals.base, drafts, merged.len());
        let gaps = |index| without_stray_blanks(plan, gaps, &merged, index);
        let mut previous = CommentSite { value: list, stretch: Stretch::AfterOpener };
        for (index, &row) in merged.iter().enumerate() {
            let (decision, row) = (&plan.decisions[row], plan.rows[row]);
            let original = |side: Side| {
                let list = self.originals[side].node(plan.lists[side]?);
                Some((side, list.item(row[side]?)?.id()))
            };
            let source = original(decision.side(self.winners)).ok_or_else(lost)?;
            let value = original(Side::Ours).unwrap_or(source);
            let site = |stretch| CommentSite { value, stretch };

            self.gap(gaps(index), |list| list.gap(index), [previous, site(Stretch::Before)]);
            if is_object {
                let winner = matches!(decision, Decision::Disputed(_)).then_some(source.0);
                self.key(drafts, row, index, winner, site(Stretch::AfterKey));
            }
            self.value(decision, source, drafts.map(|list| list?.item(index)))?;
            previous = site(Stretch::After);
        }
        let closer = CommentSite { value: list, stretch: Stretch::BeforeCloser };
        self.gap(gaps(merged.len()), |list| list.gap(merged.len()), [previous, closer]);
        self.text.push(if is_object { '}' } else { ']' });
        Ok(())
    }

    /// A member's key and colon, from the versions that had it. The others hold a copy. If there
    /// is a conflict over the member, it has the `winner`'s key.
    fn key(
        &mut self,
        objects: Nodes<'_>,
        row: Row,
        index: usize,
        winner: Option<Side>,
        site: CommentSite,
    ) {
        let mut objects = objects.zip(row).map(|(object, had_it)| had_it.and(object));
        (objects.ours, objects.theirs) =
            (objects.ours.or(objects.theirs), objects.theirs.or(objects.ours));
        let keys = objects.map(|object| Some(object?.member_at(index)?.key_spelling()));
        let meanings = objects.map(|object| Some(object?.member_at(index)?.key()));
        let side = winner.or(keys.changer()).or(meanings.changer()).unwrap_or(Side::Ours);
        self.text.push_str(keys[side].unwrap_or_default());
        let colon = |object: Node<'_>| {
            object.member_at(index).map_or(0..0, |it| it.key_span().end..it.value.start())
        };
        self.gap(objects, colon, [site; 2]);
    }

    fn gap(
        &mut self,
        nodes: Nodes<'_>,
        range: impl Fn(Node<'_>) -> Range<usize>,
        [previous, next]: [CommentSite; 2],
    ) {
        let texts = nodes.map(|node| node.map(|node| node.source.buffer.slice(range(node))));
        let merged = gap::merge(texts.each().map(Option::as_deref), &mut |near, texts| {
            (self.settle)(if near == Near::Previous { previous } else { next }, texts)
        });
        self.text.push_str(&merged);
    }
}
