//! One version of a text that is being typed, under the settings of its project.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Error, quoted};
use crate::draw::{Drawing, svg};
use crate::file::{Lookup, Models, Settings};
use crate::jsonc::{Changes, Document};
use crate::map::Map;

pub(super) struct Draft {
    pub(super) text: Arc<String>,
    pub(super) settings: Settings,
    pub(super) models: Models,
    /// Or else why there is none: the text's syntax errors, or the mistakes in the settings.
    pub(super) map: Result<Map, Error>,
    findings: OnceCell<Vec<Diagnostic>>,
}

impl Draft {
    /// `models` holds those that have been read already.
    pub(super) fn new(text: Arc<String>, path: &Path, lookup: &Lookup, models: &Models) -> Self {
        let (settings, map) = match lookup.settings(path) {
            Ok(settings) => {
                let map = Document::share(text.clone()).map(|it| settings.map_of(it));
                (settings, map)
            }
            Err(error) => (Settings::default(), Err(error.map(in_settings))),
        };
        let models = models.for_another(path, &settings);
        Self { text, settings, models, map, findings: OnceCell::new() }
    }

    /// What `dhmap check` would report.
    pub(super) fn findings(&self) -> &[Diagnostic] {
        match &self.map {
            Ok(map) => self.findings.get_or_init(|| self.models.check_all(map, &self.settings)),
            Err(error) => error.diagnostics(),
        }
    }

    /// What `work` would change. The draft stays as it is, since the text is the editor's.
    pub(super) fn changes(
        &self,
        work: impl FnOnce(&mut Map) -> Result<Changes, Error>,
    ) -> Result<Changes, Error> {
        work(&mut self.valid_map()?.clone())
    }

    /// The SVG that `dhmap draw` would write.
    pub(super) fn picture(&self, title: &str) -> Result<String, Error> {
        let map = self.valid_map()?;
        let mut drawing = Drawing::of(map.owners(), &self.models);
        drawing.add_parts(map.records(), &self.models, |_, _| true);
        Ok(svg(&drawing, title))
    }

    pub(super) fn valid_map(&self) -> Result<&Map, Error> {
        self.map.as_ref().map_err(|error| error.diagnostics()[0].clone().into())
    }
}

/// A mistake in the settings is shown in the map that it keeps from being checked.
fn in_settings(found: Diagnostic) -> Diagnostic {
    let file = found.file().and_then(Path::file_name).unwrap_or_default();
    let file = quoted(&file.to_string_lossy());
    found.elsewhere(&file).in_no_file()
}
