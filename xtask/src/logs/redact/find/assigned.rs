//! Values that are given to a telling name, in any language.
//!
//! Each name with a [`Hint`] is followed through the [`Link`] after it to a value. The link and
//! the hint together set how much that value must look like a secret.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::literal::{self, Literal, Quotes};
use super::scan::{line_before, regex};
use super::{Hint, Look, look, names};

/// What joins a name to its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Link {
    /// `NAME=value`, `${NAME:-value}` or `<name>value`, where a bare word is text.
    Tight,
    /// `name = value` or `name: value`, where a bare word may be code.
    Spaced,
    /// `name:value`, which is also how refs, images and hosts are written.
    Colon,
    /// A `value` field after a field that holds the name.
    Pair,
    /// `"NAME", "value"` or `setName("value")`.
    Argument,
    /// `name == "value"`.
    Comparison,
    /// `env.NAME || "value"`.
    Fallback,
    /// `--name value`, `PASSWORD 'value'` or "the password is value".
    Space,
}

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let stems = names::STEMS;
    regex(&format!(
        "[A-Za-z0-9_.-]*(?i-u:{stems})(?:[A-Za-z0-9_]|[.-][A-Za-z0-9_])*"
    ))
});

/// Each pattern starts at the end of a name, and ends where a value would start.
static LINKS: LazyLock<Vec<(Link, Regex)>> = LazyLock::new(|| {
    let (close, blank) = (r#"(?:\\*["'`])?\]?"#, r"[ \t]");
    let next_line = r"(?:\r?\n[ \t]+)?";
    let annotation = r"(?:\??: *[&A-Za-z][A-Za-z0-9_&'<>\[\]|.? ]{0,40}?| \{ get; set; \}| (?:string|\[\]byte)|\[[0-9]*\])";
    let value_field =
        r#"(?i-u:(?:parameter|secret-)?(?:value|default|string))\\*["']?(?: *[:=] *| +|>)"#;
    [
        (Link::Comparison, format!(r"{close}\)?{blank}*[=!]==?{blank}*")),
        (Link::Spaced, format!(r"{close}{blank}*(?:=>|<-){blank}*")),
        (Link::Tight, r"(?::[-=]|=)(?:\$\{[A-Za-z0-9_]+:?-)?".into()),
        (Link::Tight, r#"="\$\{[A-Za-z0-9_]+:?-"#.into()),
        (Link::Tight, r#""?(?: [A-Za-z]+="[^"\n]*")*>\s*(?:<!\[CDATA\[)?"#.into()),
        (Link::Spaced, format!(r"(?:{close}{annotation}?{blank}+[:?]?=|{close}=){blank}*{next_line}")),
        (Link::Spaced, r":(?: +[|>]-?)? *\r?\n[ \t]+".into()),
        (Link::Spaced, format!(r"{close}\**:\**{blank}+(?:!!str |&[a-z_]+ )?")),
        (Link::Colon, format!("{close}{blank}*:{blank}*")),
        (Link::Pair, format!(r#"(?:\\*["']|</key>)?(?:[\s,{{<\\-]|type *= *string|--type [A-Za-z]+){{1,40}}\\*["']?{value_field}"#)),
        (Link::Argument, r#"(?:\\*["'], *(?:default *[=:] *)?|\()\s{0,40}"#.into()),
        (Link::Fallback, format!(r"{close}\)? *(?:\|\||\?\?|\?:|or |\.unwrap_or\(|\.orElse\()\s{{0,40}}")),
        (Link::Space, format!(r"{close}{blank}+(?:(?:for [A-Za-z0-9@._ -]{{1,30}} )?(?:is|to|was|-):? +|\\\r?\n{blank}*)?")),
    ]
    .into_iter()
    .map(|(link, pattern): (Link, String)| (link, regex(&format!("^(?:{pattern})"))))
    .collect()
});

/// What comes before a name whose next word or argument is surely its value.
static SETTER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?:(?i-u:define|env|get|fetch|setdefault|put|property|variable|default)\(\s*\\*["']|(?:^|[ \t:])(?:ENV|#define|setx|setenv|set(?: +-[a-zA-Z-]+)?|login +\S+) +["']?[A-Za-z0-9_./:-]*)$"#,
    )
});

/// An expression, such as `args.password` or `get_token(`.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"^(?:[(\[{]|[&*!@$]?[A-Za-z_][A-Za-z0-9_]*(?:[(\[<]|!\(|(?:\??\.|::|->)[A-Za-z_][A-Za-z0-9_]*(?:$|[(\[.!?:-])))",
    )
});

/// What Go writes after a field's type, such as `json:"password"`.
static STRUCT_TAG: LazyLock<Regex> = LazyLock::new(|| regex(r#"^[a-z]+:".*"$"#));
static WORDS_TO_QUOTE: LazyLock<Regex> = LazyLock::new(|| regex(r#"^[^"'=$\\\n]+["']"#));
/// A password that is printed in groups, as `abcd efgh ijkl mnop` is.
static GROUPS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[a-zA-Z0-9]{4}(?: [a-zA-Z0-9]{4}){3,}(?:$|\s)"));

/// Programs whose command lines can look like such groups, as `PASSWORD=test make lint test` does.
const RUNNERS: [&str; 6] = [" make ", " just ", " yarn ", " pnpm ", " deno ", " sudo "];

/// What comes before a name that is a file's, as in `ssh -i deploy_key` or `scp server_key`.
const TAKE_FILES: [&str; 4] = [" -i ", "cp ", "mv ", "rsync "];

/// The most of a line, before a name, that is looked at.
const MAX_CONTEXT: usize = 120;

/// The values in a text that a name gives away.
pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut quotes) = (Vec::<Range<usize>>::new(), Quotes::new(text));
    for name in NAME.find_iter(text) {
        if found.last().is_some_and(|last| name.start() < last.end) {
            continue;
        }
        let Some(hint) = names::hint(name.as_str()) else {
            continue;
        };
        let named = Named {
            text,
            name: name.as_str(),
            before: line_before(text, name.start(), MAX_CONTEXT),
            end: name.end(),
            hint,
            within: quotes.open_at(name.start()),
        };
        found.extend(named.secret());
    }
    found
}

/// A telling name, where it stands.
struct Named<'a> {
    text: &'a str,
    name: &'a str,
    /// What precedes it on its line.
    before: &'a str,
    end: usize,
    hint: Hint,
    /// The quote of the string that it is in.
    within: Option<char>,
}

impl Named<'_> {
    fn secret(&self) -> Option<Range<usize>> {
        let rest = &self.text[self.end..];
        LINKS.iter().find_map(|(link, pattern)| {
            let joint = pattern.find(rest)?.as_str();
            let within = self.within.filter(|quote| !joint.contains(*quote));
            let value = literal::read(self.text, self.end + joint.len(), within)?;
            self.is_secret(*link, joint, &value)
                .then(|| self.with_more_words(value.range))
        })
    }

    /// Takes in further words of a value, where it is clear that they belong to it.
    fn with_more_words(&self, value: Range<usize>) -> Range<usize> {
        let rest = &self.text[value.start..];
        let words = match self.is_whole_argument() && self.text[self.end..].starts_with('=') {
            true => WORDS_TO_QUOTE.find(rest).map(|words| words.len() - 1),
            false => GROUPS
                .find(rest)
                .filter(|groups| {
                    self.hint == Hint::Password
                        && !RUNNERS.iter().any(|it| groups.as_str().contains(it))
                })
                .map(|groups| groups.as_str().trim_end().len()),
        };
        value.start..value.start + words.unwrap_or(value.len())
    }

    fn is_secret(&self, link: Link, joint: &str, value: &Literal) -> bool {
        let written = &self.text[value.range.clone()];
        let look = look(written);
        if joint.contains('>') && link == Link::Tight && !self.is_element(value) {
            return false;
        }
        // In `user, password = "a", "b"`, the first value is another name's.
        if link == Link::Spaced
            && joint.contains(" = ")
            && self.before.ends_with(", ")
            && !self.before.contains(['(', '{'])
        {
            return false;
        }
        if self.is_account(link, value) || STRUCT_TAG.is_match(written) {
            return false;
        }
        if value.is_quoted {
            return look >= self.needed_in_quotes(link, joint, written);
        }
        let is_dotenv = link == Link::Tight && self.is_upper_case();
        let is_code = CODE.is_match(written) && !(look == Look::Generated && is_dotenv)
            || written == self.name && written.contains('_');
        // A flag, or the next key of a mapping.
        let is_other =
            written.starts_with(['-', '=', ':']) && link != Link::Tight || written.ends_with(':');
        !is_code
            && !is_other
            && self
                .needed_bare(link, value)
                .is_some_and(|needed| look >= needed)
    }

    fn needed_in_quotes(&self, link: Link, joint: &str, written: &str) -> Look {
        let is_sure = match link {
            Link::Tight | Link::Spaced | Link::Pair | Link::Fallback => true,
            // With a space before it, the colon may be that of `a ? "password" : "text"`.
            Link::Colon => !joint.contains(' ') || !self.before.contains('?'),
            Link::Argument => SETTER.is_match(self.before) || self.is_setter_method(joint),
            Link::Comparison => self.hint == Hint::Password && !self.before.ends_with(['"', '\'']),
            Link::Space => self.takes_next_word() || joint == " " && self.starts_line(),
        };
        match self.hint {
            Hint::Possible if is_sure && self.is_key_constant(written) => Look::Mixed,
            Hint::Possible => Look::Generated,
            Hint::Secret if is_sure && self.name.to_lowercase().ends_with("secret") => {
                Look::Sentence
            }
            Hint::Password if is_sure => Look::Sentence,
            Hint::Secret if is_sure => Look::Words,
            _ => Look::Mixed,
        }
    }

    /// None where a bare value is always code.
    fn needed_bare(&self, link: Link, value: &Literal) -> Option<Look> {
        let after = &self.text[value.range.end..];
        let written = &self.text[value.range.clone()];
        let is_in_code = self.within.is_none()
            && after.starts_with([',', ')'])
            && (self.before.contains(['(', '{']) || self.before.trim().is_empty());
        Some(match link {
            Link::Argument | Link::Fallback | Link::Comparison => return None,
            Link::Tight
                if self.hint == Hint::Possible
                    && (self.name.ends_with("AUTH") || self.is_key_constant(written)) =>
            {
                Look::Mixed
            }
            Link::Space if self.name.ends_with("-bearer") => Look::Mixed,
            _ if self.hint == Hint::Possible => Look::Generated,
            // These name a secret in a store.
            Link::Tight if self.name == "--secret" => Look::Mixed,
            // Here the flag only asks for a prompt.
            Link::Space
                if ["psql", "pg_", "mysql"]
                    .iter()
                    .any(|it| self.before.contains(it))
                    && self.name == "--password" =>
            {
                Look::Generated
            }
            Link::Tight if is_in_code && !self.is_upper_case() => Look::Mixed,
            Link::Tight | Link::Pair => Look::Words,
            Link::Spaced
                if is_in_code
                    || after.starts_with(';')
                    || after.starts_with(" |") && self.before.contains('(') =>
            {
                Look::Generated
            }
            Link::Spaced if self.is_setting(value) => Look::Words,
            Link::Spaced => Look::Mixed,
            Link::Colon if self.is_whole_argument() || self.before.ends_with("${") => Look::Mixed,
            Link::Space
                if self.takes_next_word()
                    && (self.hint == Hint::Password || self.is_upper_case()) =>
            {
                Look::Words
            }
            Link::Space if self.takes_next_word() || self.name.starts_with("X-") => Look::Mixed,
            Link::Colon | Link::Space
                if self.is_plain_password() && !written.contains(['/', '.', '-']) =>
            {
                Look::Mixed
            }
            Link::Colon | Link::Space => Look::Generated,
        })
    }

    /// As in `ssh -i keys/deploy_key admin@web01`, or "Credentials: bob@example.com / …".
    fn is_account(&self, link: Link, value: &Literal) -> bool {
        let follows_file =
            link == Link::Space && TAKE_FILES.iter().any(|it| self.before.contains(it));
        self.text[value.range.clone()].contains('@')
            && self.hint != Hint::Password
            && !self.takes_next_word()
            && (follows_file || self.text[value.range.end..].starts_with(" / "))
    }

    fn is_upper_case(&self) -> bool {
        !self.name.contains(char::is_lowercase)
    }

    /// Such as `MAPS_KEY`, unless the value is a path, as an object's key in a bucket is.
    fn is_key_constant(&self, written: &str) -> bool {
        self.name.ends_with("_KEY") && !written.contains(['/', '.'])
    }

    /// Whether it opens a quoted argument that holds one setting, as in `-e "NAME=two words"`.
    fn is_whole_argument(&self) -> bool {
        let flag = self.before.strip_suffix(['"', '\'']).unwrap_or_default();
        [
            " -e ",
            " -H ",
            " --env ",
            " --header ",
            " --data-urlencode ",
        ]
        .iter()
        .any(|it| flag.ends_with(it))
    }

    /// As opposed to a branch, a file or a command, like `fix-password` and `changepassword`.
    fn is_plain_password(&self) -> bool {
        self.hint == Hint::Password
            && !self.name.contains('-')
            && !self.name.starts_with("change")
            && !self.before.ends_with('/')
    }

    fn is_setter_method(&self, joint: &str) -> bool {
        let method = self.name.rsplit('.').next().unwrap_or_default();
        joint.starts_with('(') && (method.starts_with("set") || method == "password")
    }

    /// Whether the value stands between XML tags.
    fn is_element(&self, value: &Literal) -> bool {
        let after = self.text[value.range.end..].trim_start();
        self.before.contains('<')
            && !self.before.contains("<label")
            && (after.starts_with("</") || after.starts_with("]]>"))
    }

    fn starts_line(&self) -> bool {
        self.before.trim_matches([' ', '\t', '-', '+']).is_empty()
    }

    /// Whether it is a flag, or follows a word such as `set`.
    fn takes_next_word(&self) -> bool {
        // `-pmypassword` is a flag with its value.
        let has_value = self
            .name
            .strip_prefix("-p")
            .is_some_and(|rest| !rest.starts_with("ass") && rest != "w");
        let is_flag = self.name.starts_with('-') && !has_value;
        is_flag || SETTER.is_match(self.before) || self.name == "requirepass"
    }

    /// Whether name and value are a whole line of a YAML or INI file, and not of a program.
    fn is_setting(&self, value: &Literal) -> bool {
        let written = &self.text[value.range.clone()];
        let after = self.text[value.range.end..].trim_start_matches([' ', '\t']);
        let is_whole_line =
            self.starts_line() && (after.is_empty() || after.starts_with(['\r', '\n', '#']));
        // With a colon and no comma, only a type is code. With `=`, a variable is too.
        let is_variable = match self.text[self.end..].starts_with(':') {
            true => {
                written.starts_with(char::is_uppercase) && names::hint(written).is_some()
                    || written == "SecretStr"
            }
            false => {
                written.contains('_')
                    || written.chars().skip(1).any(char::is_uppercase)
                    || written.starts_with(char::is_uppercase) && names::hint(written).is_some()
                    || self.name.starts_with("self.")
                    || self.name.ends_with(written)
            }
        };
        let is_long = written.len() >= 12 && !written.contains(char::is_uppercase);
        let is_likely =
            self.hint == Hint::Password || self.is_upper_case() || written.contains('-') || is_long;
        is_whole_line && !is_variable && is_likely
    }
}
