//! Secrets that no name goes with, but that stand where a known program takes one.
//!
//! [`PROGRAMS`] lists those places. Commands are split here and not by `shell`, because they stand
//! in scripts, Dockerfiles and prose as well, and because their positions are needed.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::literal::{self, Quotes};
use super::scan::regex;
use super::{Hint, Look, look, names};

/// Where among a program's arguments the secret is.
#[derive(Clone, Copy)]
enum Slot {
    /// The value of the first of these flags, joined to it or in the next word.
    Flag(&'static [&'static str]),
    /// The rest of the word that starts with this.
    Joined(&'static str),
    /// The value of one of these flags, after the user's name and this character.
    Login(&'static [&'static str], char),
    /// The last argument, when there are at least this many.
    Last(usize),
    /// The one argument, unless it is plain words, as the name of an account is.
    Only,
    /// The values in each `FLAG=name=value` that look generated, whatever their names.
    Setting(&'static str),
}

struct Program {
    /// A regex for its name, with its subcommand where that matters.
    command: &'static str,
    slot: Slot,
}

#[rustfmt::skip]
const PROGRAMS: &[Program] = &[
    Program { command: "mysql[a-z]*|mariadb[a-z-]*|7za?|rar|unrar", slot: Slot::Joined("-p") },
    Program { command: "xfreerdp", slot: Slot::Joined("/p:") },
    Program { command: "openssl", slot: Slot::Joined("pass:") },
    Program { command: "openssl", slot: Slot::Flag(&["-k", "-K", "-hmac"]) },
    Program { command: "sshpass|mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|twine upload|useradd|usermod|unlock-keychain", slot: Slot::Flag(&["-p"]) },
    Program { command: "(?:docker|podman|buildah|skopeo|nerdctl|registry|az|acr|oc|cf|oras|crane auth) login", slot: Slot::Flag(&["-p"]) },
    Program { command: "sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool|security import", slot: Slot::Flag(&["-P"]) },
    Program { command: "ssh-keygen", slot: Slot::Flag(&["-N"]) },
    Program { command: "ssh-keygen", slot: Slot::Flag(&["-P"]) },
    Program { command: "(?:redis|valkey)-cli", slot: Slot::Flag(&["-a", "AUTH"]) },
    Program { command: "ldap[a-z]+|add-(?:generic|internet)-password", slot: Slot::Flag(&["-w"]) },
    Program { command: "snmp[a-z]+", slot: Slot::Flag(&["-c", "-A"]) },
    Program { command: "gh secret set", slot: Slot::Flag(&["-b", "--body"]) },
    Program { command: "mysqladmin|nmcli", slot: Slot::Flag(&["password"]) },
    Program { command: "curl", slot: Slot::Login(&["-u", "-U", "--user", "--proxy-user"], ':') },
    Program { command: "https?|xh", slot: Slot::Login(&["-a", "--auth"], ':') },
    Program { command: "smbclient|rpcclient", slot: Slot::Login(&["-U", "--user"], '%') },
    Program { command: "lftp", slot: Slot::Login(&["-u"], ',') },
    Program { command: "htpasswd -[a-zA-Z]*b[a-zA-Z]*|wpa_passphrase|rabbitmqctl (?:add_user|change_password)", slot: Slot::Last(2) },
    Program { command: "vault (?:login|operator unseal)|add-authtoken|cargo login", slot: Slot::Last(1) },
    Program { command: "nuget push", slot: Slot::Flag(&["-k"]) },
    Program { command: "mc alias set", slot: Slot::Last(4) },
    Program { command: "config (?:-g |--global )?http-basic[.][A-Za-z0-9._-]+", slot: Slot::Last(2) },
    Program { command: "networksetup -setairportnetwork", slot: Slot::Last(3) },
    Program { command: "(?:set|reset|change)-(?:[a-z]+-)?password", slot: Slot::Only },
    Program { command: "(?:wandb|snyk|ngrok|flyctl|railway) (?:login|auth)", slot: Slot::Only },
    Program { command: "secrets? (?:set|create|put|add|update)", slot: Slot::Flag(&["--value"]) },
    Program { command: "create secret", slot: Slot::Setting("--from-literal") },
    Program { command: "cmdkey", slot: Slot::Joined("/pass:") },
    Program { command: "ACL SETUSER", slot: Slot::Joined(">") },
    Program { command: "skopeo|podman|buildah", slot: Slot::Login(&["--creds", "--src-creds", "--dest-creds"], ':') },
    Program { command: "etcdctl", slot: Slot::Login(&["--user"], ':') },
    Program { command: "ab", slot: Slot::Login(&["-A", "-P"], ':') },
];

