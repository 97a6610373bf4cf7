//! Compares an audit with a snapshot: what got worse, what got better, and what breaks callers.

use std::collections::BTreeSet;

use super::gate::Extent;
use crate::report::{BaselineChanges, Finding};
use crate::snapshot::{self, Change, ChangeKind, Snapshot};

/// `was_tried` tells whether a finding lies within what this audit covered.
pub fn compare(
    old: &Snapshot,
    new: &Snapshot,
    extent: Extent,
    was_tried: impl Fn(&Finding) -> bool,
) -> BaselineChanges {
    let (known, failures): (Vec<&Finding>, Vec<&Finding>) =
        new.failures.iter().partition(|finding| old.failures.contains(finding) || was_open(old, finding));
    let is_new_doubt = |finding: &&Finding| {
        extent != Extent::Quick && !was_open(old, finding) && !failed_there(old, finding)
    };
    let is_fixed = |finding: &&Finding| {
        let is_in_doubt = |open: &Finding| open.rule == finding.rule && open.command == finding.command;
        was_tried(finding) && !new.failures.contains(finding) && !new.unverified.iter().any(is_in_doubt)
    };
    let fixed: Vec<Finding> = old.failures.iter().filter(is_fixed).cloned().collect();
    let shares_a_contract = extent == Extent::Whole && old.version == new.version;
    let changes = if shares_a_contract { snapshot::diff(old, new) } else { Vec::new() };
    BaselineChanges {
        new_failures: failures
            .into_iter()
            .chain(new.unverified.iter().filter(is_new_doubt))
            .cloned()
            .collect(),
        known_failures: known.len(),
        breaks: unexplained(&changes, &fixed),
        fixed,
    }
}

/// A failure that an earlier fault had hidden is no worse than the doubt that stood there.
fn was_open(old: &Snapshot, finding: &Finding) -> bool {
    let at = |command: &str| Finding {
        rule: finding.rule.clone(),
        command: command.to_owned(),
        parameter: String::new(),
    };
    [finding.clone(), at(&finding.command), at("")].iter().any(|place| old.unverified.contains(place))
}

fn failed_there(old: &Snapshot, doubt: &Finding) -> bool {
    let is_there = |failure: &Finding| failure.command == doubt.command || doubt.command.is_empty();
    old.failures.iter().any(|failure| failure.rule == doubt.rule && is_there(failure))
}

