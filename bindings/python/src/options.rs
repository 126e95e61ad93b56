//! How a map is opened, and the words that stand for the library's enums.

use std::path::Path;
use std::sync::Arc;

use dhmap::{Layout, Settings, Style};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::{OrRaise, exception, without_places};

/// Edits, a patch, a filter or a layout as text, and whether that was made of Python's values.
#[derive(Clone, FromPyObject)]
pub(crate) struct Given(String, bool);

impl Given {
    pub(crate) fn parse<T>(self, parse: fn(String) -> Result<T, dhmap::Error>) -> PyResult<T> {
        parse(self.0).map_err(if self.1 { without_places } else { exception })
    }
}

/// A style, a layout's text, and whether a project's settings file counts.
#[derive(Clone, FromPyObject)]
pub(crate) struct Options(Option<String>, Option<Given>, bool);

impl Options {
    pub(crate) fn style(&self) -> PyResult<Option<Style>> {
        let styles = [Style::Native, Style::Aligned];
        let choices = styles.map(|style| (style.to_string(), style));
        self.0.as_deref().map(|word| choose("style", word, choices)).transpose()
    }

    pub(crate) fn layout(&self) -> PyResult<Option<Arc<Layout>>> {
        self.1.clone().map(|text| text.parse(Layout::parse).map(Arc::new)).transpose()
    }

    pub(crate) fn reads_settings(&self) -> bool {
        self.2
    }

    /// The style and the layout for a text, or for the file at `path`.
    pub(crate) fn resolve(&self, path: Option<&Path>) -> PyResult<(Style, Arc<Layout>)> {
        let (style, layout) = (self.style()?, self.layout()?);
        let lacks_one = style.is_none() || layout.is_none();
        let found = path.filter(|_| lacks_one && self.reads_settings()).map(Settings::find);
        let found = found.transpose().or_raise()?.unwrap_or_default();
        Ok((style.unwrap_or(found.style()), layout.unwrap_or(found.layout())))
    }
}

/// The choice that `word` names.
pub(crate) fn choose<T: Copy, const N: usize>(
    argument: &str,
    word: &str,
    choices: [(impl AsRef<str>, T); N],
) -> PyResult<T> {
    let chosen = choices.iter().find(|(name, _)| name.as_ref() == word).map(|(_, choice)| *choice);
    chosen.ok_or_else(|| {
        let names = choices.map(|(name, _)| format!("{:?}", name.as_ref())).join(" or ");
        PyValueError::new_err(format!("{argument} must be {names}, not {word:?}"))
    })
}
