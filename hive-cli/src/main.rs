//! The `hive-reader` command.

/// glibc's would give each batch's memory back to the system, and fault it in again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    hive_cli::main(std::env::args_os()).into()
}
