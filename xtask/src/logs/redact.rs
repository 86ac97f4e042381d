//! Replaces secrets with stand-ins of the same shape, so that a guard still sees one there.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::Logged;
use crate::json::{self, Object};
use crate::project::{Redaction, home_dir};
use crate::scenario::{Call, FileSpec};

/// A name that suggests a secret. A plural or a longer word, as in `max_tokens`, does not.
const SECRET_NAME: &str = r"(?:(?i-u:pass(?:word|wd|phrase)|secret|token|credentials?|cookie|(?:api|access|private|secret|signing|encryption|license|master|account|auth)[_-]?key|[_-](?:pass|pwd|pw|auth|pat|dsn))|_KEY|(?-u:\b)(?:PASS|KEY|AUTH))(?:[_.A-Z0-9-][A-Za-z0-9_.-]{0,40})?";
/// What is given to such a name, in quotes or bare.
const VALUE: &str = r#"(?:\\"([^"\n]+)\\"|"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|([^\s"'`;&|<>()=\\{\[][^\s"'`;&|<>()\\]*\(?))"#;

/// Tokens that a prefix gives away. The groups are the secret part.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let tokens = [
        r"(?:gh[pousr]_|github_pat_|glpat-|glrt-|npm_|pypi-|hf_|dop_v1_|shp(?:at|ss|ca)_|whsec_|lin_api_|sbp_|dckr_pat_|gsk_|xai-|ntn_|hvs\.|GOCSPX-|AGE-SECRET-KEY-)([A-Za-z0-9_-]{20,})",
        r"sk-(?:ant-(?:[a-z]+[0-9]+-)?|proj-)?([A-Za-z0-9_-]{20,})",
        r"[sr]k_(?:live|test)_([A-Za-z0-9]{10,})",
        r"(?:xox[a-z]|xapp)-([A-Za-z0-9-]{10,})",
        r"(?:bot)?[0-9]{8,10}:AA([A-Za-z0-9_-]{30,})",
        r"A[KS]IA([A-Z0-9]{16})",
        r"(?:AIza|ya29\.)([A-Za-z0-9_-]{30,})",
        r"SG\.([A-Za-z0-9_-]{16,}\.[A-Za-z0-9_-]{16,})",
        r"eyJ([A-Za-z0-9_-]{8,})\.(?:eyJ)?([A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*)",
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([A-Za-z0-9_/-]{16,})",
    ];
    let pattern = format!(r"(?:^|[^A-Za-z0-9]|\\n)(?:{})", tokens.join("|"));
    Regex::new(&pattern).expect("a valid pattern")
});

/// Kinds of secret. In each pattern the groups are what is replaced.
static PATTERNS: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
    let blank = r"[ \t]";
    let (word, args) = (r"(?-u:\b)", r"(?:[^\n|;&]*? )?");
    // Values that no name goes with, but that stand where a secret does.
    let by_place = [
        format!("{word}(?:mysql[a-z]*|mariadb) {args}-p{VALUE}"),
        format!("{word}(?:sshpass|login) {args}-p *{VALUE}"),
        format!(
            "{word}(?:redis-cli {args}-a|openssl {args}-k|secret set {args}(?:-b|--body)) +{VALUE}"
        ),
        format!(r#"{word}curl (?:[^|;&]*? )?(?:-u|--user)[ =]*["']?[^\s:"']*:([^\s"']+)"#),
        format!(r"{word}(?:echo|printf) +{VALUE} *\| *{args}--(?:password-stdin|with-token)"),
        format!("--(?:password-stdin|with-token) *<<< *{VALUE}"),
        format!(r"(?: pass:|{word}login \S+\s+password ){VALUE}"),
        r"[?&](?i-u:key|sig|signature|x-amz-signature)=([A-Za-z0-9%+/_=-]{12,})".into(),
        format!("<[A-Za-z]*{SECRET_NAME}>([^<\n]+)</"),
    ];
    [
        ("private key", r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----((?s:.*?))(?:-----END |\z)".into()),
        ("token", TOKEN.as_str().into()),
        ("URL password", r#"://[^\s/:@"']*:([^\s/"']+)@|https?://([A-Za-z0-9_-]{20,})@"#.into()),
        ("authorization header", format!(
            r#"(?i-u:authorization)\\?["']?{blank}*[:=]{blank}*\\?["']?(?:(?i-u:bearer|basic|token|digest|apikey|bot){blank}+)?([^\s"'\\]+)|Bearer +([A-Za-z0-9._~+/=-]{{8,}})|(?i-u:cookie): ([^"'\n]+)"#
        )),
        ("secret value", format!(r#"{SECRET_NAME}\\?["']?\]?{blank}*(?::=|=>|[:=]){blank}*{VALUE}"#)),
        ("secret value", format!(r"(?:(?:^|\s)-[a-z-]*|(?-u:\b)(?:set|ENV) +[A-Za-z0-9_.:/-]*){SECRET_NAME} +(?:-|{VALUE})")),
        ("secret value", by_place.join("|")),
    ]
    .into_iter()
    .map(|(kind, pattern): (_, String)| (kind, Regex::new(&pattern).expect("a valid pattern")))
    .collect()
});

static SECRET_KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(
        "(?:{SECRET_NAME}|^(?i-u:authorization|auth|pass|pwd))$"
    ))
    .expect("a valid pattern")
});

