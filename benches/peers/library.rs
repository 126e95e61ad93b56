//! The library's times. Every open checks the syntax of the whole text, and every edit is read back.

use dhmap::migrate::{Event, Migration};
use dhmap::{Edit, Map, Shape};
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::maps::{FORMS, FieldEdit, Form, KB, MB, Sample};
use crate::measure::{figure, ratio, row, seconds, table, time, time_with};
use crate::peer;

fn open(text: &str) -> Map {
    Map::parse(text).expect("the sample parses")
}

/// From a borrowed text to a new one, as the peers go.
fn edit(text: &str, edits: &[Edit]) -> (String, Map) {
    let mut map = open(text);
    map.apply(edits).expect("the edits apply");
    (map.text(), map)
}

fn edits(fields: &[FieldEdit]) -> Vec<Edit> {
    fields.iter().map(FieldEdit::edit).collect()
}

fn value(plain: &str) -> Value {
    serde_json::from_str(plain).expect("the sample is JSON")
}

/// dhmap's time and the peer's for the same edits.
fn race(sample: &Sample, fields: &[FieldEdit]) -> (f64, f64) {
    let (text, edits) = (&sample.text, edits(fields));
    let ours = time(|| edit(text, &edits));
    let (our_text, their_text) = (edit(text, &edits).0, peer::edit(text, fields).0);
    peer::assert_same_meaning(&our_text, &their_text, text);
    (ours, time(|| peer::edit(text, fields)))
}

fn one_edit_at(title: &str, sizes: &[(&str, usize)]) {
    table(
        title,
        &[
            "Size",
            "Form",
            "dhmap",
            "jsonc-parser",
            "`Value`",
            "Floor",
            "Peer / dhmap",
            "dhmap / floor",
        ],
    );
    for (size, bytes) in sizes {
        for form in FORMS {
            let sample = Sample::new(form, *bytes);
            let plain = sample.plain();
            let floor =
                time(|| serde_json::from_str::<IgnoredAny>(&plain).expect("the sample is JSON"));
            let (ours, theirs) = race(&sample, &[sample.one_edit()]);
            let round_trip = time(|| {
                let value = value(&plain);
                (serde_json::to_string_pretty(&value), value)
            });
            let [a, b, c, d] = [ours, theirs, round_trip, floor].map(seconds);
            row(&[size, &form, &a, &b, &c, &d, &ratio(theirs, ours), &ratio(ours, floor)]);
        }
    }
}

pub(crate) fn one_edit() {
    one_edit_at("Open, one edit, new text out", &[("100 KB", 100 * KB), ("10 MB", 10 * MB)]);
}

/// Apart, since the peer needs about 6 GB for it.
pub(crate) fn one_edit_at_100_mb() {
    one_edit_at("The same on 100 MB", &[("100 MB", 100 * MB)]);
}

pub(crate) fn many_edits() {
    table(
        "Open, 10,000 edits on different owners, new text out (10 MB)",
        &["Form", "dhmap", "jsonc-parser", "Peer / dhmap"],
    );
    for form in [Form::Records, Form::Overrides] {
        let sample = Sample::new(form, 10 * MB);
        let (ours, theirs) = race(&sample, &sample.edits(10_000));
        row(&[&form, &seconds(ours), &seconds(theirs), &ratio(theirs, ours)]);
    }
}

/// The mean time of a thousand more edits, each a call of its own, after a first.
fn next_edit(sample: &Sample) -> f64 {
    let fields = sample.edits(1000);
    let toggled = ["ice", "iron"]
        .into_iter()
        .cycle()
        .map(|slot| Edit::set(&fields[0].owner).with_material(slot));
    let edits: Vec<Edit> =
        if fields.len() == 1 { toggled.take(1000).collect() } else { edits(&fields) };
    let first = Edit::set(&sample.owners[0]).with_material("iron");
    let setup = || {
        let mut map = open(&sample.text);
        map.apply([&first]).expect("the edit applies");
        map
    };
    let all = time_with(setup, |mut map| {
        edits.iter().for_each(|edit| assert!(map.apply([edit]).is_ok()));
        map
    });
    all / edits.len() as f64
}

pub(crate) fn one_more_edit() {
    table(
        "One more field edit on an open map",
        &["Form", "Open 10 MB", "Edit at 10 MB", "Edit at 100 MB", "Edit / open", "100 MB / 10 MB"],
    );
    for form in FORMS {
        let sample = Sample::new(form, 10 * MB);
        let opening = time(|| open(&sample.text));
        let (small, large) = (next_edit(&sample), next_edit(&Sample::new(form, 100 * MB)));
        let share = format!("1/{:.0}", opening / small);
        row(&[
            &form,
            &seconds(opening),
            &seconds(small),
            &seconds(large),
            &share,
            &ratio(large, small),
        ]);
    }
}

