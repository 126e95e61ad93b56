//! `dhmap import` reads a source once, and saves one map as any edit does. It may create the map.

mod formats;
mod report;

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::Console;
use super::editing::Mode;
use super::input::{self, is_stdin};
use super::{Common, Stop, Verdict};
use crate::import::{Importer, Mirror};
use crate::jsonc::Document;
use crate::migrate::Migration;

const EXAMPLES: &str = "\
Shapes go to plain objects, in world meters. A map that does not exist is created, and a second
import changes only the lines of the shapes that changed.

Examples:
  dhmap import unity Assets/Scenes/Dock.unity dock.dh-map --mirror z --write
  dhmap import vixen Meadow.vxterrain meadow.dh-map --tolerance 0.1
  dhmap import heightmap hills.r16 hills.dh-map --spacing 2 --heights 0,600
  dhmap import structured-3d arena.json arena.dh-map --probe player --response wall=block
  dhmap import zero park.json park.dh-map --exact";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES, subcommand_value_name = "FORMAT", subcommand_help_heading = "Formats")]
pub(super) struct Import {
    #[command(subcommand)]
    format: formats::Format,
}

/// What every format takes.
#[derive(Debug, Args)]
struct Shared {
    /// The file to import; `-` is standard input, except for Unity
    source: PathBuf,
    /// The map, which is created if it does not exist; `-` is standard input
    map: PathBuf,
    #[command(flatten)]
    mode: Mode,
    /// The name of this import, with which the names of its objects start
    #[arg(long, default_value = Importer::DEFAULT_NAME, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: String,
    /// Change the sign of this axis, to go from one handedness to the other
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    mirror: Option<MirrorAxis>,
    /// Give the map's SLOT to a source material, by its name or guid; may be repeated
    #[arg(long, value_name = "FROM=SLOT", value_parser = pair)]
    material: Vec<(String, String)>,
    /// Refuse the source if anything in it would be approximated, skipped or left unread
    #[arg(long)]
    strict: bool,
    /// End each shape's line with the name of its source; later imports keep those true
    #[arg(long)]
    comments: bool,
    /// Refuse a source that takes more shapes than this
    #[arg(long, value_name = "N", default_value_t = Importer::DEFAULT_MAX_SHAPES)]
    max_shapes: usize,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum MirrorAxis {
    X,
    Z,
}

/// Parts `A=B` at its last `=`, since only the first half is a name from another program.
fn pair(text: &str) -> Result<(String, String), &'static str> {
    match text.rsplit_once('=') {
        Some((key, value)) if !key.is_empty() && !value.is_empty() => {
            Ok((key.to_owned(), value.to_owned()))
        }
        _ => Err("it needs text on both sides of an `=`"),
    }
}

impl Shared {
    fn importer(&self) -> Importer {
        let mut importer = Importer::new()
            .with_name(&self.name)
            .with_strict(self.strict)
            .with_comments(self.comments)
            .with_max_shapes(self.max_shapes);
        for (from, slot) in &self.material {
            importer = importer.with_material(from, slot);
        }
        match self.mirror {
            None => importer,
            Some(MirrorAxis::X) => importer.with_mirror(Mirror::X),
            Some(MirrorAxis::Z) => importer.with_mirror(Mirror::Z),
        }
    }
}

impl Import {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        let shared = self.format.shared();
        let Shared { source, map: path, mode, .. } = shared;
        input::one_stdin(common.layout.iter().chain([source, path]))?;
        mode.accept(std::slice::from_ref(path))?;
        Stop::usage_if(path.is_dir(), "an import goes into one map: give a file")?;
        let is_own_source = same_file::is_same_file(source, path).unwrap_or(false);
        Stop::usage_if(is_own_source, "the source and the map are the same file")?;

        let lookup = common.lookup(mode.style)?;
        let collision = self.format.read(&shared.importer())?;
        let more = [("import", report::tell(&collision, console))];
        if !is_stdin(path) && matches!(path.try_exists(), Ok(false)) {
            let settings = lookup.settings(path)?;
            let key = serde_json::Value::from(settings.layout().objects_key.as_str());
            let empty = Document::parse(format!("{{\n  {key}: []\n}}\n"))?;
            let mut map = settings.map_of(empty).with_force(mode.force);
            let warnings = collision.write_to(&mut map)?.into_parts().1;
            console.diagnostics(&Vec::from_iter(
                warnings.into_iter().map(|it| it.nowhere().in_file(path)),
            ));
            return mode.create(path, &map.text(), &more, console);
        }
        let given = is_stdin(path).then(|| input::read(path)).transpose()?;
        let name = given.as_ref().map_or(path, |file| &file.path);
        let mut migration = Migration::new([name]);
        (migration.given, migration.lookup) = (given, lookup);
        mode.run(migration, &|map, _| Ok(collision.write_to(map).map(drop)?), &more, console)
    }
}
