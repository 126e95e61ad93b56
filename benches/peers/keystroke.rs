//! How soon the language server's findings follow a keystroke, as the editor sees it through the pipe.

use std::fs;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use dhmap::Map;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::maps::{FORMS, Form, MB, Sample};
use crate::measure::{dhmap_in, in_turns, ratio, seconds, time};
use crate::{Table, rows};

const BURST: usize = 100;
const URI: &str = "file:///keystroke/map.dh-map";

pub(crate) fn table() -> Table {
    Table {
        name: "keystroke",
        title: "From a keystroke in 1 MB to its findings",
        columns: "Form | `dhmap check` | Parse and `check` | One keystroke | Over the command | \
                  Over the library | 100 at once | Checks for those",
        rows: rows(FORMS, row),
    }
}

fn row(form: Form) -> Vec<String> {
    let text = Sample::new(form, MB).text;
    let command = || {
        let folder = tempfile::tempdir().expect("a temporary folder can be made");
        fs::write(folder.path().join("map.dh-map"), &text).expect("files can be written");
        time(|| assert_eq!(dhmap_in(folder.path(), "check map.dh-map"), Some(0)))
    };
    let library = || time(|| Map::parse(&*text).expect("the sample opens").check());
    let typing = |keys| {
        let mut typist = Typist::new(&text);
        time(|| typist.press(keys))
    };
    let [command, library, one, burst] =
        in_turns([&command, &library, &|| typing(1), &|| typing(BURST)]);
    let mut typist = Typist::new(&text);
    let checks = (0..20).map(|_| typist.press(BURST)).max().unwrap_or_default();
    let times = [command, library, one].map(seconds);
    let rest = [ratio(one, command), ratio(one, library), seconds(burst), checks.to_string()];
    std::iter::once(form.to_string()).chain(times).chain(rest).collect()
}

/// Types a letter into the last material of the map's first half, and takes it out again. So the text stays
/// valid and is checked in full, and every other version has a finding more.
struct Typist {
    server: Child,
    output: BufReader<ChildStdout>,
    line: usize,
    column: usize,
    version: usize,
}

impl Typist {
    fn new(text: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dhmap"));
        command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().expect("dhmap runs");
        let output = BufReader::new(server.stdout.take().expect("it is piped"));
        let key = "\"material\": \"";
        let lines = text.lines().enumerate().take(text.lines().count() / 2);
        let place = lines.filter_map(|(line, text)| Some((line, text.find(key)? + key.len())));
        let (line, column) = place.last().expect("the sample has materials");

        let mut this = Self { server, output, line, column, version: 0 };
        let file = json!({ "uri": URI, "languageId": "dhmap", "version": 0, "text": text });
        this.exchange(vec![
            Request::new(1.into(), "initialize".to_owned(), json!({})).into(),
            notification("textDocument/didOpen", json!({ "textDocument": file })),
        ]);
        this
    }

    /// Returns how often the map was checked.
    fn press(&mut self, keys: usize) -> usize {
        let changes = (self.version + 1..=self.version + keys).map(|version| {
            let (gone, text) = if version % 2 == 1 { (0, "x") } else { (1, "") };
            let [start, end] =
                [0, gone].map(|it| json!({ "line": self.line, "character": self.column + it }));
            let changes = json!([{ "range": { "start": start, "end": end }, "text": text }]);
            let file = json!({ "uri": URI, "version": version });
            notification(
                "textDocument/didChange",
                json!({ "textDocument": file, "contentChanges": changes }),
            )
        });
        let changes = changes.collect();
        self.version += keys;
        self.exchange(changes)
    }

    /// Sends messages, and counts the reports up to that of the latest version.
    fn exchange(&mut self, messages: Vec<Message>) -> usize {
        let mut bytes = Vec::new();
        messages.iter().for_each(|it| it.write(&mut bytes).expect("a vector takes all"));
        self.server.stdin.as_ref().expect("it is piped").write_all(&bytes).expect("dhmap reads");
        let mut reports = 0;
        loop {
            let read = Message::read(&mut self.output).ok().flatten().expect("dhmap answers");
            let Message::Notification(report) = read else { continue };
            reports += 1;
            if report.params["version"] == self.version {
                return reports;
            }
        }
    }
}

impl Drop for Typist {
    /// Waiting closes the server's input, which ends it.
    fn drop(&mut self) {
        self.server.wait().expect("dhmap ends");
    }
}

fn notification(method: &str, params: Value) -> Message {
    Notification::new(method.to_owned(), params).into()
}
