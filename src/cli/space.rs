//! `dhmap translate`, `rotate`, `scale`, `mirror`, `snap`, `duplicate`, `move` and `copy`: one edit of
//! records from the arguments. From there on each is `apply`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::console::Console;
use super::editing::{Batch, words};
use super::input::{self, numbers};
use super::{Common, Stop, Verdict};
use crate::diagnostic::Error;
use crate::edit::{Axis, Edit, Pivot, Target};
use crate::map::Map;

type Vector = [f64; 3];

#[derive(Debug, Subcommand)]
pub(super) enum Space {
    /// Move records in the world
    #[command(after_help = "Example:\n  dhmap translate harbor.dh-map pier gate --by -2,0,0.5")]
    Translate {
        /// The offset, in meters
        #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>)]
        by: Vector,
        #[command(flatten)]
        selection: Selection,
    },
    /// Turn records about a point of the world
    #[command(after_help = "Example:\n  dhmap rotate a.dh-map pier --by 0,90,0 --about pier")]
    Rotate {
        /// The degrees about each axis; Z is applied first, and X last
        #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>)]
        by: Vector,
        #[command(flatten)]
        about: About,
        #[command(flatten)]
        selection: Selection,
    },
    /// Scale records from a point of the world
    #[command(after_help = "Example:\n  dhmap scale harbor.dh-map pier --by 1,1,2 --about 4,0,4")]
    Scale {
        /// One factor, or one for each of the world's axes
        #[arg(long, value_name = "N|X,Y,Z", allow_hyphen_values = true, value_parser = one_or_three)]
        by: Vector,
        #[command(flatten)]
        about: About,
        #[command(flatten)]
        selection: Selection,
    },
    /// Mirror records along one of the world's axes
    #[command(after_help = "Example:\n  dhmap mirror harbor.dh-map steps bollard --axis x")]
    Mirror {
        /// The axis that is reversed
        #[arg(long, value_parser = words::<Axis>())]
        axis: Axis,
        #[command(flatten)]
        about: About,
        #[command(flatten)]
        selection: Selection,
    },
    /// Move each record to the nearest point of a grid
    #[command(after_help = "Example:\n  dhmap snap harbor.dh-map buoy bollard --grid 2,0,2")]
    Snap {
        /// One step in meters, or one for each axis; 0 leaves an axis alone
        #[arg(long, value_name = "N|X,Y,Z", value_parser = one_or_three)]
        grid: Vector,
        #[command(flatten)]
        selection: Selection,
    },
    /// Repeat records, each copy a step further
    #[command(after_help = "Example:\n  dhmap duplicate a.dh-map post --offset 4,0,0 --count 3")]
    Duplicate {
        #[command(flatten)]
        offset: Offset,
        /// How many copies to make
        #[arg(long, value_name = "N", default_value_t = 1)]
        count: u32,
        /// The name of the first copy [default: the original's, with a number]
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        selection: Selection,
    },
    /// Put records into a group, or next to another record, keeping their place in the world
    #[command(after_help = "Example:\n  dhmap move harbor.dh-map bollard --into buoy")]
    Move {
        #[command(flatten)]
        destination: Destination,
        #[command(flatten)]
        selection: Selection,
    },
    /// Bring records from another map, with their comments, material slots and wiring
    #[command(
        after_help = "Example:\n  dhmap copy harbor.dh-map gate bell fort.dh-map --offset 0,0,20",
        override_usage = "dhmap copy [OPTIONS] <FROM> [OWNER]... <TO>"
    )]
    Copy {
        #[command(flatten)]
        offset: Offset,
        #[command(flatten)]
        selection: Selection,
    },
}

#[derive(Debug, Args)]
pub(super) struct Selection {
    /// The map, or a folder of maps; `-` is standard input
    map: PathBuf,
    /// The ids or names of records
    #[arg(value_name = "OWNER")]
    owners: Vec<PathBuf>,
    /// Take the records that this `where` object selects
    #[arg(long = "where", value_name = "JSON")]
    filter: Option<String>,
    #[command(flatten)]
    batch: Batch,
}

