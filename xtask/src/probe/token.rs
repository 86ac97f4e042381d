//! The [`Token`]s of one line of code: its strings and regexes, its names, and the marks between.

/// A piece of a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Token {
    /// A string, regex or pattern, without its quotes.
    Text(String),
    /// An identifier, keyword or number.
    Name(String),
    /// Any other character but white space.
    Mark(char),
}

/// The tokens of one line in a language that quotes its strings.
pub fn code_tokens(code: &str) -> Vec<Token> {
    let (mut tokens, mut rest) = (Vec::new(), code);
    while let Some(c) = rest.chars().next() {
        let mut taken = c.len_utf8();
        if rest.starts_with("// ") || rest.starts_with("# ") {
            break;
        } else if let Some((length, text)) = string_at(rest).or_else(|| regex_at(rest, &tokens)) {
            taken = length;
            push_text(&mut tokens, text);
        } else if c.is_alphanumeric() || c == '_' {
            let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_');
            taken = end.unwrap_or(rest.len());
            tokens.push(Token::Name(rest[..taken].into()));
        } else if !c.is_whitespace() {
            tokens.push(Token::Mark(c));
        }
        rest = &rest[taken..];
    }
    tokens
}

/// Adds a literal. If it is itself a program, such as one for jq, its own literals follow.
pub fn push_text(tokens: &mut Vec<Token>, text: String) {
    let is_program = ["(\"", "('", "== \"", "in ["]
        .iter()
        .any(|it| text.contains(it));
    let inner = if is_program {
        code_tokens(&text)
    } else {
        Vec::new()
    };
    tokens.push(Token::Text(text));
    tokens.extend(inner);
}

/// The length and the value of the string that `code` starts with.
fn string_at(code: &str) -> Option<(usize, String)> {
    const PREFIXES: [&str; 9] = ["r#", "rf", "fr", "rb", "br", "r", "f", "b", ""];
    const QUOTES: [&str; 5] = ["\"\"\"", "'''", "\"", "'", "`"];
    let (prefix, quote) = PREFIXES.into_iter().find_map(|prefix| {
        let rest = code.strip_prefix(prefix)?;
        Some((prefix, QUOTES.into_iter().find(|it| rest.starts_with(it))?))
    })?;
    let closing = if prefix == "r#" { "\"#" } else { quote };
    let is_raw = prefix.contains('r') || quote == "`";
    let start = prefix.len() + quote.len();
    let (mut text, mut chars) = (String::new(), code[start..].char_indices());
    while let Some((at, c)) = chars.next() {
        if code[start + at..].starts_with(closing) {
            return Some((start + at + closing.len(), text));
        }
        match (c, if c == '\\' { chars.next() } else { None }) {
            (_, Some((_, next @ ('\\' | '"' | '\'')))) if !is_raw => text.push(next),
            (_, Some((_, next))) => text.extend([c, next]),
            _ => text.push(c),
        }
    }
    None
}

/// The length and the pattern of the `/regex/` that `code` starts with, where no division can stand.
fn regex_at(code: &str, before: &[Token]) -> Option<(usize, String)> {
    let may_start = match before.last() {
        None => true,
        Some(Token::Mark(mark)) => "(,=:[!&|?{;>~".contains(*mark),
        Some(Token::Name(name)) => ["return", "when", "if", "unless", "m", "qr"].contains(&&**name),
        Some(Token::Text(_)) => false,
    };
    let body = code.strip_prefix('/').filter(|_| may_start)?;
    let (mut in_class, mut chars) = (false, body.char_indices());
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '[' | ']' => in_class = c == '[',
            '/' if !in_class => {
                let flags = body[at + 1..].chars().take_while(char::is_ascii_lowercase);
                return (at > 0).then(|| (at + 2 + flags.count(), body[..at].into()));
            }
            _ => {}
        }
    }
    None
}
