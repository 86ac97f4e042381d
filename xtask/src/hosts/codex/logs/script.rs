//! Finds the tool calls in a script of code mode, without running it.
//!
//! Models write `await tools.exec_command({cmd: "ls"})`. Only literal arguments are understood, and
//! constants that were set to a literal before. Any other argument leaves the input unknown.

use std::collections::HashMap;

use serde_json::Value;

use crate::json::Object;

/// The deepest nesting of a literal that is read.
const MAX_DEPTH: usize = 32;
/// The most calls and constants of one script that keep their values.
const MAX_VALUES: usize = 256;

/// One `tools.NAME(…)` in a script.
#[derive(Debug, PartialEq)]
pub struct ScriptCall<'a> {
    pub name: &'a str,
    /// None where the script computes it.
    pub input: Option<Value>,
}

/// The calls in the order in which they are written.
pub fn calls(source: &str) -> Vec<ScriptCall<'_>> {
    let mut scanner = Scanner {
        rest: source,
        constants: HashMap::new(),
    };
    let mut calls = Vec::new();
    while let Some(next) = scanner.peek() {
        let has_room = calls.len() + scanner.constants.len() < MAX_VALUES;
        match scanner.word() {
            "tools" if scanner.eat(".") => {
                let name = scanner.word();
                if scanner.eat("(") {
                    let input = has_room.then(|| scanner.argument()).flatten();
                    calls.push(ScriptCall { name, input });
                }
            }
            "const" if has_room => scanner.constant(),
            "" if "\"'`".contains(next) => drop(scanner.string()),
            "" => scanner.rest = &scanner.rest[next.len_utf8()..],
            _ => {}
        }
    }
    calls
}

struct Scanner<'a> {
    rest: &'a str,
    constants: HashMap<&'a str, Value>,
}

impl<'a> Scanner<'a> {
    /// The next character, after blanks and comments.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => return self.rest.chars().next(),
            };
            self.rest = self.rest.split_once(end).map_or("", |(_, after)| after);
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek();
        let after = self.rest.strip_prefix(token);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// A name or a number; empty if neither comes next.
    fn word(&mut self) -> &'a str {
        self.peek();
        let after = self
            .rest
            .trim_start_matches(|c: char| c.is_alphanumeric() || "_$".contains(c));
        let word = &self.rest[..self.rest.len() - after.len()];
        self.rest = after;
        word
    }

    /// A literal that is all of a call's first argument.
    fn argument(&mut self) -> Option<Value> {
        let value = self.literal(0)?;
        matches!(self.peek()?, ')' | ',').then_some(value)
    }

    /// Remembers `NAME = literal`.
    fn constant(&mut self) {
        let name = self.word();
        self.constants.remove(name);
        if self.eat("=")
            && let Some(value) = self.literal(0)
            && self
                .peek()
                .is_none_or(|next| next == ';' || next.is_alphabetic())
        {
            self.constants.insert(name, value);
        }
    }

    fn literal(&mut self, depth: usize) -> Option<Value> {
        match self.peek().filter(|_| depth < MAX_DEPTH)? {
            '"' | '\'' | '`' => self.string().map(Value::from),
            '{' => self.object(depth).map(Value::from),
            '[' => self.list(depth).map(Value::from),
            _ if self.rest.starts_with("tools.") => None,
            _ => {
                let word = self.word();
                // Only a text is copied, since lists of lists could double with each constant.
                let constant = self
                    .constants
                    .get(word)
                    .filter(|it| depth <= 1 && (depth == 0 || it.is_string()));
                constant.cloned().or_else(|| word.parse().ok())
            }
        }
    }

    fn list(&mut self, depth: usize) -> Option<Vec<Value>> {
        self.eat("[");
        let mut list = Vec::new();
        while !self.eat("]") {
            list.push(self.literal(depth + 2)?);
            (self.eat(",") || self.peek()? == ']').then_some(())?;
        }
        Some(list)
    }

    fn object(&mut self, depth: usize) -> Option<Object> {
        self.eat("{");
        let mut object = Object::new();
        while !self.eat("}") {
            let key = match self.peek()? {
                '"' | '\'' => self.string()?,
                _ => self.word().to_owned(),
            };
            let value = match self.eat(":") {
                true => self.literal(depth + 1)?,
                false => self
                    .constants
                    .get(key.as_str())
                    .filter(|it| it.is_string())?
                    .clone(),
            };
            object.insert(key, value);
            (self.eat(",") || self.peek()? == '}').then_some(())?;
        }
        Some(object)
    }

    /// Moves past a string. None for a template with a substitution.
    fn string(&mut self) -> Option<String> {
        let (quote, body) = self.rest.split_at(1);
        let (mut chars, mut is_computed) = (body.char_indices(), false);
        self.rest = "";
        while let Some((at, c)) = chars.next() {
            match c {
                '\\' => _ = chars.next(),
                '$' => is_computed |= quote == "`" && body[at..].starts_with("${"),
                _ if quote.starts_with(c) => {
                    self.rest = &body[at + 1..];
                    return (!is_computed).then(|| unescape(&body[..at]));
                }
                // What looked like a quote was part of a regex.
                '\n' if quote != "`" => {
                    self.rest = &body[at..];
                    return None;
                }
                _ => {}
            }
        }
        None
    }
}

/// JavaScript's escapes are JSON's, but that any other character stands for itself.
fn unescape(body: &str) -> String {
    let (mut json, mut chars) = (String::from('"'), body.chars());
    while let Some(c) = chars.next() {
        match (c, if c == '\\' { chars.next() } else { None }) {
            (_, Some(escaped @ ('b' | 'f' | 'n' | 'r' | 't' | 'u'))) => {
                json.extend(['\\', escaped])
            }
            (_, Some('x')) => json += "\\u00",
            (_, Some('\n')) => {}
            (_, Some(plain)) | (plain, None) if plain < ' ' || "\"\\".contains(plain) => {
                json += &format!("\\u{:04x}", u32::from(plain))
            }
            (_, Some(plain)) | (plain, None) => json.push(plain),
        }
    }
    serde_json::from_str(&(json + "\"")).unwrap_or_else(|_| body.to_owned())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case(r#"text(await tools.a({"cmd": "ls \"é\"\n", "n": 1}));"#, json!([{"cmd": "ls \"é\"\n", "n": 1}]))]
    #[case(r"const r = await tools.a({cmd: 'it\'s', tty: true,}); tools.a([`a\$`])", json!([{"cmd": "it's", "tty": true}, ["a$"]]))]
    #[case("const cmd = `a\nb`;\nawait tools.a({cmd}); await tools.a(cmd)", json!([{"cmd": "a\nb"}, "a\nb"]))]
    #[case("// tools.a(1)\ntext('tools.a(2)'); /* tools.a(3) */", json!([]))]
    #[case("tools.a({cmd: `rm ${x}`}); tools.a('a' + b); const c = 'a' + b; tools.a(c)", json!([null, null, null]))]
    #[case("tools.a({cmd: 'cut", json!([null]))]
    fn only_literal_arguments_are_read(#[case] source: &str, #[case] expected: Value) {
        let inputs = calls(source).into_iter().map(|call| call.input);
        assert_eq!(Value::from_iter(inputs), expected);
    }
}
