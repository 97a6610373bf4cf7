//! The command line. Nothing else in the crate prints.

mod agent;
mod args;
mod commands;
mod console;
mod fields;
mod guards;
mod help;
mod issues;
mod parameter;
mod parse;
mod traits;
mod usage;

use std::ffi::OsString;
use std::panic;
use std::process::ExitCode;
use std::sync::Once;

use crate::error::{Error, ErrorKind, Result};
use console::Console;

const NAME: &str = env!("CARGO_PKG_NAME");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Runs the call that this process was started with.
pub fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let as_text = parse::wants_text(&arguments);
    report_panics(as_text);
    // Unwinding, unlike an abort, ends the probes and removes their folders.
    match panic::catch_unwind(|| run(&arguments)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            console::report_error(&error, as_text);
            error.exit_status().into()
        }
        Err(_) => (ErrorKind::General as u8).into(),
    }
}

fn run(arguments: &[OsString]) -> Result<()> {
    let request = parse::parse(arguments)?;
    let console = Console { flags: &request.globals };
    let Some(action) = request.action else {
        return help::answer(&request.words, &console);
    };
    if let Some(traits) = traits::of(&request.words).filter(|_| !request.globals.fields.is_empty()) {
        fields::check(&(traits.schema)(), &request.globals.fields)?;
    }
    commands::run(action, &console)
}

/// Even a bug gives one error object, however many threads meet it.
fn report_panics(as_text: bool) {
    static FIRST: Once = Once::new();
    panic::set_hook(Box::new(move |panic| {
        let suggestion = "This is a bug in cli-audit. Record it with `cli-audit issue create --type bug`.";
        let error = Error::new(ErrorKind::General, "INTERNAL_ERROR", panic.to_string(), suggestion);
        FIRST.call_once(|| console::report_error(&error, as_text));
    }));
}
