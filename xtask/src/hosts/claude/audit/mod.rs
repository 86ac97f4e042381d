//! The `audit` checks that are about Claude Code's own files: rules, subagents, skills and context.

mod check;
mod context;
mod gaps;
mod offer;
mod packages;
mod secrets;
mod subagents;

pub use check::checks;
pub use offer::offer;

use super::session::state::Session;
use super::settings::setup::Setup;
use crate::host::{Checkout, Review, Scene};

/// Makes them all. `checkout` is the real one, and `scene` a plain world of it.
pub fn review(setup: &Setup, scene: &Scene, checkout: &Checkout) -> Review {
    let mut review = Review::default();
    gaps::check(setup, checkout, &mut review);
    review.findings.extend(packages::check(setup, scene));
    secrets::check(checkout, &mut review.findings);
    context::check(scene, checkout, &mut review);
    subagents::check(setup, &mut review);
    review.with_options = Some(offer::with_options);
    let session = Session::new(scene);
    for handler in &setup.handlers {
        if let Some(mut offer) = offer(&handler.event, &handler.matcher) {
            offer.variables.extend(setup.env.keys().cloned());
            review.offers.insert(handler.id(&session), offer);
        }
    }
    review
}
