//! The read-back guards. No sound edit trips one, so these hand them texts that are wrong.

use super::*;

#[track_caller]
fn assert_does_not_read_back<T>(outcome: Result<T, Diagnostic>) {
    assert_eq!(outcome.err().map(|found| found.code()), Some(Code::ReadBack));
}

#[test]
fn a_stray_word_after_a_new_item_is_found() {
    let mut document = Document::parse("[1]").unwrap();
    let tracked = |text: &str| TrackedText { text: text.into(), pins: Vec::new() };
    let clipboard =
        Clipboard { value: tracked("2"), behind: tracked(" stray"), ..Clipboard::default() };
    assert_does_not_read_back(document.push_item(
        document.source.root,
        None,
        Content::Clipboard(&clipboard),
    ));
}

#[test]
fn a_fault_in_any_gap_or_value_is_found() {
    let replace = |range, text: &str| {
        let mut document = Document::parse("[ 1, 2 ]").unwrap();
        document.splice(range, text).unwrap();
        List::read(document.root(), 0..=2)
    };
    replace(1..2, "/**/").unwrap();
    for (range, text) in [(1..2, ","), (3..4, " "), (6..7, ",,"), (6..7, ", []"), (6..7, "?")] {
        assert_does_not_read_back(replace(range, text));
    }
    assert_does_not_read_back(Document::parse("0").unwrap().outline_value("?", 0, 0));
}

#[test]
fn an_item_that_only_the_text_or_only_the_outline_has_is_found() {
    // An element comes in ahead of the last, or both are commented out.
    for insertions in [&[(4, "[], ")][..], &[(5, "*/"), (1, "/*")]] {
        let mut document = Document::parse("[1, 2]").unwrap();
        for &(at, text) in insertions {
            document.splice(at..at, text).unwrap();
        }
        assert_does_not_read_back(List::read(document.root(), 0..=2));
    }
}
