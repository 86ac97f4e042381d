//! Splits a guard's file into [`Line`]s of [`Token`]s: its literals, its names and the marks between.
//!
//! No language is parsed. Each line is read by itself, so a stray quote spoils one line at most, and
//! a script inside another (a heredoc, `python -c`) is read like the rest. A wrong guess only makes
//! a probe that nothing objects to.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::scan_shell;
use super::token::{Token, code_tokens};

/// Longer lines are generated or minified, and are cut.
const MAX_LINE: usize = 20_000;

static HEREDOC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:^|[^<])<<[-~]?\s*['"]?([A-Za-z_]\w*)"#).expect("the pattern is valid")
});
/// `key: value` or `key = value`, perhaps as an item of a list.
static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[-*]\s+)?(?:([\w.-]+)\s*(?::(?:\s+|$)|=\s*))?(.*)$")
        .expect("the pattern is valid")
});

/// How a file's literals are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Bare words count too, in `case` patterns, tests and lists.
    Shell,
    /// Quoted strings and `/regexes/`.
    Code,
    /// Lists and settings, where a whole line or value may be a pattern.
    Data,
}

impl Syntax {
    /// Tells by the shebang, or else by the file's name.
    pub fn of(name: &Path, text: &str) -> Self {
        if let Some(shebang) = text.lines().next().filter(|line| line.starts_with("#!/")) {
            let is_shell = shebang
                .split([' ', '/'])
                .any(|it| it.trim().ends_with("sh"));
            return if is_shell { Self::Shell } else { Self::Code };
        }
        match name.extension().and_then(|end| end.to_str()) {
            Some("sh" | "bash" | "zsh") => Self::Shell,
            Some(
                "py" | "js" | "mjs" | "cjs" | "ts" | "mts" | "cts" | "rb" | "pl" | "pm" | "php"
                | "lua" | "jq" | "awk" | "ps1" | "rs" | "go" | "c" | "h" | "cc" | "cpp" | "hpp"
                | "zig" | "swift" | "java" | "kt" | "cs" | "json" | "jsonc" | "rego",
            ) => Self::Code,
            _ => Self::Data,
        }
    }
}

/// A line that is neither empty nor a comment.
#[derive(Debug)]
pub struct Line {
    /// From 1.
    pub number: usize,
    pub indent: usize,
    pub tokens: Vec<Token>,
}

