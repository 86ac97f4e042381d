//! The [`Tally`] of a trial: what was tried on a changed handler, for a finding that has no witness.

use crate::text;

/// What a trial came to, in numbers.
pub struct Tally {
    /// Calls that started it, in either tree.
    pub reached: usize,
    pub refused: usize,
    /// Calls that are treated more strictly now.
    pub stricter: usize,
    /// Calls that get another input or a new approval.
    pub otherwise: usize,
    pub left_out: usize,
    /// It was given up for the time that it takes.
    pub is_slow: bool,
}

impl Tally {
    /// As in "212 calls reached this hook, 96 were refused, none changed".
    pub fn describe(&self) -> String {
        let reached = format!("{} reached this hook", text::count(self.reached, "call"));
        let refused = if self.refused == 1 {
            "1 was refused".into()
        } else {
            format!("{} were refused", self.refused)
        };
        let mut words = match (self.reached, self.refused, self.stricter) {
            (0, ..) => "no call reached this hook, so nothing is known about it".into(),
            (_, 0, 0) => format!(
                "{reached} and it objected to none, so nothing is known about what it guards"
            ),
            (.., 0) if self.otherwise == 0 => format!("{reached}, {refused}, none changed"),
            (.., 0) => format!("{reached}, {refused}, none of those changed"),
            (.., stricter) => {
                format!("{reached}, {refused}, {stricter} got stricter, none got weaker")
            }
        };
        if self.otherwise > 0 {
            words += &format!(
                "; {} now approved or rewritten differently",
                text::count(self.otherwise, "call")
            );
        }
        if self.left_out > 0 {
            let why = if self.is_slow {
                "the hook is too slow"
            } else {
                "the limit on launches was reached"
            };
            words += &format!("; {} more were left out, since {why}", self.left_out);
        }
        words
    }
}
