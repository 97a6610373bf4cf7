//! JUnit XML: a suite for each dimension and a case for each rule. Breaks of a baseline are one more case.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::escape::inert_line;
use super::{AUDITOR, causes, wording};
use crate::report::{Report, RuleResult};
use crate::terms::Status;

pub const MARK: &str = r#"<testsuites name="cli-audit""#;

pub fn render(report: &Report) -> String {
    let mut document = quick_junit::Report::new(AUDITOR);
    document.set_time(Duration::from_millis(report.run.duration_ms));
    for dimension in &report.dimensions {
        let name = inert_line(&format!("{}.{}", report.tool, dimension.name));
        let mut suite = TestSuite::new(&name);
        suite.add_property(("level", wording::level(report).as_str()));
        suite.add_property(("spec_version", report.spec_version.as_str()));
        for rule in &dimension.rules {
            // The id keeps names apart: GitLab drops a second case of the same name.
            let mut case =
                TestCase::new(inert_line(&format!("{}: {}", rule.id, rule.name)), status(report, rule));
            case.set_classname(&name);
            suite.add_test_case(case);
        }
        document.add_test_suite(suite);
    }
    if let Some(text) = wording::plain_breaks(report) {
        let name = inert_line(&format!("{}.Baseline", report.tool));
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(inert_line(&report.gate.reason)).set_description(text);
        let mut case = TestCase::new(wording::BREAK_NAME, status);
        case.set_classname(&name);
        let mut suite = TestSuite::new(&name);
        suite.add_test_case(case);
        document.add_test_suite(suite);
    }
    document.to_string().expect("writing to memory cannot fail")
}

fn status(report: &Report, rule: &RuleResult) -> TestCaseStatus {
    let mut status = match rule.status {
        Status::Pass => return TestCaseStatus::success(),
        Status::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        // A failed job must show a red case.
        Status::Unverified if causes::closes_gate(report, rule) => {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        }
        Status::Unverified | Status::Skip | Status::Waived => TestCaseStatus::skipped(),
    };
    status.set_message(inert_line(&format!("{}: {}", rule.status, rule.detail)));
    if let Status::Fail | Status::Unverified = rule.status {
        // GitLab shows the element's body, and not its message.
        let fix = rule.suggestion.as_deref().unwrap_or_default();
        status.set_description(wording::plain(rule, &rule.evidence, fix));
    }
    status
}
