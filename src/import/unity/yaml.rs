//! Cuts a Unity file into documents, and parses those that are asked for.
//!
//! The file as a whole is not YAML, and neither are some scripts' documents, so a document that
//! nobody needs never reaches the parser.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use saphyr_parser::{Event, Parser};

use crate::diagnostic::{Code, Diagnostic, Error, locate, quoted};
use crate::import::input::widened;
use crate::text::BYTE_ORDER_MARK;

/// The documents that are read nest five deep.
const DEEPEST: usize = 32;

/// One `--- !u!CLASS &ID` line, and the text below it.
pub(super) struct YamlDocument<'a> {
    pub(super) class: u32,
    pub(super) id: i64,
    /// It only stands in for an object inside a prefab instance.
    pub(super) is_stripped: bool,
    /// The line of the header, from 1.
    pub(super) line: usize,
    body: Cow<'a, str>,
}

/// A parsed value. Scalars stay text, since a guid can look like a number.
#[derive(Default)]
pub(super) struct Yaml {
    pub(super) line: usize,
    pub(super) text: String,
    /// A mapping's values with their keys, or a sequence's with empty keys.
    pub(super) children: Vec<(String, Yaml)>,
}

/// `{fileID: N}`, or `{fileID: N, guid: G, type: T}` for an object in another file.
#[derive(Debug, Clone, Default)]
pub(super) struct Reference {
    pub(super) id: i64,
    pub(super) guid: Option<String>,
}

/// Something wrong on a line of the file being read.
pub(super) struct LineFault {
    pub(super) line: usize,
    pub(super) found: Diagnostic,
}

impl LineFault {
    pub(super) fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, found: Diagnostic::new(Code::BadSource, message) }
    }

    pub(super) fn with_hint(self, hint: &str) -> Self {
        Self { found: self.found.with_hint(hint), ..self }
    }

    pub(super) fn located(self, text: &str, path: &Path) -> Error {
        Error::of(Self::all_located(vec![self], text, path))
    }

    /// Places all in one pass over the text.
    pub(super) fn all_located(mut faults: Vec<Self>, text: &str, path: &Path) -> Vec<Diagnostic> {
        faults.sort_by_key(|fault| fault.line);
        let (mut lines, mut line, mut start) = (text.split_inclusive('\n'), 1, 0);
        let spanned = faults.into_iter().map(|fault| {
            let passed = lines.by_ref().take(fault.line.saturating_sub(line));
            start += passed.map(str::len).sum::<usize>();
            line = line.max(fault.line);
            let content = text[start..].lines().next().unwrap_or_default();
            let end = start + content.len();
            fault.found.at(end - content.trim_start().len()..end).in_file(path)
        });
        let mut found: Vec<Diagnostic> = spanned.collect();
        locate(&mut found, text);
        found
    }
}

pub(super) fn documents(text: &str) -> Result<Vec<YamlDocument<'_>>, LineFault> {
    check_start(text)?;
    let mut documents: Vec<YamlDocument<'_>> = Vec::new();
    let (mut body_start, mut end) = (0, 0);
    for (line, content) in (1..).zip(text.split_inclusive('\n')) {
        end += content.len();
        if content.starts_with("--- ") {
            let unknown = || LineFault::new(line, "a document must start with `--- !u!CLASS &ID`");
            documents.push(header(content, line).ok_or_else(unknown)?);
            body_start = end;
        } else if content.starts_with("<<<<<<< ") {
            let found = Diagnostic::new(Code::ConflictMarker, "the file has a merge conflict");
            return Err(LineFault { line, found });
        } else if let Some(document) = documents.last_mut() {
            document.body = text[body_start..end].into();
        }
    }
    Ok(documents)
}

/// Fails for what is no text Unity file at all.
pub(super) fn check_start(text: &str) -> Result<(), LineFault> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK).trim_start();
    if text.starts_with("%YAML") {
        return Ok(());
    }
    if text.is_empty() {
        return Err(LineFault::new(0, "the file is empty"));
    }
    let found = Diagnostic::if_lfs_pointer(text.as_bytes()).unwrap_or_else(|| {
        Diagnostic::new(Code::BadSource, "this is not a text Unity file: `%YAML` does not start it")
            .with_hint("in Unity's editor settings, set Asset Serialization to Force Text")
    });
    Err(LineFault { line: 0, found })
}

fn header(content: &str, line: usize) -> Option<YamlDocument<'static>> {
    let mut words = content.split_whitespace().skip(1);
    let class = words.next()?.strip_prefix("!u!")?.parse().ok()?;
    let id = words.next()?.strip_prefix('&')?.parse().ok()?;
    let is_stripped = words.next() == Some("stripped");
    Some(YamlDocument { class, id, is_stripped, line, body: "".into() })
}

