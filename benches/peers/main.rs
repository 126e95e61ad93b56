//! dhmap side by side with its peers. It prints the tables of `docs/performance.md`.
//!
//! `cargo bench -- NAME…` prints only the tables with those names.

mod growth;
mod keystroke;
mod library;
mod maps;
mod measure;
mod merging;
mod peer;
mod process;
mod refusals;
mod scaling;
mod space;

/// The first argument of this program when it runs to print one row.
const AS_ROW: &str = "--row";

/// Measures something, and gives the cells of its row.
type Row = Box<dyn Fn() -> Vec<String>>;

struct Table {
    name: &'static str,
    title: &'static str,
    /// With ` | ` between them.
    columns: &'static str,
    rows: Vec<Row>,
}

fn rows<T: Copy + 'static>(
    cases: impl IntoIterator<Item = T>,
    cells: fn(T) -> Vec<String>,
) -> Vec<Row> {
    cases.into_iter().map(|case| -> Row { Box::new(move || cells(case)) }).collect()
}

fn tables() -> Vec<Table> {
    library::tables()
        .into_iter()
        .chain([
            space::table(),
            scaling::table(),
            growth::table(),
            refusals::table(),
            merging::table(),
            keystroke::table(),
        ])
        .chain(process::tables())
        .collect()
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [measure::AS_GAUGE, ..] => measure::gauge(),
        [process::AS_EDITOR, map, script] => process::edit_for_long(map, script),
        [AS_ROW, table, row] => {
            let [table, row] = [table, row].map(|index| index.parse::<usize>().expect("an index"));
            println!("| {} |", tables()[table].rows[row]().join(" | "));
        }
        // `cargo test --all-targets` runs this too, without `--bench` and without optimisation.
        arguments if arguments.contains(&"--bench") => print_tables(arguments),
        _ => {}
    }
}

/// Each row runs in a process of its own, which it can start again for each turn.
fn print_tables(arguments: &[&str]) {
    let wants_all = arguments.iter().all(|argument| argument.starts_with('-'));
    for (index, table) in tables().into_iter().enumerate() {
        if !wants_all && !arguments.contains(&table.name) {
            continue;
        }
        let rule = "---|".repeat(table.columns.split(" | ").count());
        println!("\n### {}\n\n| {} |\n|{rule}", table.title, table.columns);
        for row in 0..table.rows.len() {
            let mut command = measure::this_program();
            command.args([AS_ROW, &index.to_string(), &row.to_string()]);
            if table.name == scaling::NAME {
                command.envs([scaling::FRESH_MEMORY]);
            }
            assert!(command.status().is_ok_and(|status| status.success()), "a row failed");
        }
    }
}
