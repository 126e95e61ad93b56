//! What ten times the work costs.

use dhmap::migrate::{Event, Migration};

use crate::library::{edit, edits, open, reshaped, time_on};
use crate::maps::{Form, MB, Sample};
use crate::measure::{in_turns, ratio, seconds, time, time_with};
use crate::{Table, rows};

pub(crate) const NAME: &str = "scaling";

/// Left alone, glibc reuses freed blocks of up to 32 MB and maps larger ones anew, so only the
/// larger size would pay for its page faults. With this, both do.
pub(crate) const FRESH_MEMORY: (&str, &str) = ("MALLOC_MMAP_THRESHOLD_", "131072");

/// What is done once, and the time for so many times that.
type Work = (&'static str, fn(usize) -> f64);

const WORKS: [Work; 7] = [
    ("Open, one edit, new text out: 10 MB of records", |times| one_edit(Form::Records, times)),
    ("The same, of overrides", |times| one_edit(Form::Overrides, times)),
    ("The same, of shapes", |times| one_edit(Form::Shapes, times)),
    ("1,000 edits on an open map of 10 MB", many_edits),
    ("Read 10 MB, make 1,000 edits, print the diff", diff),
    ("Open 10,000 shapes, shuffle them all, new text out", shuffle),
    ("Open and check 10 MB with an error in every record", errors),
];

pub(crate) fn table() -> Table {
    let cells = |(work, time_at): Work| {
        let [once, tenfold] = in_turns([&|| time_at(1), &|| time_at(10)]);
        vec![work.to_owned(), seconds(once), seconds(tenfold), ratio(tenfold, once)]
    };
    let columns = "Work | Once | Ten times | Ratio";
    Table { name: NAME, title: "Ten times the work", columns, rows: rows(WORKS, cells) }
}

fn one_edit(form: Form, times: usize) -> f64 {
    let sample = Sample::new(form, times * 10 * MB);
    let edits = [sample.one_edit().edit()];
    time_on(&sample.text, |text| edit(text, &edits))
}

fn many_edits(times: usize) -> f64 {
    let sample = Sample::new(Form::Records, 10 * MB);
    let (first, edits) = ([sample.one_edit().edit()], edits(&sample.edits(times * 1000)));
    time_with(|| edit(sample.text.clone(), &first).1, |mut map| (map.apply(&edits), map))
}

fn diff(times: usize) -> f64 {
    let sample = Sample::new(Form::Records, times * 10 * MB);
    let file = tempfile::NamedTempFile::new().expect("a temporary file can be made");
    std::fs::write(&file, &sample.text).expect("the sample can be written");
    let (migration, edits) = (Migration::new([file.path()]), edits(&sample.edits(times * 1000)));
    time(|| {
        let mut diff = String::new();
        let keep_diff = |event: Event<'_>| {
            if let Event::Edited(report) = event {
                diff = report.diff();
            }
        };
        let run = migration.run_observed(|map, _| Ok(map.apply(&edits).map(drop)?), keep_diff);
        (run.expect("the edits apply"), diff)
    })
}

fn shuffle(times: usize) -> f64 {
    let sample = Sample::with_shapes(times * 10_000);
    let edits = [reshaped(&sample, |shapes| fastrand::Rng::with_seed(2).shuffle(shapes))];
    time_on(&sample.text, |text| edit(text, &edits))
}

fn errors(times: usize) -> f64 {
    let sample = Sample::new(Form::Records, times * 10 * MB);
    let text = sample.text.replace(r#""material": "wood""#, r#""material": "wod""#);
    time_on(&text.replace(r#""size""#, r#""Size""#), |text| {
        let (map, records) = (open(text), sample.owners.len());
        let found = map.check();
        let planted = found.iter().filter(|it| it.code() != dhmap::Code::CoincidentSolids);
        assert_eq!(planted.count(), records);
        (map, found)
    })
}
