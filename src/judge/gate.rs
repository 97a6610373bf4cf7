//! Awards the level, and decides whether the gate holds.

use std::collections::BTreeSet;

use crate::report::{BaselineChanges, Gate, RuleResult};
use crate::terms::{Layer, Level, Status};

/// How much of the audit was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Narrowed,
    Quick,
}

/// Every rule of the layer is `pass` or `skip`. A waiver awards nothing.
pub fn complies(results: &[RuleResult], layer: Layer) -> bool {
    let mut own = results.iter().filter(|result| result.layer == layer).peekable();
    own.peek().is_some() && own.all(|result| matches!(result.status, Status::Pass | Status::Skip))
}

pub fn level(results: &[RuleResult]) -> Level {
    let is_earned = |level: &Level| level.layers().iter().all(|&layer| complies(results, layer));
    Level::ALL.iter().copied().rfind(is_earned).unwrap_or(Level::None)
}

/// `asked` is the level from a flag or the config.
pub fn decide(
    results: &[RuleResult],
    extent: Extent,
    asked: Option<Level>,
    baseline: Option<&BaselineChanges>,
) -> Gate {
    let require = asked.unwrap_or(if baseline.is_some() { Level::None } else { Level::AgentFriendly });
    let counts = |result: &&RuleResult| match result.layer {
        _ if baseline.is_some() && (asked.is_none() || result.layer == Layer::Custom) => false,
        Layer::Custom => true,
        layer => extent == Extent::Narrowed || require.layers().contains(&layer),
    };
    let with = |status| {
        results
            .iter()
            .filter(counts)
            .filter(|result| result.status == status)
            .map(|result| result.id.as_str())
            .collect::<Vec<_>>()
    };
    let unverified = if extent == Extent::Quick { Vec::new() } else { with(Status::Unverified) };
    let failed = with(Status::Fail);
    let worse: BTreeSet<&str> = baseline
        .iter()
        .flat_map(|changes| &changes.new_failures)
        .map(|finding| finding.rule.as_str())
        .collect();
    let worse = Vec::from_iter(worse);
    let breaks = baseline.map(|changes| changes.breaks.len()).filter(|&breaks| breaks > 0);
    let problems = [
        listed(&failed, "failed"),
        listed(&unverified, "could not be verified"),
        listed(&worse, "got worse since the baseline"),
        breaks.map(|breaks| {
            format!("{breaks} of the changes since the baseline would break callers of this version")
        }),
    ];
    let problems: Vec<String> = problems.into_iter().flatten().collect();
    let blocks = |id: &&str| [&failed, &unverified, &worse].iter().any(|ids| ids.contains(id));
    let blocking =
        results.iter().map(|result| result.id.as_str()).filter(blocks).map(str::to_owned).collect();
    let waived =
        listed(&with(Status::Waived), "waived").map(|text| format!(", with {text}")).unwrap_or_default();
    let reason = match (extent, baseline, asked) {
        _ if !problems.is_empty() => problems.join("; "),
        (_, Some(_), None) => "Nothing got worse since the baseline".to_owned(),
        (Extent::Narrowed, ..) => format!("No selected rule fails or is unverified{waived}"),
        (Extent::Quick, ..) => format!("Nothing failed in the required layers{waived}"),
        _ if require == Level::None => "No level is required".to_owned(),
        _ => format!("The rules of {} hold{waived}", require.title()),
    };
    Gate { require, passed: problems.is_empty(), reason: format!("{reason}."), blocking }
}

