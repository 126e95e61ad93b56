//! Replays real commits, and counts how many come out as their authors wrote them.

use dhmap::{Document, Patch, Style};
use serde_json::Value;

/// The text with no layout and no comments, and with every number as it is spelled.
fn bare(text: &str) -> String {
    let tree = dhmap::syntax::Tree::parse(text);
    let tokens = tree.root().descendants().filter(|it| it.children().next().is_none());
    tokens.filter(|token| !token.kind().is_trivia()).map(|token| token.to_string()).collect()
}

#[test]
#[ignore = "needs DHMAP_CORPUS"]
fn most_real_edits_come_out_in_their_author_s_bytes() {
    let corpus = std::env::var("DHMAP_CORPUS").unwrap();
    let edits = std::fs::read_to_string(format!("{corpus}/history/edits.jsonl")).unwrap();
    let edits: Vec<Value> = edits.lines().map(|line| line.parse().unwrap()).collect();
    for (style, fewest) in [(Style::Native, 423), (Style::Aligned, 431)] {
        let is_exact = |edit: &&Value| {
            let [old, new] = ["old", "new"].map(|key| edit[key].as_str().unwrap());
            let patch =
                |op| Patch::parse(format!(r#"{{"op":"{op}","path":"","value":{}}}"#, bare(new)));
            let mut document = Document::parse(old).unwrap().with_style(style);
            document.patch(&patch("replace").unwrap()).unwrap();
            Document::parse(document.text()).unwrap().patch(&patch("test").unwrap()).unwrap();
            document.text() == new
        };
        let exact = edits.iter().filter(is_exact).count();
        println!("{style}: {exact} of {}", edits.len());
        assert!(exact >= fewest);
    }
}
