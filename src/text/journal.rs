//! Remembers a run of splices, so that they can be summed up or reversed.

use std::sync::Arc;

use super::{TextEdit, splice};

/// A remark about some places in the text.
pub(crate) trait Note {
    fn offsets(&mut self) -> impl Iterator<Item = &mut usize>;
}

/// Edits and notes, all of whose offsets count in the text before them.
#[derive(Debug, Clone)]
pub(crate) struct Entry<N> {
    pub(crate) edits: Vec<TextEdit>,
    pub(crate) notes: Vec<N>,
}

/// What has happened since the outermost open transaction began.
#[derive(Debug, Clone)]
pub(crate) struct Journal<N> {
    steps: Vec<Entry<N>>,
    open: usize,
    /// Is shared with the open transactions, and so tells them from those of any other journal.
    identity: Arc<()>,
}

/// Where in a journal a transaction began.
#[derive(Debug)]
pub(crate) struct Transaction {
    step: usize,
    identity: Arc<()>,
}

impl<N> Default for Entry<N> {
    fn default() -> Self {
        Self { edits: Vec::new(), notes: Vec::new() }
    }
}

impl<N> Default for Journal<N> {
    fn default() -> Self {
        Self { steps: Vec::new(), open: 0, identity: Arc::default() }
    }
}

impl<N: Note> Journal<N> {
    /// Opens a transaction, which may lie inside another.
    pub(crate) fn begin(&mut self) -> Transaction {
        if !self.is_open() && Arc::strong_count(&self.identity) > 1 {
            self.identity = Arc::default();
        }
        self.open += 1;
        Transaction { step: self.steps.len(), identity: self.identity.clone() }
    }

    /// Closes the latest transaction, and takes out its steps as one.
    pub(crate) fn end(&mut self, transaction: Transaction) -> Entry<N> {
        self.open = self.open.saturating_sub(1);
        fold(self.steps.split_off(transaction.step.min(self.steps.len())))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.open > 0
    }

    pub(crate) fn is_in(&self, transaction: &Transaction) -> bool {
        self.is_open() && Arc::ptr_eq(&self.identity, &transaction.identity)
    }

    pub(crate) fn has_edits_since(&self, transaction: &Transaction) -> bool {
        self.steps.iter().skip(transaction.step).any(|step| !step.edits.is_empty())
    }

    /// How many steps there are.
    pub(crate) fn len(&self) -> usize {
        self.steps.len()
    }

    /// The edits of the steps from this one on, summed up.
    pub(crate) fn edits_from(&self, step: usize) -> Vec<TextEdit> {
        let bare = |step: &Entry<N>| Entry::<N> { edits: step.edits.clone(), notes: Vec::new() };
        fold(self.steps.iter().skip(step).map(bare).collect()).edits
    }

    pub(crate) fn notes_from(&mut self, step: usize) -> impl Iterator<Item = &mut N> {
        self.steps.iter_mut().skip(step).flat_map(|step| &mut step.notes)
    }

    pub(crate) fn push(&mut self, step: Entry<N>) {
        self.steps.push(step);
    }

    pub(crate) fn edited(&mut self, edit: TextEdit) {
        self.push(Entry { edits: vec![edit], notes: Vec::new() });
    }

    #[cfg(feature = "import")]
    pub(crate) fn retain_notes(&mut self, keep: impl Fn(&N) -> bool) {
        self.steps.iter_mut().for_each(|step| step.notes.retain(&keep));
    }

    /// The note's offsets count in the text as it is now.
    pub(crate) fn note(&mut self, note: N) {
        self.push(Entry { edits: Vec::new(), notes: vec![note] });
    }
}

/// Sums up steps that follow each other. Halving keeps ten thousand from costing their square.
fn fold<N: Note>(mut steps: Vec<Entry<N>>) -> Entry<N> {
    while steps.len() > 1 {
        let mut rest = steps.into_iter();
        let pair = || Some(then(rest.next()?, rest.next().unwrap_or_default()));
        steps = std::iter::from_fn(pair).collect();
    }
    steps.pop().unwrap_or_default()
}

fn then<N: Note>(mut first: Entry<N>, mut second: Entry<N>) -> Entry<N> {
    rewind_notes(&first.edits, &mut second.notes);
    first.notes.append(&mut second.notes);
    Entry { edits: splice::compose(first.edits, second.edits), notes: first.notes }
}

/// Moves notes on the text after `edits` to the text before them.
pub(crate) fn rewind_notes(edits: &[TextEdit], notes: &mut [impl Note]) {
    splice::rewind(edits, notes.iter_mut().flat_map(Note::offsets));
}
