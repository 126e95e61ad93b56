//! Conflicts as data, the form of the file, and real histories.

use dhmap::merge::{ConflictKind, Merge, Side};
use dhmap::{Code, Layout, Style};
use serde_json::{Value, json};

use super::settled;

fn buoy(position: &str, scale: &str, sky: u8) -> String {
    format!(
        "{{\n  \"sky\": {sky},\n  \"objects\": [\n    {{ \"$type\": \"object\", \"id\": \"o-1\", \"name\": \"buoy\",\n      \
         \"position\": {position},\n      \"mass\": 1{scale} }}\n  ]\n}}\n"
    )
}

fn two_conflicts() -> Merge {
    let base = buoy("[0, 0, 0]", ", \"scale\": 1", 1);
    Merge::new(base, buoy("[5, 0, 0]", "", 1), buoy("[0, 0, 7]", ", \"scale\": null", 2))
}

#[test]
fn a_conflict_gives_its_record_its_pointer_and_three_values() {
    let merge = two_conflicts();
    let position = &merge.conflicts()[0];
    assert_eq!((position.kind(), position.cause().code()), (ConflictKind::Value, Code::Conflict));
    assert_eq!(
        (position.record(), position.id(), position.part()),
        (Some("buoy"), Some("o-1"), None)
    );
    assert_eq!(position.pointer(), "/objects/0/position");
    let values = [position.base(), position.ours(), position.theirs()];
    assert_eq!(json!(values), json!([[0, 0, 0], [5, 0, 0], [0, 0, 7]]));
    assert_eq!(
        json!(merge)["conflicts"][1],
        json!({
            "kind": "deletion", "address": { "owner": "o-1", "part": null },
            "record": "buoy", "id": "o-1", "part": null, "pointer": "/objects/0/scale",
            "message": "we deleted `scale` of `buoy` (id `o-1`), and they changed it",
            "cause": merge.conflicts()[1].cause(),
            "base": 1, "ours": null, "theirs": null, "missing": ["ours"], "settled": null,
        })
    );
}

#[test]
fn conflicts_are_settled_one_by_one() {
    let mut merge = two_conflicts();
    merge.settle(1, Side::Theirs).unwrap();
    let marked = "<<< ours\n      \"position\": [5, 0, 0],\n===\n      \"position\": [0, 0, 7],\n>>> theirs\n";
    let expected = buoy("?", ", \"scale\": null", 2).replace("      \"position\": ?,\n", marked);
    assert_eq!(
        (merge.is_clean(), merge.clone().with_marker_size(3).text().unwrap()),
        (false, expected)
    );

    merge.settle_all(Side::Ours);
    assert_eq!(
        (merge.is_clean(), merge.text().unwrap()),
        (true, buoy("[5, 0, 0]", ", \"scale\": null", 2))
    );
    merge.settle(1, Side::Ours).unwrap();
    assert_eq!(merge.text().unwrap(), buoy("[5, 0, 0]", "", 2));
    assert_eq!(merge.settle(2, Side::Ours).unwrap_err().code(), Code::NotFound);
}

