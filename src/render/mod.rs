//! Turns reports into text. Renderers are pure, and treat every string in a report as untrusted.

mod badge;
mod causes;
mod context;
mod escape;
pub mod github;
pub mod human;
mod junit;
mod markdown;
mod sarif;
mod shell;
mod wording;

pub use context::Context;
pub use escape::{inert, json};
pub use wording::BREAK_FIX;

use crate::report::Report;

/// A kind of report file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Sarif,
    Junit,
    Markdown,
    BadgeSvg,
    /// What shields.io reads from an endpoint.
    BadgeJson,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Sarif, Self::Junit, Self::Markdown, Self::BadgeSvg, Self::BadgeJson];

    /// The whole content of the file.
    pub fn render(self, report: &Report, context: &Context) -> String {
        match self {
            Self::Sarif => sarif::render(report, context),
            Self::Junit => junit::render(report),
            Self::Markdown => markdown::render(report),
            Self::BadgeSvg => badge::svg(report),
            Self::BadgeJson => badge::endpoint(report),
        }
    }

    /// Whether `existing` is an earlier report of this kind, and so may be replaced.
    pub fn recognises(self, existing: &str) -> bool {
        let existing = existing.trim_start_matches('\u{feff}').trim_start();
        let says = |pointer: &str, value: &str| {
            serde_json::from_str::<serde_json::Value>(existing)
                .is_ok_and(|document| document.pointer(pointer).is_some_and(|found| found == value))
        };
        match self {
            Self::Sarif => says("/runs/0/tool/driver/name", AUDITOR),
            Self::Junit => existing.starts_with("<?xml") && existing.contains(junit::MARK),
            Self::Markdown => existing.starts_with(markdown::MARK),
            Self::BadgeSvg => existing.starts_with(badge::MARK),
            Self::BadgeJson => says("/label", badge::LABEL),
        }
    }
}

const AUDITOR: &str = env!("CARGO_PKG_NAME");
