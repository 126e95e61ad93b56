//! However a file was saved, it gives the same result as a clean one.

use dhmap::Document;

use crate::sandbox::process::{DHMAP, Run};
use crate::sandbox::{GATE, GATE_OFF, Sandbox, utf16};

const MAP: &str = r#"// Гавань ⚓ الميناء
{
  "matériaux": { "木": "m/wood", "🧊": "m/ice" },
  "objects": [
    { "$type": "boxBrush", "name": "桟橋 é", "components": [
      { "$type": "dh.collider", "material": "木" } // מזח
    ] }
  ]
}
"#;
const EDITS: &str = r#"// 冬
[
  { "op": "set", "owner": "桟橋 é", "material": "🧊",
    "shapes": [{ "type": "sphere", "radius": 1.5 }] }
]
"#;
const PATCH: &str = r#"// χειμώνας
[
  { "op": "add", "path": "/objects/-", "value": { "$type": "object", "name": "🚪" } }
]
"#;
const LAYOUT: &str = "// à nous\n{\n  \"materialsKey\": \"matériaux\"\n}\n";

type Form = fn(&str) -> Vec<u8>;

/// Ways to save a text that an edit's result keeps, byte for byte.
const FORMS: [(&str, Form); 9] = [
    ("clean", |text| text.into()),
    ("byte order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16 LE", |text| utf16(text, u16::to_le_bytes)),
    ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("no final newline", |text| text.trim_end().into()),
    ("tabs", |text| text.replace("  ", "\t").into()),
    ("Notepad", |text| utf16(&text.trim_end().replace('\n', "\r\n"), u16::to_le_bytes)),
];

/// Ways that change what new text looks like, and not what it means.
const RESHAPED: [(&str, Form); 2] = [
    ("minified", |text| meaning(text).to_string().into()),
    ("mixed line ends", |text| {
        let ends = ["\r\n", "\n", "\r"].into_iter().cycle();
        text.lines().zip(ends).flat_map(|(line, end)| [line, end]).collect::<String>().into()
    }),
];

fn meaning(text: &str) -> serde_json::Value {
    Document::parse(text).unwrap().get("").unwrap().unwrap()
}

/// The map after the edits and the patch, with it saved in one form and the others in another.
fn edited(map: Form, others: Form) -> Vec<u8> {
    let (sandbox, name) = (Sandbox::new(), "my maps/港 (old).dh-map");
    sandbox.write(name, map(MAP));
    for (name, text) in [("my edits", EDITS), ("my patch", PATCH), ("my layout", LAYOUT)] {
        sandbox.write(name, others(text));
    }
    for [command, file] in [["apply", "my edits"], ["patch", "my patch"]] {
        let arguments = [command, file, name, "--layout", "my layout"];
        let printed = sandbox.dhmap(&[&arguments[..], &["--stdout"]].concat()).exits(0).out;
        sandbox.dhmap(&[&arguments[..], &["--write"]].concat()).exits(0);
        assert_eq!(sandbox.bytes(name), printed);
    }
    // Only a layout that was read knows where the slots are.
    let unknown = r#"{ "op": "set", "where": {}, "material": "oak" }"#;
    let run = sandbox.dhmap(&["apply", "-e", unknown, "my maps", "--layout", "my layout"]);
    run.exits(1).says("error[unknown-material]");
    sandbox.bytes(name)
}

const EDITED: &str = r#"// Гавань ⚓ الميناء
{
  "matériaux": { "木": "m/wood", "🧊": "m/ice" },
  "objects": [
    { "$type": "boxBrush", "name": "桟橋 é", "components": [
      { "$type": "dh.collider", "material": "🧊", "shapes": [
        { "type": "sphere", "center": [0, 0, 0], "radius": 1.5 }
      ] } // מזח
    ] },
    { "$type": "object", "name": "🚪" }
  ]
}
"#;

#[test]
fn a_map_keeps_its_form() {
    for (name, form) in FORMS {
        assert_eq!(edited(form, FORMS[0].1), form(EDITED), "{name}");
    }
    for (name, form) in RESHAPED {
        let result = String::from_utf8(edited(form, FORMS[0].1)).unwrap();
        assert_eq!(meaning(&result), meaning(EDITED), "{name}");
    }
}

#[test]
fn the_form_of_edits_patches_and_layouts_leaves_no_trace() {
    for (name, form) in FORMS.into_iter().chain(RESHAPED) {
        assert_eq!(String::from_utf8(edited(FORMS[0].1, form)).unwrap(), EDITED, "{name}");
    }
}

#[test]
fn a_fault_has_the_same_line_and_column_in_every_form() {
    let sandbox = Sandbox::new();
    for (name, form) in FORMS.into_iter().filter(|(name, _)| *name != "tabs") {
        sandbox.write("a", form(&MAP.replace("\"木\" }", "木 }")));
        let run = sandbox.dhmap(&["check", "a"]).exits(1);
        assert!(run.err.contains("--> a:6:45\n"), "{name}: {}", run.err);
    }
}

#[test]
fn standard_input_is_read_as_a_file_is() {
    let sandbox = Sandbox::new();
    for (name, form) in FORMS {
        sandbox.write("a", form(GATE));
        sandbox.write("edits", form(crate::sandbox::process::DISABLE));
        for (piped, arguments) in [("a", ["edits", "-"]), ("edits", ["-", "a"])] {
            let mut command = sandbox.command(DHMAP);
            command.arg("apply").args(arguments).arg("--stdout");
            let run = Run::of(command.stdin(std::fs::File::open(sandbox.path(piped)).unwrap()));
            assert_eq!(run.exits(0).out, form(GATE_OFF), "{name}");
        }
    }
}
