//! Work that is easily made to grow with the square, as the command line does it.

use std::fs;

use serde_json::{Value, json};

use crate::measure::{dhmap_in, in_turns, ratio, seconds, time};
use crate::{Table, rows};

/// A command, and the two files that it may name: `input` and `map`.
struct Job {
    command: &'static str,
    input: String,
    map: String,
}

/// What is done, how much of it is once, and the job for an amount.
type Work = (&'static str, usize, fn(usize) -> Job);

const WORKS: [Work; 12] = [
    ("`enable` every override, each with a comment", 1000, enable_overrides),
    ("Remove the first item again and again, each with a comment", 1000, remove_items),
    ("Edits that each have a `where` with a name", 500, select_by_name),
    ("`renameMaterial` edits", 100, rename_materials),
    ("Rename each target of one record's connections", 500, rename_targets),
    ("Delete each of them, by force", 500, delete_targets),
    ("Patch operations on one object", 2000, patch_each_key),
    ("Replace an object by one with other keys", 5000, replace_all_keys),
    ("Check unknown materials, with a tenth as many slots", 2000, check_materials),
    ("Check solids that all overlap, of which a tenth coincide", 10_000, check_solids),
    ("Draw a hull's points", 5000, draw_hull),
    ("Import a Unity scene's missing prefabs", 1000, import_prefabs),
];

pub(crate) fn table() -> Table {
    let cells = |(work, amount, job): Work| {
        let [once, tenfold] = in_turns([&|| job(amount).time(), &|| job(10 * amount).time()]);
        vec![
            work.to_owned(),
            amount.to_string(),
            seconds(once),
            seconds(tenfold),
            ratio(tenfold, once),
        ]
    };
    let columns = "Work | Amount | Once | Ten times | Ratio";
    Table {
        name: "growth",
        title: "Ten times the work, as a command",
        columns,
        rows: rows(WORKS, cells),
    }
}

impl Job {
    fn time(&self) -> f64 {
        let folder = tempfile::tempdir().expect("a temporary folder can be made");
        for (name, text) in [("input", &self.input), ("map", &self.map)] {
            fs::write(folder.path().join(name), text).expect("files can be written");
        }
        // Finding errors is what `check` is timed on.
        let status = i32::from(self.command.starts_with("check"));
        time(|| assert_eq!(dhmap_in(folder.path(), self.command), Some(status), "{}", self.command))
    }

    fn apply(edits: impl Iterator<Item = Value>, map: String) -> Self {
        Self {
            command: "apply input map --stdout",
            input: edits.collect::<Value>().to_string(),
            map,
        }
    }

    fn patch(operations: impl Iterator<Item = Value>, map: String) -> Self {
        Self { command: "patch input map --stdout", ..Self::apply(operations, map) }
    }
}

/// An array with an item on each line, and `ending` after it.
fn one_a_line(items: impl Iterator<Item = Value>, ending: &str) -> String {
    format!("[\n{}]", items.map(|item| format!("  {item},{ending}\n")).collect::<String>())
}

/// Brushes `b0`, `b1` and so on, that wear `m0`, `m1` and so on.
fn brushes(count: usize) -> String {
    let brush = |at| {
        let collider = json!({ "$type": "dh.collider", "material": format!("m{at}") });
        json!({ "$type": "boxBrush", "name": format!("b{at}"), "components": [collider] })
    };
    one_a_line((0..count).map(brush), "")
}

fn numbered_keys(prefix: &str, count: usize) -> Value {
    (0..count).map(|at| (format!("{prefix}{at}"), at)).collect()
}

fn enable_overrides(count: usize) -> Job {
    let off = json!([{ "$type": "dh.collider", "state": "off" }]);
    let entries = (0..count).map(|at| json!({ "path": format!("p{at}"), "components": off }));
    let map = format!(r#"{{ "$type": "world", "children": {} }}"#, one_a_line(entries, " // c"));
    Job::apply([json!({ "op": "enable", "where": {} })].into_iter(), map)
}

fn remove_items(count: usize) -> Job {
    let removals = std::iter::repeat_n(json!({ "op": "remove", "path": "/0" }), count);
    Job::patch(removals, one_a_line((0..=count).map(Value::from), " // c"))
}

fn select_by_name(count: usize) -> Job {
    let edit = |at| json!({ "op": "disable", "where": { "name": format!("b{at}") } });
    Job::apply((0..count).map(edit), brushes(count))
}

fn rename_materials(count: usize) -> Job {
    let edit =
        |at| json!({ "op": "renameMaterial", "from": format!("m{at}"), "to": format!("n{at}") });
    Job::apply((0..count).map(edit), brushes(count))
}

/// Doors `d0`, `d1` and so on, and one record with a connection to each.
fn hub(count: usize) -> String {
    let wires = one_a_line((0..count).map(|at| json!({ "target": format!("d{at}") })), "");
    let doors = (0..count).map(|at| json!({ "$type": "door", "name": format!("d{at}") }));
    let hub = format!(r#"{{ "$type": "relay", "name": "hub", "connections": {wires} }}"#);
    format!(r#"{{ "hub": {hub}, "objects": {} }}"#, one_a_line(doors, ""))
}

fn rename_targets(count: usize) -> Job {
    let edit = |at| json!({ "op": "rename", "owner": format!("d{at}"), "name": format!("e{at}") });
    Job::apply((0..count).map(edit), hub(count))
}

fn delete_targets(count: usize) -> Job {
    let edit = |at| json!({ "op": "delete", "owner": format!("d{at}") });
    Job {
        command: "apply input map --stdout --force",
        ..Job::apply((0..count).map(edit), hub(count))
    }
}

fn patch_each_key(count: usize) -> Job {
    let operation = |at| json!({ "op": "replace", "path": format!("/k{at}"), "value": -1 });
    Job::patch((0..count).map(operation), format!("{:#}", numbered_keys("k", count)))
}

fn replace_all_keys(count: usize) -> Job {
    // Other values too, so that no key counts as renamed.
    let value: Value = (0..count).map(|at| (format!("new{at}"), count + at)).collect();
    let operation = json!({ "op": "replace", "path": "", "value": value });
    Job::patch([operation].into_iter(), format!("{:#}", numbered_keys("k", count)))
}

fn check_materials(count: usize) -> Job {
    let (slots, brushes) = (numbered_keys("slot", count / 10), brushes(count));
    let map = format!(r#"{{ "materials": {slots}, "objects": {brushes} }}"#);
    Job { command: "check map", input: String::new(), map }
}

fn check_solids(count: usize) -> Job {
    let brush = |at: usize| {
        let position = [(at % (count - count / 10)) as f64 / 1000.0, 0.0, 0.0];
        json!({ "$type": "boxBrush", "position": position, "rotation": [0, 30, 0], "size": [500, 1, 500] })
    };
    let map = one_a_line((0..count).map(brush), "");
    Job { command: "check map --deny-warnings", input: String::new(), map }
}

/// Points on a sphere, so that each is a corner.
fn draw_hull(count: usize) -> Job {
    let mut dice = fastrand::Rng::with_seed(3);
    let point = |_| {
        let (height, angle) = (2.0 * dice.f64() - 1.0, std::f64::consts::TAU * dice.f64());
        let radius = (1.0 - height * height).sqrt();
        json!([radius * angle.cos(), height, radius * angle.sin()])
    };
    let hull = json!({ "type": "hull", "points": (0..count).map(point).collect::<Value>() });
    let map =
        json!({ "$type": "object", "components": [{ "$type": "dh.collider", "shapes": [hull] }] });
    Job { command: "draw map -o -", input: String::new(), map: map.to_string() }
}

pub(crate) const UNITY_HEAD: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

pub(crate) fn guid(prefab: usize) -> String {
    format!("f{prefab:031x}")
}

pub(crate) fn prefab_instance(id: usize, prefab: usize) -> String {
    format!(
        "--- !u!1001 &{id}\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {{fileID: 0}}\n    \
         m_Modifications: []\n  m_SourcePrefab: {{fileID: 100100000, guid: {}, type: 3}}\n",
        guid(prefab)
    )
}

fn import_prefabs(count: usize) -> Job {
    let input =
        (1..=count).fold(UNITY_HEAD.to_owned(), |scene, id| scene + &prefab_instance(id, id));
    Job { command: "import unity input map", input, map: r#"{ "objects": [] }"#.to_owned() }
}