pub(crate) fn shapes_of(sample: &Sample) -> Vec<Shape> {
    let collider = open(&sample.text).owner(&sample.owners[0]).and_then(|owner| owner.collider());
    collider.ok().flatten().expect("the sample has a collider").shapes().to_vec()
}

/// The sample's list, with the shape in the middle given a material.
pub(crate) fn one_shape_changed(sample: &Sample) -> Edit {
    let mut shapes = shapes_of(sample);
    let middle = shapes.len() / 2;
    shapes[middle] = shapes[middle].clone().with_material("ice");
    Edit::set(&sample.owners[0]).with_shapes(shapes)
}

pub(crate) fn one_shape() {
    table(
        "Open, one shape changed in a list of 100,000, new text out",
        &["dhmap", "jsonc-parser, parse alone", "Peer / dhmap", "Lines changed"],
    );
    let sample = Sample::with_shapes(100_000);
    let edits = [one_shape_changed(&sample)];
    let (ours, theirs) = (time(|| edit(&sample.text, &edits)), time(|| peer::parse(&sample.text)));
    let new = edit(&sample.text, &edits).0;
    let changed = sample.text.lines().zip(new.lines()).filter(|(old, new)| old != new).count();
    row(&[&seconds(ours), &seconds(theirs), &ratio(theirs, ours), &changed]);
}

pub(crate) fn check() {
    table(
        "Open and `check` (10 MB)",
        &["Form", "dhmap", "`Value`, parse alone", "`Value` / dhmap"],
    );
    for form in FORMS {
        let sample = Sample::new(form, 10 * MB);
        let plain = sample.plain();
        let ours = time(|| assert_eq!(open(&sample.text).check(), []));
        let theirs = time(|| value(&plain));
        row(&[&form, &seconds(ours), &seconds(theirs), &ratio(theirs, ours)]);
    }
}

pub(crate) fn scaling() {
    table("Ten times the work", &["Work", "Once", "Ten times", "Ratio"]);
    let scale = |work: &str, time_at: &dyn Fn(usize) -> f64| {
        let (once, tenfold) = (time_at(1), time_at(10));
        row(&[&work, &seconds(once), &seconds(tenfold), &format!("{}×", figure(tenfold / once))]);
    };
    for form in FORMS {
        scale(&format!("Open, one edit, new text out: 10 MB of {form}"), &|times| {
            let sample = Sample::new(form, times * 10 * MB);
            let edits = [sample.one_edit().edit()];
            time(|| edit(&sample.text, &edits))
        });
    }
    let records = Sample::new(Form::Records, 10 * MB);
    scale("1,000 edits on an open map of 10 MB", &|times| {
        let edits = edits(&records.edits(times * 1000));
        time_with(
            || edit(&records.text, &[records.one_edit().edit()]).1,
            |mut map| (map.apply(&edits), map),
        )
    });
    scale("Read 10 MB, 1,000 edits, print the diff", &|times| {
        diff(&Sample::new(Form::Records, times * 10 * MB), times * 1000)
    });
    scale("10,000 shapes, fully reordered", &|times| {
        let sample = Sample::with_shapes(times * 10_000);
        let mut shapes = shapes_of(&sample);
        fastrand::Rng::with_seed(2).shuffle(&mut shapes);
        let edits = [Edit::set(&sample.owners[0]).with_shapes(shapes)];
        time(|| edit(&sample.text, &edits))
    });
    scale("`check` of 10 MB with an error in every record", &|times| {
        let sample = Sample::new(Form::Records, times * 10 * MB);
        let text = sample
            .text
            .replace("\"material\": \"wood\"", "\"material\": \"wod\"")
            .replace("\"size\"", "\"Size\"");
        time(|| assert_eq!(open(&text).check().len(), sample.owners.len()))
    });
}

fn diff(sample: &Sample, count: usize) -> f64 {
    let file = tempfile::NamedTempFile::new().expect("a temporary file can be made");
    std::fs::write(&file, &sample.text).expect("the sample can be written");
    let (migration, edits) = (Migration::new([file.path()]), edits(&sample.edits(count)));
    time(|| {
        let mut diff = String::new();
        let keep_diff = |event: Event<'_>| {
            if let Event::Edited(report) = event {
                diff = report.diff();
            }
        };
        migration
            .run_observed(|map, _| Ok(map.apply(&edits).map(drop)?), keep_diff)
            .expect("the edits apply");
        diff
    })
}
