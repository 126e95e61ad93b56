//! Each format's own options, and how its source is read.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{Shared, pair};
use crate::cli::Stop;
use crate::cli::input::{self, is_stdin, numbers};
use crate::diagnostic::choices;
use crate::import::structured_3d::{Collider, Probe, Response};
use crate::import::zero::{Body, Rounding};
use crate::import::{Collision, Heightmap, Importer, Terrain};

#[derive(Debug, Subcommand)]
pub(super) enum Format {
    /// A text .unity scene or .prefab, with the prefabs that it instances
    Unity {
        #[command(flatten)]
        shared: Shared,
        /// Where prefabs and materials are sought [default: the Assets folder above the source]
        #[arg(long, value_name = "DIR")]
        project: Option<PathBuf>,
    },
    /// A Vixen .vxterrain file
    Vixen {
        #[command(flatten)]
        shared: Shared,
        #[command(flatten)]
        ground: Ground,
    },
    /// Raw little-endian 16-bit samples (.r16, .raw), or a 16-bit grey PNG
    Heightmap {
        #[command(flatten)]
        shared: Shared,
        #[command(flatten)]
        grid: Grid,
        #[command(flatten)]
        ground: Ground,
    },
    /// structured-3d colliders, in dhmap's own JSON form
    #[command(name = "structured-3d")]
    Structured3d {
        #[command(flatten)]
        shared: Shared,
        /// The channel of whoever moves in the map; each collider gets its state towards it
        #[arg(long, value_name = "CHANNEL")]
        probe: String,
        /// How the probe answers a channel: block, overlap or ignore; may be repeated
        #[arg(long, value_name = "CHANNEL=RESPONSE", value_parser = response)]
        response: Vec<(String, Response)>,
    },
    /// Zero bodies, in dhmap's own JSON form
    Zero {
        #[command(flatten)]
        shared: Shared,
        /// Write a rounded box as 3 boxes and 12 capsules, in place of its outer box
        #[arg(long)]
        exact: bool,
    },
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Ground")]
pub(super) struct Ground {
    /// Where the first sample stands at height 0
    #[arg(long, value_name = "X,Y,Z", default_value = "0,0,0", value_parser = numbers::<3>, allow_hyphen_values = true)]
    origin: [f64; 3],
    /// How far the hulls may be above or below the source's surface
    #[arg(long, value_name = "METERS", default_value_t = Terrain::DEFAULT_TOLERANCE)]
    tolerance: f64,
    /// How far each hull reaches below its top
    #[arg(long, value_name = "METERS", default_value_t = Terrain::DEFAULT_THICKNESS)]
    thickness: f64,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Samples")]
pub(super) struct Grid {
    /// The distance between neighbouring samples
    #[arg(long, value_name = "METERS")]
    spacing: f64,
    /// The heights, in meters, that the samples 0 and 65535 stand for
    #[arg(long, value_name = "LOW,HIGH", value_parser = numbers::<2>, allow_hyphen_values = true)]
    heights: [f64; 2],
    /// The samples in a row of a raw file that is not square
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// The quads along a side of each object's tile
    #[arg(long, value_name = "N", default_value_t = Heightmap::DEFAULT_TILE)]
    tile: usize,
}

fn response(text: &str) -> Result<(String, Response), String> {
    let (channel, word) = pair(text)?;
    let hint = choices(&word, &["block", "overlap", "ignore"]);
    let response = serde_json::from_value(word.into());
    Ok((channel, response.map_err(|_| format!("that is no response: {hint}"))?))
}

impl Format {
    pub(super) fn shared(&self) -> &Shared {
        match self {
            Self::Unity { shared, .. }
            | Self::Vixen { shared, .. }
            | Self::Heightmap { shared, .. }
            | Self::Structured3d { shared, .. }
            | Self::Zero { shared, .. } => shared,
        }
    }

    pub(super) fn read(&self, importer: &Importer) -> Result<Collision, Stop> {
        let source = self.shared().source.as_path();
        let bytes = || input::read_bytes(source);
        let collision = match self {
            Self::Unity { .. } if is_stdin(source) => {
                let message = "a Unity scene is read from its file, to find its project";
                return Err(Stop::Usage(message.to_owned()));
            }
            Self::Unity { project, .. } => importer.unity(source, project.as_deref()),
            Self::Vixen { ground, .. } => importer.vixen(&bytes()?, &ground.terrain()),
            Self::Heightmap { grid, ground, .. } => {
                let heightmap = Heightmap::new(grid.spacing, grid.heights).with_tile(grid.tile);
                let heightmap = grid.width.into_iter().fold(heightmap, Heightmap::with_width);
                importer.heightmap(&bytes()?, &heightmap, &ground.terrain())
            }
            Self::Structured3d { probe, response, .. } => {
                let probe = response.iter().fold(Probe::new(probe), |probe, (channel, answer)| {
                    probe.with_response(channel, *answer)
                });
                importer.structured_3d(&input::parse(source, Collider::parse_list)?, &probe)
            }
            Self::Zero { exact, .. } => {
                let rounding = if *exact { Rounding::Exact } else { Rounding::OuterBox };
                importer.zero(&input::parse(source, Body::parse_list)?, rounding)
            }
        };
        Ok(collision.map_err(|error| error.in_file(input::name(source)))?)
    }
}

impl Ground {
    fn terrain(&self) -> Terrain {
        Terrain::new()
            .with_origin(self.origin)
            .with_tolerance(self.tolerance)
            .with_thickness(self.thickness)
    }
}
