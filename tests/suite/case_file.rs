//! Reads the case files in `tests/cases`. A case is `=== name`, and then sections:
//!
//! | Section | Holds |
//! |---|---|
//! | `--- map` | The text before. |
//! | `--- components KIND...` | In place of `map`: an owner's components. The case runs on each kind of owner that is listed, its edits need no address, and `saved` holds components too. |
//! | `--- edits` or `--- patch` | What is applied. |
//! | `--- compiled` | The compiled map, if there is one. |
//! | `--- saved` or `--- unchanged` | The text after. |
//! | `--- refused CODE` | In place of those: words that the error must hold, one a line. |
//! | `--- warnings CODE...` | Every warning. |
//! | `--- dropped` | Every dropped comment, one a line, in the order of the text. |
//! | `--- style STYLE...` | The styles that it is run in, if not `native`. The snapshot shows the first. |
//! | `--- forced` | The edits are forced. |
//! | `--- fixed indent` | The case is not run with other indent units. |

use std::collections::HashMap;

use dhmap::Style;

use crate::support::root;

const SECTIONS: [&str; 13] = [
    "map",
    "components",
    "edits",
    "patch",
    "compiled",
    "saved",
    "unchanged",
    "refused",
    "warnings",
    "dropped",
    "style",
    "fixed",
    "forced",
];

pub(crate) struct Case {
    pub(crate) name: String,
    /// For each section, the rest of its heading, and its lines.
    sections: HashMap<String, (String, String)>,
}

/// A case on one owner, as whole texts.
pub(crate) struct Trial {
    pub(crate) map: String,
    pub(crate) edit: String,
    pub(crate) saved: String,
}

pub(crate) fn read_all() -> Vec<Case> {
    let entries = std::fs::read_dir(root().join("tests/cases")).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "txt"));
    files.sort();
    let texts: Vec<_> = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    texts.iter().flat_map(|text| text.split("\n=== ").skip(1)).map(Case::parse).collect()
}

impl Case {
    fn parse(block: &str) -> Self {
        let mut parts = block.split("\n--- ");
        let name = parts.next().unwrap().to_owned();
        let section = |part: &str| {
            let (heading, body) = part.split_once('\n').unwrap_or((part, ""));
            let (key, words) = heading.split_once(' ').unwrap_or((heading, ""));
            assert!(SECTIONS.contains(&key), "{name}: there is no section `{key}`");
            let lines = body.trim_end_matches('\n').lines().map(|line| format!("{line}\n"));
            (key.to_owned(), (words.to_owned(), lines.collect()))
        };
        Self { sections: parts.map(section).collect(), name }
    }

    pub(crate) fn body(&self, section: &str) -> Option<&str> {
        self.sections.get(section).map(|(_, body)| body.as_str())
    }

    /// The words in a section's heading.
    pub(crate) fn words(&self, section: &str) -> Vec<&str> {
        self.sections.get(section).iter().flat_map(|(words, _)| words.split_whitespace()).collect()
    }

    pub(crate) fn styles(&self) -> Vec<Style> {
        let named = |word: &&str| {
            let all = [Style::Native, Style::Aligned];
            all.into_iter().find(|style| style.to_string() == *word).expect(&self.name)
        };
        let words = self.words("style");
        if words.is_empty() { vec![Style::Native] } else { words.iter().map(named).collect() }
    }

    pub(crate) fn trials(&self) -> Vec<Trial> {
        let edit = self.body("edits").or(self.body("patch")).expect(&self.name);
        let before = self.body("map").or(self.body("components")).expect(&self.name);
        let saved = self.body("saved").unwrap_or(before);
        if self.body("map").is_some() {
            return vec![Trial { map: before.into(), edit: edit.into(), saved: saved.into() }];
        }
        let trial = |kind| {
            let part = if kind == "part" { r#""part": "Hull", "# } else { "" };
            let edit = edit.replace(r#""op":"#, &format!(r#""owner": "it", {part}"op":"#));
            Trial { map: map_around(before, kind), edit, saved: map_around(saved, kind) }
        };
        assert!(!self.words("components").is_empty(), "{}: list the kinds of owner", self.name);
        self.words("components").into_iter().map(trial).collect()
    }
}

fn map_around(components: &str, kind: &str) -> String {
    let list = |head: &str, items: &str| {
        let items: String = items
            .lines()
            .map(|line| if line.is_empty() { "\n".into() } else { format!("  {line}\n") })
            .collect();
        format!("{{ {head}: [\n{items}] }}\n")
    };
    let record = match kind {
        "object" => list(r#""$type": "object", "name": "it", "components""#, components),
        "brush" => list(r#""$type": "boxBrush", "name": "it", "components""#, components),
        "part" => list(
            r#""$type": "instance", "name": "it", "children""#,
            &list(r#""path": "Hull", "components""#, components),
        ),
        _ => panic!("`{kind}` is no kind of owner"),
    };
    list(r#""materials": { "wood": "w", "ice": "i", "iron": "r" }, "objects""#, &record)
}