impl YamlDocument<'_> {
    /// A copy that outlives the file's text.
    pub(super) fn detached(&self) -> YamlDocument<'static> {
        YamlDocument { body: self.body.clone().into_owned().into(), ..*self }
    }

    /// The mapping below the class's name.
    pub(super) fn parse(&self) -> Result<Yaml, LineFault> {
        // Unity closes a string that ends in a line break at the margin, which YAML forbids.
        let body = self.body.replace("\n'", "\n            '");
        // Each open container, with the key that waits for its value if it is a mapping.
        let mut open: Vec<(Yaml, Option<Option<String>>)> = vec![(Yaml::default(), None)];
        for event in Parser::new_from_str(&body) {
            let (event, span) = event.map_err(|error| {
                let message = format!("this is not YAML: {}", error.info());
                LineFault::new(self.line + error.marker().line(), message)
            })?;
            let node = Yaml { line: self.line + span.start.line(), ..Yaml::default() };
            let finished = match event {
                Event::MappingStart(..) | Event::SequenceStart(..) if open.len() > DEEPEST => {
                    return Err(LineFault::new(node.line, "values nest too deep"));
                }
                Event::MappingStart(..) | Event::SequenceStart(..) => {
                    open.push((node, matches!(event, Event::MappingStart(..)).then_some(None)));
                    None
                }
                Event::MappingEnd | Event::SequenceEnd => open.pop().map(|(node, _)| node),
                Event::Scalar(text, ..) => Some(Yaml { text: text.into_owned(), ..node }),
                Event::Alias(_) => Some(node),
                _ => None,
            };
            match (finished, open.last_mut()) {
                (Some(node), Some((_, Some(key @ None)))) => *key = Some(node.text),
                (Some(node), Some((parent, key))) => {
                    let key = key.as_mut().and_then(Option::take).unwrap_or_default();
                    parent.children.push((key, node));
                }
                _ => {}
            }
        }
        let first = |node: Yaml| node.children.into_iter().next().map(|(_, child)| child);
        let fields = open.pop().and_then(|(stream, _)| first(first(stream)?));
        let empty = || LineFault::new(self.line, "the document has no fields");
        fields.filter(|fields| !fields.children.is_empty()).ok_or_else(empty)
    }
}

impl Yaml {
    pub(super) fn get(&self, key: &str) -> Option<&Yaml> {
        self.children.iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    pub(super) fn required(&self, key: &str) -> Result<&Yaml, LineFault> {
        self.get(key).ok_or_else(|| LineFault::new(self.line, format!("`{key}` is missing")))
    }

    /// Gives it an empty value for each of `keys` that it lacks.
    pub(super) fn fill_in(&mut self, keys: &[&str]) {
        for &key in keys {
            if self.get(key).is_none() {
                self.children.push((key.to_owned(), Yaml { line: self.line, ..Yaml::default() }));
            }
        }
    }

    /// The elements of the sequence under `key`, which may be absent.
    pub(super) fn list(&self, key: &str) -> impl Iterator<Item = &Yaml> {
        self.get(key).into_iter().flat_map(|list| &list.children).map(|(_, node)| node)
    }

    pub(super) fn number<T: FromStr>(&self) -> Result<T, LineFault> {
        let wrong =
            |_| LineFault::new(self.line, format!("{} is not a number", quoted(&self.text)));
        self.text.parse().map_err(wrong)
    }

    /// A decimal, or a float's bits as in `0x3f800000`. What follows those in brackets is for people.
    pub(super) fn float(&self) -> Result<f64, LineFault> {
        let from_bits = || {
            let text = self.text.strip_prefix("0x").or_else(|| self.text.strip_prefix("0X"))?;
            let digits = text.split_once('(').map_or(text, |(digits, _)| digits.trim_end());
            match digits.len() {
                8 => Some(widened(f32::from_bits(u32::from_str_radix(digits, 16).ok()?))),
                16 => Some(f64::from_bits(u64::from_str_radix(digits, 16).ok()?)),
                _ => None,
            }
        };
        from_bits().map_or_else(|| self.number(), Ok)
    }

    pub(super) fn flag(&self) -> Result<bool, LineFault> {
        Ok(self.number::<i64>()? != 0)
    }

    pub(super) fn reference(&self) -> Result<Reference, LineFault> {
        let id = self.required("fileID")?.number()?;
        Ok(Reference { id, guid: self.get("guid").map(|guid| guid.text.clone()) })
    }

    /// The reference under the first of `keys` that is there, or else the null one. Unity has
    /// renamed several over the years.
    pub(super) fn reference_at(&self, keys: &[&str]) -> Result<Reference, LineFault> {
        let node = keys.iter().find_map(|key| self.get(key));
        node.map_or(Ok(Reference::default()), Yaml::reference)
    }
}
