//! Comments that are set, removed or given with a value, anywhere in generated documents.

use dhmap::syntax::{Element, Kind, Tree};
use dhmap::testing::{Case, Unstructured};
use dhmap::{Changes, CommentPlace, Document, Error, Patch, Style};
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::sample::{Index, select};
use serde_json::Value;

use super::{Tally, bytes, for_all};

const PLACES: [CommentPlace; 2] = [CommentPlace::Leading, CommentPlace::Trailing];
const STYLES: [Style; 2] = [Style::Native, Style::Aligned];

fn demand(holds: bool, what: &str, document: &Document) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("{what}\n=== result\n{document}")) }
}

/// A text without its space, and with the sign that stands for a control character.
fn squeezed(text: &str) -> String {
    text.replace(char::is_whitespace, "").replace(char::is_control, "\u{fffd}")
}

fn comments(text: &str) -> Vec<String> {
    fn within(element: Element<'_>) -> Vec<String> {
        match element.kind() {
            Kind::LineComment | Kind::BlockComment => vec![squeezed(&element.to_string())],
            _ => element.children().flat_map(within).collect(),
        }
    }
    within(Tree::parse(text).root())
}

/// Those of `old` that `new` lacks.
fn missing(mut old: Vec<String>, mut new: Vec<String>) -> Vec<String> {
    old.retain(|it| new.iter().position(|other| other == it).map(|at| new.remove(at)).is_none());
    old
}

fn pointers(value: &Value) -> Vec<String> {
    let inside: Vec<(String, &Value)> = match value {
        Value::Array(elements) => {
            (0..).map(|index: usize| index.to_string()).zip(elements).collect()
        }
        Value::Object(members) => members
            .iter()
            .map(|(key, it)| (key.replace('~', "~0").replace('/', "~1"), it))
            .collect(),
        _ => Vec::new(),
    };
    let below = |(step, item)| pointers(item).into_iter().map(move |rest| format!("/{step}{rest}"));
    [String::new()].into_iter().chain(inside.into_iter().flat_map(below)).collect()
}

/// The value of a text, unless it repeats a key.
fn meaning(text: &str) -> Option<Value> {
    let document = Document::parse(text).ok()?;
    let root = document.get("").ok()??;
    Document::parse("0").ok()?.set_jsonc("", text).is_ok().then_some(root)
}

/// Whether the text, read afresh, means `wanted`.
fn means(document: &Document, wanted: &Value) -> bool {
    let same = |mut again: Document| again.set("", wanted).is_ok_and(|changes| changes.is_empty());
    Document::parse(document.text()).is_ok_and(same)
}

fn set_and_remove(
    old: &Document,
    (pointer, place): (&str, CommentPlace),
    text: &str,
) -> Result<(), String> {
    let (root, mut new) = (old.get("").unwrap().unwrap(), old.clone());
    let replaced = squeezed(&old.comment(pointer, place).unwrap().unwrap_or_default());
    let keeps_the_rest = |new: &Document| {
        demand(means(new, &root), "the meaning has changed", new)?;
        let is_replaced = |it: &String| replaced.contains(it[2..].trim_end_matches("*/"));
        let lost = missing(comments(&old.text()), comments(&new.text()));
        demand(lost.iter().all(is_replaced), &format!("{lost:?} are gone"), new)?;
        let others = pointers(&root).into_iter().flat_map(|it| PLACES.map(|at| (it.clone(), at)));
        others.filter(|(it, at)| (&**it, *at) != (pointer, place)).try_for_each(|(it, at)| {
            let [was, is] = [old, new].map(|text| text.comment(&it, at).unwrap());
            let stays = was.is_none_or(|was| is.is_some_and(|is| is.contains(&was)));
            demand(stays, &format!("{it} has lost its {at:?} comment"), new)
        })
    };

    new.set_comment(pointer, place, text).map_err(|error| error.to_string())?;
    keeps_the_rest(&new)?;
    let read = Document::parse(new.text()).unwrap().comment(pointer, place).unwrap();
    let reads_back = match text.contains(|c: char| c.is_control() || !c.is_ascii()) {
        true => read.as_deref().map(squeezed) == Some(squeezed(text)),
        false => read.as_deref() == Some(text.trim_end()),
    };
    demand(reads_back, &format!("it reads back as {read:?}"), &new)?;
    let again = new.set_comment(pointer, place, text).unwrap();
    demand(again.is_empty(), "a second call changes the text", &new)?;

    for mut document in [new, old.clone()] {
        document.remove_comment(pointer, place).map_err(|error| error.to_string())?;
        keeps_the_rest(&document)?;
        demand(document.comment(pointer, place).unwrap().is_none(), "it stays", &document)?;
    }
    Ok(())
}

