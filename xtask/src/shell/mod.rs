//! Shell syntax: the simple commands and redirects in a command line. No policy lives here.
//!
//! [`parse`] gives a [`Script`]: a tree of [`Node`]s, and the same [`Command`]s as a flat list.
//! `lexer` is the cursor, `word` scans a [`Word`], and `grammar` puts words together.
//!
//! The parser is our own because the guard must answer on any input. It reads a line in one pass
//! and under fixed limits. brush-parser 0.4, the closest crate, backtracks over nested expansions
//! and recurses without a limit, and it brings 34 crates to build.

// Compiled into both the library and the guard, and each uses only a part.
#![allow(dead_code, unused_imports)]

mod flatten;
mod grammar;
mod heredoc;
mod lexer;
mod syntax;
mod word;

pub use syntax::{
    Command, Compound, Error, MAX_BYTES, MAX_DEPTH, MAX_TOKENS, Node, Part, Redirect, RedirectKind,
    Script, Word,
};
pub use word::unescape;

/// Parses a Bash command line, or refuses it when it is malformed or past one of the limits.
pub fn parse(line: &str) -> Result<Script, Error> {
    let tree = parse_tree(line)?;
    let commands = flatten::flatten(&tree);
    Ok(Script { commands, tree })
}

/// Like [`parse`], for a caller that needs only [`Script::tree`].
pub fn parse_tree(line: &str) -> Result<Vec<Node>, Error> {
    if line.len() > MAX_BYTES {
        return Err(Error::TooLong);
    }
    lexer::Lexer::new(line).commands(lexer::End::Text)
}

#[cfg(test)]
mod tests;
