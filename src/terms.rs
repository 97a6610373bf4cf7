//! The spec's closed sets of names, shared by rule files, options and reports.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Declares an enum whose names are the same in JSON, TOML, flags and text.
macro_rules! terms {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema, ValueEnum)]
        pub enum $name {
            $(#[serde(rename = $text)] #[value(name = $text)] $variant),+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }
    };
}

terms! {
    /// A certification level.
    Level { None = "none", AgentFriendly = "agent-friendly", AgentReady = "agent-ready", AgentNative = "agent-native" }
}

terms! {
    /// The group of rules that a level adds. Custom rules gate, and belong to no level.
    Layer { Core = "core", Recommended = "recommended", Ecosystem = "ecosystem", Custom = "custom" }
}

terms! {
    /// P0 breaks an agent, P1 hurts it, P2 is polish.
    Priority { P0 = "P0", P1 = "P1", P2 = "P2" }
}

terms! {
    /// The verdict on one rule.
    Status { Pass = "pass", Fail = "fail", Skip = "skip", Unverified = "unverified", Waived = "waived" }
}

terms! {
    /// A reading of the spec.
    Edition { V0_1 = "0.1", V0_1Strict = "0.1-strict", V0_2 = "0.2" }
}

terms! {
    /// How much probing an audit does.
    Depth { Quick = "quick", Normal = "normal", Exhaustive = "exhaustive" }
}

terms! {
    /// The topic of a rule, in the spec's order.
    Dimension {
        Discoverability = "discoverability", Output = "output", Error = "error", Input = "input",
        Safety = "safety", ExitCode = "exit-code", Composability = "composability", Naming = "naming",
        Meta = "meta", Feedback = "feedback", Guardrails = "guardrails", Custom = "custom",
    }
}

impl Level {
    /// The layers whose rules this level needs.
    pub fn layers(self) -> &'static [Layer] {
        &Layer::ALL[..self as usize]
    }

    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    /// The name in running text, such as "Agent-Ready".
    pub fn title(self) -> &'static str {
        ["no level", "Agent-Friendly", "Agent-Ready", "Agent-Native"][self as usize]
    }
}

impl Dimension {
    /// The spec's two-digit number.
    pub fn id(self) -> String {
        format!("{:02}", self as usize + 1)
    }

    pub fn title(self) -> String {
        let capitalise = |word: &str| word[..1].to_uppercase() + &word[1..];
        self.as_str().split('-').map(capitalise).collect::<Vec<_>>().join(" ")
    }
}