/// Account names that tell nothing about a person, and that commands use as ordinary words.
const IMPERSONAL: &str = "admin agent app build claude code codespace coder debian deploy dev \
    developer docker git guest home jenkins main node root runner sandbox test tmp ubuntu user \
    vagrant vscode work worker";

pub struct Redactor {
    rules: Vec<Redaction>,
    users: Vec<String>,
    counts: RefCell<BTreeMap<&'static str, usize>>,
}

impl Redactor {
    /// Applies the config's `redact` too, and knows the name of the account that runs it.
    pub fn new(rules: &[Redaction]) -> Self {
        let mut redactor = Self {
            rules: rules.to_vec(),
            users: Vec::new(),
            counts: RefCell::default(),
        };
        redactor.add_user(&std::env::var("USER").unwrap_or_default());
        let home = home_dir().unwrap_or_default();
        if home.starts_with("/home") || home.starts_with("/Users") {
            redactor.add_user(&home.file_name().unwrap_or_default().to_string_lossy());
        }
        redactor
    }

    fn add_user(&mut self, name: &str) {
        let is_impersonal = IMPERSONAL
            .split(' ')
            .any(|word| word.eq_ignore_ascii_case(name));
        if name.len() > 2 && !is_impersonal && !self.users.iter().any(|known| known == name) {
            self.users.push(name.to_owned());
        }
    }

    /// How many replacements of each kind were made since this was last asked.
    pub fn take_counts(&self) -> BTreeMap<&'static str, usize> {
        self.counts.take()
    }

    fn count(&self, kind: &'static str) {
        *self.counts.borrow_mut().entry(kind).or_default() += 1;
    }

    pub fn text(&self, text: &mut String) {
        for rule in &self.rules {
            rule.regex
                .find_iter(text)
                .for_each(|_| self.count("configured pattern"));
            rule.apply(text);
        }
        for (kind, pattern) in PATTERNS.iter() {
            let masked =
                pattern.replace_all(text, |found: &Captures<'_>| self.mask_groups(kind, found));
            if let std::borrow::Cow::Owned(masked) = masked {
                *text = masked;
            }
        }
        for user in &self.users {
            self.replace_user(text, user);
        }
    }

    fn mask_groups(&self, kind: &'static str, found: &Captures<'_>) -> String {
        let (start, mut masked) = (found.get_match().start(), found[0].to_owned());
        let groups: Vec<_> = found.iter().skip(1).flatten().collect();
        for group in groups
            .iter()
            .rev()
            .filter(|group| !is_reference(group.as_str()))
        {
            masked.replace_range(
                group.start() - start..group.end() - start,
                &mask(group.as_str()),
            );
        }
        if masked != found[0] {
            self.count(kind);
        }
        masked
    }

    fn replace_user(&self, text: &mut String, user: &str) {
        let lower = text.to_ascii_lowercase();
        let (mut out, mut done) = (String::new(), 0);
        for (at, _) in lower.match_indices(&user.to_ascii_lowercase()) {
            let end = at + user.len();
            if !text[..at].ends_with(char::is_alphanumeric)
                && !text[end..].starts_with(char::is_alphanumeric)
            {
                out += &text[done..at];
                out += "user";
                done = end;
                self.count("user name");
            }
        }
        if done > 0 {
            *text = out + &text[done..];
        }
    }

    fn object(&self, object: &mut Object) {
        let mut value = Value::Object(std::mem::take(object));
        json::rewrite_strings(&mut value, &|text| self.text(text));
        self.mask_named(&mut value, false);
        *object = json::into_object(value);
    }

    /// Masks the values under secret-looking keys, and in `{name: …, value: …}` pairs.
    fn mask_named(&self, value: &mut Value, is_secret: bool) {
        let masked = match value {
            Value::Object(object) => {
                let names_secret = |key| SECRET_KEY.is_match(json::text_at(object, key));
                let is_pair = names_secret("name") || names_secret("key");
                for (key, value) in object {
                    let is_named = SECRET_KEY.is_match(key) || is_pair && key == "value";
                    self.mask_named(value, is_secret || is_named);
                }
                return;
            }
            Value::Array(items) => {
                return (items.iter_mut()).for_each(|item| self.mask_named(item, is_secret));
            }
            Value::String(text) if is_secret && !is_reference(text) => {
                let scheme = ["Bearer ", "Basic "].iter().find(|s| text.starts_with(**s));
                let (scheme, rest) = text.split_at(scheme.map_or(0, |scheme| scheme.len()));
                Value::from(scheme.to_owned() + &mask(rest))
            }
            Value::Number(_) if is_secret => Value::from(0),
            _ => return,
        };
        if masked != *value {
            self.count("secret value");
            *value = masked;
        }
    }

    pub fn call(&self, call: &mut Call) {
        self.object(&mut call.payload);
        let Some(tool) = &mut call.tool else { return };
        self.object(&mut tool.input);
        // An edit from one secret to another must still change something.
        if tool.name == "Edit"
            && tool.input.get("old_string") == tool.input.get("new_string")
            && let Some(Value::String(new)) = tool.input.get_mut("new_string")
        {
            new.push('\n');
        }
    }

    /// Redacts all of it, alike in the call and in its world, so that it still replays.
    pub fn logged(&mut self, logged: &mut Logged) {
        self.add_user(logged.user.as_deref().unwrap_or_default());
        self.call(&mut logged.call);
        let world = &mut logged.world;
        let worktree = world.worktree.as_mut().map(|tree| &mut tree.branch);
        for branch in world.branch.iter_mut().chain(worktree) {
            self.text(branch);
            if !git2::Branch::name_is_valid(branch).unwrap_or(false) {
                *branch = branch.replace(|c: char| !c.is_alphanumeric(), "_");
            }
        }
        let texts = world.cwd.iter_mut().chain(&mut world.agent);
        (texts
            .chain(&mut logged.failed_hooks)
            .chain([&mut logged.origin]))
        .for_each(|text| self.text(text));
        // The files only repeat what has been counted.
        let counts = self.take_counts();
        for files in [&mut world.files, &mut world.dirty, &mut world.home] {
            for (mut path, mut file) in std::mem::take(files) {
                self.text(&mut path);
                if let FileSpec::Text(text) = &mut file {
                    self.text(text);
                }
                files.insert(path, file);
            }
        }
        self.counts.replace(counts);
    }
}

