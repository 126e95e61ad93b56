//! Keeps a pass over a long list from waiting for memory once an item.

use super::Node;

const BATCH: usize = 32;

/// The same nodes. The start of each is read ahead of its turn, in a loop so short that the
/// processor fetches a whole batch at once.
pub(crate) fn fetched_ahead<'a>(
    nodes: impl Iterator<Item = Node<'a>> + Clone,
) -> impl Iterator<Item = Node<'a>> {
    let mut ahead = nodes.clone();
    nodes.enumerate().map(move |(index, node)| {
        if index % BATCH == 0 {
            let two_lines = |node: Node<'_>| {
                let bytes = node.bytes();
                bytes[0] ^ bytes.get(64).unwrap_or(&0)
            };
            std::hint::black_box(ahead.by_ref().take(BATCH).fold(0, |all, it| all ^ two_lines(it)));
        }
        node
    })
}
