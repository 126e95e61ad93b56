//! Reads what the caller passes.

use std::ffi::c_char;
use std::fmt::Display;
use std::slice;
use std::sync::Arc;

use dhmap::{Address, CommentPlace, Edit, Filter, Layout, Settings, Style};

use crate::reply::{Failure, Outcome};

/// UTF-8 that the caller lends for one call. It needs no NUL.
#[repr(C)]
pub struct DhmapStr {
    /// Its first byte. Null for an optional argument that is not given.
    data: *const c_char,
    /// Its bytes.
    length: usize,
}

pub(crate) fn required<T>(argument: Option<T>, name: &str) -> Outcome<T> {
    argument.ok_or_else(|| Failure::bad_argument(name, "is null"))
}

impl DhmapStr {
    pub(crate) fn optional(&self, name: &str) -> Outcome<Option<&str>> {
        if self.data.is_null() {
            return Ok(None);
        }
        if isize::try_from(self.length).is_err() {
            return Err(Failure::bad_argument(name, "has a negative length"));
        }
        // SAFETY: only C makes a `DhmapStr`, and the header has it lend this many bytes for the
        // call. The pointer is not null, the length fits, and the borrow ends with the call.
        let bytes = unsafe { slice::from_raw_parts(self.data.cast(), self.length) };
        str::from_utf8(bytes).map(Some).map_err(|error| {
            Failure::bad_argument(name, &format!("is not UTF-8 at byte {}", error.valid_up_to()))
        })
    }

    pub(crate) fn text(&self, name: &str) -> Outcome<&str> {
        required(self.optional(name)?, name)
    }

    pub(crate) fn edits(&self) -> Outcome<Vec<Edit>> {
        Edit::parse_list(self.text("edits")?).map_err(Failure::malformed)
    }

    pub(crate) fn filter(&self) -> Outcome<Option<Filter>> {
        self.optional("filter")?.map(Filter::parse).transpose().map_err(Failure::malformed)
    }

    pub(crate) fn layout(&self) -> Outcome<Layout> {
        let layout = self.optional("layout")?.map(Layout::parse).transpose();
        Ok(layout.map_err(Failure::malformed)?.unwrap_or_default())
    }

    pub(crate) fn style(&self) -> Outcome<Style> {
        let styles = [Style::Native, Style::Aligned].map(|style| (style, style));
        Ok(self.word("style", &styles)?.unwrap_or_default())
    }

    /// The style and the layout for the file at this path. Its project's settings give what the caller
    /// does not.
    pub(crate) fn settings(&self, style: &Self, layout: &Self) -> Outcome<(Style, Arc<Layout>)> {
        let (given, path) = ((style.style()?, layout.layout()?), self.text("path")?);
        let lacks_one = style.data.is_null() || layout.data.is_null();
        let found = if lacks_one { Settings::find(path)? } else { Settings::default() };
        Ok((
            if style.data.is_null() { found.style() } else { given.0 },
            if layout.data.is_null() { found.layout() } else { given.1.into() },
        ))
    }

    pub(crate) fn side<T: Copy>(&self, ours: T, theirs: T) -> Outcome<T> {
        required(self.word("side", &[("ours", ours), ("theirs", theirs)])?, "side")
    }

    pub(crate) fn place(&self) -> Outcome<CommentPlace> {
        let places = [("leading", CommentPlace::Leading), ("trailing", CommentPlace::Trailing)];
        required(self.word("place", &places)?, "place")
    }

    fn word<T: Copy>(&self, name: &str, choices: &[(impl Display, T)]) -> Outcome<Option<T>> {
        let Some(given) = self.optional(name)? else { return Ok(None) };
        let words: Vec<_> = choices.iter().map(|(word, _)| word.to_string()).collect();
        match words.iter().position(|word| word == given) {
            Some(index) => Ok(Some(choices[index].1)),
            None => {
                let fault = format!("is {given:?}, and must be one of: {}", words.join(", "));
                Err(Failure::bad_argument(name, &fault))
            }
        }
    }
}

pub(crate) fn address(owner: &DhmapStr, part: &DhmapStr) -> Outcome<Address> {
    let owner = owner.text("owner")?;
    Ok(part.optional("part")?.map_or_else(|| owner.into(), |part| (owner, part).into()))
}
