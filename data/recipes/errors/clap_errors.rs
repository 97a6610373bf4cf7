//! Error objects and exit 2 with clap (feature "derive") and serde_json.

use clap::Parser;
use serde_json::json;
use std::io::{self, ErrorKind, Write};

/// Greets people
#[derive(Parser)]
// A bare call is then a short usage error, not a page of help.
#[command(name = "mytool", arg_required_else_help = false)]
enum Cli {
    /// Greet someone
    Greet {
        /// Who to greet
        #[arg(long)]
        name: String,
        /// How often
        #[arg(long, default_value_t = 1)]
        times: u32,
    },
}

fn fail(status: i32, code: &str, message: &str, hint: &str) -> ! {
    let error = json!({
        "error": true, "code": code, "message": message, "suggestion": hint
    });
    eprintln!("{error}");
    std::process::exit(status)
}

fn run(Cli::Greet { name, times }: Cli) -> io::Result<()> {
    let response = json!({"result": {"name": name, "times": times}});
    // println! would panic when the reader closes the pipe.
    writeln!(io::stdout(), "{response}")
}

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        fail(1, "INTERNAL", &message, "Report this as a bug")
    }));
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // clap hands over --help and --version as errors too.
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => {
            let text = error.to_string();
            let cause = text.split("\n\n").next().unwrap_or(&text);
            fail(2, "USAGE", cause, "Run mytool --help")
        }
    };
    let Err(error) = run(cli) else { return };
    let (status, code, hint) = match error.kind() {
        ErrorKind::BrokenPipe => return,
        ErrorKind::PermissionDenied => (11, "DENIED", "Check permissions"),
        ErrorKind::NotFound => (20, "NOT_FOUND", "Check the path"),
        _ => (1, "IO_ERROR", "Check the disk, then try again"),
    };
    fail(status, code, &error.to_string(), hint)
}
