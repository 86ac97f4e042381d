//! Secrets that their own form gives away: known tokens, private keys, passwords in URLs and
//! headers, and words that are too random to be anything else.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::look::is_random;
use super::scan::regex;
use super::{Kind, Look, Secret, look, names};

/// Tokens that a prefix gives away. The groups are the secret part.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let tokens = [
        r"(?:gh[pousr]_|github_pat_|glpat-|glrt-|npm_|pypi-|hf_|dop_v1_|shp(?:at|ss|ca)_|whsec_|lin_api_|sbp_|dckr_pat_|gsk_|xai-|ntn_|hvs\.|GOCSPX-|AGE-SECRET-KEY-|pplx-|r8_|tskey-|dapi|glsa_|sntrys_|PMAK-|ATATT|figd_|dp\.st\.|sq0atp-|xkeysib-|nvapi-|tvly-)([A-Za-z0-9_-]{20,})",
        r"sk-(?:ant-(?:[a-z]+[0-9]+-)?|proj-)?([A-Za-z0-9_-]{20,})",
        r"[sr]k_(?:live|test)_([A-Za-z0-9]{10,})",
        r"(?:xox[a-z]|xapp)-([A-Za-z0-9-]{10,})",
        r"(?:bot)?[0-9]{8,10}:AA([A-Za-z0-9_-]{30,})",
        r"A[KS]IA([A-Z0-9]{16})",
        r"(?:AIza|ya29\.)([A-Za-z0-9_-]{30,})",
        r"SG\.([A-Za-z0-9_-]{16,}\.[A-Za-z0-9_-]{16,})",
        r"eyJ([A-Za-z0-9_-]{8,})\.(?:eyJ)?([A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*)",
        r"(?:hooks\.slack\.com/(?:services|workflows)|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/webhookb2)/([A-Za-z0-9_/@-]{16,})",
        r"\$(?:2[aby]\$[0-9]{2}|apr1|[156y])\$([A-Za-z0-9./$]{20,})",
    ];
    regex(&format!(r"(?:^|[^A-Za-z0-9]|\\n)(?:{})", tokens.join("|")))
});

/// A form whose groups are secrets, if they look enough like one.
struct Shape {
    kind: Kind,
    needed: Look,
    pattern: &'static str,
}

