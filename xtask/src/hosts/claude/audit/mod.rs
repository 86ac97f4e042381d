//! The `audit` checks that are about Claude Code's own files: rules, subagents, skills and context.

mod check;
mod context;
mod gaps;
mod secrets;
mod subagents;

pub use check::checks;

use super::settings::setup::Setup;
use crate::host::{Checkout, Review, Scene};

/// Makes them all. `checkout` is the real one, and `scene` a plain world of it.
pub fn review(setup: &Setup, scene: &Scene, checkout: &Checkout) -> Review {
    let mut review = Review::default();
    gaps::check(setup, checkout, &mut review);
    secrets::check(checkout, &mut review.findings);
    context::check(scene, checkout, &mut review);
    subagents::check(setup, &mut review);
    review
}
