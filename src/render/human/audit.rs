//! The report of an audit: where the tool stands, what to fix in order, and the verdict.

use super::HumanOptions;
use super::page::{BAD, FAINT, GOOD, LABEL, PLAIN, Page, STRONG, UNSURE};
use crate::render::causes::{self, Agenda, Cause};
use crate::render::{AUDITOR, wording};
use crate::report::{Evidence, LayerResult, NotExercised, Report, RuleResult};
use crate::terms::{Level, Status};

const BAR_CELLS: usize = 16;
const NAME_COLUMNS: usize = 26;
/// How much of a stream or a list is shown without `verbose`.
const STREAM_LINES: usize = 5;
const LIST_ITEMS: usize = 8;

pub fn report(report: &Report, options: &HumanOptions) -> String {
    let mut writer = Writer { page: Page::default(), report, verbose: options.verbose };
    writer.standing();
    writer.agenda();
    writer.baseline();
    writer.settled_rules();
    writer.coverage();
    writer.verdict();
    writer.page.finish()
}

struct Writer<'a> {
    page: Page,
    report: &'a Report,
    verbose: bool,
}

impl Writer<'_> {
    fn standing(&mut self) {
        let report = self.report;
        let style = match report.certification.level {
            None => UNSURE,
            Some(Level::None) => BAD,
            Some(_) => GOOD,
        };
        self.page.hanging(
            &[(STRONG, &wording::subject(report)), (PLAIN, ": ")],
            style,
            &wording::level(report),
        );
        if let Some(distance) = wording::distance(report) {
            self.page.paragraph(PLAIN, &(distance + "."));
        }
        self.page.gap();
        report.layers.iter().filter(|layer| layer.summary.total > 0).for_each(|layer| self.layer(layer));
    }

    /// A bar that is full only when the layer is met.
    fn layer(&mut self, layer: &LayerResult) {
        let of = &layer.summary;
        let met = ((of.passed + of.skipped) * BAR_CELLS / of.total).min(BAR_CELLS);
        let (name, full, empty) =
            (format!("  {:13}", layer.name), "━".repeat(met), "─".repeat(BAR_CELLS - met));
        let rest = if of.failed > 0 { BAD } else { UNSURE };
        self.page.hanging(
            &[(PLAIN, &name), (GOOD, &full), (rest, &empty), (PLAIN, "  ")],
            PLAIN,
            &wording::tally(of),
        );
    }

    fn agenda(&mut self) {
        let Agenda { heading, urgent, later } = Agenda::of(self.report);
        if !urgent.is_empty() {
            self.page.heading(&heading);
            urgent.iter().for_each(|cause| self.cause(cause));
        }
        if later.is_empty() {
            return;
        }
        self.page.heading("Later");
        if self.verbose {
            return later.iter().for_each(|cause| self.cause(cause));
        }
        for cause in later.iter().take(LIST_ITEMS) {
            let unverified = if cause.rule.status == Status::Fail { "" } else { "unverified: " };
            let followers = match cause.followers.len() {
                0 => String::new(),
                more => format!(" (and {})", wording::count(more, "more rule")),
            };
            self.listed(cause.rule, &format!("{unverified}{}{followers}", cause.rule.name));
        }
        if let Some(rest) = later.get(LIST_ITEMS..).filter(|rest| !rest.is_empty()) {
            self.page.hanging(
                &[(FAINT, "  and  ")],
                FAINT,
                &wording::ids(rest.iter().map(|cause| cause.rule)),
            );
        }
        self.page.gap();
        self.page.paragraph(
            FAINT,
            &format!("--verbose shows these in full; `{AUDITOR} rules ID --human` explains one."),
        );
    }

    fn cause(&mut self, cause: &Cause) {
        let rule = cause.rule;
        self.page.gap();
        let tag = format!("{}[{}]", rule.status, rule.id);
        self.page.hanging(&[(style_of(rule), &tag), (STRONG, ": ")], STRONG, &rule.name);
        self.page.pointer(&rule.detail);
        if self.verbose {
            rule.evidence.iter().for_each(|evidence| self.evidence(evidence));
        } else if let Some(evidence) = causes::witness(self.report, rule) {
            self.evidence(evidence);
        }
        self.page.styled_field(GOOD, "fix", cause.fix);
        if self.verbose {
            for follower in &cause.followers {
                self.page.field("also", &format!("{}: {}", follower.id, follower.name));
            }
        } else if !cause.followers.is_empty() {
            let followers = wording::ids(cause.followers.iter().copied());
            self.page.field("also", &format!("{followers}, for the same reason"));
        }
    }

    fn evidence(&mut self, evidence: &Evidence) {
        self.page.command("run", &evidence.reproduce);
        self.page.field("expected", &evidence.expected);
        self.page.field("actual", &evidence.actual);
        for (name, text) in wording::streams(evidence) {
            self.page.quote(name, text, if self.verbose { usize::MAX } else { STREAM_LINES });
        }
    }

    fn baseline(&mut self) {
        let Some(changes) = &self.report.baseline else { return };
        self.page.heading(&format!("Against the baseline: {}", wording::changes(changes)));
        for (style, label, findings) in [(BAD, "new", &changes.new_failures), (GOOD, "fixed", &changes.fixed)]
        {
            wording::findings(findings).iter().for_each(|line| self.page.styled_field(style, label, line));
        }
        wording::breaks(self.report).iter().for_each(|line| self.page.styled_field(BAD, "breaks", line));
        if !changes.breaks.is_empty() {
            self.page.styled_field(GOOD, "fix", wording::BREAK_FIX);
        }
    }

    /// Waivers are always listed, as they hide failures. Passes and skips are only counted, unless asked for.
    fn settled_rules(&mut self) {
        let sections = [(Status::Waived, "Waived"), (Status::Skip, "Skipped"), (Status::Pass, "Passed")];
        for (status, heading) in sections {
            let rules: Vec<_> = self.report.rules().filter(|rule| rule.status == status).collect();
            if !rules.is_empty() && (self.verbose || status == Status::Waived) {
                self.page.heading(heading);
                for rule in rules {
                    self.listed(rule, if status == Status::Pass { &rule.name } else { &rule.detail });
                }
            }
        }
    }

    fn listed(&mut self, rule: &RuleResult, text: &str) {
        self.page.hanging(&[(style_of(rule), &format!("  {:4} ", rule.id))], PLAIN, text);
    }

    fn coverage(&mut self) {
        let coverage = &self.report.coverage;
        if coverage.not_exercised.is_empty() {
            return;
        }
        self.page.heading("Commands not exercised");
        let shown = &coverage.not_exercised;
        let shown = if self.verbose { shown } else { &shown[..shown.len().min(LIST_ITEMS)] };
        let label = |idle: &NotExercised| {
            let name = if idle.command.is_empty() { &self.report.tool } else { &idle.command };
            format!("  {name}{}", if idle.withheld { " (withheld)" } else { "" })
        };
        let column = shown.iter().map(|idle| label(idle).len()).max().unwrap_or_default().min(NAME_COLUMNS);
        for idle in shown {
            self.page.hanging(&[(STRONG, &format!("{:column$}  ", label(idle)))], PLAIN, &idle.reason);
        }
        if let Some(more) = wording::unlisted(coverage, shown.len()) {
            self.page.paragraph(FAINT, &format!("  {more}"));
        }
    }

    fn verdict(&mut self) {
        let report = self.report;
        self.page.gap();
        report.notes.iter().for_each(|note| self.page.hanging(&[(LABEL, "note: ")], PLAIN, note));
        self.page.gap();
        let rules = wording::count(report.summary.total, "rule");
        self.page.paragraph(
            FAINT,
            &format!("{rules} of spec {}: {}", report.spec_version, wording::tally(&report.summary)),
        );
        self.page.paragraph(FAINT, &wording::effort(report));
        let style = if report.gate.passed { GOOD } else { BAD };
        self.page.hanging(&[(style, wording::gate(report)), (STRONG, ": ")], STRONG, &report.gate.reason);
    }
}

fn style_of(rule: &RuleResult) -> anstyle::Style {
    match rule.status {
        Status::Pass => GOOD,
        Status::Fail => BAD,
        Status::Unverified | Status::Waived => UNSURE,
        Status::Skip => FAINT,
    }
}
