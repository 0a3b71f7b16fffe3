//! The `hive-reader` command.

fn main() -> std::process::ExitCode {
    // glibc would give each batch's memory back to the system, and fault it in again. Freeing one
    // large block, never touched, raises its thresholds for that: see mallopt(3).
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
    hive_cli::main(std::env::args_os()).into()
}
