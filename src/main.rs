//! The `dhmap` command.

fn main() -> std::process::ExitCode {
    dhmap::cli::main()
}