const SHAPES: &[Shape] = &[
    // The body ends with its base64, so that a mere mention of the header takes nothing with it.
    Shape {
        kind: Kind::PrivateKey,
        needed: Look::Reference,
        pattern: r#"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:((?:[A-Za-z0-9+/=\s\\"',:.]|-[A-Za-z0-9])*)-----END |((?:(?:\s|\\[rn])+[A-Za-z0-9+/=]{20,})+))"#,
    },
    // `scheme://user:password@host`, where the password may hold `/` and `@`.
    Shape {
        kind: Kind::UrlPassword,
        needed: Look::Words,
        pattern: r#"://[^\s/:@"']*:((?:[0-9]*[^\s/"'0-9][^\s"']*?|[0-9]+))@[A-Za-z0-9_.\[\]${}-]+(?:$|[^A-Za-z0-9_.@\[\]${}!#%^*-])"#,
    },
    // A key in the place of the user.
    Shape {
        kind: Kind::UrlPassword,
        needed: Look::Generated,
        pattern: r"https?://([A-Za-z0-9_-]{16,})(?::[a-z-]*)?@",
    },
    // The connection strings of Go's MySQL driver and of Oracle.
    Shape {
        kind: Kind::UrlPassword,
        needed: Look::Words,
        pattern: r#"[A-Za-z0-9_]:([^\s"':]+)@(?:tcp|unix)\(|(?:sqlplus|expdp|impdp) (?:-[A-Za-z] )?[A-Za-z0-9_]+/([^\s@]+)|:thin:[A-Za-z0-9_]+/([^\s@]+)@"#,
    },
    // A header with a scheme, in any language.
    Shape {
        kind: Kind::Header,
        needed: Look::Words,
        pattern: r#"(?i-u:authorization)[\\"'\]]*[ \t]*(?:[:=,]|=>)[ \t]*[\\"'`]*(?i-u:bearer|basic|token|apikey|key|bot)[ \t]+([^\s"'`\\,;]+)"#,
    },
    // A scheme without its header.
    Shape {
        kind: Kind::Header,
        needed: Look::Mixed,
        pattern: r"Bearer +([A-Za-z0-9._~+/=-]{8,})",
    },
    // SQL that sets a password, and PowerShell that wraps one.
    Shape {
        kind: Kind::Value,
        needed: Look::Sentence,
        pattern: r#"(?i-u:identified (?:with [a-z_0-9]+ )?by|(?:user|role) [ -:<-~]{1,60} password) +\\?(?:'([^'\n]+?)\\?'|"([^"\n]+?)\\?")|ConvertTo-SecureString (?:-String )?["']([^"'\n]+)["']"#,
    },
    // SQL that sets the key of a database.
    Shape {
        kind: Kind::Value,
        needed: Look::Sentence,
        pattern: r#"(?i-u:pragma (?:re)?key) *= *\\?["']([^"'\n\\]+)"#,
    },
    // A user's name and then the password, as arguments.
    Shape {
        kind: Kind::Value,
        needed: Look::Sentence,
        pattern: r#"(?:(?i-u:auth) *= *|(?i-u:auth|login|credentials?|authenticate|wifi\.begin))\( *(?:["'][^"'\n]*["']|[a-z_]+), *["']([^"'\n]+)["'] *\)"#,
    },
    // A place, a user's name and then the password, as arguments.
    Shape {
        kind: Kind::Value,
        needed: Look::Mixed,
        pattern: r#"(?i-u:connection|_p?connect|ftp(?:_tls)?|sequelize|pdo)\( *(?:["'][^"'\n]*["']|[$A-Za-z_.]+), *["'][A-Za-z0-9_.@-]+["'], *["']([^"'\s/]+)["']"#,
    },
    // What a browser test types into a password field.
    Shape {
        kind: Kind::Value,
        needed: Look::Sentence,
        pattern: r#"(?i-u:passw(?:or)?d)[^()\n]{0,30}\)\s*\.(?:fill|type|send_keys|sendKeys|setValue|pressSequentially)\(["']([^"'{\n]+)"#,
    },
    // The first argument of what hashes a password or signs with a key.
    Shape {
        kind: Kind::Value,
        needed: Look::Words,
        pattern: r#"(?:hmac\.new\(|Hmac[A-Za-z0-9:<>]*::new_from_slice\(|createHmac\(["'][a-zA-Z0-9-]+["'], *|cookieParser\(|(?:bcrypt|argon2)\.(?:hash|compare|check|verify)[A-Za-z]*\(|password_hash\()b?["']([^"'\n]+)["']"#,
    },
    // A connection string, whose values may hold spaces.
    Shape {
        kind: Kind::Value,
        needed: Look::Sentence,
        pattern: r#"=[^;="'\n]+;(?i-u:password|pwd)=([^;="'\n]+);"#,
    },
    // An entry of a .netrc file that takes several lines.
    Shape {
        kind: Kind::Value,
        needed: Look::Words,
        pattern: r"(?m)^[ \t]*login +\S+\r?\n[ \t]*password +(\S+)",
    },
    // An account in prose, as in "log in as admin / hunter2", or in one variable.
    Shape {
        kind: Kind::Value,
        needed: Look::Mixed,
        pattern: r#"(?i-u:(?:log|sign) ?in|credentials|creds)(?: as| with| are|:)+ `?[a-z][A-Za-z0-9_.@+-]*`? / `?([^\s`]*[^\s`.,)])|_AUTH(?:=|: )["']?[a-z0-9]+/([^\s"'/.]+)(?:$|[\s"'])"#,
    },
    // A Discord bot's token, which has no prefix.
    Shape {
        kind: Kind::Token,
        needed: Look::Generated,
        pattern: r"(?-u:\b)([MNO][A-Za-z0-9]{7,27}\.[A-Za-z0-9_-]{6}\.[A-Za-z0-9_-]{24,})",
    },
    // The key that signs a JSON web token.
    Shape {
        kind: Kind::Value,
        needed: Look::Words,
        pattern: r#"jwt\.(?:sign|verify|encode|decode)\((?:[A-Za-z_.]+|\{[^}\n]*\}), *["']([^"'\n]+)["']"#,
    },
    // An account on Windows.
    Shape {
        kind: Kind::Value,
        needed: Look::Mixed,
        pattern: r"net user [^\s/]+ ([^\s/]+)",
    },
    // A line of a .pgpass file.
    Shape {
        kind: Kind::Value,
        needed: Look::Words,
        pattern: r#"(?m)(?:^|["' ])[A-Za-z0-9.*_-]+:(?:[0-9]{4,5}|\*):[A-Za-z*][A-Za-z0-9_-]*:[A-Za-z*][A-Za-z0-9_-]*:([^\s"']+)(?:$|["'\r])"#,
    },
];

static PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| SHAPES.iter().map(|shape| regex(shape.pattern)).collect());

/// The entries of a Kubernetes Secret, and the value in each.
static SECRET_DATA: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?m)^kind: Secret\r?\n(?:[^-\n].*\n)*?(?:data|stringData):\r?\n((?: +.*(?:\n|$))+)")
});
static ENTRY_VALUE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?m)^ +[A-Za-z0-9_.-]+: +["']?([^\s"']+)["']?\r?$"#));
static COOKIES: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?:(?i-u:cookie)["']?: *["']?|(?:--cookie| -b) +["']?)([A-Za-z0-9_.-]+=[^"'\n]+)"#)
});
static LONG_WORD: LazyLock<Regex> = LazyLock::new(|| regex("[A-Za-z0-9+/_-]{16,}={0,2}"));

/// Words that say that a random one near them is public.
#[rustfmt::skip]
const PUBLIC: &[&str] = &[
    "id", "ids", "sha", "hash", "digest", "checksum", "integrity", "commit", "rev", "etag", "nonce",
    "cursor", "public", "pub", "ssh", "ecdsa", "fingerprint", "uuid", "base", "address", "next",
    "page", "idempotency", "cache", "git", "gpg", "certificate", "alphabet", "chars", "charset",
];
/// A longer random word is data, such as an image, unless a name says otherwise.
const MAX_RANDOM_BYTES: usize = 128;
/// How far before a random word a telling one is looked for.
const MAX_CONTEXT: usize = 80;

/// The secrets in a text that need no name.
pub fn secrets(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    for token in tokens(text) {
        found.push(Secret {
            kind: Kind::Token,
            range: token.whole,
        });
    }
    for (shape, pattern) in SHAPES.iter().zip(PATTERNS.iter()) {
        for groups in pattern.captures_iter(text) {
            let parts = groups.iter().skip(1).flatten();
            let secrets = parts.filter(|part| look(part.as_str()) >= shape.needed);
            found.extend(secrets.map(|part| Secret {
                kind: shape.kind,
                range: part.range(),
            }));
        }
    }
    found.extend(cookies(text));
    found.extend(secret_data(text));
    let words = LONG_WORD.find_iter(text).map(|word| word.range());
    let random = words.filter(|word| is_stray_secret(text, word));
    found.extend(random.map(|range| Secret {
        kind: Kind::RandomWord,
        range,
    }));
    found
}

struct Token {
    whole: Range<usize>,
    /// The parts that only say what kind it is.
    prefixes: Vec<Range<usize>>,
}

fn tokens(text: &str) -> impl Iterator<Item = Token> {
    TOKEN.captures_iter(text).filter_map(|groups| {
        let whole = groups.get_match().range();
        let (mut prefixes, mut done) = (Vec::new(), whole.start);
        let mut is_name = true;
        for part in groups.iter().skip(1).flatten() {
            prefixes.push(done..part.start());
            done = part.end();
            is_name &= is_name_in_words(part.as_str());
        }
        (!is_name).then_some(Token { whole, prefixes })
    })
}

/// As in `npm_config_registry_timeout` or the branch `sk-fix-the-login-redirect`.
fn is_name_in_words(part: &str) -> bool {
    let words: Vec<&str> = part.split(['_', '-']).collect();
    words.len() > 2
        && words.iter().all(|word| word.len() < 16)
        && !is_random(part)
        && part.starts_with(char::is_alphabetic)
}

/// The parts of the known tokens in a text that are no secret.
pub fn token_prefixes(text: &str) -> impl Iterator<Item = Range<usize>> {
    tokens(text).flat_map(|token| token.prefixes)
}

