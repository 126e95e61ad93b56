//! `dhmap apply` reads the edits once, and hands them to the writer for each map.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use clap::Args;

use super::console::Console;
use super::editing::{Batch, ScriptSource};
use super::{Common, Stop, Verdict, input};
use crate::diagnostic::{Error, Severity};
use crate::edit::{Edit, Operation, Scope};
use crate::file::{Models, Settings};
use crate::jsonc::Document;
use crate::map::{Layout, Map};

/// Each has a suggestion, which is dear. `check` finds the rest.
const MOST_UNKNOWN_PARTS: usize = 100;

const EXAMPLES: &str = r#"An edits file is a JSONC array of edits, or one edit. All apply, or none:
  { "op": "set", "owner": "pier", "state": "trigger", "material": null }
  { "op": "set", "owner": "world", "part": "Dock/Crate",
    "shapes": [{ "type": "sphere", "radius": 1 }] }
  { "op": "disable", "where": { "kind": "brush", "name": "gate*" } }
  { "op": "renameMaterial", "from": "wood", "to": "oak" }
  { "op": "duplicate", "owner": "buoy", "name": "buoy2" }
For colliders: set, add, disable, enable, remove, renameMaterial and tidy.
For whole records: patch, create, duplicate, copy, delete, rename and move.
In the world: translate, rotate, scale, mirror and snap.

Examples:
  dhmap apply edits.jsonc harbor.dh-map
  dhmap apply -e '{ "op": "disable", "owner": "gate" }' harbor.dh-map --write
  dhmap apply -e '{ "op": "tidy" }' maps/ --check"#;

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES, override_usage = "dhmap apply [OPTIONS] <EDITS> <PATH>...\n       dhmap apply [OPTIONS] -e <TEXT> <PATH>...")]
pub(super) struct Apply {
    /// The edits file, and then maps or folders of maps; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    arguments: Vec<PathBuf>,
    /// The edits themselves, in place of an edits file
    #[arg(short, value_name = "TEXT")]
    edits: Option<String>,
    #[command(flatten)]
    applying: Applying,
}

impl Apply {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        let (source, maps) = ScriptSource::split(self.edits.as_deref(), &self.arguments, "edits")?;
        self.applying.run(maps, source.path(), || source.parse(Edit::parse_list), common, console)
    }
}

/// The options of each command that hands edits to the writer.
#[derive(Debug, Args)]
pub(super) struct Applying {
    /// The compiled map, so that no edit needs a `compiled` of its own
    #[arg(long, value_name = "FILE")]
    compiled: Option<PathBuf>,
    #[command(flatten)]
    batch: Batch,
}

impl Applying {
    /// Applies what `read_edits` gives, which may come from `edits_file`.
    pub(super) fn run(
        &self,
        maps: &[PathBuf],
        edits_file: Option<&PathBuf>,
        read_edits: impl FnOnce() -> Result<Vec<Edit>, Error>,
        common: &Common,
        console: &mut Console,
    ) -> Result<Verdict, Stop> {
        let inputs = Vec::from_iter(edits_file.into_iter().chain(&self.compiled).cloned());
        let prepare = || {
            let edits = read_edits()?;
            let compiled = self.compiled.as_deref().map(CompiledMap::read).transpose()?;
            let models = Models::new("", &Settings::default());
            Ok(move |map: &mut Map, path: &Path| {
                warn_of_unknown_parts(map, path, &edits, &models)?;
                if let Some(compiled) = &compiled {
                    map.set_compiled(compiled.in_layout(map.layout()));
                }
                Ok(map.apply(&edits).map(drop)?)
            })
        };
        self.batch.run(maps, &inputs, prepare, common, console)
    }
}

/// Any path names a part to the writer, so only the model shows that one is mistyped.
fn warn_of_unknown_parts(
    map: &mut Map,
    path: &Path,
    edits: &[Edit],
    models: &Models,
) -> Result<(), Error> {
    let parts = edits.iter().enumerate().filter_map(|(index, edit)| match &edit.operation {
        Operation::Collider(Scope::Owner(address), _) => address.part().map(|_| (index, address)),
        _ => None,
    });
    let mut parts = parts.peekable();
    if parts.peek().is_some() {
        let settings = Settings::find(path)?;
        let models = models.for_another(path, &settings);
        let found =
            parts.filter_map(|(index, it)| Some(models.check_new_part(map, it)?.in_edit(index)));
        let found = settings.weigh(found.take(MOST_UNKNOWN_PARTS).collect());
        found.into_iter().for_each(|it| map.warn(it.with_severity(Severity::Warning)));
    }
    Ok(())
}

/// A compiled map has the layout of its source, and each folder of a run may have its own.
struct CompiledMap {
    document: Document,
    opened: Mutex<Vec<Arc<Map>>>,
}

impl CompiledMap {
    fn read(path: &Path) -> Result<Self, Error> {
        Ok(Self { document: input::read(path)?.document()?, opened: Mutex::default() })
    }

    fn in_layout(&self, layout: &Layout) -> Arc<Map> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(map) = opened.iter().find(|map| map.layout() == layout) {
            return map.clone();
        }
        let map = Arc::new(Map::from(self.document.clone()).with_layout(layout.clone()));
        opened.push(map.clone());
        map
    }
}
