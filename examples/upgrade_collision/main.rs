//! Moves a made-up older `collision` member into a `dh.collider`, with all of its comments.
//!
//! ```sh
//! cargo run --example upgrade_collision -- examples/maps     # prints a diff; --write saves
//! ```

mod script;

use dhmap::migrate::{Event, Migration};

fn main() -> Result<(), dhmap::Error> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args_os().skip(1).partition(|word| word == "--write");
    let migration = Migration::new(paths).with_write(!flags.is_empty());
    let summary = migration.run_observed(script::upgrade_collision, |event| match event {
        Event::Edited(report) => print!("{}", report.diff()),
        Event::Written(path) => eprintln!("wrote {}", path.display()),
        _ => {}
    })?;
    summary.diagnostics().iter().for_each(|warning| eprintln!("{warning}"));
    eprintln!("{summary}; {} written", summary.written().len());
    Ok(())
}
