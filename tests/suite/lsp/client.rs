//! An editor, as far as the tests need one. It counts lines and columns in a way of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::path::Path;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::sandbox::process::DHMAP;

/// A server that says nothing for this long fails its test, which would else never end.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) struct Client {
    pub(super) sandbox: Sandbox,
    pub(super) uri: String,
    pub(super) text: String,
    pub(super) cursor: usize,
    version: i32,
    server: Child,
    input: Option<ChildStdin>,
    output: Receiver<Value>,
    /// The notifications that came while an answer was awaited.
    unread: Vec<Value>,
}

/// As VS Code spells it, with even the colon of a drive escaped.
pub(super) fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-');
    let path = path.to_str().unwrap().replace('\\', "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}

pub(super) fn framed(body: impl ToString) -> String {
    let body = body.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let header = Vec::from_iter(output.lines().map_while(Result::ok).take(2));
    let mut body = vec![0; header.first()?.strip_prefix("Content-Length: ")?.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl Client {
    /// A server that has been told nothing yet.
    pub(super) fn spawn(arguments: &[&str], sandbox: Sandbox) -> Self {
        let mut command = sandbox.command(DHMAP);
        command.arg("lsp").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.stderr(Stdio::piped()).spawn().unwrap();
        let (sender, output) = mpsc::channel();
        let mut stream = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut stream)).try_for_each(|it| sender.send(it).ok())
        });
        let (uri, input) = (uri_of(&sandbox.path("my maps/café.dh-map")), server.stdin.take());
        let (text, unread) = Default::default();
        Self { sandbox, uri, text, cursor: 0, version: 0, server, input, output, unread }
    }

    pub(super) fn start() -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("my maps/café.dh-map", "what is on disk is not read");
        Self::spawn(&[], sandbox).initialized()
    }

    pub(super) fn initialized(mut self) -> Self {
        self.request("initialize", json!({ "capabilities": {} })).unwrap();
        self.notify("initialized", json!({}));
        self
    }

    pub(super) fn with(marked: &str) -> Self {
        let mut client = Self::start();
        client.open(marked);
        client
    }

    pub(super) fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.input.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        self.send(framed(json!({ "jsonrpc": "2.0", "method": method, "params": params })));
    }

    /// The first message that is wanted. Those before it are kept for later.
    pub(super) fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index);
            }
            self.unread.push(self.output.recv_timeout(PATIENCE).expect("the server answers"));
        }
    }

    /// The result, or else the error.
    pub(super) fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.send(framed(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })));
        let answer = self.wait_for(|message| message["id"] == 1);
        answer.get("result").cloned().ok_or_else(|| answer["error"].clone())
    }

    pub(super) fn open(&mut self, marked: &str) -> &mut Self {
        (self.text, self.cursor) = (marked.replace('‸', ""), marked.find('‸').unwrap_or(0));
        self.version += 1;
        let file = json!({ "uri": self.uri, "languageId": "dhmap", "version": self.version, "text": self.text });
        self.notify("textDocument/didOpen", json!({ "textDocument": file }));
        self
    }

    pub(super) fn change(&mut self, range: Range<usize>, new: &str) {
        let places =
            json!({ "start": self.position(range.start), "end": self.position(range.end) });
        self.text.replace_range(range, new);
        self.version += 1;
        let file = json!({ "uri": self.uri, "version": self.version });
        let changes = json!([{ "range": places, "text": new }]);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": file, "contentChanges": changes }),
        );
    }

    /// Those of the latest text.
    pub(super) fn diagnostics(&mut self) -> Vec<Value> {
        let (uri, version) = (self.uri.clone(), self.version);
        let news =
            self.wait_for(|it| it["params"]["uri"] == uri && it["params"]["version"] == version);
        news["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// Each diagnostic's code, and the text that it underlines.
    pub(super) fn underlined(&mut self) -> Vec<String> {
        let found = self.diagnostics();
        let line =
            |it: &Value| format!("{} {}", it["code"].as_str().unwrap(), self.slice(&it["range"]));
        found.iter().map(line).collect()
    }

    /// A request about the cursor, with the members of `more` added.
    pub(super) fn try_ask(&mut self, method: &str, mut more: Value) -> Result<Value, Value> {
        let position = self.position(self.cursor);
        more["textDocument"] = json!({ "uri": self.uri });
        more["range"] = json!({ "start": position, "end": position });
        more["position"] = position;
        self.request(&format!("textDocument/{method}"), more)
    }

    pub(super) fn ask(&mut self, method: &str) -> Value {
        let context = json!({ "includeDeclaration": true, "diagnostics": [] });
        self.try_ask(method, json!({ "context": context })).unwrap()
    }

    fn line_starts(&self) -> Vec<usize> {
        let ends = self.text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let ends = ends.filter(|at| !self.text[*at..].starts_with("\r\n"));
        std::iter::once(0).chain(ends.map(|at| at + 1)).collect()
    }

    pub(super) fn position(&self, offset: usize) -> Value {
        let starts = self.line_starts();
        let line = starts.iter().rposition(|start| *start <= offset).unwrap();
        json!({ "line": line, "character": self.text[starts[line]..offset].encode_utf16().count() })
    }

    pub(super) fn bytes(&self, range: &Value) -> Range<usize> {
        let [start, end] = ["start", "end"].map(|end| {
            let [line, units] =
                ["line", "character"].map(|it| range[end][it].as_u64().unwrap() as usize);
            let start = self.line_starts()[line];
            let before = Vec::from_iter(self.text[start..].encode_utf16().take(units));
            let before = String::from_utf16(&before).unwrap();
            assert!(!before.contains(['\n', '\r']), "{range} is past the end of its line");
            start + before.len()
        });
        start..end
    }

    pub(super) fn slice(&self, range: &Value) -> &str {
        &self.text[self.bytes(range)]
    }

    /// The text after some text edits, or after a workspace edit.
    pub(super) fn edited(&self, edits: &Value) -> String {
        let edits = edits.get("changes").map_or(edits, |changes| &changes[&self.uri]);
        let mut text = self.text.clone();
        for edit in edits.as_array().unwrap().iter().rev() {
            text.replace_range(self.bytes(&edit["range"]), edit["newText"].as_str().unwrap());
        }
        text
    }

    /// Closes the server's input, and gives its exit status and what it wrote on standard error.
    pub(super) fn finish(&mut self) -> (Option<i32>, String) {
        self.input = None;
        let mut said = String::new();
        self.server.stderr.take().unwrap().read_to_string(&mut said).unwrap();
        (self.server.wait().unwrap().code(), said)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.input = None;
        self.server.wait().ok();
    }
}

/// The string under `key` in each element.
pub(super) fn each<'v>(list: &'v Value, key: &str) -> Vec<&'v str> {
    list.as_array().into_iter().flatten().map(|it| it[key].as_str().unwrap()).collect()
}

/// A map with these records, and the slots `wood` and `ice`.
pub(super) fn map_of(records: &str) -> String {
    format!(
        "{{ \"materials\": {{ \"wood\": \"w.dh-mat\", \"ice\": \"i.dh-mat\" }}, \"objects\": [\n{records}\n] }}\n"
    )
}

/// A map whose brush `gate` has these components.
pub(super) fn gate_with(components: &str) -> String {
    map_of(&format!(
        r#"{{ "$type": "boxBrush", "name": "gate", "size": [2, 4, 6], "components": [{components}] }}"#
    ))
}