/// One group for each of [`PROGRAMS`] would hide all but the first that fits, so each has its own.
static COMMANDS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let commands = PROGRAMS.iter().map(|program| program.command);
    commands
        .map(|command| regex(&format!(r#"(?:^|[\s/;&|("'`])(?:{command})[ \t]"#)))
        .collect()
});

/// Text that is printed into a pipe or a file, and where it goes.
static PRINTED: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?:echo(?: -[ne]+)?|printf(?: ["']?(?:%s(?:\\n)?)+["']?)?) +("[^"\n]*"|'[^'\n]*'|[^\s|>"']+(?: [^\s|>"';&]+)?) *(?:\|([^|;&\n]+)|>>? *([^\s;&|]+))"#,
    )
});
static HERE_STRING: LazyLock<Regex> = LazyLock::new(|| regex(r"([^|;&\n<]+)<<< *"));
/// A command that reads a secret from its standard input.
static READS_SECRET: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"--(?:password-stdin|with-token|with-api-key|passphrase-fd)|sudo +-[a-z]*S|passwd|secrets? +(?:set|put|create|versions add)|env +add|vault +login|kinit|cryptsetup|argon2",
    )
});

/// The most arguments of one command that are looked at.
const MAX_ARGUMENTS: usize = 64;

/// The secrets that commands in a text are given.
pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut found = piped(text);
    for (program, command) in PROGRAMS.iter().zip(COMMANDS.iter()) {
        let mut quotes = Quotes::new(text);
        for name in command.find_iter(text) {
            let arguments = arguments(text, name.end(), quotes.open_at(name.end()));
            found.extend(program.slot.secrets(text, &arguments));
        }
    }
    found.retain(|range| look(&text[range.clone()]) > Look::Reference);
    found
}

/// The words up to the end of a command, which may be the end of the string that it is in.
fn arguments(text: &str, start: usize, within: Option<char>) -> Vec<Range<usize>> {
    let (mut words, mut word_start, mut open) = (Vec::new(), None, None);
    let mut chars = text[start..].char_indices().map(|(at, c)| (start + at, c));
    let mut end = text.len();
    while let Some((at, c)) = chars.next() {
        let continues = c == '\\' && text[at + 1..].starts_with(['\n', '\r']);
        let ends = open.is_none() && (";&|<>)`".contains(c) || Some(c) == within);
        if c == '\n' || ends || words.len() == MAX_ARGUMENTS {
            end = at;
            break;
        }
        if continues || open.is_none() && c.is_whitespace() {
            words.extend(word_start.take().map(|start| start..at));
            if continues {
                chars.find(|(_, c)| *c == '\n');
            }
            continue;
        }
        word_start.get_or_insert(at);
        match c {
            '\\' => _ = chars.next(),
            _ if Some(c) == open => open = None,
            '"' | '\'' if open.is_none() => open = Some(c),
            _ => {}
        }
    }
    words.extend(word_start.map(|start| start..end));
    words
}

