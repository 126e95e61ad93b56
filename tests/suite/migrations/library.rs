//! `Migration`, as a script in Rust uses it.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use dhmap::migrate::{Event, Migration, ScriptResult, Status, Summary};
use dhmap::{Code, Diagnostic, Edit, Error, Map};

use crate::sandbox::{GATE, GATE_OFF, Sandbox, utf16};
use crate::support::snapshot;

const NAMES: [&str; 3] = ["a.json", "b.json", "c.json"];

fn disable(map: &mut Map, _: &Path) -> ScriptResult {
    Ok(map.apply([Edit::disable("gate")]).map(drop)?)
}

fn three_gates() -> (Sandbox, Migration) {
    let sandbox = Sandbox::with_gates(NAMES);
    let migration = Migration::new([sandbox.root()]).with_write(true).with_threads(2);
    (sandbox, migration)
}

#[track_caller]
fn assert_files(sandbox: &Sandbox, texts: [&str; 3]) {
    assert_eq!(NAMES.map(|name| sandbox.text(name)), texts);
    assert_eq!(sandbox.names(), NAMES);
}

fn codes(error: &Error) -> Vec<Code> {
    error.diagnostics().iter().map(Diagnostic::code).collect()
}

#[test]
fn nothing_is_saved_unless_asked_and_events_come_in_order() {
    let (sandbox, migration) = three_gates();
    sandbox.write("b.json", GATE_OFF);
    let summary = Migration::new([sandbox.root()]).run(disable).unwrap();
    assert_eq!((summary.count(Status::Changed), summary.written().len()), (2, 0));
    assert_files(&sandbox, [GATE, GATE_OFF, GATE]);

    let (mut events, name) =
        (Vec::new(), |path: &Path| path.file_stem().unwrap().display().to_string());
    let summary = migration.run_observed(disable, |event| {
        events.push(match event {
            Event::Edited(report) => format!("{} {}", report.status(), name(report.path())),
            Event::Written(path) => format!("wrote {}", name(path)),
            other => format!("{other:?}"),
        });
    });
    let told = "Found(3), changed a, unchanged b, changed c, Saving(2), wrote a, wrote c";
    assert_eq!(events.join(", "), told);
    assert_eq!(summary.unwrap().written(), [sandbox.path("a.json"), sandbox.path("c.json")]);
    assert_files(&sandbox, [GATE_OFF; 3]);
}

#[test]
fn files_are_worked_on_at_once() {
    let (sandbox, migration) = three_gates();
    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    // The first file is not done until the last one has been started.
    let run = migration.run(|map, path| {
        if path.ends_with("a.json") {
            receiver.lock().unwrap().recv_timeout(Duration::from_secs(60))?;
        } else if path.ends_with("c.json") {
            sender.send(())?;
        }
        disable(map, path)
    });
    assert_eq!(run.unwrap().written(), NAMES.map(|name| sandbox.path(name)));
}

#[test]
fn an_error_of_the_script_refuses_its_map_and_so_the_run() {
    let (sandbox, migration) = three_gates();
    let script = |map: &mut Map, path: &Path| {
        disable(map, path)?;
        if path.ends_with("b.json") { Err("not this one".into()) } else { Ok(()) }
    };
    let error = migration.run(script).unwrap_err();
    let path = sandbox.path("b.json");
    assert_eq!(error.to_string(), format!("{}: error[script]: not this one", path.display()));
    assert_files(&sandbox, [GATE; 3]);

    let summary = migration.with_keep_going(true).run(script).unwrap();
    assert_eq!(summary.to_string(), "2 changed, 0 unchanged, 0 skipped, 1 failed");
    assert_eq!(summary.diagnostics(), error.diagnostics());
    assert_files(&sandbox, [GATE_OFF, GATE, GATE_OFF]);
}

#[test]
fn a_script_that_panics_writes_nothing() {
    let (sandbox, migration) = three_gates();
    let script = |map: &mut Map, path: &Path| {
        assert!(!path.ends_with("c.json"), "a slip in the script");
        disable(map, path)
    };
    assert!(std::panic::catch_unwind(|| migration.run(script)).is_err());
    assert_files(&sandbox, [GATE; 3]);
}

