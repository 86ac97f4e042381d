//! The `missing-program` drill, and the search for the programs that a handler uses.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::trial::{Demand, Trial};
use super::{Case, Derived};
use crate::host::{Handler, HandlerKind};
use crate::outcome::Advice;
use crate::process::Env;
use crate::text::is_listed;
use crate::{files, process, shell};

/// On every machine that an agent runs on: the POSIX utilities, their like, and Bash.
const BASICS: &str = "[ awk base64 basename bash cat cd chmod cksum cmp comm command cp cut dash date dd df diff \
    dirname du echo egrep env expr false fgrep find fold getopts grep head hostname iconv id join kill ln ls mkdir mkfifo mktemp \
    mv nice nl nohup od paste printenv printf ps pwd read readlink realpath rm rmdir sed seq sh sleep sort split stat tail tee test \
    time touch tput tr true tty type uname uniq wait wc which whoami xargs";
/// Looked for anywhere in a script, since it may start them in any way.
const COMMON: [&str; 17] = [
    "bun", "deno", "gh", "git", "gojq", "jaq", "jq", "node", "npx", "perl", "python", "python3",
    "rg", "ruby", "uv", "uvx", "yq",
];
/// Words after which a program's name follows.
const STARTERS: [&str; 8] = [
    "command", "env", "exec", "hash", "timeout", "type", "which", "xargs",
];
/// The most files that are read for one handler.
const MAX_SCRIPTS: usize = 20;

/// `subprocess.run(["name"`, `spawnSync("name"` and the like.
static STARTED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?-u)\b(?:run|call|Popen|popen|system|check_\w+|getoutput|exec\w*|spawn\w*|capture\d\w?|which)\(\s*\[?\s*["'`]([\w.+-]+)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn derive<'a>(case: &'a Case<'a>) -> Derived<'a> {
    if case.objections().next().is_none() {
        return Ok(Vec::new());
    }
    // Over several steps, a silent handler may keep the state that another one acts on.
    let hooks = case.steps().flat_map(|(.., step)| &step.hooks);
    let hooks = hooks.filter(|hook| !hook.verdict.passes() || case.scenario.steps.len() > 1);
    let programs: BTreeSet<&String> = hooks
        .filter_map(|hook| case.parts.iter().find(|part| part.id == hook.id))
        .flat_map(|part| &part.programs)
        .collect();
    let trials = programs.into_iter().map(|program| {
        let advice = Advice::new(
            format!("lets the call through when `{program}` is missing"),
            format!("start it with `command -v {program} >/dev/null || {{ echo 'install {program}' >&2; exit 2; }}`"),
        );
        let mut trial = Trial::new(case, format!("without {program}"), advice);
        let world = trial.world();
        world.stubs.remove(program);
        world.requires.retain(|required| required != program);
        world.without.push(program.clone());
        for (index, ..) in case.objections() {
            trial.demand(index, Demand::NoWeaker);
        }
        trial
    });
    Ok(trials.collect())
}

/// The installed programs, other than the basics, that the handler's command and scripts name.
pub(super) fn used_by(handler: &Handler, project: &Path, env: &Env) -> BTreeSet<String> {
    if handler.kind != HandlerKind::Command {
        return BTreeSet::new();
    }
    let path = env.get(OsStr::new("PATH")).cloned().unwrap_or_default();
    let find = |name: &str| process::find_program(name, std::env::split_paths(&path));
    let may_be_missing =
        |name: &String| !name.contains('/') && !is_listed(BASICS, name) && find(name).is_some();
    let mut names = named_in(&handler.command, true);
    let mut queue: Vec<PathBuf> = handler
        .scripts
        .iter()
        .map(|script| script.path.clone())
        .collect();
    // What a program from PATH starts cannot be read, and git is the likeliest.
    if queue.is_empty()
        && names
            .iter()
            .any(|name| may_be_missing(name) && !COMMON.contains(&name.as_str()))
    {
        names.insert("git".into());
    }
    let mut next = 0;
    while let Some(script) = queue.get(next).filter(|_| next < MAX_SCRIPTS).cloned() {
        next += 1;
        let bytes = files::read_limited(&script, 1 << 20).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        if text.is_empty() || text.contains('\0') {
            names.insert("git".into());
            continue;
        }
        let shebang = text.lines().next().and_then(|line| line.strip_prefix("#!"));
        names.extend(named_in(shebang.unwrap_or_default(), true));
        let is_shell = match shebang {
            Some(line) => line
                .split([' ', '/'])
                .any(|word| word.trim().ends_with("sh")),
            None => script
                .extension()
                .is_none_or(|end| end.as_encoded_bytes().ends_with(b"sh")),
        };
        names.extend(named_in(&text, is_shell));
        for other in scripts_named_in(&text, &script, project) {
            if !queue.contains(&other) {
                queue.push(other);
            }
        }
    }
    names.retain(may_be_missing);
    names
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_comment =
        |line: &&str| line.trim_start().starts_with('#') || line.trim_start().starts_with("//");
    let code = text.lines().filter(move |line| !is_comment(line));
    code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-+./".contains(c)))
}

fn named_in(text: &str, is_shell: bool) -> BTreeSet<String> {
    let common = words(text).filter(|word| COMMON.contains(word));
    let started = STARTED.captures_iter(text).map(|found| found[1].to_owned());
    let mut names: BTreeSet<String> = common.map(Into::into).chain(started).collect();
    let script = is_shell.then(|| shell::parse(text).ok()).flatten();
    for command in script.iter().flat_map(|script| &script.commands) {
        for word in command.words.iter().map(|word| word.text.as_str()) {
            if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=') {
                continue;
            }
            names.insert(word.into());
            if !STARTERS.contains(&word.rsplit('/').next().unwrap_or(word)) {
                break;
            }
        }
    }
    names
}

/// The scripts beside it, or in the project, that a script names or imports.
fn scripts_named_in(text: &str, script: &Path, project: &Path) -> BTreeSet<PathBuf> {
    let folder = script.parent().unwrap_or(project);
    let is_python = script.extension().is_some_and(|end| end == "py");
    let words: BTreeSet<&str> = words(text)
        .map(|word| word.trim_start_matches('/'))
        .collect();
    let names = words
        .into_iter()
        .filter_map(|word| match word.rsplit_once('.') {
            Some((_, "sh" | "bash" | "py" | "js" | "mjs" | "cjs" | "ts" | "rb" | "pl")) => {
                Some(word.to_owned())
            }
            _ => is_python.then(|| format!("{}.py", word.replace('.', "/"))),
        });
    names
        .flat_map(|name| [folder.join(&name), project.join(&name)])
        .filter(|path| path.is_file())
        .map(|path| files::normalize(&path))
        .collect()
}
