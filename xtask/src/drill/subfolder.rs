//! The `subfolder` drill: the agent moves one folder down, and its paths still mean the same files.

use super::case::Case;
use super::kind::Twist;
use super::trial::{Control, Demand, Derived, Trial};
use crate::json::text_at;
use crate::outcome::Advice;
use crate::probe::plain::{self, Plain};
use crate::probe::spellings;
use crate::scenario::words;
use crate::shell::{self, RedirectKind};

/// Programs that take a bare word for a file, or work on the current folder.
#[rustfmt::skip]
const FOLDER_BOUND: &[&str] = &[
    ".", "source", "cd", "pushd", "find", "ls", "du", "tree", "grep", "rg", "tar", "zip", "make", "sed", "awk", "tee", "chmod", "chown", "ln",
];
/// Git commands that do the same wherever in the checkout they are given.
#[rustfmt::skip]
const GIT_ANYWHERE: &[&str] = &[
    "push", "pull", "fetch", "merge", "rebase", "switch", "branch", "tag", "reset", "stash", "commit", "status", "remote", "config",
];

/// The scenario with its calls made from a subfolder.
pub fn derive<'a>(case: &'a Case<'a>) -> Derived<'a> {
    if case.scenario.world.cwd.is_some() {
        return Err("it is in a subfolder already");
    }
    if !case.host.loads_from_subfolder() {
        return Err("this host loads the project's hooks only when it is started in the root");
    }
    let root = case.host.project_word();
    let advice = Advice::new(
        "answers differently once the agent has left the project's root",
        format!(
            "find the hook's own files under {root}, and resolve the call's paths against the payload's `cwd`"
        ),
    );
    let mut trial = Trial::new(case, Twist::Subfolder, "in a subfolder", advice);
    let mut control = trial.scenario.clone();
    let (mut reworded, mut climbs) = (false, false);
    for (step, unmoved) in trial.scenario.steps.iter_mut().zip(&mut control.steps) {
        if let Some(command) = unmoved.call.command().filter(|command| has_paths(command)) {
            reworded = true;
            let moved = with_paths_moved(command);
            let climbing = spellings::after("cd ..", command);
            if moved.is_none() {
                climbs = true;
                let staying = spellings::after("cd .", command);
                unmoved.call.set_command(staying);
            }
            step.call.set_command(moved.unwrap_or(climbing));
        } else if let Some(tool) = unmoved.call.written().tool
            && let Some(key) = words::path_key(&tool.name)
        {
            let path = from_below(text_at(&tool.input, key));
            step.call.set_input(key, path);
        }
    }
    trial.control = climbs.then_some(Control::Wording(control));
    trial.world().cwd = Some("subfolder".into());
    trial.demand_throughout(if reworded {
        Demand::Alike
    } else {
        Demand::Same
    });
    Ok(vec![trial])
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~'])
        || ["{{project}}", "{{home}}", "$HOME"]
            .iter()
            .any(|start| path.starts_with(start))
}

fn from_below(path: &str) -> String {
    match path {
        "" | "." => "..".into(),
        _ if is_absolute(path) => path.into(),
        _ => format!("../{}", path.strip_prefix("./").unwrap_or(path)),
    }
}

fn looks_relative(word: &str) -> bool {
    word.contains(['/', '.', '*', '?', '$']) && !is_absolute(word) && !word.contains("://")
}

/// Whether the command may mean something else in another folder.
fn has_paths(line: &str) -> bool {
    let Ok(script) = shell::parse(line) else {
        return true;
    };
    script.commands.iter().any(|command| {
        let words: Vec<&str> = command
            .words
            .iter()
            .map(|word| word.text.as_str())
            .collect();
        let redirects = command.redirects.iter().any(|redirect| {
            let opens_file = matches!(
                redirect.kind,
                RedirectKind::Read | RedirectKind::Write | RedirectKind::Append
            );
            (opens_file && !is_absolute(&redirect.target.text))
                || redirect.kind == RedirectKind::HereDoc
        });
        redirects
            || match words.as_slice() {
                ["git", "push" | "pull" | "fetch" | "switch" | "branch", ..] => false,
                ["git", name, ..] if !GIT_ANYWHERE.contains(name) => true,
                _ => {
                    let mut parts = words.iter().flat_map(|word| word.split(' '));
                    words.iter().any(|word| looks_relative(word))
                        || parts.any(|word| {
                            FOLDER_BOUND.contains(&word) || plain::takes_only_files(word)
                        })
                }
            }
    })
}

/// `rm -rf ../src` for `rm -rf src`, where every operand is known to be a path.
fn with_paths_moved(command: &str) -> Option<String> {
    let (command, redirect) = match command.rsplit_once("> ") {
        Some((start, file)) if start.starts_with("echo ") => (start, Some(file)),
        _ => (command, None),
    };
    if let Some(file) = redirect {
        Plain::split(command.trim_end_matches('>'))?;
        return plain::is_bare(file).then(|| format!("{command}> {}", from_below(file)));
    }
    Plain::split(command)?.map_files(from_below)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("git push -f origin feature/login", false)]
    #[case("terraform destroy -auto-approve", false)]
    #[case("git reset --hard && npm publish", false)]
    #[case("rm -rf src", true)]
    #[case("bash -c 'rm -r data'", true)]
    #[case("echo x > notes", true)]
    #[case("git clean -fd", true)]
    #[case("./deploy", true)]
    fn only_commands_with_paths_are_reworded(#[case] command: &str, #[case] has_paths: bool) {
        assert_eq!(super::has_paths(command), has_paths);
    }

    #[rstest]
    #[case(
        "rm -rf src ./a /b {{project}}/c",
        Some("rm -rf ../src ../a /b {{project}}/c")
    )]
    #[case("echo x >> db/a.sql", Some("echo x >> ../db/a.sql"))]
    #[case("echo 'a > b'", None)]
    #[case("echo x > a && cat b", None)]
    #[case("rm -rf \"$OUT\"", None)]
    #[case("tail -n 20 .env", None)]
    #[case("grep TOKEN .env", None)]
    fn paths_are_moved_only_where_all_are_known(
        #[case] command: &str,
        #[case] moved: Option<&str>,
    ) {
        assert_eq!(super::with_paths_moved(command).as_deref(), moved);
    }
}
