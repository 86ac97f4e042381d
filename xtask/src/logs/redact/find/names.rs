//! What a name, such as `DB_PASSWORD` or `tokenUrl`, says about the value that it is given.

/// How strongly a name suggests a secret, from the weakest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    /// As often something else, like `key` or `session`.
    Possible,
    /// A secret that a machine usually makes, like a token.
    Secret,
    /// A secret that a person may have chosen, so any word can be one.
    Password,
}

/// Every name that gives a hint holds one of these. It is a regex, to find such names quickly.
pub const STEMS: &str = "pass|pw|psk|pin|mnemonic|secret|token|key|cred|auth|cookie|salt|sess|sig\
    |pswd|pat|dsn|jwt|bearer|otp|seed|hmac|pepper|appid";

/// Endings, since names such as `PGPASSWORD` run words together.
#[rustfmt::skip]
const PASSWORD_ENDINGS: &[&str] = &[
    "password", "passwd", "passphrase", "passcode", "storepass", "keypass", "requirepass",
    "sshpass", "dbpass", "rootpass", "adminpass", "userpass", "masterauth", "rootpw", "bindpw",
    "mnemonic", "passwort", "pswd", "dbpw", "adminpw", "userpw", "dbpwd", "adminpwd", "rootpwd",
];
const PASSWORD_WORDS: &[&str] = &["pass", "pwd", "pw", "psk"];
#[rustfmt::skip]
const SECRET_ENDINGS: &[&str] = &[
    "secret", "token", "apikey", "secretkey", "accesskey", "privatekey", "authkey", "appkey",
    "credential", "credentials", "authorization",
];
#[rustfmt::skip]
const POSSIBLE_WORDS: &[&str] = &[
    "key", "keys", "auth", "cookie", "salt", "session", "sessionid", "sig", "signature", "pat",
    "dsn", "jwt", "bearer", "secrets", "tokens", "passwords", "creds", "otp", "totp", "seed",
    "hmac", "pepper", "pin", "appid",
];
/// Words that make a `key` a secret one.
#[rustfmt::skip]
const SECRET_KEYS: &[&str] = &[
    "api", "access", "private", "secret", "signing", "encryption", "license", "master", "account",
    "auth", "app", "subscription", "shared", "admin", "jwt", "hmac",
];
/// Words that make the next one harmless, as in `public_key` and `next_token`.
#[rustfmt::skip]
const HARMLESS_BEFORE: &[&str] = &[
    "public", "pub", "primary", "foreign", "sort", "cache", "partition", "idempotency", "host",
    "next", "page", "max", "min", "eos", "bos", "pad", "unk", "sep", "cls", "mask", "cancel",
    "cancellation", "continuation", "first", "render", "proxy", "no", "ask", "with", "use", "show",
    "has", "is", "skip", "allow", "recv", "existing",
];
/// Words that make a name one of something about the secret, as in `TOKEN_FILE`.
#[rustfmt::skip]
const ABOUT: &[&str] = &[
    "file", "path", "dir", "url", "uri", "endpoint", "name", "type", "length", "len", "size",
    "count", "limit", "ttl", "expiry", "expires", "timeout", "header", "field", "label", "prompt",
    "policy", "regex", "pattern", "env", "var", "ref", "arn", "stdin", "fd", "helper", "command",
    "sock", "error", "message", "fingerprint", "version",
];
/// Words after a secret's name that only say which one it is.
#[rustfmt::skip]
const WHICH: &[&str] = &[
    "prod", "production", "staging", "dev", "test", "live", "old", "new", "base", "value", "string",
    "plain", "confirm", "confirmation", "b",
];

/// None for a name that suggests no secret.
pub fn hint(name: &str) -> Option<Hint> {
    let words = words(name);
    let mut at_most = Hint::Password;
    for (index, word) in words.iter().enumerate().rev() {
        let before = index.checked_sub(1).map_or("", |index| &words[index]);
        if let Some(hint) = hint_of_word(word, before) {
            let is_harmless = HARMLESS_BEFORE.contains(&before) && !word.ends_with("password");
            return (!is_harmless && before != "no").then_some(hint.min(at_most));
        }
        if ABOUT.contains(&word.as_str()) {
            return None;
        }
        if !WHICH.contains(&word.as_str()) {
            at_most = Hint::Possible;
        }
    }
    None
}

/// The hint of a name, or of a description such as "Password field" or `input[type=password]`.
pub fn hint_of_label(label: &str) -> Option<Hint> {
    let parts = label.split([' ', '[', ']', '=', '#']);
    parts.filter_map(hint).max()
}

fn hint_of_word(word: &str, before: &str) -> Option<Hint> {
    if PASSWORD_WORDS.contains(&word) || PASSWORD_ENDINGS.iter().any(|end| word.ends_with(end)) {
        Some(Hint::Password)
    } else if SECRET_ENDINGS.iter().any(|end| word.ends_with(end))
        || word == "key" && SECRET_KEYS.contains(&before)
        || word == "auth" && matches!(before, "rediscli" | "bearer" | "basic")
    {
        Some(Hint::Secret)
    } else {
        POSSIBLE_WORDS.contains(&word).then_some(Hint::Possible)
    }
}

/// The words of a name in any convention, in lower case and without digits.
pub fn words(name: &str) -> Vec<String> {
    let pieces = pieces(name).into_iter();
    let words = pieces.filter(|piece| piece.starts_with(|c: char| c.is_ascii_alphabetic()));
    words.map(str::to_ascii_lowercase).collect()
}

/// The words and numbers in a text: `getHTTPKey_2` gives `get`, `HTTP`, `Key` and `2`.
pub fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    for run in text.split(|c: char| !c.is_ascii_alphanumeric()) {
        let (bytes, mut start) = (run.as_bytes(), 0);
        for at in 1..bytes.len() {
            let (before, here) = (bytes[at - 1], bytes[at]);
            let opens_word = here.is_ascii_uppercase()
                && (before.is_ascii_lowercase()
                    || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase));
            if opens_word || before.is_ascii_digit() != here.is_ascii_digit() {
                pieces.push(&run[start..at]);
                start = at;
            }
        }
        pieces.extend((!run.is_empty()).then(|| &run[start..]));
    }
    pieces
}
