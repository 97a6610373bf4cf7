// With the unwinder linked in, a start loads no libgcc_s, which is 7% of the time of `--version`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
unsafe extern "C" {}

fn main() -> std::process::ExitCode {
    cli_audit::cli::main()
}