/// The breaking changes that no fix accounts for. Mending an error changes its code or status, and
/// mending a name replaces it. No fix only takes something away, though its failures then go too.
fn unexplained(changes: &[Change], fixed: &[Finding]) -> Vec<Change> {
    let mended: BTreeSet<&str> = fixed.iter().map(|finding| finding.command.as_str()).collect();
    let is_near_a_fix = |command: &str| {
        mended.contains(command) || mended.contains("") || command.is_empty() && !mended.is_empty()
    };
    let is_explained = |change: &Change| match change.kind {
        ChangeKind::CommandRemoved => {
            mended.contains(change.command.as_str())
                && changes.iter().any(|other| other.kind == ChangeKind::CommandAdded)
        }
        ChangeKind::ParameterRemoved => {
            let is_new_here = |other: &Change| {
                other.command == change.command
                    && matches!(other.kind, ChangeKind::ParameterAdded | ChangeKind::ParameterRequired)
            };
            is_near_a_fix(&change.command) && changes.iter().any(is_new_here)
        }
        _ => is_near_a_fix(&change.command),
    };
    changes.iter().filter(|change| change.breaking && !is_explained(change)).cloned().collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// `"G1/list/--all"` is a finding; the parts after the rule may be left out.
    fn finding(text: &str) -> Finding {
        let part = |place| text.split('/').nth(place).unwrap_or_default().to_owned();
        Finding { rule: part(0), command: part(1), parameter: part(2) }
    }

    fn snapshot(failures: &[&str], unverified: &[&str]) -> Snapshot {
        Snapshot {
            snapshot_version: 1,
            tool: "tool".into(),
            version: None,
            spec_version: crate::terms::Edition::V0_1,
            commands: Default::default(),
            failures: failures.iter().copied().map(finding).collect(),
            unverified: unverified.iter().copied().map(finding).collect(),
        }
    }

    fn offering(commands: Value, failures: &[&str]) -> Snapshot {
        Snapshot { commands: serde_json::from_value(commands).unwrap(), ..snapshot(failures, &[]) }
    }

    fn whole(old: &Snapshot, new: &Snapshot) -> BaselineChanges {
        compare(old, new, Extent::Whole, |_| true)
    }

    fn exiting(command: &str, exit: i32, failures: &[&str]) -> Snapshot {
        offering(json!({command: {"errors": {"unknown-flag": {"exit": exit}}}}), failures)
    }

    #[test]
    fn a_failure_is_new_on_another_command_or_parameter() {
        let changes = whole(&snapshot(&["G8/add/--a"], &[]), &snapshot(&["G8/add/--a", "G8/add/--b"], &[]));
        assert_eq!((changes.new_failures, changes.known_failures), (vec![finding("G8/add/--b")], 1));
    }

    #[test]
    fn a_failure_where_a_doubt_stood_is_not_new() {
        let failing = snapshot(&["G8/add/--a"], &[]);
        for (doubt, new) in [("G8/add/--a", 0), ("G8/add", 0), ("G8", 0), ("G8/list", 1), ("G2/add", 1)] {
            assert_eq!(whole(&snapshot(&[], &[doubt]), &failing).new_failures.len(), new, "{doubt}");
        }
    }

    #[test]
    fn a_doubt_is_new_unless_the_rule_failed_or_was_open_there() {
        let new = |old: Snapshot, doubt| whole(&old, &snapshot(&[], &[doubt])).new_failures.len();
        assert_eq!(new(snapshot(&["G1/list", "G2/add"], &[]), "G1/add"), 1);
        assert_eq!(new(snapshot(&["G1/add"], &[]), "G1/add"), 0);
        assert_eq!(new(snapshot(&["G1/add"], &[]), "G1"), 0);
        assert_eq!(new(snapshot(&[], &["G1/add"]), "G1/add"), 0);
    }

    #[test]
    fn a_quick_audit_raises_no_doubts() {
        let changes = compare(&snapshot(&[], &[]), &snapshot(&[], &["G1"]), Extent::Quick, |_| true);
        assert_eq!(changes.new_failures, []);
    }

    #[test]
    fn a_failure_is_fixed_only_where_the_rule_was_seen_to_hold() {
        let old = snapshot(&["G1/add"], &[]);
        assert_eq!(whole(&old, &snapshot(&[], &["G1/list", "G2/add"])).fixed, [finding("G1/add")]);
        assert_eq!(whole(&old, &old).fixed, []);
        assert_eq!(whole(&old, &snapshot(&[], &["G1/add"])).fixed, []);
        assert_eq!(compare(&old, &snapshot(&[], &[]), Extent::Narrowed, |_| false).fixed, []);
    }

    #[test]
    fn a_fix_explains_a_break_on_its_own_command_and_at_the_root() {
        let cases = [
            ("add", &["X3/add"][..], 0),
            ("add", &["X3"], 0),
            ("add", &["X3/list"], 1),
            ("", &["X3/list"], 0),
            ("", &[], 1),
        ];
        for (command, fixed, breaks) in cases {
            let changes = whole(&exiting(command, 1, fixed), &exiting(command, 2, &[]));
            assert_eq!(changes.breaks.len(), breaks, "{command} after {fixed:?}");
        }
    }

    #[test]
    fn a_break_counts_only_in_a_whole_audit_of_the_same_version() {
        let (old, new) = (exiting("add", 1, &[]), exiting("add", 2, &[]));
        assert_eq!(compare(&old, &new, Extent::Narrowed, |_| true).breaks, []);
        assert_eq!(whole(&old, &Snapshot { version: Some("2.0.0".into()), ..new }).breaks, []);
    }

    #[test]
    fn a_failing_command_may_be_renamed_but_not_removed() {
        let old = |failures| offering(json!({"list item": {}}), failures);
        let renamed = offering(json!({"item list": {}}), &[]);
        assert_eq!(whole(&old(&["N1/list item"]), &renamed).breaks, []);
        assert_eq!(whole(&old(&["N1/list item"]), &offering(json!({}), &[])).breaks.len(), 1);
        assert_eq!(whole(&old(&["N6"]), &renamed).breaks.len(), 1);
    }

    #[test]
    fn a_failing_flag_may_be_renamed_but_not_removed() {
        let with = |add: Value, list: Value, failures| {
            offering(json!({"add": {"parameters": add}, "list": {"parameters": list}}), failures)
        };
        let old = |failures| with(json!({"--dueDate": {}}), json!({}), failures);
        let (flag, none) = (json!({"--due-date": {}}), json!({}));
        assert_eq!(whole(&old(&["N2/add"]), &with(flag.clone(), none.clone(), &[])).breaks, []);
        assert_eq!(whole(&old(&["N2/add"]), &with(none.clone(), flag.clone(), &[])).breaks.len(), 1);
        assert_eq!(whole(&old(&[]), &with(flag, none, &[])).breaks.len(), 1);
    }
}
