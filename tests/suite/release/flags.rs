//! Lists every command's flags, so that one that goes away shows as a changed snapshot.

use crate::sandbox::Sandbox;
use crate::support::snapshot;

/// The first column of the lines under the headings of a command's help that `is_wanted`.
fn listed(command: &str, is_wanted: fn(&str) -> bool) -> Vec<String> {
    let words: Vec<_> = command.split_whitespace().chain(["-h"]).collect();
    let help = Sandbox::new().dhmap(&words).exits(0);
    let sections = help.text().split("\n\n").filter(|section| is_wanted(section));
    let entries = sections
        .flat_map(|section| section.lines().skip(1))
        .filter(|line| !line.starts_with("       "));
    entries.map(|line| line.trim().split("  ").next().unwrap().to_owned()).collect()
}

fn describe(command: &str) -> String {
    let mut flags = listed(command, |section| !section.starts_with("Usage"));
    flags.retain(|flag| flag.starts_with('-'));
    let mut inner = listed(command, |section| {
        section.starts_with("Commands:") || section.starts_with("Formats:")
    });
    inner.retain(|name| name != "help");
    let lines = flags.iter().map(|flag| format!("dhmap{command} {flag}\n"));
    lines.chain(inner.iter().map(|name| describe(&format!("{command} {name}")))).collect()
}

#[test]
fn the_commands_and_their_flags_are_as_listed() {
    let flags = describe("");
    assert!(flags.contains("dhmap apply -w, --write\n") && flags.contains("dhmap import unity"));
    snapshot("release", "flags", &flags);
}
