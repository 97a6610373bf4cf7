fn main() -> std::process::ExitCode {
    cli_audit::cli::main()
}
