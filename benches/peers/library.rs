//! The library's times. Every open checks the syntax of the whole text, and every edit is read back.

use dhmap::{Edit, Editor, Map, Shape, Style};
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::maps::{FORMS, FieldEdit, Form, KB, MB, Sample};
use crate::measure::{in_turns, ratio, seconds, time, time_with};
use crate::{Table, peer, rows};

pub(crate) fn tables() -> [Table; 8] {
    let sized = |sizes: &[(&'static str, usize)]| {
        rows(sizes.iter().flat_map(|size| FORMS.map(|form| (*size, form))), one_edit)
    };
    let columns = "Size | Form | dhmap | jsonc-parser | `Value` | serde_json floor | sonic-rs floor | Peer / dhmap | dhmap / serde_json floor | dhmap / sonic-rs floor";
    [
        Table {
            name: "one-edit",
            title: "Open, one edit, new text out",
            columns,
            rows: sized(&[("100 KB", 100 * KB), ("10 MB", 10 * MB)]),
        },
        // Apart, since the peer needs about 6 GB for it.
        Table {
            name: "one-edit-100",
            title: "The same on 100 MB",
            columns,
            rows: sized(&[("100 MB", 100 * MB)]),
        },
        Table {
            name: "many-edits",
            title: "Open 10 MB, 10,000 edits on different owners, new text out",
            columns: "Form | dhmap | jsonc-parser | Peer / dhmap",
            rows: rows([Form::Records, Form::Overrides], many_edits),
        },
        Table {
            name: "styles",
            title: "The same in each style",
            columns: "Form | `native` | `aligned` | `aligned` / `native`",
            rows: rows([Form::Records, Form::Overrides], styles),
        },
        Table {
            name: "one-more",
            title: "One more field edit on an open map",
            columns: "Form | Open 10 MB | Edit at 10 MB | Edit at 100 MB | Edit / open | 100 MB / 10 MB",
            rows: rows(FORMS, one_more_edit),
        },
        Table {
            name: "drag",
            title: "One step of a drag of a position, in an editor",
            columns: "Form | Step at 10 MB | Step at 100 MB | 100 MB / 10 MB",
            rows: rows([Form::Records, Form::Overrides], drag),
        },
        Table {
            name: "one-shape",
            title: "Open, one shape changed in a list of 100,000, new text out",
            columns: "dhmap | jsonc-parser, parse alone | Peer / dhmap | Lines changed",
            rows: rows([100_000], one_shape),
        },
        Table {
            name: "check",
            title: "Open and check 10 MB",
            columns: "Form | dhmap | `Value`, parse alone | `Value` / dhmap",
            rows: rows(FORMS, check),
        },
    ]
}

pub(crate) fn open(text: impl Into<String>) -> Map {
    Map::parse(text).expect("the sample parses")
}

/// The time of `work` on a text that it owns, as one that was read from a file.
pub(crate) fn time_on<R>(text: &str, work: impl FnMut(String) -> R) -> f64 {
    time_with(|| text.to_owned(), work)
}

pub(crate) fn edit(text: String, edits: &[Edit]) -> (String, Map) {
    edit_map(open(text), edits)
}

fn edit_map(mut map: Map, edits: &[Edit]) -> (String, Map) {
    map.apply(edits).expect("the edits apply");
    (map.text(), map)
}

pub(crate) fn edits(fields: &[FieldEdit]) -> Vec<Edit> {
    fields.iter().map(FieldEdit::edit).collect()
}

fn value(plain: &str) -> Value {
    serde_json::from_str(plain).expect("the sample is JSON")
}

/// A turn of dhmap's and one of the peer's, at the same edits.
fn rivals(text: &str, fields: &[FieldEdit]) -> (impl Fn() -> f64, impl Fn() -> f64) {
    let edits = edits(fields);
    (move || time_on(text, |text| edit(text, &edits)), move || time(|| peer::edit(text, fields)))
}

fn assert_rivals_agree(text: &str, fields: &[FieldEdit]) {
    let (ours, theirs) = (edit(text.to_owned(), &edits(fields)).0, peer::edit(text, fields).0);
    peer::assert_same_meaning(&ours, &theirs, text);
}

fn one_edit(((size, bytes), form): ((&str, usize), Form)) -> Vec<String> {
    let sample = Sample::new(form, bytes);
    let plain = sample.plain();
    let fields = [sample.one_edit()];
    let (ours, theirs) = rivals(&sample.text, &fields);
    let validate = || serde_json::from_str::<IgnoredAny>(&plain).expect("the sample is JSON");
    let validate_in_blocks =
        || sonic_rs::from_str::<IgnoredAny>(&plain).expect("the sample is JSON");
    let reprint = || {
        let value = value(&plain);
        (serde_json::to_string_pretty(&value), value)
    };
    let [floor, sonic, ours, theirs, round_trip] =
        in_turns([&|| time(validate), &|| time(validate_in_blocks), &ours, &theirs, &|| {
            time(reprint)
        }]);
    assert_rivals_agree(&sample.text, &fields);
    let times = [ours, theirs, round_trip, floor, sonic].map(seconds);
    let ratios = [ratio(theirs, ours), ratio(ours, floor), ratio(ours, sonic)];
    [size.to_owned(), form.to_string()].into_iter().chain(times).chain(ratios).collect()
}

fn many_edits(form: Form) -> Vec<String> {
    let sample = Sample::new(form, 10 * MB);
    let fields = sample.edits(10_000);
    let (ours, theirs) = rivals(&sample.text, &fields);
    let [ours, theirs] = in_turns([&ours, &theirs]);
    assert_rivals_agree(&sample.text, &fields);
    vec![form.to_string(), seconds(ours), seconds(theirs), ratio(theirs, ours)]
}

fn styles(form: Form) -> Vec<String> {
    let sample = Sample::new(form, 10 * MB);
    let (text, edits) = (&sample.text, &edits(&sample.edits(10_000)));
    let in_style =
        |style| move || time_on(text, |text| edit_map(open(text).with_style(style), edits));
    let [native, aligned] = [Style::Native, Style::Aligned].map(in_style);
    let [native, aligned] = in_turns([&native, &aligned]);
    vec![form.to_string(), seconds(native), seconds(aligned), ratio(aligned, native)]
}

/// The mean time of a thousand more edits, each a call of its own, after a first.
fn next_edit(sample: &Sample) -> f64 {
    let wear = |slot| Edit::set(&sample.owners[0]).with_material(slot);
    let edits = match sample.owners.len() {
        1 => ["ice", "iron"].into_iter().cycle().take(1000).map(wear).collect(),
        _ => edits(&sample.edits(1000)),
    };
    let setup = || edit(sample.text.clone(), &[wear("iron")]).1;
    let all = time_with(setup, |mut map| {
        edits.iter().for_each(|edit| assert!(map.apply([edit]).is_ok()));
        map
    });
    all / edits.len() as f64
}

fn one_more_edit(form: Form) -> Vec<String> {
    let [small, large] = [10, 100].map(|size| Sample::new(form, size * MB));
    let [opening, small, large] =
        in_turns([&|| time_on(&small.text, open), &|| next_edit(&small), &|| next_edit(&large)]);
    let [a, b, c] = [opening, small, large].map(seconds);
    vec![form.to_string(), a, b, c, format!("1/{:.0}", opening / small), ratio(large, small)]
}

/// The mean time of a thousand steps, each of which parses its patch and changes three numbers.
fn drag_step(sample: &Sample) -> f64 {
    const STEPS: u32 = 1000;
    let record = sample.owners[sample.owners.len() / 2].record();
    let setup = || Editor::new(open(&sample.text));
    let all = time_with(setup, |mut editor| {
        editor.begin_group();
        for step in 1..=STEPS {
            let at = f64::from(step) / 8.0;
            let patch =
                format!(r#"{{ "op": "add", "path": "/position", "value": [{at}, {at}, -{at}] }}"#);
            assert!(editor.apply([Edit::patch(record, patch.parse().expect("a patch"))]).is_ok());
        }
        editor.end_group();
        assert_eq!(editor.marks().len(), 1);
        editor
    });
    all / f64::from(STEPS)
}

fn drag(form: Form) -> Vec<String> {
    let [small, large] = [10, 100].map(|size| Sample::new(form, size * MB));
    let [small, large] = in_turns([&|| drag_step(&small), &|| drag_step(&large)]);
    vec![form.to_string(), seconds(small), seconds(large), ratio(large, small)]
}

/// An edit that gives the sample's one owner its own shapes, after a `change`.
pub(crate) fn reshaped(sample: &Sample, change: impl FnOnce(&mut [Shape])) -> Edit {
    let collider = open(&sample.text).owner(&sample.owners[0]).and_then(|owner| owner.collider());
    let mut shapes = collider.ok().flatten().expect("the sample has a collider").shapes().to_vec();
    change(&mut shapes);
    Edit::set(&sample.owners[0]).with_shapes(shapes)
}

pub(crate) fn change_the_middle(shapes: &mut [Shape]) {
    let middle = &mut shapes[shapes.len() / 2];
    *middle = middle.clone().with_material("ice");
}

fn one_shape(count: usize) -> Vec<String> {
    let sample = Sample::with_shapes(count);
    let (text, edits) = (&sample.text, [reshaped(&sample, change_the_middle)]);
    let ours = || time_on(text, |text| edit(text, &edits));
    let [ours, theirs] = in_turns([&ours, &|| time(|| peer::parse(text))]);
    let new = edit(text.clone(), &edits).0;
    let changed = text.lines().zip(new.lines()).filter(|(old, new)| old != new).count();
    vec![seconds(ours), seconds(theirs), ratio(theirs, ours), changed.to_string()]
}

fn check(form: Form) -> Vec<String> {
    let sample = Sample::new(form, 10 * MB);
    let plain = sample.plain();
    let checked = |text| {
        let map = open(text);
        // Among so many random shapes, some coincide.
        assert!(map.check().iter().all(|it| it.code() == dhmap::Code::CoincidentSolids));
        map
    };
    let [ours, theirs] = in_turns([&|| time_on(&sample.text, checked), &|| time(|| value(&plain))]);
    vec![form.to_string(), seconds(ours), seconds(theirs), ratio(theirs, ours)]
}
