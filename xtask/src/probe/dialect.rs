//! Turns the pattern languages that guards are written in into the syntax of the regex crate:
//! Perl-style and extended regexes, grep's basic ones, and globs.
//!
//! The result is only ever sampled, so it need not match the same texts. A look-ahead, for one,
//! becomes a plain group.

use std::sync::LazyLock;

use regex::Regex;

/// What only a regex would hold.
static REGEX_SIGN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\\|^]|\$$|\.[*+?]|[\])][*+?{]|\[.+\]|\(\?|[\w ][+?]")
        .expect("the pattern is valid")
});
/// The start of a group that is more than a bracket: its flags, its name, or which way it looks.
static GROUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\(\?(?:<?[=!]|>|P?<\w+>|[a-zA-Z-]*[:)])").expect("the pattern is valid")
});
static COUNT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\{\d+(,\d*)?\}").expect("the pattern is valid"));

/// The literal as a regex, once for each language that it may be in, the likeliest first.
pub fn readings(literal: &str) -> Vec<String> {
    let mut readings = Vec::new();
    let is_glob = literal.contains('*') && !literal.contains(['\\', '^'])
        || literal.contains('{') && literal.contains(',') && !literal.contains(['\\', '[']);
    let starts_as_glob = literal.starts_with('*') || literal.contains("**");
    if literal.contains(r"\|") || literal.contains(r"\(") && literal.contains(r"\)") {
        readings.push(from_extended(&from_basic(literal)));
    }
    if REGEX_SIGN.is_match(literal) && !starts_as_glob {
        // Brackets that are not escaped speak against the basic syntax.
        let is_likelier =
            literal.replace(r"\(", "").contains(['(', '[']) || literal.contains(r"\s");
        let at = if is_likelier { 0 } else { readings.len() };
        readings.insert(at, from_extended(literal));
    }
    if is_glob {
        readings.push(from_glob(literal));
    }
    readings
}

/// Whether a guard may look for the literal as it stands, although it can be read as a pattern.
pub fn may_be_plain(literal: &str) -> bool {
    let is_list = literal.contains('|') && !literal.contains(" |") && !literal.contains(":|");
    let is_glob = literal.starts_with('*') || literal.ends_with('*') && !literal.contains(' ');
    !(is_list || is_glob || literal.contains(['\\', '^', '[']) || literal.contains(".*"))
}

/// In a basic regex, these are operators only after a backslash.
fn from_basic(pattern: &str) -> String {
    const SWAPPED: [char; 7] = ['(', ')', '|', '{', '}', '+', '?'];
    let (mut extended, mut chars) = (String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some(next) if SWAPPED.contains(&next) => extended.push(next),
                next => extended.extend(['\\'].into_iter().chain(next)),
            },
            _ if SWAPPED.contains(&c) => extended.extend(['\\', c]),
            _ => extended.push(c),
        }
    }
    extended
}

fn from_extended(pattern: &str) -> String {
    let (mut regex, mut rest) = (String::new(), pattern);
    // What closes each open group. One that must not match is made optional, so that it is sampled.
    let mut closers: Vec<&str> = Vec::new();
    while let Some(c) = rest.chars().next() {
        let mut taken = c.len_utf8();
        match c {
            '\\' => {
                let next = rest[1..].chars().next();
                taken += next.map_or(0, char::len_utf8);
                regex += &escaped(next.unwrap_or('\\'));
            }
            '[' => taken = copy_class(rest, &mut regex),
            '(' => {
                let start = GROUP.find(rest).map_or("(", |found| found.as_str());
                taken = start.len();
                if !start.ends_with(')') {
                    regex += "(?:";
                    closers.push(if start.ends_with('!') { ")?" } else { ")" });
                }
            }
            ')' => regex += closers.pop().unwrap_or(r"\)"),
            '{' if !COUNT.is_match(rest) => regex += r"\{",
            _ => regex.push(c),
        }
        rest = &rest[taken..];
    }
    regex.extend(closers);
    regex
}

/// What a backslash and this character become.
fn escaped(c: char) -> String {
    match c {
        's' | 'S' | 'd' | 'D' | 'w' | 'W' | 'n' | 'r' | 't' | 'x' => format!("\\{c}"),
        'h' => " ".into(),
        // Anchors and back-references.
        '<' | '>' => String::new(),
        _ if c.is_ascii_alphanumeric() => String::new(),
        _ => regex_syntax::escape(&c.to_string()),
    }
}

/// Copies the class at the start of `text`, and gives its length.
fn copy_class(text: &str, regex: &mut String) -> usize {
    let negated = text.starts_with("[^");
    let first = 1 + usize::from(negated);
    let (mut class, mut at) = (String::from(&text[..first]), first);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut taken = c.len_utf8();
        match (c, rest[taken..].chars().next()) {
            (']', _) if at > first => {
                *regex += &(class + "]");
                return at + 1;
            }
            ('[', Some(':')) if rest.contains(":]") => {
                taken = rest.find(":]").unwrap_or_default() + 2;
                class += &rest[..taken];
            }
            ('\\', Some(next)) => {
                taken += next.len_utf8();
                class += &escaped(next);
            }
            ('[' | ']' | '&' | '~', _) => class.extend(['\\', c]),
            _ if c.is_ascii() => class.push(c),
            _ => {}
        }
        at += taken;
    }
    *regex += r"\[";
    1
}

fn from_glob(glob: &str) -> String {
    let (mut regex, mut rest, mut braces) = (String::new(), glob, 0);
    while let Some(c) = rest.chars().next() {
        let mut taken = c.len_utf8();
        match c {
            '*' if rest.starts_with("**/") => {
                taken = 3;
                regex += "(?:sub/)?";
            }
            '*' if rest.starts_with("**") => {
                taken = 2;
                regex += "(?:sub/)?.*";
            }
            '*' => regex += ".*",
            '?' => regex.push('x'),
            '[' => taken = copy_class(&rest.replacen("[!", "[^", 1), &mut regex),
            '{' => {
                braces += 1;
                regex += "(?:";
            }
            ',' if braces > 0 => regex.push('|'),
            '}' if braces > 0 => {
                braces -= 1;
                regex.push(')');
            }
            '|' if !glob.contains(" |") => regex.push('|'),
            _ => regex += &regex_syntax::escape(&c.to_string()),
        }
        rest = &rest[taken..];
    }
    regex
}
