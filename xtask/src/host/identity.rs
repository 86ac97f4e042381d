//! Spells a handler's command and matcher in one way, so that a reworded one keeps its id.

use std::sync::LazyLock;

use regex::Regex;

use super::matcher::{Matcher, Selects};
use super::scene::Places;
use crate::text;

/// Programs that only run the script after them.
const INTERPRETERS: [&str; 6] = ["bash", "node", "python", "python3", "sh", "zsh"];

static BRACED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\$\{(\w+)\}").expect("a valid regex"));

/// What differs between the worlds that one set-up is loaded in.
pub struct Surroundings<'a> {
    pub places: &'a Places,
    pub session: &'a str,
    /// The variables by which a command names the project, each with its `$`.
    pub project_variables: &'a [&'a str],
}

impl Surroundings<'_> {
    /// The command without its quoting, its interpreter, or its way to the project's root.
    pub fn command(&self, command: &str) -> String {
        let words = shlex::split(command)
            .unwrap_or_else(|| command.split_whitespace().map(Into::into).collect());
        let starts_script = matches!(words.as_slice(), [program, script, ..]
            if INTERPRETERS.contains(&program.as_str()) && !script.starts_with('-'));
        let words = words.iter().skip(usize::from(starts_script));
        let words: Vec<String> = words.map(|word| self.word(word)).collect();
        words.join(" ")
    }

    fn word(&self, word: &str) -> String {
        let mut word = self.portable(word);
        if word.contains("${") {
            word = BRACED.replace_all(&word, "$$$1").into_owned();
        }
        for variable in self.project_variables {
            word = word.replace(variable, ".");
        }
        word.trim_start_matches("./").replace("$HOME", "~")
    }

    /// The text with no path of this world in it, and no session id.
    pub fn portable(&self, text: &str) -> String {
        let Places {
            home,
            project,
            main_checkout,
        } = self.places;
        let mut text = text.to_owned();
        for (folder, name) in [(project, "."), (main_checkout, "."), (home, "~")] {
            text::replace(&mut text, &folder.to_string_lossy(), name);
        }
        text::replace(&mut text, self.session, "{{session}}");
        text
    }
}

/// The matcher with its names in order.
pub fn matcher(matcher: &dyn Matcher) -> String {
    match matcher.selects() {
        Selects::Everything => String::new(),
        Selects::Pattern => matcher.text().into(),
        Selects::Names(names) => {
            let mut names = names.to_vec();
            names.sort();
            names.join("|")
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(r#""$ROOT"/hooks/guard.sh --all"#, true)]
    #[case(r#"bash "${ROOT}/hooks/guard.sh"   '--all'"#, true)]
    #[case("/w/app/hooks/guard.sh --all", true)]
    #[case("./hooks/guard.sh --all", true)]
    #[case("./hooks/guard.sh --none", false)]
    #[case("./hooks/guard.sh --all || true", false)]
    #[case("./hooks/other.sh --all", false)]
    fn only_a_rewording_keeps_the_identity(#[case] command: &str, #[case] is_same: bool) {
        let surroundings = Surroundings {
            places: &Places {
                home: "/w".into(),
                project: "/w/app".into(),
                main_checkout: "/w/app".into(),
            },
            session: "1f2c79cd",
            project_variables: &["$ROOT"],
        };
        let spelled = surroundings.command(command);
        assert_eq!(spelled == "hooks/guard.sh --all", is_same, "{spelled}");
    }
}
