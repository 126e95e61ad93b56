//! What lies beyond a stated limit is refused, and what is merely huge works.

use dhmap::{Code, Edit, Field, Map, MapFile, Shape};

use crate::sandbox::Sandbox;

const MILLION: usize = 1_000_000;
const GIB: u64 = 1 << 30;

fn with_sparse_file(len: u64) -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge.dh-map")).unwrap().set_len(len).unwrap();
    sandbox
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

fn on_a_small_stack(work: impl FnOnce() + Send) {
    let builder = std::thread::Builder::new().stack_size(2 << 20);
    std::thread::scope(|scope| builder.spawn_scoped(scope, work).unwrap().join().unwrap());
}

#[test]
fn a_file_of_more_than_a_gibibyte_is_refused() {
    let sandbox = with_sparse_file(GIB + 1);
    let path = sandbox.path("huge.dh-map");
    assert_eq!(MapFile::open(&path).unwrap_err().code(), Code::TooLarge);
    assert_eq!(dhmap::read_text(&path).unwrap_err().code(), Code::TooLarge);
}

#[test]
fn nesting_works_up_to_128_and_is_refused_beyond() {
    on_a_small_stack(|| {
        let mut map = Map::parse(nested(128)).unwrap();
        assert!(map.check().is_empty());
        let innermost = "/0".repeat(127) + "/-";
        let error = map.document_mut().insert(&innermost, &[1]).unwrap_err();
        assert_eq!((error.code(), map.text()), (Code::TooDeep, nested(128)));
        map.document_mut().insert(&innermost, &1).unwrap();
        assert_eq!(map.text(), nested(128).replace("[]", "[1]"));

        for text in [nested(129), "{\"a\":".repeat(100_000)] {
            let error = Map::parse(text).unwrap_err();
            assert_eq!((error.code(), error.diagnostics().len()), (Code::TooDeep, 1));
        }
    });
}

#[test]
fn syntax_errors_are_capped() {
    let error = Map::parse(format!("[{}]", "x,\n".repeat(10_000))).unwrap_err();
    assert_eq!(error.diagnostics().len(), 100);
}

/// Adds, changes and removes members on both sides of `comment`.
fn edit_beside(comment: &str) {
    let map = |state: &str, more: &str| {
        format!(
            "{{ \"$type\": \"boxBrush\", \"name\": \"gate\", \"size\": [1, 1, 1], \"components\": [{{\n  \
             \"$type\": \"dh.collider\",\n{state}{comment}\n  \"material\": \"wood\"{more}\n}}] }}"
        )
    };
    on_a_small_stack(|| {
        let mut edited = Map::parse(map("  \"state\": \"trigger\",\n", "")).unwrap();
        let edit = Edit::set("gate").without(Field::State).with_shapes([Shape::sphere([0; 3], 1)]);
        assert!(edited.apply([edit]).unwrap().dropped_comments().is_empty());
        let sphere = r#"{ "type": "sphere", "center": [0, 0, 0], "radius": 1 }"#;
        assert!(edited.text() == map("", &format!(",\n  \"shapes\": [\n    {sphere}\n  ]")));
        assert!(edited.check().is_empty());
        let changes = edited.document_mut().remove("/components").unwrap();
        let dropped = changes.dropped_comments().iter().map(|comment| comment.text());
        assert!(dropped.collect::<Vec<_>>().join("\n") == comment);
    });
}

#[test]
fn edits_work_beside_a_comment_of_a_million_lines() {
    edit_beside(&format!("/*{}*/", "é\n".repeat(MILLION)));
}

#[test]
#[ignore = "takes many seconds in a debug build"]
fn edits_work_beside_a_million_line_comments() {
    edit_beside(&vec!["//"; MILLION].join("\n"));
}

#[test]
fn a_string_of_a_million_escapes_is_read_matched_and_moved() {
    on_a_small_stack(|| {
        let (spelled, meant) = (r#"\n\""#.repeat(MILLION / 2), "\n\"".repeat(MILLION / 2));
        let brush = |members: &str| format!(r#"{{ "$type": "boxBrush", {members} }}"#);
        let mut map = Map::parse(brush(&format!(r#""name": "{spelled}""#))).unwrap();
        map.apply([Edit::disable(meant)]).unwrap();
        map.document_mut().move_value("/name", "/components/0/note").unwrap();
        let collider =
            format!(r#"{{ "$type": "dh.collider", "state": "off", "note": "{spelled}" }}"#);
        assert!(map.text() == brush(&format!("\"components\": [\n  {collider}\n]")));
    });
}

#[cfg(feature = "cli")]
mod command_line {
    use super::*;
    use crate::support::snapshot;

    #[test]
    fn a_line_of_ten_megabytes_is_cut_to_the_neighbourhood_of_the_fault() {
        let (sandbox, half) = (Sandbox::new(), "x".repeat(5 * MILLION));
        sandbox.write("a", format!("[\"{half}\", NaN, \"{half}\"]"));
        let run = sandbox.dhmap(&["check", "a"]).exits(1).says("--> a:1:5000006\n");
        assert!(run.err.len() < 1000);
        snapshot("refusals", "a long line", &run.err);
    }

    #[test]
    fn diagnostics_are_capped_and_the_rest_are_counted() {
        let sandbox = Sandbox::new();
        sandbox.write("a", format!("[{}]", r#"{ "$type": "object", "id": "x" },"#.repeat(151)));
        let run = sandbox.dhmap(&["check", "a"]).exits(1).says("50 more are not shown");
        assert_eq!(run.says("150 errors").err.matches("error[duplicate-id]").count(), 100);
        for (cap, shown) in [("3", 3), ("0", 150)] {
            let json = sandbox.dhmap(&["check", "a", "--json", "--max-diagnostics", cap]).json();
            assert_eq!(json["diagnostics"].as_array().unwrap().len(), shown);
            assert_eq!(json["summary"]["errors"], 150);
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_limits_are_named_under_a_memory_cap() {
        let sandbox = with_sparse_file(GIB + 1);
        sandbox.write("deep", "[".repeat(MILLION));
        let capped = |script: &str| sandbox.sh(&format!("ulimit -v 1048576; {script}")).exits(1);
        let large = capped("dhmap check huge.dh-map").says("error[too-large]");
        snapshot("refusals", "too large", &large.err);
        snapshot("refusals", "too deep", &capped("dhmap check deep").says("error[too-deep]").err);
        // A lower cap is met sooner, and asks the same of a stream.
        let piped = "ulimit -v 131072; cat huge.dh-map | dhmap check -";
        capped(piped).says("error[too-large]").says("--> <stdin>");
        let within = "ulimit -v 131072; head -c 150000000 huge.dh-map | dhmap check -";
        capped(within).says("error[io]: cannot read the file: out of memory");
    }

    #[cfg(target_os = "linux")]
    #[test]
    #[ignore = "takes a gibibyte of memory"]
    fn an_endless_stream_is_refused_with_and_without_a_memory_cap() {
        for cap in ["", "ulimit -v 1048576;"] {
            Sandbox::new().sh(&format!("{cap} yes | dhmap check -")).exits(1).says("[too-large]");
        }
    }
}
