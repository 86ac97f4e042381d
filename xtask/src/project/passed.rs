//! Keeps the values of `pass_env` out of snapshots and reports.
//!
//! Such a variable often holds a token, and a hook that fails is apt to print it. [`PassedValues`]
//! replaces each by the variable's name, as in `{{env.GH_TOKEN}}`.

use std::cmp::Reverse;

use super::Config;
use crate::text;

/// A name with one of these in it holds a secret, however plain its value looks.
const SECRET_WORDS: [&str; 7] = [
    "AUTH",
    "CREDENTIAL",
    "KEY",
    "PASS",
    "PWD",
    "SECRET",
    "TOKEN",
];
/// Shorter text turns up by chance: for a secret's name, for any other, and for a plain word.
const SHORTEST_SECRET: usize = 4;
const SHORTEST_OTHER: usize = 8;
const SHORTEST_WORD: usize = 16;

/// One way in which a value may be printed, and what is shown in its place.
#[derive(Debug)]
struct Spelling {
    text: String,
    shown: String,
}

/// The values that hooks inherit from the real environment.
#[derive(Debug)]
pub struct PassedValues {
    /// The longest come first, since one value may hold another.
    spellings: Vec<Spelling>,
}

impl PassedValues {
    /// Those that the config passes on from this process.
    pub fn of(config: &Config) -> Self {
        let mut spellings = Vec::new();
        for name in &config.pass_env {
            let value = std::env::var_os(name).unwrap_or_default();
            spellings.extend(spellings_of(name, &value.to_string_lossy(), config));
        }
        spellings.sort_by_key(|spelling| Reverse(spelling.text.len()));
        Self { spellings }
    }

    pub fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    /// Replaces every value in the text, also one whose end was cut off in a quotation.
    pub fn hide(&self, text: &mut String) {
        for spelling in &self.spellings {
            text::replace(text, &spelling.text, &spelling.shown);
        }
        if text.contains('…') {
            *text = (text.split_inclusive('…').map(|part| self.hide_cut(part))).collect();
        }
    }

    /// Cuts output down to at most `length` bytes, and never within a value, which would then no
    /// longer be found.
    pub fn truncate(&self, output: &mut Vec<u8>, length: usize) {
        let mut end = length.min(output.len());
        for value in self.spellings.iter().map(|it| it.text.as_bytes()) {
            let mut starts = (end + 1).saturating_sub(value.len())..end;
            end = (starts.find(|start| output[*start..].starts_with(value))).unwrap_or(end);
        }
        output.truncate(end);
    }

    fn hide_cut(&self, part: &str) -> String {
        let Some(whole) = part.strip_suffix('…') else {
            return part.into();
        };
        for Spelling { text, shown } in &self.spellings {
            let starts = (SHORTEST_OTHER..text.len())
                .rev()
                .flat_map(|end| text.get(..end));
            if let Some(before) = starts.flat_map(|start| whole.strip_suffix(start)).next() {
                return format!("{before}{shown}…");
            }
        }
        part.into()
    }
}

/// Each line of the value: as it is, as in JSON, and as in a URL.
fn spellings_of(name: &str, value: &str, config: &Config) -> Vec<Spelling> {
    let mut spellings = Vec::new();
    for line in value
        .lines()
        .map(str::trim)
        .filter(|it| is_telling(name, it))
    {
        // Where `redact` names the value already, snapshots hold that name.
        let mut shown = line.to_owned();
        config.redact.iter().for_each(|it| it.apply(&mut shown));
        if !config.redact.iter().any(|it| it.replacement == shown) {
            shown = format!("{{{{env.{name}}}}}");
        }
        // Hiding must not go on to hide a part of its own result.
        if shown.contains(line) {
            continue;
        }
        let json = serde_json::Value::from(line).to_string();
        let mut texts = vec![
            line.into(),
            json[1..json.len() - 1].into(),
            url_encoded(line),
        ];
        texts.dedup();
        spellings.extend(texts.into_iter().map(|text| Spelling {
            text,
            shown: shown.clone(),
        }));
    }
    spellings
}

/// Whether this text in an output must have come from the variable. `true` or `production` need not.
fn is_telling(name: &str, text: &str) -> bool {
    let name = name.to_uppercase();
    let is_flag = ["true", "false"].contains(&text.to_lowercase().as_str());
    let shortest = if SECRET_WORDS.iter().any(|word| name.contains(word)) && !is_flag {
        SHORTEST_SECRET
    } else if text.chars().all(char::is_lowercase) {
        SHORTEST_WORD
    } else {
        SHORTEST_OTHER
    };
    text.len() >= shortest
}

fn url_encoded(text: &str) -> String {
    let bytes = text.bytes().map(|byte| match byte {
        b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    bytes.collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("GH", "ghp_0123456789", "bad ghp_0123456789!", "bad {{env.GH}}!")]
    #[case("DB_PASS", "tiger", "as scott/tiger", "as scott/{{env.DB_PASS}}")]
    #[case("V", "a\"b c/1234", r#"{"v":"a\"b c/1234"}"#, r#"{"v":"{{env.V}}"}"#)]
    #[case("V", "a\"b c/1234", "?v=a%22b%20c%2F1234", "?v={{env.V}}")]
    #[case(
        "PEM",
        "AAAA1111\nBBBB2222\n",
        r"AAAA1111\nBBBB2222",
        r"{{env.PEM}}\n{{env.PEM}}"
    )]
    #[case("GH", "ghp_0123456789", "\"bad ghp_01234…\"", "\"bad {{env.GH}}…\"")]
    #[case("STAGE", "production", "not in production", "not in production")]
    #[case("USE_AUTH", "true", "continue: true", "continue: true")]
    fn a_value_becomes_its_name(
        #[case] name: &str,
        #[case] value: &str,
        #[case] text: &str,
        #[case] expected: &str,
    ) {
        let spellings = spellings_of(name, value, &Config::default());
        let mut text = text.to_owned();
        PassedValues { spellings }.hide(&mut text);
        assert_eq!(text, expected);
    }

    #[rstest]
    #[case(3, "as ")]
    #[case(4, "as ")]
    #[case(7, "as ")]
    #[case(8, "as tiger")]
    #[case(9, "as tiger!")]
    #[case(99, "as tiger!")]
    fn a_cut_leaves_a_value_whole_or_not_at_all(#[case] length: usize, #[case] expected: &str) {
        let spellings = spellings_of("DB_PASS", "tiger", &Config::default());
        let mut output = b"as tiger!".to_vec();
        PassedValues { spellings }.truncate(&mut output, length);
        assert_eq!(output, expected.as_bytes());
    }
}
