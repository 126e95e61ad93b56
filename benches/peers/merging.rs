//! `dhmap merge` beside `git merge-file`, both as commands.

use std::fs;
use std::process::{Command, Stdio};

use dhmap::Map;
use tempfile::TempDir;

use crate::library::edits;
use crate::maps::{Form, MB, Sample};
use crate::measure::{dhmap_in, in_turns, ratio, seconds, time};
use crate::{Table, rows};

const CHANGES: usize = 1000;

pub(crate) fn table() -> Table {
    // With no form, it is a grid.
    let cells = |form: Option<Form>| {
        let files = |times| form.map_or_else(|| grid(times), |form| versions(form, times));
        let contenders: [&dyn Fn() -> f64; 3] =
            [&|| by_git(&files(1)), &|| by_dhmap(&files(1)), &|| by_dhmap(&files(10))];
        let [git, once, tenfold] = in_turns(contenders);
        let times =
            [seconds(git), seconds(once), ratio(once, git), seconds(tenfold), ratio(tenfold, once)];
        std::iter::once(form.map_or("a million tiles".to_owned(), |form| form.to_string()))
            .chain(times)
            .collect()
    };
    Table {
        name: "merge",
        title: "Merging 10 MB with 1,000 changes on each side",
        columns: "Form | `git merge-file` | `dhmap merge` | Ratio | Ten times both | Ratio",
        rows: rows([Some(Form::Records), Some(Form::Overrides), None], cells),
    }
}

/// A folder with `base`, `ours` and `theirs`. The sides edit different owners.
fn versions(form: Form, times: usize) -> TempDir {
    let sample = Sample::new(form, times * 10 * MB);
    let all = edits(&sample.edits(2 * times * CHANGES));
    let (ours, theirs) = all.split_at(times * CHANGES);
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    for (name, edits) in [("base", &[][..]), ("ours", ours), ("theirs", theirs)] {
        let mut map = Map::parse(&*sample.text).expect("the sample parses");
        map.apply(edits).expect("the edits apply");
        fs::write(folder.path().join(name), map.text()).expect("files can be written");
    }
    folder
}

/// The same for one array of tiles, with a thousand a line. The sides paint different tiles.
fn grid(times: usize) -> TempDir {
    let mut rng = fastrand::Rng::with_seed(1);
    let base = Vec::from_iter((0..times * 1_000_000).map(|_| rng.u8(..4)));
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    for (name, parity) in [("base", None), ("ours", Some(0)), ("theirs", Some(1))] {
        let mut tiles = base.clone();
        for parity in parity.into_iter().cycle().take(times * CHANGES) {
            tiles[rng.usize(..base.len() / 2) * 2 + parity] = rng.u8(4..20);
        }
        let row = |row: &[u8]| Vec::from_iter(row.iter().map(u8::to_string)).join(", ");
        let rows = Vec::from_iter(tiles.chunks(1000).map(row)).join(",\n  ");
        let text = format!("{{ \"tiles\": [\n  {rows}\n] }}\n");
        fs::write(folder.path().join(name), text).expect("files can be written");
    }
    folder
}

fn by_dhmap(folder: &TempDir) -> f64 {
    time(|| assert_eq!(dhmap_in(folder.path(), "merge base ours theirs --stdout"), Some(0)))
}

/// Git has conflicts where two edited owners are neighbours, so its exit status says nothing.
fn by_git(folder: &TempDir) -> f64 {
    let mut command = Command::new("git");
    command.args(["merge-file", "-p", "ours", "base", "theirs"]);
    command.current_dir(folder.path()).stdout(Stdio::null());
    time(|| command.status().expect("git is installed"))
}
