//! `issue create`, `list`, `show`, `close` and `transition`.

use serde_json::json;

use crate::cli::args::{IssueAction, NewIssueArgs};
use crate::cli::console::{Console, outline};
use crate::cli::issues::{Issue, IssueStatus, Store};
use crate::cli::usage;
use crate::error::Result;
use crate::{files, render};

/// The columns that are left for a message in a list 80 wide.
const SUMMARY_WIDTH: usize = 49;
/// Even with every byte escaped, the stored issue stays small enough to be read back.
const MAX_MESSAGE_BYTES: usize = 1 << 20;

pub fn run(action: IssueAction, console: &Console) -> Result<()> {
    let store = Store::open(console.flags.dry_run)?;
    let issue = match action {
        IssueAction::Create(args) => store.create(args.kind, message(&args)?, args.exit_code)?,
        IssueAction::Show { id } => store.get(&id)?,
        IssueAction::Close { id } => store.transition(&id, IssueStatus::Closed)?,
        IssueAction::Transition { id, status } => store.transition(&id, status)?,
        IssueAction::List { kind, status } => {
            let readable =
                |issue: Result<Issue>| issue.inspect_err(|error| console.warn(&error.message)).ok();
            let mut issues: Vec<_> = store.list()?.into_iter().filter_map(readable).collect();
            issues.retain(|issue| kind.is_none_or(|kind| issue.r#type == kind));
            issues.retain(|issue| status.is_none_or(|status| issue.status == status));
            return console.respond(&issues, || table(&issues));
        }
    };
    console.respond(&issue, || outline(&json!(issue)))
}

fn message(args: &NewIssueArgs) -> Result<String> {
    let from_file = args.message_file.as_deref().map(files::read_text).transpose()?;
    let parts: Vec<_> = args.message.iter().chain(&from_file).map(|part| part.trim()).collect();
    match parts.join("\n\n").trim() {
        "" => Err(usage::error(
            "MISSING_VALUE",
            "the message is empty",
            "Say what happened, and what you expected.",
        )),
        message if message.len() > MAX_MESSAGE_BYTES => Err(usage::error(
            "MESSAGE_TOO_LONG",
            "the message is over 1 MiB",
            "Keep the part that shows the fault.",
        )),
        message => Ok(message.to_owned()),
    }
}

fn table(issues: &[Issue]) -> String {
    if issues.is_empty() {
        return "There are no issues.".to_owned();
    }
    let row = |issue: &Issue| {
        let [kind, status] = [json!(issue.r#type), json!(issue.status)].map(|name| outline(&name));
        let summary = textwrap::wrap(&issue.message, SUMMARY_WIDTH).swap_remove(0);
        render::inert(&format!("{:>3}  {status:11}  {kind:11}  {summary}\n", issue.id))
    };
    issues.iter().map(row).collect()
}
