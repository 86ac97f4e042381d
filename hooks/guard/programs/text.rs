//! Small helpers for the names that programs are given and the lines that they print.

use crate::pattern::{ANY_DEPTH, UNKNOWN};

/// The file that dotenv libraries read when they are given none.
pub const DOTENV: &str = ".env";

/// The last name in a path.
pub fn base_name(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.rsplit('/').next().unwrap_or(path)
}

/// The name that a program is known by: `/usr/bin/gsed` is `sed`, and `rimraf@5` is `rimraf`.
/// `RM` is `rm`, since macOS finds it.
pub fn plain_name(program: &str) -> String {
    let name = base_name(program).to_ascii_lowercase();
    let name = name.split('@').next().unwrap_or_default();
    match name.strip_suffix(".exe").unwrap_or(name) {
        variant @ ("gsed" | "grm" | "gfind" | "gcp" | "gmv" | "gcat" | "ggrep" | "gxargs"
        | "gtimeout" | "genv" | "ghead" | "gtail" | "gtar" | "gtee" | "gawk"
        | "mawk" | "nawk" | "egrep" | "fgrep" | "zgrep") => variant[1..].to_owned(),
        name => name.to_owned(),
    }
}

/// Output of which nothing can be told.
pub fn unknown_output() -> String {
    lines([UNKNOWN])
}

/// Output that lists unknown files from a whole tree.
pub fn unknown_tree() -> String {
    format!("{UNKNOWN}{ANY_DEPTH}\n")
}

/// Output with one item on each line.
pub fn lines<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items = items.into_iter();
    items.map(|item| item.as_ref().to_owned() + "\n").collect()
}