/// The values in a cookie header, but for those that are plain settings.
fn cookies(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    for header in COOKIES
        .captures_iter(text)
        .filter_map(|groups| groups.get(1))
    {
        let mut start = header.start();
        for cookie in header.as_str().split(';') {
            if let Some((name, rest)) = cookie.split_once('=') {
                let value = rest.split([' ', '\\']).next().unwrap_or_default();
                let at = start + name.len() + 1;
                found.extend((look(value) >= Look::Mixed).then(|| Secret {
                    kind: Kind::Header,
                    range: at..at + value.len(),
                }));
            }
            start += cookie.len() + 1;
        }
    }
    found
}

/// The values of a Kubernetes Secret, whatever their names, but for those that are plain words.
fn secret_data(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    for entries in SECRET_DATA.captures_iter(text).filter_map(|it| it.get(1)) {
        let values = ENTRY_VALUE.captures_iter(entries.as_str());
        for value in values.filter_map(|it| it.get(1)) {
            found.extend((look(value.as_str()) >= Look::Mixed).then(|| Secret {
                kind: Kind::Value,
                range: entries.start() + value.start()..entries.start() + value.end(),
            }));
        }
    }
    found
}

/// Whether a long word is random, and nothing around it says that it is a hash, an id or a path.
fn is_stray_secret(text: &str, range: &Range<usize>) -> bool {
    let word = &text[range.clone()];
    let before =
        &text[text.floor_char_boundary(range.start.saturating_sub(MAX_CONTEXT))..range.start];
    let line = before.rsplit('\n').next().unwrap_or_default();
    let after = &text[range.end..];
    let is_part_of_more = line.ends_with(['.', '~', '%', '\\', '$', '}'])
        || word.starts_with(['/', '-'])
        || after
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    if word.len() > MAX_RANDOM_BYTES || is_part_of_more || !is_random(word) || has_words(word) {
        return false;
    }
    let nearby = names::words(line);
    let telling = nearby
        .iter()
        .rev()
        .find_map(|word| match names::hint(word) {
            Some(_) => Some(true),
            None => PUBLIC.contains(&word.as_str()).then_some(false),
        });
    let is_said_public = nearby
        .iter()
        .rev()
        .take(2)
        .any(|word| PUBLIC.contains(&word.as_str()));
    match telling {
        Some(true) => !is_said_public && !line.contains("git "),
        Some(false) => false,
        None => {
            is_opaque(word)
                && (line.ends_with("code=") || !is_in_url(line))
                && !is_encoded(before, word, after)
        }
    }
}

fn is_in_url(line: &str) -> bool {
    line.rsplit(' ').next().is_some_and(|it| it.contains("://"))
}

/// Whether part of it is a plain word, as in a path, a pod's name or an id such as `cus_…`.
fn has_words(word: &str) -> bool {
    let Some((first, _)) = word.split_once(['/', '_', '-']) else {
        return false;
    };
    let letters = first.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_uuid = word
        .bytes()
        .all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    first.len() >= 3 && letters.bytes().all(|byte| byte.is_ascii_lowercase()) && !is_uuid
}

/// Both cases and digits. Hashes and UUIDs have only one case.
fn is_opaque(word: &str) -> bool {
    let classes = [
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
        u8::is_ascii_digit,
    ];
    word.len() >= 20
        && !word.starts_with("0x")
        && classes
            .iter()
            .all(|class| word.bytes().any(|byte| class(&byte)))
}

/// Whether it is base64 that is about to be decoded, which may be a command, or a line of a block.
fn is_encoded(before: &str, word: &str, after: &str) -> bool {
    let line = after[..after.floor_char_boundary(MAX_CONTEXT)]
        .lines()
        .next();
    let previous = before
        .strip_suffix('\n')
        .and_then(|it| it.rsplit('\n').next());
    let is_in_block = previous
        .is_some_and(|line| line.starts_with("-----") || line.len() >= 60 && !line.contains(' '));
    is_in_block
        || word.starts_with("AAAA")
        || line.is_some_and(|line| line.contains("base64 -"))
        || before.contains("atob(")
        || before.contains("decode(")
}
