//! Changes colliders by a rule: a hull that is exactly a box becomes the cheaper `box`.
//!
//! ```sh
//! cargo run --example hulls_to_boxes -- examples/maps     # prints a diff; --write saves
//! ```

mod script;

use dhmap::migrate::{Event, Migration};

fn main() -> Result<(), dhmap::Error> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args_os().skip(1).partition(|word| word == "--write");
    let migration = Migration::new(paths).with_write(!flags.is_empty());
    let summary = migration.run_observed(script::hulls_to_boxes, |event| match event {
        Event::Edited(report) => print!("{}", report.diff()),
        Event::Written(path) => eprintln!("wrote {}", path.display()),
        _ => {}
    })?;
    summary.diagnostics().iter().for_each(|warning| eprintln!("{warning}"));
    eprintln!("{summary}; {} written", summary.written().len());
    Ok(())
}
