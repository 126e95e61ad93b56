//! `dhmap draw`

use std::fs;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::console::Console;
use super::input::{self, is_stdin};
use super::{Common, Stop, Verdict, json};
use crate::diagnostic::{Error, locate};
use crate::draw::{Scene, svg};
use crate::file::read_text;
use crate::map::Map;

const EXAMPLES: &str = "\
Four views in world space: top, front, side and isometric. In a browser, a shape's tooltip names
its owner. Shapes that the map alone does not place, such as a part's, are counted in the legend.

Examples:
  dhmap draw harbor.dh-map -o harbor.svg
  dhmap draw harbor.dh-map --owner quay --owner pier -o dock.svg";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Draw {
    /// The map; `-` is standard input
    map: PathBuf,
    /// The SVG file to write; `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw only the record with this id or name; may be repeated
    #[arg(long)]
    owner: Vec<String>,
}

impl Draw {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        input::one_stdin(common.layout.iter().chain([&self.map]))?;
        let is_printed = is_stdin(&self.output);
        if is_printed && console.is_json {
            return Err(Stop::Usage("`--json` needs standard output: give `-o` a file".to_owned()));
        }
        if !is_printed && self.would_replace_a_map() {
            return Err(Stop::Usage("`-o` names a map: give a file such as `map.svg`".to_owned()));
        }
        let (file, map) = input::open_map(&self.map, common.layout()?)?;
        let mut scene = Scene::of(&map, &self.owner)
            .map_err(|error| error.located(&file.text).in_file(&file.path))?;

        let picture = svg(&scene, &file.path.file_name().unwrap_or_default().to_string_lossy());
        if is_printed {
            console.text(&picture);
        } else {
            fs::write(&self.output, picture)
                .map_err(|cause| Error::io("write", &self.output, cause))?;
        }

        locate(&mut scene.faults, &file.text);
        let faults: Vec<_> =
            scene.faults.drain(..).map(|found| found.in_file(&file.path)).collect();
        console.diagnostics(&faults);
        if console.is_json {
            let left_out = scene.left_out.iter().map(|(why, count)| (why.to_string(), *count));
            console.json(&json!({
                "path": self.output.to_string_lossy(),
                "drawn": scene.shape_count(),
                "leftOut": left_out.collect::<Value>(),
                "diagnostics": json::diagnostics(console.capped(&faults)),
            }));
        } else {
            console.say(&scene.summary());
        }
        Ok(Verdict::fail_if(!faults.is_empty()))
    }

    /// A slip such as swapped arguments must not cost anyone a map.
    fn would_replace_a_map(&self) -> bool {
        let is_json = || read_text(&self.output).and_then(Map::parse).is_ok();
        same_file::is_same_file(&self.map, &self.output).unwrap_or(false)
            || (self.output.is_file() && is_json())
    }
}