fn listed(ids: &[&str], what: &str) -> Option<String> {
    const NAMED: usize = 8;
    let more = if ids.len() > NAMED { format!(" and {} more", ids.len() - NAMED) } else { String::new() };
    (!ids.is_empty()).then(|| format!("{}{more} {what}", ids[..ids.len().min(NAMED)].join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Finding;
    use crate::snapshot::{Change, ChangeKind};
    use crate::terms::Priority;

    const LAYERS: [Layer; 4] = [Layer::Core, Layer::Recommended, Layer::Ecosystem, Layer::Custom];

    /// One passing rule in each layer, named after it, with `status` in place of the pass in `layer`.
    fn results(layer: Layer, status: Status) -> Vec<RuleResult> {
        let result = |own: Layer| RuleResult {
            id: own.to_string(),
            name: String::new(),
            layer: own,
            priority: Priority::P1,
            status: if own == layer { status } else { Status::Pass },
            detail: String::new(),
            suggestion: None,
            evidence: Vec::new(),
        };
        LAYERS.map(result).to_vec()
    }

    fn gate(layer: Layer, status: Status, extent: Extent, asked: Option<Level>) -> Gate {
        decide(&results(layer, status), extent, asked, None)
    }

    #[test]
    fn the_level_ends_below_the_first_layer_with_a_failure_a_doubt_or_a_waiver() {
        for status in [Status::Fail, Status::Unverified, Status::Waived] {
            let levels = LAYERS.map(|layer| level(&results(layer, status)));
            assert_eq!(levels, [Level::None, Level::AgentFriendly, Level::AgentReady, Level::AgentNative]);
        }
        assert_eq!(level(&results(Layer::Core, Status::Skip)), Level::AgentNative);
    }

    #[test]
    fn no_rules_earn_no_level() {
        assert_eq!(level(&[]), Level::None);
    }

    #[test]
    fn the_gate_counts_the_required_layers_and_custom_rules() {
        for status in [Status::Fail, Status::Unverified] {
            let passed = |asked| LAYERS.map(|layer| gate(layer, status, Extent::Whole, asked).passed);
            assert_eq!(passed(None), [false, true, true, false]);
            assert_eq!(passed(Some(Level::AgentReady)), [false, false, true, false]);
            assert_eq!(passed(Some(Level::None)), [true, true, true, false]);
        }
    }

    #[test]
    fn a_narrowed_gate_counts_every_selected_rule() {
        let gate = gate(Layer::Ecosystem, Status::Unverified, Extent::Narrowed, None);
        assert_eq!(gate.blocking, ["ecosystem"]);
        assert_eq!(gate.reason, "ecosystem could not be verified.");
    }

    #[test]
    fn a_quick_gate_closes_on_failures_only() {
        assert!(gate(Layer::Core, Status::Unverified, Extent::Quick, None).passed);
        assert!(!gate(Layer::Core, Status::Fail, Extent::Quick, None).passed);
    }

    #[test]
    fn an_open_gate_says_what_it_covers_and_what_was_waived() {
        let reason = |extent, asked| gate(Layer::Core, Status::Waived, extent, asked).reason;
        assert_eq!(reason(Extent::Whole, None), "The rules of Agent-Friendly hold, with core waived.");
        assert_eq!(reason(Extent::Quick, None), "Nothing failed in the required layers, with core waived.");
        assert_eq!(
            reason(Extent::Narrowed, None),
            "No selected rule fails or is unverified, with core waived."
        );
        assert_eq!(reason(Extent::Whole, Some(Level::None)), "No level is required.");
    }

    #[test]
    fn a_baseline_lets_known_failures_through_unless_a_level_needs_them() {
        let unchanged = BaselineChanges::default();
        let gate =
            |layer, asked| decide(&results(layer, Status::Fail), Extent::Whole, asked, Some(&unchanged));
        assert_eq!(gate(Layer::Core, None).reason, "Nothing got worse since the baseline.");
        assert!(!gate(Layer::Core, Some(Level::AgentFriendly)).passed);
        assert!(gate(Layer::Custom, Some(Level::AgentFriendly)).passed);
    }

    #[test]
    fn a_new_failure_or_a_break_closes_a_baseline_gate() {
        let gate =
            |changes| decide(&results(Layer::Ecosystem, Status::Fail), Extent::Whole, None, Some(&changes));
        let (command, empty) = (String::from("add"), String::new());
        let failure =
            Finding { rule: "ecosystem".into(), command: command.clone(), parameter: empty.clone() };
        let worse = gate(BaselineChanges { new_failures: vec![failure], ..BaselineChanges::default() });
        assert_eq!((worse.passed, worse.blocking), (false, vec!["ecosystem".to_owned()]));

        let kind = ChangeKind::CommandRemoved;
        let change = Change { kind, breaking: true, command, subject: empty.clone(), detail: empty };
        assert!(!gate(BaselineChanges { breaks: vec![change], ..BaselineChanges::default() }).passed);
    }

    #[test]
    fn a_reason_names_eight_rules_and_counts_the_rest() {
        assert_eq!(listed(&["a"; 8], "failed").unwrap(), "a, a, a, a, a, a, a, a failed");
        assert_eq!(listed(&["a"; 11], "failed").unwrap(), "a, a, a, a, a, a, a, a and 3 more failed");
    }
}
