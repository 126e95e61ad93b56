//! Keeps the open files, and hands each request to the file that it is about.
//!
//! A change only alters the text. It is parsed when a request needs it, and checked in the next pause.

use indexmap::IndexMap;
use lsp_server::{ErrorCode, Notification};
use lsp_types as lsp;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};

use super::connection::{Failure, Handler};
use super::draft::Draft;
use super::file::{OpenFile, capabilities};
use super::position::OpenText;
use crate::diagnostic::Error;
use crate::file::{Lookup, Models, Settings};

/// By URI.
type Files = IndexMap<String, OpenFile>;

pub(crate) struct Server {
    lookup: Lookup,
    /// Those that have been read, until a file is saved.
    models: Models,
    files: Files,
    /// The files that have been closed, whose findings the editor still shows.
    closed: Vec<lsp::Uri>,
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self(ErrorCode::InvalidParams, error.to_string())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(ErrorCode::RequestFailed, error.diagnostics()[0].message().to_owned())
    }
}

impl Handler for Server {
    fn request(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        Ok(match method {
            "initialize" => capabilities(),
            "textDocument/completion" => json!(self.ask(params, OpenFile::completion)?),
            "textDocument/hover" => json!(self.ask(params, OpenFile::hover)?),
            "textDocument/definition" => json!(self.ask(params, OpenFile::definition)?),
            "textDocument/references" => json!(self.ask(params, OpenFile::references)?),
            "textDocument/prepareRename" => json!(self.ask(params, OpenFile::prepare_rename)?),
            "textDocument/rename" => json!(self.ask(params, OpenFile::rename)??),
            "textDocument/documentSymbol" => json!(self.ask(params, OpenFile::symbols)?),
            "textDocument/foldingRange" => json!(self.ask(params, OpenFile::folds)?),
            "textDocument/codeAction" => json!(self.ask(params, OpenFile::actions)?),
            "textDocument/formatting" => json!(self.ask(params, OpenFile::format)?),
            "dhmap/draw" => json!(self.ask(params, OpenFile::draw)??),
            _ => return Err(Failure(ErrorCode::MethodNotFound, format!("no method {method:?}"))),
        })
    }

    fn notification(&mut self, method: &str, params: Value) -> Result<(), Failure> {
        match method {
            "textDocument/didOpen" => {
                let lsp::DidOpenTextDocumentParams { text_document } = from_value(params)?;
                let lsp::TextDocumentItem { uri, version, text, .. } = text_document;
                let mut buffer = OpenText::default();
                buffer.replace(None, &text);
                let file = OpenFile { uri, version, buffer, draft: None, is_checked: false };
                self.files.insert(file.uri.to_string(), file);
                self.models = no_models();
            }
            "textDocument/didChange" => {
                let params: lsp::DidChangeTextDocumentParams = from_value(params)?;
                let file = open(&mut self.files, &params.text_document.uri)?;
                file.version = params.text_document.version;
                (file.draft, file.is_checked) = (None, false);
                params
                    .content_changes
                    .iter()
                    .for_each(|it| file.buffer.replace(it.range, &it.text));
            }
            "textDocument/didClose" => {
                let lsp::DidCloseTextDocumentParams { text_document } = from_value(params)?;
                self.files.shift_remove(text_document.uri.as_str());
                self.closed.push(text_document.uri);
            }
            // The settings or a model may be new.
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.models = no_models();
                self.files.values_mut().for_each(|it| (it.draft, it.is_checked) = (None, false));
            }
            _ => {}
        }
        Ok(())
    }

    fn catch_up(&mut self) -> Option<Notification> {
        let params = match self.closed.pop() {
            Some(uri) => json!({ "uri": uri, "diagnostics": [] }),
            None => {
                let file = self.files.values_mut().find(|file| !file.is_checked)?;
                file.is_checked = true;
                let draft = file.draft(&self.lookup, &self.models);
                let found = file.diagnostics(draft.findings());
                json!({ "uri": file.uri, "version": file.version, "diagnostics": found })
            }
        };
        Some(Notification::new("textDocument/publishDiagnostics".to_owned(), params))
    }
}

impl Server {
    pub(crate) fn new(lookup: Lookup) -> Self {
        Self { lookup, models: no_models(), files: Files::new(), closed: Vec::new() }
    }

    fn ask<P: DeserializeOwned, R>(
        &mut self,
        params: Value,
        answer: fn(&mut OpenFile, &Draft, P) -> R,
    ) -> Result<R, Failure> {
        let file = open(&mut self.files, &from_value(params["textDocument"]["uri"].clone())?)?;
        let draft = file.draft(&self.lookup, &self.models);
        Ok(answer(file, &draft, from_value(params)?))
    }
}

fn no_models() -> Models {
    Models::new("", &Settings::default())
}

fn open<'f>(files: &'f mut Files, uri: &lsp::Uri) -> Result<&'f mut OpenFile, Failure> {
    let not_open = || Failure(ErrorCode::InvalidParams, format!("{} is not open", uri.as_str()));
    files.get_mut(uri.as_str()).ok_or_else(not_open)
}
