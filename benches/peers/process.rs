//! The command line's time and peak memory.

use std::fs;

use dhmap::Edit;

use crate::library::one_shape_changed;
use crate::maps::{FORMS, FieldEdit, Form, KB, MB, Sample};
use crate::measure::{figure, ratio, row, run_dhmap, seconds, table};

const MAPS: usize = 2000;

fn megabytes(bytes: f64) -> String {
    format!("{} MB", figure(bytes / MB as f64))
}

pub(crate) fn memory() {
    table(
        "Peak memory of `dhmap apply` (10 MB)",
        &["Form", "Edits", "Diff", "`--write`", "Larger / file"],
    );
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    let (map, script) = (folder.path().join("map.dh-map"), folder.path().join("edits.json"));
    for form in FORMS {
        let sample = Sample::new(form, 10 * MB);
        let heavy: (&str, Vec<Edit>) = match form {
            Form::Shapes => ("the whole list, one shape changed", vec![one_shape_changed(&sample)]),
            _ => ("10,000", sample.edits(10_000).iter().map(FieldEdit::edit).collect()),
        };
        for (name, edits) in [("one", vec![sample.one_edit().edit()]), heavy] {
            fs::write(&map, &sample.text).expect("the sample can be written");
            fs::write(&script, serde_json::to_string(&edits).expect("edits serialize"))
                .expect("the edits can be written");
            let (_, diff) = run_dhmap(&[&"apply", &script, &map]);
            let (_, write) = run_dhmap(&[&"apply", &script, &map, &"--write"]);
            row(&[
                &form,
                &name,
                &megabytes(diff),
                &megabytes(write),
                &ratio(diff.max(write), sample.text.len() as f64),
            ]);
        }
    }
}

pub(crate) fn migration() {
    table(
        "`renameMaterial` over 2,000 maps of 100 KB",
        &["Threads", "Mode", "Time", "Peak memory"],
    );
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    let samples = FORMS.map(|form| Sample::new(form, 100 * KB));
    let rename = r#"{ "op": "renameMaterial", "from": "wood", "to": "iron" }"#;
    for threads in [1, std::thread::available_parallelism().map_or(1, usize::from)] {
        for (index, sample) in samples.iter().cycle().take(MAPS).enumerate() {
            fs::write(folder.path().join(format!("{index}.dh-map")), &sample.text)
                .expect("the sample can be written");
        }
        for (mode, flag) in [("diff", "--color=never"), ("`--write`", "--write")] {
            let (time, memory) = run_dhmap(&[
                &"apply",
                &"-e",
                &rename,
                &folder.path(),
                &flag,
                &format!("--jobs={threads}"),
            ]);
            row(&[&threads, &mode, &seconds(time), &megabytes(memory)]);
        }
    }
}
