//! The life of a session, bad messages, and positions.

use serde_json::{Value, json};

use super::client::{Client, framed, gate_with, map_of};
use crate::sandbox::Sandbox;
use crate::support::read;

fn code(outcome: Result<Value, Value>) -> Value {
    outcome.unwrap_err()["code"].clone()
}

#[test]
fn a_session_starts_with_initialize_and_ends_well_only_after_shutdown() {
    let mut client = Client::spawn(&["--stdio"], Sandbox::new());
    assert_eq!(code(client.try_ask("hover", json!({}))), -32002);
    let answer = client.request("initialize", json!({ "capabilities": {} })).unwrap();
    let capabilities = answer["capabilities"].clone();
    let typed: lsp_types::ServerCapabilities =
        serde_json::from_value(capabilities.clone()).unwrap();
    assert_eq!(json!(typed), capabilities);
    assert_eq!(code(client.request("initialize", json!({}))), -32600);
    assert_eq!(client.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(code(client.try_ask("hover", json!({}))), -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.finish(), (Some(0), String::new()));

    assert_eq!(Client::start().finish(), (Some(1), String::new()));
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_goes_on() {
    let mut client = Client::with(&gate_with(r#"{ "$type": "dh.col‸lider" }"#));
    let unreadable = [framed("{ not JSON"), framed("[1]"), "no header\r\n".to_owned()];
    for bytes in unreadable
        .map(String::into_bytes)
        .into_iter()
        .chain([b"Content-Length: 1\r\n\r\n\xff".into()])
    {
        client.send(bytes);
        let answer = client.wait_for(|it| it.get("id") == Some(&Value::Null));
        assert_eq!(answer["error"]["code"], -32700);
    }
    assert_eq!(code(client.request("textDocument/fly", json!({}))), -32601);
    assert_eq!(code(client.request("textDocument/hover", json!(7))), -32602);
    assert_eq!(code(client.try_ask("rename", json!({ "newName": 7 }))), -32602);
    let other = json!({ "textDocument": { "uri": "file:///other.dh-map" } });
    assert_eq!(code(client.request("textDocument/foldingRange", other)), -32602);
    client.notify("textDocument/didChange", json!({}));
    let logged = client.wait_for(|it| it["method"] == "window/logMessage");
    assert!(logged["params"]["message"].as_str().unwrap().starts_with("textDocument/didChange: "));
    client.notify("$/unknown", json!({}));

    assert!(client.ask("hover").is_object());
}

#[test]
fn places_are_right_with_every_line_ending_a_byte_order_mark_and_wide_characters() {
    let record = r#"/* 🌊é水 */ { "$type": "boxBrush", "name": "🌊", "size": [1, 1, 1], "material": "wo‸d" }"#;
    let mut client = Client::start();
    for text in
        [map_of(record), format!("{{ \"materials\": {{ \"wood\": 1 }}, \"a\": [{record}] }}")]
    {
        for (mark, ending) in [("", "\n"), ("", "\r\n"), ("", "\r"), ("\u{feff}", "\r\n")] {
            client.open(&format!("{mark}{}", text.replace('\n', ending)));
            assert_eq!(client.underlined(), [r#"unknown-brush-material "wod""#]);
            let fix = &client.ask("codeAction")[0]["edit"];
            assert_eq!(client.edited(fix), client.text.replace("wod", "wood"));
            client.change(client.cursor..client.cursor, "o");
            assert_eq!(client.underlined(), [""; 0]);
        }
    }
}

#[test]
fn a_place_outside_the_text_is_the_nearest_inside() {
    let mut client = Client::with("[1, \r\n 2");
    let at = |line, character| json!({ "line": line, "character": character });
    let insert = |at: Value, text| json!({ "range": { "start": at, "end": at }, "text": text });
    let changes = [insert(at(0, 99), "x,"), insert(at(99, 0), "]")];
    let file = json!({ "uri": client.uri, "version": 9 });
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": file, "contentChanges": changes }),
    );
    let found = &client.wait_for(|it| it["params"]["version"] == 9)["params"]["diagnostics"];
    assert_eq!(found.as_array().unwrap().len(), 1);
    assert_eq!(found[0]["range"], json!({ "start": at(0, 4), "end": at(0, 5) }));
}

/// Typing that breaks the map in every way. A second file, opened whole, is the judge of the first.
#[test]
fn after_any_typing_every_request_is_answered_as_for_a_file_that_was_just_opened() {
    const TYPED: [&str; 14] =
        ["", "\"", ",", ":", "{", "}", "[", "]", "\r\n", " ", "🌊", "/*", "x", "\"\""];
    const METHODS: &str = "completion hover definition references prepareRename documentSymbol foldingRange codeAction formatting";
    let (mut typist, mut judge) = (Client::start(), Client::start());
    for mut dice in crate::sample::seeds(40).map(fastrand::Rng::with_seed) {
        typist.open(&read("examples/harbor.dh-map").replace('\n', "\r\n"));
        for _ in 0..5 {
            let is_place = |at: &usize| {
                typist.text.is_char_boundary(*at) && !typist.text[..*at].ends_with('\r')
            };
            let mut places = (dice.usize(..typist.text.len() - 40)..).filter(is_place);
            let (start, end) =
                (places.clone().next().unwrap(), places.nth(dice.usize(..4)).unwrap());
            let typed = TYPED[dice.usize(..TYPED.len())];
            typist.change(start..end, typed);
            judge.open(&typist.text);
            (typist.cursor, judge.cursor) = (start + typed.len(), start + typed.len());
            assert_eq!(typist.diagnostics(), judge.diagnostics());
            for method in METHODS.split(' ') {
                let [typed, opened] = [&mut typist, &mut judge]
                    .map(|it| it.ask(method).to_string().replace(&it.uri, ""));
                assert_eq!(typed, opened, "{method}");
            }
            assert_nested(&typist.ask("documentSymbol"), &typist, 0..typist.text.len());
        }
    }
    crate::sample::report(5 * crate::sample::seeds(40).count(), "keystrokes");
}

/// VS Code drops the whole outline if a name lies outside its symbol, or a symbol outside its parent.
fn assert_nested(symbols: &Value, client: &Client, parent: std::ops::Range<usize>) {
    for symbol in symbols.as_array().into_iter().flatten() {
        let [range, name] = ["range", "selectionRange"].map(|it| client.bytes(&symbol[it]));
        let ends = [parent.start, range.start, name.start, name.end, range.end, parent.end];
        assert!(ends.is_sorted(), "{symbol} in {}", client.text);
        assert_nested(&symbol["children"], client, range);
    }
}

#[test]
fn every_answer_has_the_form_that_the_protocol_gives_it() {
    fn assert_form<T: serde::de::DeserializeOwned + serde::Serialize>(answer: Value) {
        assert!(answer.is_object() || answer[0].is_object(), "{answer}");
        assert_eq!(json!(serde_json::from_value::<T>(answer.clone()).unwrap()), answer);
    }
    let harbor = read("examples/harbor.dh-map").replace("\"pier\",  ", "\"pier\", ");
    let mut client = Client::with(
        &harbor.replace("\"wood\" }", "\"wo‸od\" }").replace("\"trigger\"", "\"triger\""),
    );
    assert_form::<Vec<lsp_types::Diagnostic>>(client.diagnostics().into());
    assert_form::<Vec<lsp_types::CompletionItem>>(client.ask("completion"));
    assert_form::<lsp_types::Hover>(client.ask("hover"));
    assert_form::<Vec<lsp_types::Location>>(client.ask("references"));
    assert_form::<lsp_types::PrepareRenameResponse>(client.ask("prepareRename"));
    assert_form::<lsp_types::WorkspaceEdit>(
        client.try_ask("rename", json!({ "newName": "oak" })).unwrap(),
    );
    assert_form::<Vec<lsp_types::DocumentSymbol>>(client.ask("documentSymbol"));
    assert_form::<Vec<lsp_types::FoldingRange>>(client.ask("foldingRange"));
    assert_form::<Vec<lsp_types::TextEdit>>(client.ask("formatting"));
    client.cursor = client.text.find("triger").unwrap();
    assert_form::<Vec<lsp_types::CodeAction>>(client.ask("codeAction"));
}