#[test]
fn a_script_may_recover_from_a_refusal_undo_its_work_or_replace_the_map() {
    let (sandbox, migration) = three_gates();
    let summary = migration.run(|map, path| {
        disable(map, path)?;
        if path.ends_with("a.json") {
            assert!(map.apply([Edit::enable("gate"), Edit::enable("nobody")]).is_err());
        } else if path.ends_with("b.json") {
            map.document_mut().remove("/components/0/state")?;
        } else {
            *map = Map::parse(map.text().replace("bell", "well"))?;
        }
        Ok(())
    });
    assert_eq!(summary.unwrap().to_string(), "2 changed, 1 unchanged, 0 skipped, 0 failed");
    assert_files(&sandbox, [GATE_OFF, GATE, &GATE_OFF.replace("bell", "well")]);
}

#[test]
fn a_script_may_go_back_to_a_copy_of_the_map_or_take_another_files() {
    let (sandbox, migration) = three_gates();
    sandbox.write("c.json", GATE.replace("bell", "great bell"));
    let first = std::sync::OnceLock::new();
    let run = migration.with_threads(1).run(|map, path| {
        disable(map, path)?;
        let copy = first.get_or_init(|| map.clone());
        map.document_mut().remove("/name")?;
        *map = copy.clone();
        Ok(())
    });
    assert_eq!(run.unwrap().count(Status::Changed), 3);
    assert_files(&sandbox, [GATE_OFF; 3]);
}

#[test]
fn a_dropped_comment_is_reported_with_its_file_and_line() {
    let (sandbox, migration) = three_gates();
    let summary = migration.with_include("b*").run(|map, path| {
        map.document_mut().set("/tags", &[serde_json::json!({})])?;
        disable(map, path)?;
        Ok(map.document_mut().remove("/components").map(drop)?)
    });
    let summary = summary.unwrap();
    let [found] = summary.diagnostics() else { panic!("{summary:?}") };
    assert_eq!(
        (found.code(), found.file()),
        (Code::DroppedComment, Some(&*sandbox.path("b.json")))
    );
    assert_eq!(found.location().map(|place| (place.line(), place.column())), Some((2, 30)));
}

#[test]
fn a_map_that_changes_before_the_saves_begin_stops_them_all() {
    let (sandbox, migration) = three_gates();
    let run = migration.run_observed(disable, |event| {
        if let Event::Saving(_) = event {
            sandbox.write("c.json", "[]");
        }
    });
    assert_eq!(codes(&run.unwrap_err()), [Code::ChangedOnDisk]);
    assert_files(&sandbox, [GATE, GATE, "[]"]);
}

/// Runs over three maps, and calls `trouble` at the event with this index. `None` past the last.
fn troubled(
    step: usize,
    trouble: impl Fn(&Sandbox, &AtomicBool),
) -> Option<(Sandbox, Result<Summary, Error>)> {
    let ((sandbox, migration), flag) = (three_gates(), Arc::new(AtomicBool::new(false)));
    let mut events = 0;
    let run = migration.with_interrupt(flag.clone()).run_observed(disable, |_| {
        if events == step {
            trouble(&sandbox, &flag);
        }
        events += 1;
    });
    (step < events).then_some((sandbox, run))
}

#[test]
fn a_run_that_fails_at_any_step_leaves_all_maps_old_or_all_new() {
    type Trouble = fn(&Sandbox, &AtomicBool);
    let troubles: [(Trouble, Code); 3] = [
        (|_, flag| flag.store(true, Ordering::Relaxed), Code::Interrupted),
        (|sandbox, _| sandbox.make_read_only("c.json"), Code::ReadOnly),
        // The rename then fails.
        (
            |sandbox, _| {
                let staged = sandbox.names().into_iter().filter(|name| name.ends_with(".tmp"));
                staged.for_each(|name| std::fs::remove_file(sandbox.path(name)).unwrap());
            },
            Code::Io,
        ),
    ];
    for (trouble, code) in troubles {
        let runs = (0..).map_while(|step| troubled(step, trouble)).map(|(sandbox, run)| {
            assert_files(&sandbox, [if run.is_ok() { GATE_OFF } else { GATE }; 3]);
            run.err().map(|error| codes(&error))
        });
        // After the first, the second and the last save.
        let failed = Some(vec![code]);
        assert_eq!(runs.collect::<Vec<_>>()[5..], [failed.clone(), failed, None]);
    }
}

