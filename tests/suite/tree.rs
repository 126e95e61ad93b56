//! The syntax tree's parents, siblings, and the token at an offset.

use dhmap::syntax::{Element, Tree};

#[test]
fn every_element_knows_its_parent_and_its_siblings() {
    for text in ["\u{feff}// é\n{ \"a\": [1, 1, {}], \"a\": [1, 1, {}] }\n", "7", "{ a 1, [: ]", ""]
    {
        let tree = Tree::parse(text);
        assert_eq!(tree.root().parent(), None);
        for node in tree.root().descendants().chain([tree.root()]) {
            let children: Vec<Element<'_>> = node.children().collect();
            for (index, child) in children.iter().enumerate() {
                assert_eq!(child.parent(), Some(node), "{text}");
                assert_eq!(child.next_sibling(), children.get(index + 1).copied());
                assert_eq!(child.previous_sibling(), index.checked_sub(1).map(|at| children[at]));
            }
        }
        for offset in 0..text.len() {
            let token = tree.token_at(offset).unwrap();
            assert!(token.range().contains(&offset) && token.children().next().is_none());
        }
        assert_eq!(tree.token_at(text.len()), None);
    }
}
