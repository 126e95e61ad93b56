//! The read-back guards. No sound edit trips one, so these hand them texts that are wrong.

use super::*;

#[track_caller]
fn assert_does_not_read_back<T>(outcome: Result<T, Diagnostic>) {
    assert_eq!(outcome.err().map(|found| found.code()), Some(Code::ReadBack));
}

#[test]
fn a_stray_word_after_a_new_item_is_found() {
    let mut document = Document::parse("[1]").unwrap();
    let cutting = Cutting { text: "2".into(), indent: String::new(), comments: " stray".into() };
    assert_does_not_read_back(document.push_item(
        document.source.root,
        None,
        Content::Cutting(&cutting),
    ));
}

#[test]
fn a_stretch_with_a_fault_in_any_gap_or_value_is_found() {
    let replace = |text: &str| {
        let mut document = Document::parse("[0]").unwrap();
        let values = vec![1..2, 4..5];
        let stretch = Stretch { elements: 0..1, range: 1..2, text: text.into(), values };
        document.replace_elements(document.source.root, &stretch)
    };
    replace(" 1, 2 ").unwrap();
    for text in [",1, 2 ", " 1  2 ", " 1, 2,,", " 1, ? ", " 1, 2, []", " 1,/*2*/"] {
        assert_does_not_read_back(replace(text));
    }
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
