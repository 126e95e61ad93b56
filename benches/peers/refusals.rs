//! Small inputs that ask for more than any machine has.

use std::fs;
use std::path::{Path, PathBuf};

use crate::growth::{UNITY_HEAD, guid, prefab_instance};
use crate::measure::{megabytes, run_dhmap, seconds};
use crate::{Table, rows};

/// What is asked, the command, and what writes its input into a folder.
type Request = (&'static str, &'static [&'static str], fn(&Path) -> PathBuf);

const REQUESTS: [Request; 2] = [
    ("Thirty times, `copy` an array into itself", &["patch"], copies),
    ("Import 25 Unity prefabs that each hold the next twice", &["import", "unity"], prefabs),
];

pub(crate) fn table() -> Table {
    let cells = |(request, command, input): Request| {
        let folder = tempfile::tempdir().expect("a temporary folder can be made");
        let map = write(folder.path().join("map.dh-map"), r#"{ "a": [1], "objects": [] }"#);
        let words = command.iter().map(PathBuf::from).chain([input(folder.path()), map]);
        let run = run_dhmap(words);
        let reason = run.failure.expect("the request is refused");
        assert!(reason.contains("more than") || reason.contains("come to over"), "{reason}");
        vec![request.to_owned(), seconds(run.time), megabytes(run.memory)]
    };
    Table {
        name: "refusals",
        title: "Requests past a limit",
        columns: "Request | Refused after | Peak memory",
        rows: rows(REQUESTS, cells),
    }
}

fn write(path: PathBuf, text: &str) -> PathBuf {
    fs::write(&path, text).expect("files can be written");
    path
}

fn copies(folder: &Path) -> PathBuf {
    let copies = [r#"{ "op": "copy", "from": "/a", "path": "/a/-" }"#; 30];
    write(folder.join("patch.json"), &format!("[{}]", copies.join(",")))
}

fn prefabs(folder: &Path) -> PathBuf {
    const LEVELS: usize = 25;
    let assets = folder.join("Assets");
    fs::create_dir(&assets).expect("a folder can be made");
    let twice = |level: usize| {
        let [first, second] = [1, 2].map(|at| prefab_instance(at << (level + 8), level));
        [UNITY_HEAD, &first, &second].concat()
    };
    let leaf = "--- !u!1 &1\nGameObject:\n  m_Name: Leaf\n--- !u!4 &2\nTransform:\n  \
                m_GameObject: {fileID: 1}\n  m_Father: {fileID: 0}\n";
    for level in 1..=LEVELS {
        let text = if level == 1 { [UNITY_HEAD, leaf].concat() } else { twice(level - 1) };
        write(assets.join(format!("{level}.prefab")), &text);
        write(assets.join(format!("{level}.prefab.meta")), &format!("guid: {}\n", guid(level)));
    }
    write(assets.join("scene.unity"), &twice(LEVELS))
}
