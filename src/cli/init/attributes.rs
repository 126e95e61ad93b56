//! The line that `.gitattributes` needs.
//!
//! Git reads that file as bytes, so one in a legacy code page gets the line and keeps every other
//! byte. Git cannot read UTF-16, which Windows PowerShell's `>` writes, so such a file becomes UTF-8.

use std::path::Path;

use super::{Planned, SetupStep};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::file::{TextFile, writable};
use crate::text::BYTE_ORDER_MARK;

const FILE: &str = ".gitattributes";
pub(super) const MAPS: &str = "*.dh-map";
pub(super) const ATTRIBUTE: &str = "merge=dhmap";

pub(super) fn plan(root: &Path) -> Result<Planned, Error> {
    let path = root.join(FILE);
    let old = path.symlink_metadata().is_ok().then(|| TextFile::read_bytes(&path)).transpose()?;
    let mut new = for_git(&path, old.as_deref().unwrap_or_default())?;
    let mut done = Vec::new();
    if old.as_ref().is_some_and(|old| *old != new) {
        done.push(format!("saved {FILE} as UTF-8, since git cannot read UTF-16"));
    }

    let text = String::from_utf8_lossy(&new).into_owned();
    match merge_attribute(&text) {
        Some(ATTRIBUTE) if done.is_empty() => return Ok(Planned::AlreadySo),
        Some(other) if done.is_empty() => {
            return Ok(Planned::Kept(format!("kept `{MAPS} {other}` in {FILE}")));
        }
        Some(_) => {}
        None => {
            // For git, a CR alone ends no line.
            let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
            let ending = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
            new.extend(format!("{ending}{MAPS} {ATTRIBUTE}{newline}").bytes());
            done.push(format!("added `{MAPS} {ATTRIBUTE}` to {FILE}"));
        }
    }
    if old.is_some() {
        writable(&path)?;
    }
    Ok(Planned::Changed(done.join(", and "), SetupStep::Save { path, old, new }))
}

/// The file's lines in a form that git reads.
fn for_git(path: &Path, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let bytes = match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            let text = TextFile::decode(path, bytes.to_vec())?.into_text();
            text.trim_start_matches(BYTE_ORDER_MARK).into()
        }
        _ => bytes.to_vec(),
    };
    if bytes.contains(&0) {
        let message = "the file has zero bytes, which git cannot read: a part of it may be UTF-16";
        let found = Diagnostic::new(Code::Encoding, message);
        return Err(found.with_hint("save all of it as UTF-8").in_file(path).into());
    }
    Ok(bytes)
}

/// The last word that says how maps are merged.
fn merge_attribute(text: &str) -> Option<&str> {
    let says_how_to_merge = |word: &&str| {
        let name = word.trim_start_matches(['-', '!']).split('=').next();
        matches!(name, Some("merge" | "binary"))
    };
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    let lines = text.lines().map(str::split_ascii_whitespace);
    let of_maps = lines.filter_map(|mut words| (words.next() == Some(MAPS)).then_some(words));
    of_maps.flatten().rfind(says_how_to_merge)
}