impl Line {
    /// Its literals.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter_map(|token| match token {
            Token::Text(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// Its identifiers, keywords and numbers.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter_map(|token| match token {
            Token::Name(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Whether one of its names is among these.
    pub fn has_any(&self, names: &[&str]) -> bool {
        self.names().any(|name| names.contains(&name))
    }
}

/// The lines of a file.
pub fn lines(text: &str, syntax: Syntax) -> Vec<Line> {
    let raw: Vec<&str> = text.trim_start_matches('\u{feff}').lines().collect();
    let mut lines: Vec<Line> = Vec::new();
    let mut shell = scan_shell::Scanner::default();
    // Up to this index, the lines are inside a heredoc or a string of several lines.
    let mut block_end = 0;
    for (index, whole) in raw.iter().enumerate() {
        let code = whole[..whole.floor_char_boundary(MAX_LINE)].trim();
        if code.is_empty() || is_comment(code, syntax) {
            continue;
        }
        let in_block = index < block_end;
        let mut tokens = match syntax {
            _ if in_block => listed_tokens(code),
            Syntax::Shell => shell.tokens(code),
            Syntax::Code => code_tokens(code),
            Syntax::Data => data_tokens(code),
        };
        if index > block_end || block_end == 0 {
            let block = block_after(code, &raw[index + 1..]);
            if !block.is_empty() {
                block_end = index + 1 + block.len();
                tokens.extend(verbose_regex(code, block).map(Token::Text));
            }
        }
        lines.push(Line {
            number: index + 1,
            indent: whole.len() - whole.trim_start().len() + usize::from(in_block),
            tokens,
        });
    }
    if syntax == Syntax::Code {
        join_pieces(&mut lines);
    }
    lines
}

fn is_comment(code: &str, syntax: Syntax) -> bool {
    let is_directive = ["#include", "#define", "#["]
        .iter()
        .any(|it| code.starts_with(it));
    let in_c_style = ["//", "/*", "* ", "*/"]
        .iter()
        .any(|it| code.starts_with(it));
    code.starts_with('#') && !is_directive || syntax == Syntax::Code && in_c_style
}

/// The lines of the heredoc or triple-quoted value that this line opens.
fn block_after<'a>(code: &str, following: &'a [&'a str]) -> &'a [&'a str] {
    let triple = ["\"\"\"", "'''"]
        .into_iter()
        .find(|quotes| code.matches(quotes).count() == 1 && !code.starts_with(quotes));
    let end = match (triple, HEREDOC.captures(code)) {
        (Some(quotes), _) => following.iter().position(|line| line.contains(quotes)),
        (_, Some(found)) => following.iter().position(|line| line.trim() == &found[1]),
        _ => None,
    };
    &following[..end.unwrap_or(0)]
}

/// A raw string of several lines as one regex, without its white space and comments.
fn verbose_regex(opening: &str, block: &[&str]) -> Option<String> {
    let is_raw = opening.contains("r\"\"\"") || opening.contains("r'''");
    let bare = block.iter().flat_map(|line| line.split(" #").next());
    is_raw.then(|| bare.flat_map(str::split_whitespace).collect())
}

/// A line of a block is either code, or one entry of a list.
fn listed_tokens(code: &str) -> Vec<Token> {
    let tokens = code_tokens(code);
    match tokens.iter().any(|token| matches!(token, Token::Text(_))) {
        true => tokens,
        false => vec![Token::Text(code.into())],
    }
}

fn data_tokens(code: &str) -> Vec<Token> {
    let Some(entry) = ENTRY.captures(code) else {
        return Vec::new();
    };
    let value = entry[2].split(" #").next().unwrap_or_default().trim();
    let mut tokens = Vec::new();
    if let Some(key) = entry.get(1).map(|key| key.as_str().to_owned()) {
        if value.is_empty() || value.starts_with('[') {
            tokens.extend([Token::Text(key), Token::Mark(':')]);
        } else {
            tokens.extend([Token::Name(key), Token::Mark('=')]);
        }
    }
    let list = value.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    if value.starts_with(['"', '\'', '{']) || list.is_some_and(|it| it.contains(['"', '\''])) {
        tokens.extend(code_tokens(value));
    } else if let Some(list) = list.filter(|_| !tokens.is_empty()) {
        tokens.extend(list.split(',').map(|item| Token::Text(item.trim().into())));
    } else if value.len() > 1 {
        tokens.push(Token::Text(value.into()));
        // In a list of patterns, what looks like a key is the start of one.
        tokens.extend(
            (entry.get(1).is_some() && code.contains('=')).then(|| Token::Text(code.into())),
        );
        // A table's first column, with a reason beside it.
        let column = ["\t", " | ", "::", " => "]
            .iter()
            .find_map(|it| value.split_once(it));
        tokens.extend(column.map(|(first, _)| Token::Text(first.trim().into())));
    }
    tokens
}

/// Joins a string that is written in pieces, one a line, into the line of its first piece.
fn join_pieces(lines: &mut [Line]) {
    for index in (1..lines.len()).rev() {
        let mut tokens = lines[index].tokens.iter();
        let Some(Token::Text(piece)) = tokens.find(|it| **it != Token::Mark('+')).cloned() else {
            continue;
        };
        let mut above = lines[index - 1].tokens.iter_mut().rev();
        if let Some(Token::Text(start)) = above.find(|it| **it != Token::Mark('+')) {
            *start += &piece;
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Syntax::{self, Code, Data, Shell};

    #[rstest]
    #[case(Code, r#"re.search(r"\brm\b", c) or "a\\s" in c  # don't"#, &[r"\brm\b", r"a\s"])]
    #[case(Code, r"if (/a[/]b/i.test(c)) n = n / 2 / 3;", &["a[/]b"])]
    #[case(Code, "P = (r'a|'\n  r'b')", &["a|b", "b"])]
    #[case(Shell, r#"case $c in *"push -f"*|rm\ *) exit 2;; esac"#, &["*push -f*", "rm *"])]
    #[case(Shell, r"[[ $c =~ ^git\ (a|b) && $b == main ]]", &[r"^git\ (a|b)", "main"])]
    #[case(Shell, r#"x="$(echo "$c" | grep -w -e sudo)""#, &["sudo"])]
    #[case(Shell, "LIST=(\n  one 'two three'\n)\nls four", &["one", "two three"])]
    #[case(Shell, "x=$(git branch --show-current)", &[])]
    #[case(Shell, "for b in main master; do :; done", &["main", "master"])]
    #[case(Data, "\u{feff}# no\r\nblock:\r\n  - rm -rf\r\n  - pattern: 'a b'\r\n", &["block", "rm -rf", "a b"])]
    fn literals_are_found(#[case] syntax: Syntax, #[case] text: &str, #[case] wanted: &[&str]) {
        let lines = super::lines(text, syntax);
        let found: Vec<&str> = lines.iter().flat_map(super::Line::texts).collect();
        assert_eq!(found, wanted);
    }

    proptest::proptest! {
        #[test]
        fn any_text_is_scanned(text in r#"[ar é\n"'`/\\$(){}\[\]|=~<#;*]{0,40}"#) {
            for syntax in [Shell, Code, Data] {
                proptest::prop_assert!(super::lines(&text, syntax).len() <= text.lines().count());
            }
        }
    }
}
