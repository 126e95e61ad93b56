//! One open file, and its answers: each calls a feature, and puts the result in the protocol's terms.
//!
//! What an editor asks on its own, such as a hover, has no answer while the map has a syntax error.
//! What a person asks for, such as a rename, fails with the reason.

use std::ops::Range;
use std::rc::Rc;

use lsp_types as lsp;
use lsp_types::{CodeActionTriggerKind, CompletionItemKind, DiagnosticSeverity, SymbolKind};
use serde_json::{Value, json};

use super::actions::{KINDS, actions};
use super::completion::complete;
use super::draft::Draft;
use super::hover::hover;
use super::mend::Mended;
use super::names::Name;
use super::outline::{Symbol, folds, symbols};
use super::position::{OpenText, path_of};
use crate::diagnostic::{Diagnostic, Error, Location};
use crate::file::{Lookup, Models};
use crate::jsonc::Changes;

/// An editor slows down under more findings than this, and nobody reads them.
const MOST_FINDINGS: usize = 1000;

pub(super) fn capabilities() -> Value {
    json!({
        "serverInfo": { "name": "dhmap", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::INCREMENTAL, "save": true },
            "completionProvider": { "triggerCharacters": ["\""] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentSymbolProvider": true,
            "foldingRangeProvider": true,
            "codeActionProvider": { "codeActionKinds": KINDS },
            "documentFormattingProvider": true,
        },
    })
}

pub(super) struct OpenFile {
    pub(super) uri: lsp::Uri,
    pub(super) version: i32,
    pub(super) buffer: OpenText,
    pub(super) draft: Option<Rc<Draft>>,
    pub(super) is_checked: bool,
}

type At = lsp::TextDocumentPositionParams;

impl OpenFile {
    pub(super) fn draft(&mut self, lookup: &Lookup, models: &Models) -> Rc<Draft> {
        let draft = self.draft.get_or_insert_with(|| {
            let path = path_of(&self.uri);
            // A text that is no file is in no project.
            let lookup = Lookup { reads_files: path.is_some(), ..lookup.clone() };
            Draft::new(self.buffer.text.clone(), &path.unwrap_or_default(), &lookup, models).into()
        });
        draft.clone()
    }

