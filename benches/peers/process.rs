//! The command line's time and peak memory.

use std::ffi::OsStr;
use std::fs;

use dhmap::{Edit, Editor};

use crate::library::{change_the_middle, edits, reshaped};
use crate::maps::{FORMS, Form, KB, MB, Sample};
use crate::measure::{Run, megabytes, ratio, run, run_dhmap, seconds, this_program};
use crate::{Table, rows};

const MAPS: usize = 2000;
/// The argument that makes this program an editor.
pub(crate) const AS_EDITOR: &str = "as-editor";

pub(crate) fn tables() -> [Table; 3] {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    [
        Table {
            name: "memory",
            title: "Peak memory of `dhmap apply` on 10 MB",
            columns: "Form | Edits | Diff | `--write` | Larger / file",
            rows: rows(FORMS.into_iter().flat_map(|form| [(form, false), (form, true)]), memory),
        },
        Table {
            name: "editor-memory",
            title: "Peak memory of an editor on 10 MB, after 10,000 steps",
            columns: "Form | Memory | Memory / file",
            rows: rows([Form::Records, Form::Overrides], editor_memory),
        },
        Table {
            name: "migration",
            title: "`renameMaterial` over 2,000 maps of 100 KB",
            columns: "Threads | Diff | Its memory | `--write` | Its memory",
            rows: rows([1, cores], migration),
        },
    ]
}

fn apply(arguments: &[&dyn AsRef<OsStr>]) -> Run {
    let run = run_dhmap([&"apply" as &dyn AsRef<OsStr>].iter().chain(arguments));
    assert_eq!(run.failure, None);
    run
}

fn memory((form, is_heavy): (Form, bool)) -> Vec<String> {
    let sample = Sample::new(form, 10 * MB);
    let (name, edits) = match (form, is_heavy) {
        (_, false) => ("one", vec![sample.one_edit().edit()]),
        (Form::Shapes, true) => {
            ("the whole list, one shape changed", vec![reshaped(&sample, change_the_middle)])
        }
        (_, true) => ("10,000", edits(&sample.edits(10_000))),
    };
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    let (map, script) = (folder.path().join("map.dh-map"), folder.path().join("edits.json"));
    let edits = serde_json::to_string(&edits).expect("edits serialize");
    fs::write(&map, &sample.text)
        .and_then(|()| fs::write(&script, edits))
        .expect("files can be written");

    let diff = apply(&[&script, &map]).memory;
    let write = apply(&[&script, &map, &"--write"]).memory;
    let share = ratio(diff.max(write), sample.text.len() as f64);
    vec![form.to_string(), name.to_owned(), megabytes(diff), megabytes(write), share]
}

fn editor_memory(form: Form) -> Vec<String> {
    let (sample, folder) =
        (Sample::new(form, 10 * MB), tempfile::tempdir().expect("a temporary folder can be made"));
    let (map, script) = (folder.path().join("map.dh-map"), folder.path().join("edits.jsonl"));
    let lines = edits(&sample.edits(10_000))
        .into_iter()
        .map(|edit| format!("{}\n", serde_json::json!(edit)));
    fs::write(&map, &sample.text)
        .and_then(|()| fs::write(&script, String::from_iter(lines)))
        .expect("files can be written");
    let Run { memory, failure, .. } = run(this_program().arg(AS_EDITOR).args([map, script]));
    assert_eq!(failure, None);
    vec![form.to_string(), megabytes(memory), ratio(memory, sample.text.len() as f64)]
}

/// Makes each line of a file of edits a step of its own.
pub(crate) fn edit_for_long(map: &str, script: &str) {
    let mut editor = Editor::open(map).expect("the sample opens");
    for line in fs::read_to_string(script).expect("the edits can be read").lines() {
        editor.apply(Edit::parse_list(line).expect("an edit")).expect("the edit applies");
    }
}

fn migration(threads: usize) -> Vec<String> {
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    let samples = FORMS.map(|form| Sample::new(form, 100 * KB));
    for (index, sample) in samples.iter().cycle().take(MAPS).enumerate() {
        let path = folder.path().join(format!("{index}.dh-map"));
        fs::write(path, &sample.text).expect("files can be written");
    }
    let rename = r#"{ "op": "renameMaterial", "from": "wood", "to": "iron" }"#;
    let cells = ["--color=never", "--write"].into_iter().flat_map(|mode| {
        let jobs = format!("--jobs={threads}");
        let Run { time, memory, .. } = apply(&[&"-e", &rename, &folder.path(), &mode, &jobs]);
        [seconds(time), megabytes(memory)]
    });
    std::iter::once(threads.to_string()).chain(cells).collect()
}