impl Slot {
    fn secrets(self, text: &str, arguments: &[Range<usize>]) -> Vec<Range<usize>> {
        let values: Vec<_> = match self {
            Self::Flag(flags) => flag_values(text, arguments, flags).take(1).collect(),
            Self::Joined(start) => (arguments.iter().map(|word| unquote(text, word.clone())))
                .filter(|word| text[word.clone()].starts_with(start))
                .map(|word| word.start + start.len()..word.end)
                .collect(),
            Self::Login(flags, separator) => flag_values(text, arguments, flags)
                .filter_map(|login| password_of(text, unquote(text, login), separator))
                .collect(),
            Self::Last(least) => (arguments.last().cloned())
                .filter(|last| arguments.len() >= least && !is_option(&text[last.clone()]))
                .into_iter()
                .collect(),
            Self::Only => (arguments.first().cloned())
                .filter(|only| arguments.len() == 1 && !is_option(&text[only.clone()]))
                .filter(|only| look(&text[unquote(text, only.clone())]) >= Look::Mixed)
                .into_iter()
                .collect(),
            Self::Setting(flag) => flag_values(text, arguments, &[flag])
                .filter_map(|setting| password_of(text, unquote(text, setting), '='))
                .filter(|value| look(&text[unquote(text, value.clone())]) == Look::Generated)
                .collect(),
        };
        values.into_iter().map(|it| unquote(text, it)).collect()
    }
}

fn is_option(word: &str) -> bool {
    word.starts_with('-') || word.trim_end_matches('=').contains('=')
}

fn flag_values<'a>(
    text: &'a str,
    arguments: &'a [Range<usize>],
    flags: &'a [&str],
) -> impl Iterator<Item = Range<usize>> + 'a {
    arguments
        .iter()
        .enumerate()
        .filter_map(move |(index, range)| {
            let word = &text[range.clone()];
            if flags
                .iter()
                .any(|flag| word == *flag || ends_cluster(word, flag))
            {
                let next = arguments.get(index + 1).cloned();
                return next.filter(|next| !text[next.clone()].starts_with('-'));
            }
            let joined = flags.iter().find_map(|flag| match flag.len() {
                2 => word.strip_prefix(flag),
                _ => word.strip_prefix(flag)?.strip_prefix('='),
            })?;
            // `-key` is not `-k ey`.
            let is_other_flag = joined
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'-');
            (!is_other_flag).then(|| range.end - joined.len()..range.end)
        })
}

/// Whether short flags such as `-sSu` end in this one.
fn ends_cluster(word: &str, flag: &str) -> bool {
    let letters = word.strip_prefix('-').unwrap_or_default();
    matches!(flag, "-u" | "-P")
        && letters.len() <= 6
        && letters.ends_with(&flag[1..])
        && letters.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// What follows the user's name. Where nothing does, the name is itself a key.
fn password_of(text: &str, login: Range<usize>, separator: char) -> Option<Range<usize>> {
    let (user, password) = text[login.clone()].split_once(separator)?;
    Some(match password {
        "" if look(user) >= Look::Mixed => login.start..login.start + user.len(),
        _ => login.end - password.len()..login.end,
    })
}

fn unquote(text: &str, word: Range<usize>) -> Range<usize> {
    match literal::read(text, word.start, None) {
        Some(literal) if literal.is_quoted && !word.is_empty() => literal.range,
        _ => word,
    }
}

/// What is fed to a command that reads a secret, or written to a file that is named after one.
fn piped(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for printed in PRINTED.captures_iter(text) {
        let value = unquote(text, printed.get(1).map_or(0..0, |value| value.range()));
        let reader = printed.get(2).map_or("", |reader| reader.as_str());
        let file = printed.get(3).map_or("", |file| file.as_str());
        if reader.contains("chpasswd") {
            found.extend(password_of(text, value, ':'));
        } else if READS_SECRET.is_match(reader)
            || is_content_of_secret_file(file, &text[value.clone()])
        {
            found.push(value);
        }
    }
    for command in HERE_STRING.captures_iter(text) {
        let value = literal::read(text, command.get_match().end(), None);
        found.extend(
            value
                .filter(|_| READS_SECRET.is_match(&command[1]))
                .map(|it| it.range),
        );
    }
    found
}

/// Whether `content` is all of a file such as `.vault-token` or `db_password.txt`.
pub fn is_content_of_secret_file(path: &str, content: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let needed = match names::hint(name.trim_end_matches(".txt")) {
        Some(Hint::Possible) => Look::Generated,
        Some(_) => Look::Mixed,
        None => return false,
    };
    !content.contains(char::is_whitespace) && !is_option(content) && look(content) >= needed
}
