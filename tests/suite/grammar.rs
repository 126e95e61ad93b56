//! `grammar/jsonc.ungram` describes the parser's trees, and the very texts that it accepts.

use dhmap::syntax::{Element, Kind, Tree};
use dhmap::{Code, Document, read_text};
use ungrammar::{Grammar, Rule};

use crate::case_file;
use crate::support::read;

/// Matches a row of symbols against the grammar.
struct Matcher {
    grammar: Grammar,
    /// Whether a rule's name stands for its tokens, and not for one node of a tree.
    is_flat: bool,
}

impl Matcher {
    fn new(is_flat: bool) -> Self {
        Self { grammar: read("grammar/jsonc.ungram").parse().unwrap(), is_flat }
    }

    fn derives(&self, name: &str, symbols: &[String]) -> bool {
        let node = self.grammar.iter().find(|node| self.grammar[*node].name == name).expect(name);
        self.ends(&self.grammar[node].rule, symbols, 0).contains(&symbols.len())
    }

    /// Every place at which `rule` can end, if it starts at `at`.
    fn ends(&self, rule: &Rule, symbols: &[String], at: usize) -> Vec<usize> {
        let one = |name: &String| Vec::from_iter((symbols.get(at) == Some(name)).then_some(at + 1));
        let step = |starts: &[usize], rule: &Rule| -> Vec<usize> {
            starts.iter().flat_map(|start| self.ends(rule, symbols, *start)).collect()
        };
        match rule {
            Rule::Token(token) => one(&self.grammar[*token].name),
            Rule::Node(node) if self.is_flat || self.grammar[*node].name == "Value" => {
                step(&[at], &self.grammar[*node].rule)
            }
            Rule::Node(node) => one(&self.grammar[*node].name),
            Rule::Labeled { rule, .. } => step(&[at], rule),
            Rule::Seq(rules) => rules.iter().fold(vec![at], |starts, rule| step(&starts, rule)),
            Rule::Alt(rules) => rules.iter().flat_map(|rule| step(&[at], rule)).collect(),
            Rule::Opt(rule) => [vec![at], step(&[at], rule)].concat(),
            Rule::Rep(rule) => {
                let more = |ends: &Vec<_>| Some(step(ends, rule)).filter(|ends| !ends.is_empty());
                std::iter::successors(Some(vec![at]), more).flatten().collect()
            }
        }
    }
}

fn is_node(element: &Element<'_>) -> bool {
    matches!(element.kind(), Kind::Root | Kind::Object | Kind::Member | Kind::Array)
}

/// What the grammar calls an element.
fn symbol(element: Element<'_>) -> String {
    match element.kind() {
        kind if is_node(&element) => format!("{kind:?}"),
        Kind::String => "string".to_owned(),
        Kind::Number => "number".to_owned(),
        _ => element.to_string(),
    }
}

fn assert_tree_follows_the_grammar(matcher: &Matcher, tree: &Tree) {
    for node in std::iter::once(tree.root()).chain(tree.root().descendants()).filter(is_node) {
        let children: Vec<_> = node.children().collect();
        let symbols = children.iter().filter(|child| !child.kind().is_trivia());
        let symbols: Vec<_> = symbols.copied().map(symbol).collect();
        assert!(matcher.derives(&symbol(node), &symbols), "{node:?} holds {symbols:?}");

        let ends = [children[0], children[children.len() - 1]];
        let ends_in_trivia = ends.iter().any(|end| end.kind().is_trivia());
        assert!(node.kind() == Kind::Root || !ends_in_trivia, "{node:?} ends in {ends:?}");
    }
}

#[test]
fn every_node_of_a_parsed_tree_follows_its_rule() {
    let matcher = Matcher::new(false);
    let cases = case_file::read_all().into_iter().filter(|case| case.body("refused").is_none());
    let texts = cases.map(|case| case.trials().remove(0).map);
    for text in texts.chain([read("examples/harbor.dh-map"), "\u{feff}[true, false, null,]".into()])
    {
        let tree = Tree::parse(&text);
        assert_eq!((tree.to_string(), tree.errors()), (text, &[][..]));
        assert_tree_follows_the_grammar(&matcher, &tree);
    }
}

#[test]
fn the_parser_accepts_a_row_of_tokens_only_if_the_grammar_derives_it() {
    let matcher = Matcher::new(true);
    let alphabet = ["", "{", "}", "[", "]", ",", ":", "string", "number", "true", "false", "null"];
    let samples =
        ["null", "[ ]", "{ }", "{ string : [ number , { string : true } , ] , string : false , }"];
    for sample in samples {
        let tokens: Vec<&str> = sample.split(' ').collect();
        let spots = (0..=tokens.len()).flat_map(|at| [at..at, at..tokens.len().min(at + 1)]);
        for (spot, other) in spots.flat_map(|spot| alphabet.map(|other| (spot.clone(), other))) {
            let row = [&tokens[..spot.start], &[other], &tokens[spot.end..]].concat().join(" ");
            let symbols: Vec<String> = row.split_whitespace().map(String::from).collect();
            let text = row.replace("string", "\"s\"").replace("number", "1");
            let (tree, is_derived) = (Tree::parse(&text), matcher.derives("Root", &symbols));
            assert_eq!(tree.errors().is_empty(), is_derived, "{text}");
            assert_eq!(Document::parse(&text).is_ok(), is_derived, "{text}");
            assert_eq!(tree.to_string(), text);
        }
    }
}

#[test]
fn a_text_of_only_trivia_is_empty() {
    for text in ["", " \r\n", "\u{feff}", "// none yet\n", "/* none yet */"] {
        assert_eq!(Document::parse(text).unwrap_err().code(), Code::EmptyFile, "{text:?}");
        assert_eq!(Tree::parse(text).errors()[0].code(), Code::EmptyFile, "{text:?}");
    }
}

/// Invalid as JSON, and valid with comments and trailing commas.
const VALID_JSONC: [&str; 6] = [
    "n_array_extra_comma",
    "n_array_number_and_comma",
    "n_object_trailing_comma",
    "n_object_trailing_comment",
    "n_object_trailing_comment_slash_open",
    "n_structure_object_with_comment",
];

#[test]
#[ignore = "needs DHMAP_CORPUS"]
fn json_test_suite_is_accepted_or_refused_and_printed_back() {
    let corpus = std::path::PathBuf::from(std::env::var_os("DHMAP_CORPUS").expect("DHMAP_CORPUS"));
    let entries = std::fs::read_dir(corpus.join("json-test-suite/test_parsing")).unwrap();
    let files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 318);

    let matcher = Matcher::new(false);
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let is_accepted = read_text(&file).and_then(Document::parse).is_ok();
        if !name.starts_with("i_") {
            assert_eq!(
                is_accepted,
                name.starts_with("y_") || VALID_JSONC.contains(&name),
                "{name}"
            );
        }
        let Ok(text) = std::fs::read_to_string(&file) else { continue };
        let tree = Tree::parse(&text);
        assert!(tree.to_string() == text, "{name}");
        assert_eq!(tree.errors().is_empty(), is_accepted, "{name}");
        if is_accepted {
            assert_tree_follows_the_grammar(&matcher, &tree);
        }
    }
}
