//! `dhmap draw`

mod output;

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use self::output::Output;
use super::console::Console;
use super::input::{self, is_stdin};
use super::{Common, Stop, Verdict, json};
use crate::diagnostic::{Error, locate};
use crate::draw::{Scene, svg};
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
    #[command(flatten)]
    named: input::Named,
}

impl Draw {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        input::one_stdin(common.layout.iter().chain([&self.map]))?;
        if is_stdin(&self.output) && console.is_json {
            return Err(Stop::Usage("`--json` needs standard output: give `-o` a file".to_owned()));
        }
        let output = Output::at(&self.output)?;
        let (file, map) = common.open(&self.map)?;
        let mut scene = self.scene(&map).map_err(|error| file.placed(error))?;

        let picture = svg(&scene, &file.path.file_name().unwrap_or_default().to_string_lossy());
        output.write(picture, console)?;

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

    fn scene(&self, map: &Map) -> Result<Scene, Error> {
        // A record that can hold no owner would put an empty picture in place of the old one.
        for record in self.named.records(map)? {
            if record.kind().is_none() && !record.is_instance() {
                map.owner_in(record, None)?;
            }
        }
        Ok(Scene::of(map, self.named.owners(map)?))
    }
}
