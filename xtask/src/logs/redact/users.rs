//! Takes the names of people's accounts out of a text.

use crate::project::home_dir;

/// Account names that tell nothing about a person, and that commands use as ordinary words.
const IMPERSONAL: &str = include_str!("impersonal-accounts.txt");

/// People's names that are also programs or words of code. They go only where they name an account.
#[rustfmt::skip]
const ALSO_WORDS: &[&str] = &[
    "art", "ash", "bill", "cat", "dash", "data", "demo", "django", "grant", "jade", "julia", "less",
    "mac", "mail", "mark", "master", "max", "media", "min", "page", "pat", "ping", "pip", "ray",
    "ruby", "sam", "sed", "tar", "tim", "val", "vim", "web", "will",
];

/// The accounts whose names are replaced with `user`.
#[derive(Default)]
pub struct Users {
    /// In lower case.
    names: Vec<String>,
}

impl Users {
    /// Starts with the account that runs hookproof.
    pub fn with_own() -> Self {
        let mut users = Self::default();
        users.add(&std::env::var("USER").unwrap_or_default());
        let home = home_dir().unwrap_or_default();
        if home.starts_with("/home") || home.starts_with("/Users") {
            users.add(&home.file_name().unwrap_or_default().to_string_lossy());
        }
        users
    }

    /// Passes over a name that is impersonal, or too short to be told from other words.
    pub fn add(&mut self, name: &str) {
        let name = name.to_ascii_lowercase();
        if name.len() > 2 && !IMPERSONAL.lines().any(|it| it == name) && !self.names.contains(&name)
        {
            self.names.push(name);
        }
    }

    /// Gives the number of replacements.
    pub fn replace(&self, text: &mut String) -> usize {
        self.names.iter().map(|name| replace(text, name)).sum()
    }
}

fn replace(text: &mut String, name: &str) -> usize {
    let lower = text.to_ascii_lowercase();
    let (mut out, mut done, mut count) = (String::new(), 0, 0);
    for (at, _) in lower.match_indices(name) {
        let (before, after) = (&lower[..at], &lower[at + name.len()..]);
        let is_word = !before.ends_with(char::is_alphanumeric)
            && !after.starts_with(char::is_alphanumeric)
            && !before.ends_with(" --");
        if is_word && (!ALSO_WORDS.contains(&name) || names_account(before, after)) {
            out += &text[done..at];
            out += "user";
            done = at + name.len();
            count += 1;
        }
    }
    if count > 0 {
        *text = out + &text[done..];
    }
    count
}

/// As in `/home/max`, `-Users-max-shop`, `~max` and `max@example.com`.
fn names_account(before: &str, after: &str) -> bool {
    let folder = before.trim_end_matches(['/', '\\', '-']);
    folder.len() < before.len() && (folder.ends_with("home") || folder.ends_with("users"))
        || before.ends_with('~')
        || after.starts_with('@')
}