#[test]
fn a_map_that_changes_between_two_renames_is_kept_and_those_before_it_are_put_back() {
    let (sandbox, migration) = three_gates();
    let old = utf16(&GATE.replace('\n', "\r\n"), u16::to_be_bytes);
    sandbox.write("a.json", &old);
    let mut put_back = Vec::new();
    let script = |map: &mut Map, path: &Path| {
        disable(map, path)?;
        Ok(map.document_mut().set("/name", "é").map(drop)?)
    };
    let run = migration.run_observed(script, |event| match event {
        Event::Written(_) => sandbox.write("c.json", "[]"),
        Event::PutBack(path) => put_back.push(path.to_owned()),
        _ => {}
    });
    assert_eq!(codes(&run.unwrap_err()), [Code::ChangedOnDisk]);
    assert_eq!(put_back, [sandbox.path("a.json"), sandbox.path("b.json")]);
    assert_eq!(NAMES.map(|name| sandbox.bytes(name)), [old, GATE.into(), "[]".into()]);
}

#[test]
fn a_saved_map_that_someone_has_changed_since_is_named_and_not_put_back() {
    let change =
        |sandbox: &Sandbox, _: &_| ["a.json", "c.json"].iter().for_each(|n| sandbox.write(n, "[]"));
    let (sandbox, run) = troubled(6, change).unwrap();
    let error = run.unwrap_err();
    assert_eq!(codes(&error), [Code::ChangedOnDisk, Code::NotRestored, Code::Interrupted]);
    assert_files(&sandbox, ["[]", GATE, "[]"]);
    let folder = format!("{}{}", sandbox.root().display(), std::path::MAIN_SEPARATOR);
    snapshot("diagnostics", "not-restored", &error.to_string().replace(&folder, ""));
}

#[test]
fn an_interrupt_ends_a_run_that_keeps_going_and_leaves_what_is_saved() {
    for (step, first) in [("Edited", GATE), ("Saving", GATE), ("Written", GATE_OFF)] {
        let ((sandbox, migration), flag) = (three_gates(), Arc::new(AtomicBool::new(false)));
        let migration = migration.with_keep_going(true).with_interrupt(flag.clone());
        let run = migration.run_observed(disable, |event| {
            flag.fetch_or(format!("{event:?}").starts_with(step), Ordering::Relaxed);
        });
        assert_eq!(codes(&run.unwrap_err()), [Code::Interrupted]);
        assert_files(&sandbox, [first, GATE, GATE]);
    }
}

#[test]
fn edits_too_large_to_wait_in_memory_are_saved_in_each_files_encoding() {
    let (sandbox, migration) = three_gates();
    sandbox.write("b.json", utf16(GATE, u16::to_be_bytes));
    let name = |path: &Path| path.file_name().unwrap().to_string_lossy().repeat(250_000);
    let run =
        migration.run(|map, path| Ok(map.document_mut().set("/name", &name(path)).map(drop)?));
    assert_eq!(run.unwrap().written().len(), 3);
    let [a, b, c] = NAMES.map(|file| GATE.replace("gate", &name(Path::new(file))));
    assert!(
        NAMES.map(|file| sandbox.bytes(file)) == [a.into(), utf16(&b, u16::to_be_bytes), c.into()]
    );
}

#[test]
fn a_malformed_glob_is_an_error() {
    let (_sandbox, migration) = three_gates();
    assert_eq!(migration.with_exclude("{a").run(disable).unwrap_err().code(), Code::BadEdit);
}

#[test]
fn a_forced_run_saves_a_new_error_and_warns_of_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", format!(r#"{{ "materials": {{}}, "objects": [{GATE}] }}"#));
    let migration = Migration::new([sandbox.root()]).with_write(true);
    let script = |map: &mut Map, _: &Path| -> ScriptResult {
        Ok(map.apply([Edit::set("gate").with_material("oak")]).map(drop)?)
    };
    assert_eq!(migration.run(script).unwrap_err().code(), Code::UnknownMaterial);
    let summary = migration.with_force(true).run(script).unwrap();
    assert_eq!(summary.diagnostics()[0].code(), Code::BrokenRecord);
    assert!(sandbox.text("a.json").contains(r#""material": "oak""#));
}
