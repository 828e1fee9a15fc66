//! The `cellog` program.

fn main() -> std::process::ExitCode {
    cellog::run_cli()
}