#[derive(Debug, Args)]
pub(super) struct About {
    /// The point that stays, or the id or name of a record that stands there
    #[arg(long, value_name = "X,Y,Z|OWNER", allow_hyphen_values = true, default_value = "0,0,0")]
    about: String,
}

#[derive(Debug, Args)]
pub(super) struct Offset {
    /// How far a copy stands from its original, in meters
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>, default_value = "0,0,0")]
    offset: Vector,
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub(super) struct Destination {
    /// Make them the last records inside this one
    #[arg(long, value_name = "OWNER")]
    into: Option<String>,
    /// Put them before this record, in whichever list it stands
    #[arg(long, value_name = "OWNER")]
    before: Option<String>,
    /// Put them after this record
    #[arg(long, value_name = "OWNER")]
    after: Option<String>,
}

fn one_or_three(text: &str) -> Result<Vector, &'static str> {
    let three = numbers(text).map(|[one]| [one; 3]).or_else(|_| numbers(text));
    three.map_err(|_| "give one number such as 1.5, or three such as 2,1,1.5")
}

impl About {
    fn pivot(self) -> Pivot {
        numbers(&self.about).map_or(Pivot::Record(self.about), Pivot::Point)
    }
}

impl Space {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        let mut inputs = Vec::new();
        let (edit, selection) = match self {
            Self::Translate { by, selection } => {
                (Edit::translate(selection.target()?, by), selection)
            }
            Self::Rotate { by, about, selection } => {
                (Edit::rotate(selection.target()?, by).about(about.pivot()), selection)
            }
            Self::Scale { by, about, selection } => {
                (Edit::scale(selection.target()?, by).about(about.pivot()), selection)
            }
            Self::Mirror { axis, about, selection } => {
                (Edit::mirror(selection.target()?, axis).about(about.pivot()), selection)
            }
            Self::Snap { grid, selection } => (Edit::snap(selection.target()?, grid), selection),
            Self::Duplicate { offset, count, name, selection } => {
                let edit = Edit::duplicate(selection.target()?).with_offset(offset.offset);
                (name.into_iter().fold(edit.with_count(count), Edit::with_name), selection)
            }
            Self::Move { destination, selection } => {
                let edit =
                    Edit::move_into(selection.target()?, destination.into.unwrap_or_default());
                let edit = destination.before.into_iter().fold(edit, Edit::before);
                (destination.after.into_iter().fold(edit, Edit::after), selection)
            }
            Self::Copy { offset, mut selection } => {
                let usage = "give the map to copy from, the records, and the map to copy to";
                let to = selection.owners.pop().ok_or(Stop::Usage(usage.to_owned()))?;
                let (target, from) =
                    (selection.target()?, std::mem::replace(&mut selection.map, to));
                input::one_stdin([&from, &selection.map].into_iter().chain(&common.layout))?;
                let (_, source) = common.open(&from)?;
                inputs.push(from);
                (Edit::copy(source.document(), target).with_offset(offset.offset), selection)
            }
        };
        edit.validate().map_err(Error::from)?;
        let script = |map: &mut Map, _: &_| Ok(map.apply([&edit]).map(drop)?);
        selection.batch.run(&[selection.map], &inputs, || Ok(script), common, console)
    }
}

impl Selection {
    fn target(&self) -> Result<Target, Stop> {
        let owners = Vec::from_iter(self.owners.iter().map(|it| it.to_string_lossy().into_owned()));
        let filter = input::filter(self.filter.as_deref())?;
        let usage = "name a record after the map, or give `--where`";
        Ok(match (&owners[..], &self.filter) {
            ([], None) => return Err(Stop::Usage(usage.to_owned())),
            ([], Some(_)) => filter.into(),
            ([one], None) => one.into(),
            _ => filter.with_records(owners).into(),
        })
    }
}
