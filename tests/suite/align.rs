//! `align` lines tables up again, makes none up, and changes nothing but spaces.

use dhmap::syntax::{Kind, Tree};
use dhmap::{Document, Style};

use crate::support::{read, replayed};

/// Also holds what is true of every text.
fn aligned(text: &str) -> String {
    let mut document = Document::parse(text).unwrap().with_style(Style::Aligned);
    let (changes, after) = (document.align().unwrap(), document.text());
    assert_eq!(replayed(text, changes.text_edits()), after);
    let all_but_padding = |text: &str| {
        let tree = Tree::parse(text);
        let tokens = tree.root().descendants().filter(|it| it.children().next().is_none());
        let is_padding = |it: &dhmap::syntax::Element<'_>| {
            it.kind() == Kind::Space && !text[..it.range().start].ends_with(['\n', '\r'])
        };
        Vec::from_iter(tokens.filter(|it| !is_padding(it)).map(|it| it.to_string()))
    };
    assert_eq!(all_but_padding(text), all_but_padding(&after));
    assert!(document.align().unwrap().is_empty(), "a second run changes\n{after}\nto\n{document}");
    after
}

pub(crate) fn straight_harbor() -> String {
    read("examples/harbor.dh-map").replace(r#""hull", "points""#, r#""hull",    "points""#)
}

/// Each case is `=== name`, a text, and then `--- aligned` and a text, or else `--- unchanged`.
#[test]
fn every_case_gives_its_exact_bytes_in_every_form() {
    let forms: [fn(&str) -> String; 4] = [
        str::to_owned,
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace("\n  ", "\n\t"),
    ];
    for case in read("tests/cases/tables/align.txt").split("\n=== ").skip(1) {
        let (name, texts) = case.split_once('\n').unwrap();
        let (before, after) = texts.split_once("\n--- ").unwrap();
        let after = after.strip_prefix("aligned\n").unwrap_or(before).trim_end();
        assert_eq!(before == after, texts.contains("--- unchanged"), "{name}");
        for form in forms {
            let got = aligned(&form(before));
            assert!(got == form(after), "{name}:\n{got}");
        }
    }
}

#[test]
fn the_example_map_is_aligned_but_for_one_row() {
    assert_eq!(aligned(&read("examples/harbor.dh-map")), straight_harbor());
}

#[test]
fn twice_is_the_same_as_once_however_the_spaces_lie() {
    let mut texts =
        Vec::from_iter(crate::case_file::read_all().iter().map(|it| it.trials().remove(0).map));
    texts.retain(|text| Document::parse(text).is_ok());
    let tables = read("tests/cases/tables/align.txt");
    let tables =
        tables.split("\n=== ").skip(1).filter_map(|it| it.split_once('\n')?.1.split_once("\n--- "));
    let tables = Vec::from_iter(
        tables.map(|(before, _)| before.to_owned()).chain([read("examples/harbor.dh-map")]),
    );
    texts.extend(tables.iter().cycle().take(30 * tables.len()).cloned());

    let (mut dice, mut changed) = (fastrand::Rng::with_seed(27), 0);
    for text in &texts {
        let (tree, rarity) = (Tree::parse(text), dice.usize(2..30));
        let tokens = tree.root().descendants().filter(|it| it.children().next().is_none());
        let shaken = String::from_iter(tokens.map(|token| match token.kind() {
            Kind::Space if dice.usize(..rarity) == 0 => " ".repeat(dice.usize(..5)),
            Kind::Number if dice.usize(..rarity) == 0 => {
                ["7", "-10", "0.125"][dice.usize(..3)].to_owned()
            }
            _ => token.to_string(),
        }));
        changed += usize::from(aligned(&shaken) != shaken);
    }
    assert!(changed > texts.len() / 4, "{changed}");
}

#[test]
#[cfg(feature = "cli")]
fn the_command_shows_checks_and_writes() {
    use crate::sandbox::{Sandbox, utf16};

    let (sandbox, harbor) = (Sandbox::new(), straight_harbor());
    let typed = utf16(&harbor.replace("\"pier\",  ", "\"pier\", "), u16::to_le_bytes);
    sandbox.write("maps/typed.dh-map", &typed);
    sandbox.write("maps/straight.dh-map", &harbor);
    let shown = sandbox.dhmap(&["align", "maps"]).exits(0);
    assert_eq!(shown.text().lines().filter(|line| line.starts_with("+ ")).count(), 1);
    sandbox.dhmap(&["align", "maps", "--check"]).exits(1);
    assert_eq!(sandbox.bytes("maps/typed.dh-map"), typed);
    sandbox.dhmap(&["align", "maps", "--write"]).exits(0);
    assert_eq!(sandbox.bytes("maps/typed.dh-map"), utf16(&harbor, u16::to_le_bytes));
    sandbox.dhmap(&["align", "maps", "--check"]).exits(0);
    sandbox.write("maps/broken.dh-map", "[1 2]");
    sandbox.dhmap(&["align", "maps", "--check"]).exits(1).says("a comma is missing");
}
