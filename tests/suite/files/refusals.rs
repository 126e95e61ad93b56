//! A file that cannot be read is refused with its cause, whatever it was meant to be.

use crate::sandbox::process::DISABLE;
use crate::sandbox::{GATE, Sandbox, utf16};
use crate::support::snapshot;

/// A name, the file, and how the first line of the refusal starts.
#[rustfmt::skip]
const REFUSALS: &[(&str, &[u8], &str)] = &[
    ("a legacy code page", b"{\n  \"name\": \"caf\xe9 du port\"\n}\n", "[encoding]: the file is not UTF-8"),
    ("UTF-16 with no mark", b"{\0}\0", "[encoding]: the file is not UTF-8: it looks like UTF-16"),
    ("UTF-32", b"\xff\xfe\0\0{\0\0\0}\0\0\0", "[encoding]: the file is UTF-32"),
    ("half a surrogate pair", b"\xff\xfe\"\0\x3d\xd8\"\0", "[encoding]: the file is not valid UTF-16"),
    ("conflict markers", b"{\n<<<<<<< HEAD\n  \"a\": 1\n=======\n  \"a\": 2\n>>>>>>> winter\n}\n", "[conflict-marker]"),
    ("a half-resolved conflict", b"{\r\n  \"a\": 1\r\n=======\r\n  \"a\": 2\r\n}\r\n", "[conflict-marker]"),
    ("a rule in a comment is no conflict", b"/*\nPier\n=======\n*/\n{ \"a\" 1 }\n", "[syntax]: expected a colon"),
    ("a Git LFS pointer", b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "[lfs-pointer]"),
    ("an empty file", b"", "[empty-file]"),
    ("only a comment", b"\xef\xbb\xbf// to do\n", "[empty-file]"),
    ("cut off in a list", b"{\n  \"size\": [1, 2,", "[cut-off]"),
    ("cut off in a word", b"{\n  \"on\": tru", "[cut-off]"),
    ("cut off in a string", b"{\n  \"name\": \"pi", "[cut-off]"),
    ("zeroed by a crash", b"{\n  \"name\": \0\0\0\0\0\0\0\0", "[cut-off]: the file ends in zero bytes"),
    ("single quotes", b"{ \"name\": 'pier' }\n", "[syntax]: a string is in single quotes"),
    ("curly quotes", "{ \"name\": “the pier, east” }\n".as_bytes(), "[syntax]: a string is in curly quotes"),
    ("a curly opening quote", "{ \"name\": “pier\" }\n".as_bytes(), "[syntax]: a string is in curly quotes"),
    ("a curly closing quote", "{ \"name\": \"pier” }".as_bytes(), "[syntax]: a string ends in a curly quote"),
    ("an unquoted key", b"{ name: \"pier\" }\n", "[syntax]: the key `name` is unquoted"),
    ("an unquoted value", b"{ \"name\": pier }\n", "[syntax]: the text `pier` is unquoted"),
    ("a missing comma", b"{ \"a\": 1\n  \"b\": 2 }\n", "[syntax]: a comma is missing"),
    ("a hash comment", b"{ # the pier\n}\n", "[syntax]: `#` does not start a comment"),
    ("a line break in a string", b"{ \"a\": \"x\ny\" }\n", "[syntax]: a string holds a line break"),
    ("a no-break space", "{ \"size\":\u{a0}1 }\n".as_bytes(), "[syntax]: a no-break space"),
    ("a full-width comma", "{ \"size\": [1，2] }\n".as_bytes(), "[syntax]: the punctuation is full-width"),
    ("a decimal comma", b"{ \"radius\": 1,5 }\n", "[syntax]: a number has a decimal comma"),
    ("NaN", b"{ \"radius\": NaN }\n", "[syntax]: `NaN` is not a number"),
    ("a Markdown fence", b"```json\n{}\n```\n", "[syntax]: the text is in a Markdown code fence"),
    ("colour codes", b"{\n  \x1b[32m// green\x1b[0m\n}\n", "[syntax]: a control character (U+001B)"),
];

#[test]
fn each_cause_is_named_for_maps_edits_patches_and_layouts_alike() {
    let sandbox = Sandbox::with_gates(["good"]);
    for (name, bytes, cause) in REFUSALS {
        sandbox.write("bad", bytes);
        let message = sandbox.dhmap(&["apply", "bad", "good", "--write"]).exits(1).err;
        assert!(message.starts_with(&format!("error{cause}")), "{name}: {message}");
        assert!(cause.contains("cut-off") || !message.contains("cut-off"), "{name}: {message}");
        snapshot("refusals", name, &message);

        sandbox.dhmap(&["patch", "bad", "good", "--write"]).exits(1).says(&message);
        sandbox.disable(&["good", "--write", "--layout", "bad"]).exits(1).says(&message);
        sandbox.disable(&["bad", "--write"]).exits(1).says(&message);
        assert_eq!([sandbox.bytes("bad"), sandbox.bytes("good")], [bytes, GATE.as_bytes()]);
    }
}

#[test]
fn a_misspelled_number_is_explained_in_a_map_and_in_an_edit() {
    let sandbox = Sandbox::with_gates(["good"]);
    for (name, fields, hint) in [
        ("a number in quotes", r#""radius": "1.5""#, "the number is in quotes"),
        ("a decimal comma in quotes", r#""radius": "1,5""#, "has a decimal comma"),
        ("a decimal comma in a vector", r#""center": [0, 1,5, 0], "radius": 1"#, "a decimal comma"),
    ] {
        let shapes = format!("\"shapes\": [\n  {{ \"type\": \"sphere\", {fields} }}\n]");
        let gate = GATE.replace("\"gate\"", r#""gate", "size": [1, 1, 1]"#);
        sandbox.write("map", gate.replace("collider\"", &format!("collider\", {shapes}")));
        snapshot("refusals", name, &sandbox.dhmap(&["check", "map"]).exits(1).says(hint).err);
        let edit = DISABLE.replace("disable\"", &format!("set\", {shapes}"));
        sandbox.dhmap(&["apply", "-e", &edit, "good"]).exits(1).says(hint);
    }
}

#[test]
fn a_file_that_is_cut_off_at_any_byte_is_told_so_first() {
    let text =
        "{ \"é🚪\\n\\u00e9\": [true, null, -1.5e+3, \"}\"], /* a */ \"b\": { \"c\": {} } // d\n}";
    let sandbox = Sandbox::new();
    for (bytes, first) in [(text.into(), 1), (utf16(text, u16::to_be_bytes), 3)] {
        for len in first..bytes.len() {
            sandbox.write("a", &bytes[..len]);
            let error = dhmap::MapFile::open(sandbox.path("a")).unwrap_err();
            assert_eq!(error.code(), dhmap::Code::CutOff, "at {len}: {error}");
        }
    }
}

#[test]
fn a_missing_file_and_a_folder_are_named() {
    let sandbox = Sandbox::with_gates(["maps/a"]);
    sandbox.disable(&["gone"]).exits(1).says("error[io]: cannot read the file").says("--> gone");
    sandbox.dhmap(&["apply", "maps", "maps/a"]).exits(1).says("error[io]").says("--> maps\n");
}
