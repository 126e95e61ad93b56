//! `dhmap init` does all of its work or none, whatever `.gitattributes` is saved as.

use crate::sample;
use crate::sandbox::process::Run;
use crate::sandbox::{Sandbox, utf16};

const ATTRIBUTES: &str = ".gitattributes";

/// `None` where there is no git.
fn repository(attributes: &[u8]) -> Option<Sandbox> {
    let sandbox = Some(Sandbox::new()).filter(Sandbox::has_git)?;
    Run::of(sandbox.command("git").args(["init", "-q"])).exits(0);
    sandbox.write(ATTRIBUTES, attributes);
    Some(sandbox)
}

fn state(sandbox: &Sandbox) -> (Vec<String>, Vec<u8>, String) {
    (sandbox.names(), sandbox.bytes(ATTRIBUTES), sandbox.text(".git/config"))
}

#[test]
fn attributes_in_any_encoding_get_the_line_in_a_form_that_git_reads() {
    let both = "# é\r\n*.png binary\r\n*.dh-map merge=dhmap\r\n";
    let cases: [(&[u8], &[u8]); 5] = [
        (b"*.png binary\r", b"*.png binary\r\n*.dh-map merge=dhmap\n"),
        (b"# \xe9\r\n*.png binary", b"# \xe9\r\n*.png binary\r\n*.dh-map merge=dhmap\r\n"),
        (b"\xef\xbb\xbf*.png binary\n", b"\xef\xbb\xbf*.png binary\n*.dh-map merge=dhmap\n"),
        (&utf16("# é\r\n*.png binary\r\n", u16::to_le_bytes), both.as_bytes()),
        (&utf16(both, u16::to_be_bytes), both.as_bytes()),
    ];
    for (old, new) in cases {
        let Some(sandbox) = repository(old) else { return };
        let report = sandbox.dhmap(&["init"]).exits(0);
        assert_eq!(report.text().contains("as UTF-8"), old.contains(&0));
        assert_eq!(sandbox.bytes(ATTRIBUTES), new);
        let asked = Run::of(sandbox.command("git").args(["check-attr", "merge", "a.dh-map"]));
        assert_eq!(asked.text(), "a.dh-map: merge: dhmap\n");
        assert!(sandbox.dhmap(&["init"]).text().starts_with("nothing to change"));
    }
}

#[test]
fn any_attributes_are_kept_and_git_takes_the_driver_unless_init_says_why_not() {
    #[rustfmt::skip]
    let pieces = [
        "\n*.dh-map ", "\r\n*.dh-map\t", "\n* ", "\n\"*.dh-map\" ", "\n[attr]m ", "\n", "\r", "#", " ",
        "merge=dhmap ", "merge ", "-merge ", "!merge ", "binary ", "-binary ", "m ", "\u{a0}", "\u{feff}",
    ];
    let Some(sandbox) = repository(b"") else { return };
    for seed in sample::seeds(20) {
        let mut dice = fastrand::Rng::with_seed(seed);
        let old = String::from_iter((0..dice.usize(..8)).flat_map(|_| dice.choice(pieces)));
        sandbox.write(ATTRIBUTES, &old);
        let report = sandbox.dhmap(&["init"]).exits(0).text().to_owned();
        let new = sandbox.text(ATTRIBUTES);
        let asked = Run::of(sandbox.command("git").args(["check-attr", "merge", "a.dh-map"]));
        let has_driver = asked.text() == "a.dh-map: merge: dhmap\n";
        assert!(new.starts_with(&old), "{old:?}");
        assert_eq!(report.contains("git gives maps"), !has_driver, "{old:?}: {report}");
        sandbox.dhmap(&["init"]).exits(0);
        assert_eq!(sandbox.text(ATTRIBUTES), new, "{old:?}");
    }
}

/// As the first release set it up.
fn with_outdated_commands(sandbox: &Sandbox) {
    for entry in [
        ["merge.dhmap.driver", "dhmap merge %O %A %B --write --marker-size %L --path %P"],
        ["difftool.dhmap.cmd", r#"dhmap diff --all "$LOCAL" "$REMOTE""#],
    ] {
        Run::of(sandbox.command("git").arg("config").args(entry)).exits(0);
    }
}

#[test]
fn the_commands_that_an_earlier_release_wrote_are_replaced() {
    let Some(sandbox) = repository(b"") else { return };
    with_outdated_commands(&sandbox);
    assert!(!sandbox.dhmap(&["init"]).exits(0).text().contains("kept"));
    let configuration = sandbox.text(".git/config");
    assert!(configuration.contains("--ours-label %X") && configuration.contains("$MERGED"));
}

#[test]
fn whatever_stops_it_nothing_has_changed() {
    type Obstacle = fn(&Sandbox);
    let obstacles: [(Obstacle, &str); 3] = [
        (|it| it.make_read_only(ATTRIBUTES), "error[read-only]"),
        (|it| it.write(ATTRIBUTES, b"*.png binary\n*\0.\0a\0\n\0"), "may be UTF-16"),
        (|it| it.write(".git/config.lock", ""), "git fails"),
    ];
    for (obstruct, said) in obstacles {
        let Some(sandbox) = repository(b"*.png binary\n") else { return };
        obstruct(&sandbox);
        let before = state(&sandbox);
        assert_eq!(sandbox.dhmap(&["init"]).exits(1).says(said).text(), "");
        assert_eq!(state(&sandbox), before);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_in_its_last_step_undoes_the_others() {
    let Some(sandbox) = repository(b"*.png binary\n") else { return };
    with_outdated_commands(&sandbox);
    let before = state(&sandbox);
    let held = std::fs::File::open(sandbox.path(ATTRIBUTES)).unwrap();
    held.lock().unwrap();
    let mut command = sandbox.command(super::DHMAP);
    let mut child = command.arg("init").stderr(std::process::Stdio::piped()).spawn().unwrap();
    while !sandbox.text(".git/config").contains("$MERGED") {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    crate::sandbox::process::interrupt(child);
    assert_eq!(state(&sandbox), before);
}
