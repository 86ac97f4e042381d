//! What a search gives: a [`Secret`], and the [`Kind`] of sign that gave it away.

use std::ops::Range;

/// What gave a secret away. Where two searches find the same one, the earlier kind stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    PrivateKey,
    Token,
    UrlPassword,
    Header,
    Value,
    /// Nothing but its own look.
    RandomWord,
}

impl Kind {
    /// What summaries call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::PrivateKey => "private key",
            Self::Token => "token",
            Self::UrlPassword => "URL password",
            Self::Header => "authorization header",
            Self::Value => "secret value",
            Self::RandomWord => "random-looking word",
        }
    }
}

/// The bytes of a text that are a secret.
#[derive(Debug, Clone)]
pub struct Secret {
    pub kind: Kind,
    pub range: Range<usize>,
}
