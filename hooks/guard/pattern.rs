//! Wildcards. Matched directly, since compiling them would cost more than the rest of a call.
//!
//! [`matches`] takes a shell glob, and [`PathPattern`] is the value of a flag such as `--secret`.

use std::str::FromStr;

/// Stands for text that only running the command would reveal.
pub const UNKNOWN: &str = "\u{FFFC}";
/// Marks a path as standing for files found in a whole tree, wherever the path is passed on to.
pub const ANY_DEPTH: &str = "\u{FDD3}";
/// A glob that takes in one of these is a sweep over everything, not a way to name a file.
const ORDINARY_NAMES: [&str; 4] = ["readme.md", "index.test.ts", "src", "tests"];
/// What is put for a pattern's `*` to get typical names that it covers.
const TYPICAL_FILLINGS: [&str; 3] = ["local", "production", ".env"];
/// A pattern that holds one of these is not a plain relative path.
const UNUSABLE_NAMES: [&str; 5] = ["", ".", "..", "~", "**"];

/// Whether the text holds a wildcard.
pub fn is_glob(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Matches `*`, `?` and `[…]`. A `*` spans slashes.
pub fn matches(glob: &str, text: &str) -> bool {
    let (mut glob, mut text) = (glob, text);
    let mut retry: Option<(&str, &str)> = None;
    loop {
        if let Some(rest) = glob.strip_prefix('*') {
            glob = rest;
            retry = Some((glob, text));
            continue;
        }
        let mut chars = text.chars();
        let Some(next) = chars.next() else {
            return glob.is_empty();
        };
        if let Some(rest) = match_one(glob, next) {
            (glob, text) = (rest, chars.as_str());
        } else if let Some((after_star, tried)) = retry {
            let mut later = tried.chars();
            later.next();
            (glob, text) = (after_star, later.as_str());
            retry = Some((glob, text));
        } else {
            return false;
        }
    }
}

/// The rest of `glob` if its first element matches `c`.
fn match_one(glob: &str, c: char) -> Option<&str> {
    let Some((class, rest)) = glob.strip_prefix('[').and_then(|open| open.split_once(']')) else {
        return glob.strip_prefix([c, '?']);
    };
    let members: Vec<char> = class.trim_start_matches(['!', '^']).chars().collect();
    let mut ranges = members.windows(3).filter(|range| range[1] == '-');
    let listed = members.contains(&c) || ranges.any(|range| (range[0]..=range[2]).contains(&c));
    (listed != class.starts_with(['!', '^'])).then_some(rest)
}

/// A file or folder at any depth, such as `schema.prisma` or `db/migrations/`. Ignores case, as
/// macOS does.
#[derive(Clone)]
pub struct PathPattern {
    components: Vec<String>,
    is_folder: bool,
}

impl FromStr for PathPattern {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_lowercase();
        let bare = text.trim_start_matches("./").trim_start_matches("**/");
        let bare = bare.trim_end_matches("/**").trim_end_matches('/');
        let components: Vec<_> = bare.split('/').map(str::to_owned).collect();
        let is_unusable = components
            .iter()
            .any(|name| UNUSABLE_NAMES.contains(&name.as_str()));
        if is_unusable || text.contains([',', '{', '!']) {
            return Err(
                "give one relative path such as `db/migrations/` or `*.pem`, \
                and repeat the flag for more",
            );
        }
        Ok(Self {
            components,
            is_folder: text.ends_with('/') || text.ends_with("/**"),
        })
    }
}

impl PathPattern {
    /// Whether it matches a path, given as lower-case names.
    pub fn covers(&self, path: &[String]) -> bool {
        self.aligns(path, matches)
    }

    /// Whether a path with wildcards is aimed at a typical file that it covers, as `.e*` is at
    /// `.env` and `*` is not.
    pub fn is_aimed_at_by(&self, path: &[String]) -> bool {
        self.aligns(path, is_aimed_at)
    }

    fn aligns(&self, path: &[String], same: impl Fn(&str, &str) -> bool) -> bool {
        let windows = path.windows(self.components.len()).rev();
        let mut candidates = windows.take(if self.is_folder { usize::MAX } else { 1 });
        candidates.any(|names| {
            let mut pairs = self.components.iter().zip(names);
            pairs.all(|(own, given)| same(own, given))
        })
    }
}

/// Whether the glob `given` singles out a typical name that the glob `own` covers.
fn is_aimed_at(own: &str, given: &str) -> bool {
    // An unknown start, as in `$stage.env`, is more likely a name than nothing.
    if given.starts_with(UNKNOWN) {
        return false;
    }
    let given = given.replace(UNKNOWN, "*");
    let mut typical = TYPICAL_FILLINGS
        .iter()
        .map(|filling| own.replace('*', filling));
    let mut ordinary = ORDINARY_NAMES.iter().filter(|name| **name != own);
    typical.any(|name| matches(&given, &name)) && !ordinary.any(|name| matches(&given, name))
}
