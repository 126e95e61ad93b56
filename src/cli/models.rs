//! `dhmap parts` lists a model's parts, even if their vertices cannot be read. `dhmap fit` replaces
//! an owner's shapes with one around its part.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::console::Console;
use super::editing::Batch;
use super::listing::Listing;
use super::{Common, Stop, Verdict, input, json, table};
use crate::collider::motion::rounded;
use crate::collider::{ShapeKind, Word};
use crate::edit::Address;
use crate::file::{Model, Models, Settings};
use crate::map::Map;

const PARTS_EXAMPLE: &str = "Bounds are in the model's frame, and take in the parts below.

Example:
  dhmap parts models/tavern.glb";

const FIT_EXAMPLES: &str = "The shape takes the place of the owner's shapes.

Examples:
  dhmap fit tavern.dh-map furniture --part Bar/Barrel --shape capsule
  dhmap fit tavern.dh-map furniture --part Table --shape hull --write";

#[derive(Debug, Args)]
#[command(after_help = PARTS_EXAMPLE)]
pub(super) struct Parts {
    /// A .glb or .gltf file
    model: PathBuf,
}

#[derive(Debug, Args)]
#[command(after_help = FIT_EXAMPLES)]
pub(super) struct Fit {
    /// The map; `-` is standard input
    map: PathBuf,
    /// The id or name of a record that has a model
    owner: String,
    /// The part to enclose, in place of the whole model
    #[arg(long, value_name = "PATH")]
    part: Option<String>,
    /// The type of the shape
    #[arg(long, value_parser = ["box", "sphere", "capsule", "hull"])]
    shape: String,
    /// The collider's material slot
    #[arg(long, value_name = "SLOT")]
    material: Option<String>,
    #[command(flatten)]
    batch: Batch,
}

impl Parts {
    pub(super) fn run(self, console: &mut Console) -> Result<Verdict, Stop> {
        let model = Model::open(input::single(&self.model)?)?;
        // The paths are worth having without their bounds.
        let (bounds, faults) = match model.bounds() {
            Ok(bounds) => (bounds, Vec::new()),
            Err(error) => (vec![None; model.paths().len()], error.diagnostics().to_vec()),
        };
        let corner = |bounds: Option<[[f64; 3]; 2]>, index: usize| {
            bounds.map(|corners| corners[index].map(|number| rounded(number, 4)))
        };
        let parts =
            model.paths().zip(bounds).map(|(path, it)| (path, corner(it, 0), corner(it, 1)));
        if console.is_json {
            let mut listing = Listing::new("parts");
            for (path, min, max) in parts {
                listing.push(console, &json!({ "path": path, "min": min, "max": max }));
            }
            listing.close(console, &[("diagnostics", json!(faults))]);
        } else {
            let cell = |it: Option<_>| it.map_or("-".to_owned(), |it| json::spell(&it, ""));
            let rows = parts.map(|(path, min, max)| [path.to_owned(), cell(min), cell(max)]);
            table::print(["path", "min", "max"], rows, console);
        }
        console.diagnostics(&faults);
        Ok(Verdict::fail_if(!faults.is_empty()))
    }
}

impl Fit {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        let address = Address::new(self.owner, self.part);
        let kind = ShapeKind::from_word(&self.shape).unwrap_or(ShapeKind::Auto);
        let script = |map: &mut Map, path: &Path| {
            let edit = Models::new(path, &Settings::find(path)?).fit(map, &address, kind)?;
            let edit = self.material.iter().fold(edit, |edit, slot| edit.with_material(slot));
            Ok(map.apply([edit]).map(drop)?)
        };
        self.batch.run(&[self.map], &[], || Ok(script), common, console)
    }
}