#[test]
fn two_records_with_one_new_id_are_never_mixed() {
    let [ours, theirs] =
        [r#"[{ "id": "n", "name": "a", "x": 1 }]"#, r#"[{ "id": "n", "name": "b", "y": 1 }]"#];
    let merge = Merge::new("[]", ours, theirs);
    assert_eq!([Side::Ours, Side::Theirs].map(|side| settled(&merge, side)), [ours, theirs]);
}

#[test]
fn line_endings_are_ours_unless_only_theirs_changed() {
    let text = |a: u8, b: u8, newline: &str| {
        format!("{{\n  \"a\": {a},\n  \"b\": {b}\n}}\n").replace('\n', newline)
    };
    for [base, ours, theirs, merged] in [
        ["\n", "\r\n", "\n", "\r\n"],
        ["\n", "\n", "\r\n", "\r\n"],
        ["\r\n", "\r\n", "\n", "\n"],
        ["\r", "\n", "\r\n", "\n"],
    ] {
        let merge = Merge::new(text(1, 1, base), text(2, 1, ours), text(1, 2, theirs));
        assert_eq!(merge.text().unwrap(), text(2, 2, merged));
        let marked =
            Merge::new(text(1, 1, base), text(2, 1, ours), text(3, 1, theirs)).text().unwrap();
        let lines = [
            "{",
            "<<<<<<< ours",
            "  \"a\": 2,",
            "=======",
            "  \"a\": 3,",
            ">>>>>>> theirs",
            "  \"b\": 1",
            "}",
            "",
        ];
        assert_eq!(marked, lines.join(merged));
    }
}

#[test]
fn a_byte_order_mark_comes_and_goes_with_the_side_that_changed_it() {
    let merged = |base, ours, theirs| Merge::new(base, ours, theirs).text().unwrap();
    assert_eq!(merged("[\"a\"]", "[\"a\", \"b\"]", "\u{feff}[\"a\"]"), "\u{feff}[\"a\", \"b\"]");
    assert_eq!(merged("\u{feff}[\"a\"]", "\u{feff}[\"a\", \"b\"]", "[\"a\"]"), "[\"a\", \"b\"]");
}

#[test]
fn a_layout_says_what_an_id_is() {
    let layout = Layout::parse(r#"{ "idKey": "guid" }"#).unwrap();
    let [ours, theirs] = [r#"[{ "guid": "g", "x": 1 }]"#, r#"[{ "guid": "g", "y": 2 }]"#];
    let merge = Merge::new_with("[]", ours, theirs, Style::Native, layout);
    assert_eq!(merge.text().unwrap(), r#"[{ "guid": "g", "x": 1, "y": 2 }]"#);
}

#[test]
fn every_use_of_a_deleted_slot_is_one_conflict() {
    let map = |slots: &str, worn: &str| {
        let brush = |at| {
            format!(
                r#"{{ "$type": "boxBrush", "id": "b{at}", "components": [{{ "$type": "dh.collider"{worn} }}] }}"#
            )
        };
        format!(
            r#"{{ "materials": {{{slots}}}, "objects": [{}] }}"#,
            [0, 1, 2].map(brush).join(",\n")
        )
    };
    let (ours, theirs) = (map("", ""), map(r#""ice": "i""#, r#", "material": "ice""#));
    let merge = Merge::new(map(r#""ice": "i""#, ""), &ours, &theirs);
    let conflicts = Vec::from_iter(merge.conflicts().iter().map(|it| (it.kind(), it.pointer())));
    assert_eq!(conflicts, [(ConflictKind::Check, "/materials/ice")]);
    assert_eq!(merge.conflicts()[0].record(), Some("b0"));
    assert_eq!([Side::Ours, Side::Theirs].map(|side| settled(&merge, side)), [ours, theirs]);
}

#[test]
fn the_deepest_values_merge() {
    let nested = |inner: &str| format!("{}{{{inner}}}{}", "{\"a\":".repeat(127), "}".repeat(127));
    let merge =
        Merge::new(nested("\"x\":1,\"y\":1"), nested("\"x\":2,\"y\":1"), nested("\"x\":1,\"y\":2"));
    assert_eq!(merge.text().unwrap(), nested("\"x\":2,\"y\":2"));
}

/// The figures of `docs/merging.md`.
#[cfg(feature = "cli")]
#[test]
#[ignore = "needs DHMAP_CORPUS and git"]
fn real_merges_come_out_as_git_or_as_people_made_them() {
    use crate::sandbox::Sandbox;
    use crate::sandbox::process::Run;

    let corpus = std::env::var("DHMAP_CORPUS").expect("DHMAP_CORPUS names the corpus");
    let meaning = |text: &str| dhmap::Document::parse(text).unwrap().get("").unwrap();
    let (sandbox, mut counts) = (Sandbox::new(), [0; 4]);
    for line in std::fs::read_to_string(format!("{corpus}/history/merges.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = |name: &str| case[name].as_str().unwrap();
        ["base", "ours", "theirs"].into_iter().for_each(|name| sandbox.write(name, text(name)));
        let by_git =
            Run::of(sandbox.command("git").args(["merge-file", "-p", "ours", "base", "theirs"]));
        let merge = Merge::new(text("base"), text("ours"), text("theirs"));
        let (merged, source) = (merge.text().unwrap(), text("source"));
        if by_git.code == Some(0) {
            assert_eq!(merged, by_git.text(), "{source}");
            counts[0] += 1;
        } else if merge.is_clean() {
            counts[1 + usize::from(meaning(&merged) != meaning(text("merged")))] += 1;
        } else {
            counts[3] += 1;
        }
    }
    assert_eq!(counts, [60, 12, 1, 2]);
}

#[test]
fn the_manuals_example_is_true() {
    let page = crate::support::read("docs/merging.md");
    let blocks =
        Vec::from_iter(page.split("```").filter_map(|block| block.strip_prefix("jsonc\n")));
    let [base, ours, theirs, merged] = blocks[..] else { panic!("it shows four texts") };
    assert_eq!(Merge::new(base, ours, theirs).text().unwrap(), merged);
}

#[test]
fn markers_stand_around_a_whole_item_which_its_id_names() {
    let item = |id: &str, x: u8| format!("  {{\n    \"id\": \"{id}\",\n    \"x\": {x}\n  }},\n");
    let list = |middle: &str| format!("[\n{}{middle}{}]\n", item("a", 1), item("c", 1));
    let merge = Merge::new(list(&item("b", 1)), list(""), list(&item("b", 2)));
    let marked = format!("<<<<<<< ours\n=======\n{}>>>>>>> theirs\n", item("b", 2));
    assert_eq!((merge.text().unwrap(), merge.conflicts()[0].record()), (list(&marked), Some("b")));
    let swapped = Merge::new(list(&item("b", 1)), list(&item("b", 2)), list(""));
    let marked = format!("<<<<<<< ours\n{}=======\n>>>>>>> theirs\n", item("b", 2));
    assert_eq!(swapped.text().unwrap(), list(&marked));
}

#[test]
fn other_line_endings_inside_a_comment_are_no_change_of_it() {
    let base = "{ \"a\": [1 /* x\n y */],\n\n \"b\": 1 }";
    let merge = Merge::new(base, base.replacen('\n', "\r\n", 1), "{\n\n \"b\": 1 }");
    assert_eq!(merge.text().unwrap(), "{\n\n \"b\": 1 }");
}

#[test]
fn a_merge_of_lines_has_no_warning_of_an_outcome_that_it_did_not_take() {
    let lamp = |name: &str, gain: u8| {
        format!(
            "{{ \"$type\": \"lamp\", \"name\": \"{name}\",\n\"a\": 1,\n\"gain\": {gain},\n\"b\": 1\n}},\n"
        )
    };
    let map = |lamps: String, target: &str| {
        let switch = json!({ "$type": "relay", "id": "s", "connections": [{ "target": target }] });
        format!("[\n{lamps}{{ \"$type\": \"wall\", \"id\": \"w\" }},\n{switch}\n]\n")
    };
    let theirs = map(lamp("b", 1) + &lamp("c", 1), "c");
    let merge = Merge::new(map(lamp("a", 1), "a"), map(lamp("a", 2), "a"), theirs);
    assert_eq!(merge.text().unwrap(), map(lamp("b", 2) + &lamp("c", 1), "c"));
    assert_eq!(Vec::from_iter(merge.warnings().iter().map(|it| it.code())), [Code::LineMerge]);
}

#[test]
fn a_warning_of_check_that_neither_side_has_is_given() {
    let map = |slots: &str, worn: &str| {
        let brush = |id, slot| json!({ "$type": "boxBrush", "id": id, "material": slot });
        let brushes = json!([brush("new", worn), brush("faulty", "lead")]);
        format!("{{ \"materials\": {{ \"oak\": 1{slots} }},\n\n\"objects\": {brushes} }}")
    };
    let ice = r#", "ice": 2"#;
    let merge = Merge::new(map(ice, "oak"), map("", "oak"), map(ice, "ice"));
    let warnings = Vec::from_iter(merge.warnings().iter().map(|it| (it.code(), it.owner())));
    assert_eq!(warnings, [(Code::UnknownBrushMaterial, Some("new"))]);
    assert_eq!(merge.text().unwrap(), map("", "ice"));
}

#[test]
fn a_conflict_of_lines_names_its_line_with_any_line_ending() {
    for newline in ["\n", "\r\n", "\r"] {
        let text = |word| ["a", "b", "c", word, "e", ""].join(newline);
        let merge = Merge::new(text("d"), text("x"), text("y"));
        assert!(merge.conflicts()[0].cause().message().contains("line 4 "), "{newline:?}");
    }
}

#[test]
fn a_setting_names_the_key_that_identifies_the_items_of_a_list() {
    let layers = |first: Value, second: Value| {
        json!([{ "entities": first }, { "entities": second }]).to_string()
    };
    let entity = |iid: &str, x: u8, hp: u8| json!({ "iid": iid, "x": x, "hp": hp });
    let base = layers(json!([entity("a", 1, 1), entity("b", 2, 2)]), json!([]));
    let ours = layers(json!([entity("b", 2, 2)]), json!([entity("a", 7, 1)]));
    let theirs = layers(json!([entity("a", 1, 9), entity("b", 2, 2)]), json!([]));
    assert!(!Merge::new(&base, &ours, &theirs).is_clean());
    let layout = Layout::parse(r#"{ "itemKeys": { "entities": "iid" } }"#).unwrap();
    let merge = Merge::new_with(base, ours, theirs, Style::Native, layout);
    assert_eq!(
        merge.text().unwrap(),
        layers(json!([entity("b", 2, 2)]), json!([entity("a", 7, 9)]))
    );
}

#[test]
fn markers_carry_labels_as_one_line_of_text_and_can_show_the_base() {
    let text = |a: u8, c: u8| format!("[\n{a},\n0,\n0,\n0,\n{c}\n]\n");
    let merge = Merge::new(text(1, 1), text(2, 1), text(3, 5)).with_labels("HEAD", "a\nb");
    let marked =
        |base| format!("[\n<<<<<<< HEAD\n2,\n{base}=======\n3,\n>>>>>>> a\\nb\n0,\n0,\n0,\n5\n]\n");
    assert_eq!(merge.text().unwrap(), marked(""));
    assert_eq!(merge.with_base_shown("1a2b").text().unwrap(), marked("||||||| 1a2b\n1,\n"));
}

#[test]
fn a_side_that_only_made_line_endings_alike_conflicts_with_nothing() {
    for broken in ["", "?"] {
        let text = |x: u8| format!("{{\n\"a\": 1,\n\"b\": {x},\r\n\"c\": 1{broken}\n}}\n");
        let (ours, merged) = (text(1).replace('\r', ""), text(2).replace('\r', ""));
        assert_eq!(Merge::new(text(1), &ours, text(2)).text().unwrap(), merged);
        assert_eq!(Merge::new(text(1), text(2), ours).text().unwrap(), merged);
    }
}

#[test]
fn records_that_the_sides_nest_too_deep_together_are_a_conflict() {
    let group = |at: usize, inner: Vec<Value>| json!({ "$type": "group", "id": at.to_string(), "children": inner });
    let side = |first: usize| {
        let pairs = (first..2000)
            .step_by(2)
            .map(|at| group(at, Vec::from_iter((at < 1999).then(|| group(at + 1, vec![])))));
        Value::from_iter((0..first).map(|at| group(at, vec![])).chain(pairs)).to_string()
    };
    let base = Value::from_iter((0..2000).map(|at| group(at, vec![]))).to_string();
    assert!(!Merge::new(base, side(0), side(1)).is_clean());
}