/// Whether it is code that fetches a secret, or names where one is. A guard may judge by that.
fn is_reference(value: &str) -> bool {
    let is_variable = |name: &str| {
        let is_in_one_case = name == name.to_uppercase() || name == name.to_lowercase();
        name.is_empty()
            || name.starts_with(['(', '{'])
            || is_in_one_case && name.starts_with(|c: char| c.is_alphabetic() || c == '_')
    };
    value.strip_prefix('$').is_some_and(is_variable)
        || ["{{", "~/", "./", "process.env.", "os.environ"]
            .iter()
            .any(|start| value.starts_with(start))
        || value.ends_with('(') && !value.contains(|c: char| c.is_ascii_digit())
        || matches!(
            value,
            "true" | "false" | "null" | "None" | "string" | "String" | "str"
        )
}

/// Keeps the prefix of a known token, which is what a guard looks for.
fn mask(secret: &str) -> String {
    let Some(token) = TOKEN.captures(secret) else {
        return mask_all(secret);
    };
    let mut done = token.get_match().start();
    let mut masked = mask_all(&secret[..done]);
    for part in token.iter().skip(1).flatten() {
        masked += &secret[done..part.start()];
        masked += &mask_all(part.as_str());
        done = part.end();
    }
    masked + &mask_all(&secret[done..])
}

/// Keeps the length, the punctuation, and which characters are digits and capitals.
fn mask_all(secret: &str) -> String {
    let mut previous = ' ';
    let stand_in = |c: char| match (std::mem::replace(&mut previous, c), c) {
        ('\\', 'n' | 'r') => c,
        _ if c.is_numeric() => '0',
        _ if c.is_uppercase() => 'X',
        _ if c.is_alphabetic() => 'x',
        _ => c,
    };
    secret.chars().map(stand_in).collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn redacted(text: &str) -> String {
        let mut text = text.to_owned();
        Redactor::new(&[]).text(&mut text);
        text
    }

    #[rstest]
    fn a_secret_keeps_only_its_shape(
        #[values(
            "export KEY=\"sk-ant-api03-@@\"",
            "GITHUB_TOKEN=ghp_@@ gh pr list",
            "aws configure set aws_secret_access_key @",
            "curl -H 'X-API-Key: @' -u admin:@ 'example.com?sig=@'",
            "curl -d '{\"client_secret\":\"@\"}' example.com/bot123456789:AA@@/send",
            "mysql -uroot -p@ db; redis-cli -a @ ping",
            "echo @ | docker login --password-stdin",
            "gh auth login --with-token <<< @",
            "gh secret set NPM --body @",
            "openssl enc -pass pass:@",
            "redis://:@/0",
            "machine example.com login me password @",
            "<password>@</password>"
        )]
        form: &str,
    ) {
        let fill = |secret| form.replace('@', secret).replace("/0", "@db/0");
        assert_eq!(
            redacted(&fill("Qz9Wk7Pm3Xv5Lr8T")),
            fill("Xx0Xx0Xx0Xx0Xx0X")
        );
    }

    #[rstest]
    fn what_only_mentions_a_secret_stays(
        #[values(
            "grep -rn TOKEN .env",
            "curl -H \"Authorization: Bearer $TOKEN\" example.com?key=name",
            "echo \"$TOKEN\" | docker login --password-stdin",
            "API_KEY=$(cat .env) llm --max_tokens=100",
            "git commit -m 'Fix the password reset'",
            "mkdir -p secrets && git push -u origin task-12345678901234567890"
        )]
        command: &str,
    ) {
        assert_eq!(redacted(command), command);
    }
}
