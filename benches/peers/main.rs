//! dhmap side by side with its peers. It prints the tables of `docs/performance.md`.
//!
//! `cargo bench -- NAME…` runs only the tables named in `TABLES`.

mod library;
mod maps;
mod measure;
mod peer;
mod process;

const TABLES: [(&str, fn()); 9] = [
    ("one-edit", library::one_edit),
    ("one-edit-100", library::one_edit_at_100_mb),
    ("many-edits", library::many_edits),
    ("one-more", library::one_more_edit),
    ("one-shape", library::one_shape),
    ("check", library::check),
    ("scaling", library::scaling),
    ("memory", process::memory),
    ("migration", process::migration),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.first().is_some_and(|first| first == measure::AS_GAUGE) {
        return measure::gauge();
    }
    // `cargo test --all-targets` runs this too, without `--bench` and without optimisation.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let names: Vec<&String> =
        arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    for (name, table) in TABLES {
        if names.is_empty() || names.iter().any(|wanted| *wanted == name) {
            table();
        }
    }
}