/// Writes `jsonc` in one of three ways, beside the same edit with the bare value.
fn write(old: &Document, pointer: &str, jsonc: &str, way: usize) -> Result<(), String> {
    let (value, mut new, mut bare) = (meaning(jsonc).unwrap(), old.clone(), old.clone());
    let mut given = comments(jsonc);
    let (outcome, expected): (Result<Changes, Error>, _) = match way {
        0 => (new.set_jsonc(pointer, jsonc), bare.set(pointer, &value)),
        1 => (new.insert_jsonc(pointer, jsonc), bare.insert(pointer, &value)),
        _ => {
            // In a patch, only those inside its brackets are the value's.
            let tree = Tree::parse(jsonc);
            let list =
                tree.root().children().find(|it| matches!(it.kind(), Kind::Array | Kind::Object));
            given = list.map(|list| comments(&list.to_string())).unwrap_or_default();
            let (path, jsonc) = (Value::from(pointer), jsonc.trim_start_matches('\u{feff}'));
            let patch = format!("{{ \"op\": \"add\", \"path\": {path}, \"value\": {jsonc}\n}}");
            (
                new.patch(&Patch::parse(patch).unwrap().with_comments(true)),
                bare.insert(pointer, &value),
            )
        }
    };
    let changes = match (outcome, expected) {
        (Err(error), Err(other)) if error.code() == other.code() => return Ok(()),
        (outcome, _) => outcome.map_err(|error| error.to_string())?,
    };
    demand(means(&new, &bare.get("").unwrap().unwrap()), "the meaning is wrong", &new)?;
    let dropped = changes.dropped_comments().iter().map(|it| squeezed(it.text()));
    let found = Vec::from_iter(comments(&new.text()).into_iter().chain(dropped));
    let left_out = missing(given.clone(), comments(&new.text()));
    demand(left_out.is_empty(), &format!("{left_out:?} have not arrived"), &new)?;
    let all = [comments(&old.text()), given].concat();
    let wrong = [missing(all.clone(), found.clone()), missing(found, all)];
    demand(wrong.iter().all(Vec::is_empty), &format!("gone and too many: {wrong:?}"), &new)
}

/// A generated text with other words in its comments.
fn reworded(text: &str) -> String {
    text.replace("// c", "// v").replace("/* c", "/* v")
}

const SCRAPS: [&str; 20] = [
    "word",
    " ",
    "*/",
    "/*",
    "//",
    "\n",
    "\r\n",
    "\r",
    "\n\n",
    "\t",
    "\0",
    "\u{1b}[0m",
    "\u{2028}",
    "\u{85}",
    "\u{feff}",
    "\"",
    "\\",
    "], 1",
    "é桟",
    "a === b, file:///c",
];

/// Whether a text may hold a rule, which makes a banner of a comment on a line of its own.
fn may_be_banner(text: &str) -> bool {
    text.replace(SCRAPS[19], " ").contains("///")
}

fn document(bytes: &[u8]) -> String {
    super::generate::<Case>(bytes).map().to_owned()
}

#[test]
fn any_text_is_a_comment_anywhere() {
    let text = vec(select(&SCRAPS[..]), 0..5).prop_map(|scraps| scraps.concat());
    let inputs = (bytes(), any::<Index>(), select(&PLACES[..]), select(&STYLES[..]), text);
    let tally = Tally::default();
    for_all(200, inputs, |(bytes, index, place, style, text)| {
        let map = document(&bytes);
        let is_banner = place == CommentPlace::Leading && may_be_banner(&text);
        let Some(root) = meaning(&map).filter(|_| !is_banner) else { return Ok(()) };
        let (old, all) = (Document::parse(&map).unwrap().with_style(style), pointers(&root));
        let pointer = index.get(&all);
        tally.count("run", true);
        tally.count("root", pointer.is_empty());
        tally.count("replaces", old.comment(pointer, place).unwrap().is_some());
        set_and_remove(&old, (pointer, place), &text)
            .map_err(|why| format!("{place:?} {text:?} at {pointer:?}: {why}\n=== input\n{map}"))
    });
    tally.expect(&[("root", 3), ("replaces", 2)]);
}

#[test]
fn the_comments_of_a_value_all_arrive() {
    let inputs = (bytes(), bytes(), any::<Index>(), 0..3_usize, select(&STYLES[..]), 0..3);
    let tally = Tally::default();
    for_all(200, inputs, |(bytes, more, index, way, style, source)| {
        let map = document(&bytes);
        let Some(root) = meaning(&map) else { return Ok(()) };
        let (pointer, jsonc) = match source {
            0 => (index.get(&pointers(&root)).clone(), document(&more)),
            1 => (index.get(&pointers(&root)).clone() + "/-", document(&more)),
            // The same document, edited, so that its items meet their old selves.
            _ => {
                let case = Case::arbitrary_patch(&map, &mut Unstructured::new(&more));
                let mut edited = Document::parse(&map).unwrap();
                edited.patch(&Patch::parse(case.script()).unwrap()).ok();
                (String::new(), edited.text())
            }
        };
        let jsonc = reworded(&jsonc);
        if meaning(&jsonc).is_none() {
            return Ok(());
        }
        tally.count("run", true);
        tally.count("commented", !comments(&jsonc).is_empty());
        write(&Document::parse(&map).unwrap().with_style(style), &pointer, &jsonc, way).map_err(
            |why| format!("way {way} at {pointer:?}: {why}\n=== input\n{map}\n=== value\n{jsonc}"),
        )
    });
    tally.expect(&[("commented", 40)]);
}
