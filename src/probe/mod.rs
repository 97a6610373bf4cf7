//! Turns the checks' probe families into trials on the tool's commands, and runs them.

mod compose;
mod plan;
mod quick;
mod subject;
mod trial;
mod unit;
mod work;

use std::sync::LazyLock;

pub use self::plan::{Need, Plan, Planned};
pub use self::quick::Sample;
pub use self::subject::{Context, Subject};
pub use self::trial::{Obstacle, Ran, Trial};
pub use self::unit::Unit;
pub use self::work::Work;
use crate::rules::format::Step;

/// What a pointer calls the run of the subject's working call.
pub const BASE: &str = "base";

/// Steps that every family with steps has, after its own.
pub static SHARED_STEPS: LazyLock<Vec<Step>> = LazyLock::new(|| {
    #[derive(serde::Deserialize)]
    struct File {
        step: Vec<Step>,
    }
    toml::from_str::<File>(include_str!("../../data/steps.toml")).expect("valid built-in steps").step
});
