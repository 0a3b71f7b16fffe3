//! The `hive-reader` command.

fn main() -> std::process::ExitCode {
    hive_cli::main(std::env::args_os()).into()
}