    /// Where there are too many, errors come before warnings, and a note counts the rest.
    pub(super) fn diagnostics(&mut self, found: &[Diagnostic]) -> Value {
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|it| !it.is_error());
        let note = (found.len() > MOST_FINDINGS).then(|| {
            let message = format!("{} more findings are not shown", found.len() - MOST_FINDINGS);
            json!({ "range": lsp::Range::default(), "severity": DiagnosticSeverity::INFORMATION, "message": message })
        });
        found.iter().take(MOST_FINDINGS).map(|it| self.diagnostic(it)).chain(note).collect()
    }

    fn diagnostic(&mut self, found: &Diagnostic) -> Value {
        json!({
            "range": self.buffer.range(found.location().map_or(0..0, Location::range)),
            "severity": if found.is_error() { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING },
            "code": found.code().as_str(),
            "source": "dhmap",
            "message": Vec::from_iter([found.message()].into_iter().chain(found.hint())).join("\n"),
        })
    }

    pub(super) fn completion(&mut self, draft: &Draft, at: At) -> Option<Value> {
        let found = complete(draft, self.buffer.offset(at.position))?;
        let is_quoted = draft.text[found.range.clone()].starts_with('"');
        let range = self.buffer.range(found.range);
        let items = found.choices.iter().map(|(word, text)| {
            json!({
                "label": word,
                "kind": if found.are_keys { CompletionItemKind::PROPERTY } else { CompletionItemKind::VALUE },
                // The editor compares this with what has been typed, a quote included.
                "filterText": if is_quoted { text } else { word },
                "textEdit": { "range": range, "newText": text },
            })
        });
        Some(items.collect())
    }

    pub(super) fn hover(&mut self, draft: &Draft, at: At) -> Option<Value> {
        let (span, text) = hover(draft.map.as_ref().ok()?, self.buffer.offset(at.position))?;
        let contents = json!({ "kind": lsp::MarkupKind::Markdown, "value": text });
        Some(json!({ "contents": contents, "range": self.buffer.range(span) }))
    }

    fn name<'a>(&mut self, draft: &'a Draft, at: &At) -> Option<Name<'a>> {
        Name::at(draft.map.as_ref().ok()?, self.buffer.offset(at.position))
    }

    fn locations(&mut self, spans: Vec<Range<usize>>) -> Value {
        let location = |span| json!({ "uri": self.uri, "range": self.buffer.range(span) });
        spans.into_iter().map(location).collect()
    }

    pub(super) fn definition(&mut self, draft: &Draft, at: At) -> Option<Value> {
        self.name(draft, &at).map(|name| self.locations(name.declarations()))
    }

    pub(super) fn references(&mut self, draft: &Draft, at: lsp::ReferenceParams) -> Option<Value> {
        let name = self.name(draft, &at.text_document_position)?;
        let declarations = at.context.include_declaration.then(|| name.declarations());
        Some(self.locations([declarations.unwrap_or_default(), name.uses()].concat()))
    }

    pub(super) fn prepare_rename(&mut self, draft: &Draft, at: At) -> Option<Value> {
        let Name { span, text, .. } = self.name(draft, &at)?;
        let range = self.buffer.range(span.start + 1..span.end - 1);
        Some(json!({ "range": range, "placeholder": text }))
    }

    pub(super) fn rename(&mut self, draft: &Draft, at: lsp::RenameParams) -> Result<Value, Error> {
        draft.valid_map()?;
        let Some(name) = self.name(draft, &at.text_document_position) else {
            return Ok(Value::Null);
        };
        let changes = draft.changes(|copy| name.rename(copy, &at.new_name))?;
        Ok(self.workspace_edit(&changes))
    }

    pub(super) fn symbols(&mut self, draft: &Draft, _: Value) -> Option<Value> {
        let found = symbols(&Mended::of(&draft.text, draft.settings.layout())?);
        Some(found.iter().map(|it| self.symbol(it)).collect())
    }

    fn symbol(&mut self, symbol: &Symbol) -> Value {
        json!({
            "name": symbol.name,
            "kind": if symbol.type_name.is_some() { SymbolKind::OBJECT } else { SymbolKind::FIELD },
            "detail": symbol.type_name.as_deref().unwrap_or("override"),
            "range": self.buffer.range(symbol.range.clone()),
            "selectionRange": self.buffer.range(symbol.name_range.clone()),
            "children": Value::from_iter(symbol.children.iter().map(|it| self.symbol(it))),
        })
    }

    /// The line of the closing bracket stays in view. Of the folds of one line, the outermost counts.
    pub(super) fn folds(&mut self, draft: &Draft, _: Value) -> Option<Value> {
        let found = folds(&Mended::of(&draft.text, draft.settings.layout())?, &draft.text);
        let mut found = Vec::from_iter(found.into_iter().map(|it| self.buffer.range(it)));
        found.retain(|it| it.start.line + 1 < it.end.line);
        found.dedup_by_key(|it| it.start.line);
        let fold =
            |it: &lsp::Range| json!({ "startLine": it.start.line, "endLine": it.end.line - 1 });
        Some(found.iter().map(fold).collect())
    }

    pub(super) fn actions(&mut self, draft: &Draft, at: lsp::CodeActionParams) -> Value {
        let lsp::CodeActionContext { only, trigger_kind, .. } = at.context;
        let is_wanted = only.is_some() || trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
        let mut offered = actions(draft, self.buffer.bytes(at.range), is_wanted);
        if let Some(only) = only {
            offered.retain(|it| only.iter().any(|kind| it.kind.starts_with(kind.as_str())));
        }
        let offered = offered.iter().map(|action| {
            json!({
                "title": action.title,
                "kind": action.kind,
                "isPreferred": action.finding.is_some(),
                "diagnostics": Value::from_iter(action.finding.map(|it| self.diagnostic(it))),
                "edit": self.workspace_edit(&action.changes),
            })
        });
        offered.collect()
    }

    pub(super) fn format(&mut self, draft: &Draft, _: Value) -> Option<Value> {
        Some(self.text_edits(&draft.changes(|copy| copy.document_mut().align()).ok()?))
    }

    pub(super) fn draw(&mut self, draft: &Draft, _: Value) -> Result<String, Error> {
        let path = path_of(&self.uri).unwrap_or_default();
        draft.picture(&path.file_name().unwrap_or_default().to_string_lossy())
    }

    fn text_edits(&mut self, changes: &Changes) -> Value {
        let edits = changes.text_edits().iter().map(
            |edit| json!({ "range": self.buffer.range(edit.range()), "newText": edit.new_text() }),
        );
        edits.collect()
    }

    fn workspace_edit(&mut self, changes: &Changes) -> Value {
        json!({ "changes": { self.uri.to_string(): self.text_edits(changes) } })
    }
}
