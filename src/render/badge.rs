//! The level as a badge. It holds none of the target's text.

use serde_json::json;

use super::wording;
use crate::report::Report;
use crate::terms::Level;

pub const LABEL: &str = "agent CLI spec";
pub const MARK: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" class="cli-audit-badge""#;

const PADDING: usize = 6;

pub fn endpoint(report: &Report) -> String {
    let badge = json!({"schemaVersion": 1, "label": LABEL, "message": wording::level(report), "color": colour(report)});
    super::json(&badge) + "\n"
}

pub fn svg(report: &Report) -> String {
    let (message, colour) = (wording::level(report), colour(report));
    let (left, right) = (text_width(LABEL) + 2 * PADDING, text_width(&message) + 2 * PADDING);
    let width = left + right;
    // `textLength` keeps the words inside their box whatever font the viewer has.
    let text = |start: usize, text: &str| {
        format!(r#"<text x="{}" y="14" textLength="{}">{text}</text>"#, start + PADDING, text_width(text))
    };
    let (label_text, message_text) = (text(0, LABEL), text(left, &message));
    format!(
        r##"{MARK} width="{width}" height="20" role="img" aria-label="{LABEL}: {message}">
  <title>{LABEL}: {message}</title>
  <clipPath id="corners"><rect width="{width}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#corners)">
    <rect width="{left}" height="20" fill="#555"/>
    <rect x="{left}" width="{right}" height="20" fill="#{colour}"/>
  </g>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    {label_text}
    {message_text}
  </g>
</svg>
"##
    )
}

/// Dark enough for white text to be read.
fn colour(report: &Report) -> &'static str {
    match report.certification.level {
        None => "6e7781",
        Some(Level::None) => "cf222e",
        Some(Level::AgentFriendly) => "0969da",
        Some(Level::AgentReady) => "0e7c86",
        Some(Level::AgentNative) => "1a7f37",
    }
}

/// An estimate in pixels, for Verdana at 11.
fn text_width(text: &str) -> usize {
    let width = |character| match character {
        'i' | 'l' => 3,
        ' ' | 't' | 'f' => 4,
        'r' | 'I' | '-' | '(' | ')' => 5,
        'c' | 's' | 'L' | 'F' => 6,
        'm' | 'w' => 10,
        _ => 7,
    };
    text.chars().map(width).sum()
}
