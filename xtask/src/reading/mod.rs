//! Reads a hook's source for input that it expects and never gets.
//!
//! A host says what a handler is given in an [`Offer`]. [`mistakes`] holds the handler's [`Source`]s
//! against that: payload fields, variables, arguments, a second read of stdin, and tests for tools
//! that the handler is never started for. Only shell is parsed; other languages are scanned for a
//! few common forms. Whatever is not understood is taken to be right.

mod fields;
mod jq;
mod offer;
mod plumbing;
mod scan;
mod source;
mod tools;
mod variables;

pub use offer::{Absent, Alias, Offer, Twin};
pub use source::{Kind, Mistake, Source, pattern};

/// The mistakes in a handler's sources: its command line, then its script, then what that uses.
pub fn mistakes(sources: &[Source], offer: &Offer) -> Vec<Mistake> {
    let reads = fields::Reads::of(sources);
    let mut found = fields::mistakes(&reads, offer);
    found.extend(variables::mistakes(sources, &reads, offer));
    found.extend(plumbing::mistakes(sources, offer));
    found.extend(tools::mistakes(sources, &reads, offer));
    found.dedup();
    found
}

#[cfg(test)]
mod tests;
