//! `.dhmap.jsonc`

use std::sync::Mutex;

use dhmap::migrate::Migration;
use dhmap::{Code, Layout, Settings, Style};

use crate::sandbox::{GATE, Sandbox, utf16};

/// Gates whose name is under `title` in `a`, and under `name` in `b`.
fn project() -> Sandbox {
    let sandbox = Sandbox::with_gates(["b/gate.dh-map"]);
    sandbox.write("a/deep/gate.dh-map", GATE.replace("name", "title"));
    sandbox
        .write(".dhmap.jsonc", r#"{ "style": "plain", "layout": { "nameKey": "title" }, } // all"#);
    sandbox.write("b/.dhmap.jsonc", utf16(r#"{ "style": "aligned" }"#, u16::to_le_bytes));
    sandbox
}

#[test]
fn the_nearest_file_counts_and_no_other() {
    let sandbox = project();
    let found = |path: &str| {
        let settings = Settings::find(sandbox.path(path)).unwrap();
        (settings.style(), settings.layout().name_key.clone())
    };
    for path in ["a/deep/gate.dh-map", "a/to/be/made.dh-map", "a", "b/../c.dh-map"] {
        assert_eq!(found(path), (Style::Native, "title".to_owned()), "{path}");
    }
    assert_eq!([found("b"), found("b/x")], [(); 2].map(|()| (Style::Aligned, "name".to_owned())));

    sandbox.write("a/.dhmap.jsonc", r#"{ "layout": "../names.jsonc" }"#);
    sandbox.write("names.jsonc", r#"{ "nameKey": "label" }"#);
    assert_eq!(found("a/deep/gate.dh-map"), (Style::Native, "label".to_owned()));
}

#[test]
fn a_mistake_is_an_error_that_names_its_place() {
    let sandbox = Sandbox::new();
    sandbox.write("names", "{\n\"idKey\": 1 }");
    for (text, code, file, place) in [
        (r#"{ "style": "alined" }"#, Code::UnknownValue, ".dhmap.jsonc", Some((1, 12))),
        (r#"{ "styl": "plain" }"#, Code::UnknownField, ".dhmap.jsonc", Some((1, 3))),
        ("{ \"layout\": {\r\n \"prtKey\": 1 } }", Code::UnknownField, ".dhmap.jsonc", Some((2, 2))),
        (r#"{ "layout": 1 }"#, Code::WrongType, ".dhmap.jsonc", Some((1, 13))),
        ("{ style: 1 }", Code::Syntax, ".dhmap.jsonc", Some((1, 3))),
        (r#"{ "layout": "names" }"#, Code::WrongType, "names", Some((2, 10))),
        (r#"{ "layout": "gone" }"#, Code::Io, "gone", None),
    ] {
        sandbox.write(".dhmap.jsonc", text);
        let error = Settings::find(sandbox.root()).unwrap_err();
        let found = &error.diagnostics()[0];
        assert_eq!(
            (found.code(), found.location().map(|at| (at.line(), at.column()))),
            (code, place)
        );
        assert!(found.file().unwrap().ends_with(file), "{error}");
    }
}

#[test]
fn a_migration_reads_them_only_when_asked_and_what_it_is_given_wins() {
    let sandbox = project();
    let opened = |migration: Migration| {
        let keys = Mutex::new(Vec::new());
        let run = migration.with_threads(1).run(|map, _| {
            keys.lock().unwrap().push(format!(
                "{} {}",
                map.layout().name_key,
                map.document().style()
            ));
            Ok(())
        });
        run.map(|_| keys.into_inner().unwrap()).unwrap()
    };
    let migration = Migration::new([sandbox.root()]);
    assert_eq!(opened(migration.clone()), ["name native"; 2]);
    let migration = migration.with_settings_files(true);
    assert_eq!(opened(migration.clone()), ["title native", "name aligned"]);
    assert_eq!(
        opened(migration.clone().with_style(Style::Native)),
        ["title native", "name native"]
    );
    assert_eq!(opened(migration.with_layout(Layout::default())), ["name native", "name aligned"]);
}

#[cfg(feature = "cli")]
mod command_line {
    use super::*;

    #[test]
    fn each_map_of_a_run_has_its_own_and_a_flag_wins() {
        let sandbox = project();
        sandbox.write(".gitignore", "!.dhmap.jsonc");
        sandbox.disable(&["."]).exits(0).says("2 would change, 0 unchanged, 0 skipped");
        sandbox.write("default", "{}");
        sandbox.disable(&[".", "--layout", "default"]).exits(1).says("1 would change");

        let map = "a/deep/gate.dh-map";
        assert_eq!(sandbox.dhmap(&["get", map, "/title", "--owner", "gate"]).text(), "\"gate\"\n");
        let piped = sandbox.feed(&sandbox.text(map), ["list", "-", "--json"]);
        assert_eq!(piped.json()["records"][0]["name"], "gate");
    }

    #[test]
    fn a_compiled_map_has_the_layout_of_each_source() {
        let sandbox = project();
        let stated = r#""dh.collider", "generated": true, "material": "ice" }"#;
        let compiled = GATE.replace(r#""dh.collider" }"#, stated);
        sandbox.write("b/compiled", compiled.replace(r#""name""#, r#""title": "gate", "name""#));
        sandbox.write("a/deep/gate.dh-map", r#"{ "$type": "boxBrush", "title": "gate" }"#);
        sandbox.write("b/gate.dh-map", r#"{ "$type": "boxBrush", "name": "gate" }"#);
        let edit =
            r#"{ "op": "set", "owner": "gate", "shapes": [{ "type": "sphere", "radius": 1 }] }"#;
        let run = sandbox.dhmap(&["apply", "-e", edit, ".", "--compiled", "b/compiled"]).exits(0);
        assert_eq!(run.text().matches("ice").count(), 2, "{}", run.text());
    }

    #[test]
    fn a_mistake_stops_a_run_and_is_told_once() {
        let sandbox = Sandbox::with_gates(["maps/a.json", "maps/more/b.json"]);
        sandbox.write("maps/.dhmap.jsonc", r#"{ "style": "alined" }"#);
        let run = sandbox.disable(&["maps", "--write", "--keep-going"]).exits(1);
        assert_eq!(run.says(".dhmap.jsonc:1:12").err.matches("did you mean `aligned`?").count(), 1);
        assert_eq!(sandbox.text("maps/a.json"), GATE);
        sandbox.disable(&["maps", "--style", "neat"]).exits(2);
    }
}
