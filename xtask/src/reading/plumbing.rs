//! Ways to miss the payload altogether: it comes once, on stdin, and never as an argument.

use std::sync::LazyLock;

use regex::Regex;

use super::jq::{self, Input};
use super::source::pattern;
use super::{Kind, Mistake, Offer, Source, scan};
use crate::shell::{Command, RedirectKind};

/// The first argument, in Python or JavaScript.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"sys\.argv\[1\]|process\.argv\[2\]"));

/// Stdin, opened by its path.
static DEVICE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:\bcat\s+|<\s*|(?:readFileSync|open)\(\s*["'])/dev/stdin"#));
/// Stdin, read as it is.
static STREAM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bcat\s*(?:\)|2>)|readFileSync\(\s*0|(?:process|sys)\.stdin"));

/// The ways of getting at the input that cannot work.
pub fn mistakes(sources: &[Source], offer: &Offer) -> Vec<Mistake> {
    let own = sources.iter().take(2);
    let mut found: Vec<Mistake> = own
        .flat_map(|it| [second_read(it), heredoc(it)])
        .flatten()
        .collect();
    found.extend(argument(sources));
    found.extend(offer.socket_host.and_then(|host| device(sources, host)));
    found
}

/// A script whose only way to the payload is a path that cannot be opened.
fn device(sources: &[Source], host: &str) -> Option<Mistake> {
    let source = sources.iter().find(|it| DEVICE.is_match(&it.code))?;
    let cause = format!("opens /dev/stdin, which fails because {host} connects it to a socket");
    let fix = "read stdin itself: `input=$(cat)`";
    (!STREAM.is_match(&source.code)).then(|| source.mistake("/dev/stdin", Kind::Input, cause, fix))
}

/// Whether the source may read the handler's stdin.
pub fn reads_stdin(source: &Source) -> bool {
    let commands = source.commands();
    scan::STDIN.is_match(&source.code) || (0..commands.len()).any(|at| may_read(commands, at))
}

fn program_of(command: &Command) -> &str {
    let word = command.words.first();
    word.and_then(|word| word.text.rsplit('/').next())
        .unwrap_or_default()
}

fn may_read(commands: &[Command], at: usize) -> bool {
    let is_filter = matches!(
        program_of(&commands[at]),
        "read" | "grep" | "sed" | "awk" | "head" | "tee" | "tr"
    );
    drains(commands, at)
        || is_filter && matches!(jq::input_of(commands, at), Input::Stdin)
        || commands[at]
            .words
            .iter()
            .skip(1)
            .any(|word| word.text == "cat")
}

/// Whether the command at `at` reads stdin to its end.
fn drains(commands: &[Command], at: usize) -> bool {
    let command = &commands[at];
    let is_bare_cat = program_of(command) == "cat"
        && command.words.iter().skip(1).all(|word| word.text == "-")
        && matches!(jq::input_of(commands, at), Input::Stdin);
    let is_bare_jq = jq::run(commands, at).is_some_and(|run| matches!(run.input, Input::Stdin));
    !command.after_pipe && (is_bare_cat || is_bare_jq)
}

/// Two commands that both drain stdin, outside any branch or function.
fn second_read(source: &Source) -> Option<Mistake> {
    let commands = source.commands();
    if commands.iter().any(|command| program_of(command) == "exec") {
        return None;
    }
    let mut sure =
        (0..commands.len()).filter(|at| !commands[*at].in_compound && drains(commands, *at));
    // The first may be one of two alternatives.
    let first = sure.find(|at| !commands[*at].is_linked || !commands[*at].in_substitution)?;
    let second = &commands[sure.find(|at| *at > first && !commands[*at].is_linked)?];
    let cause = "reads stdin a second time, when it is already empty";
    let fix = "keep it with `input=$(cat)`, and give that to each reader: `jq … <<<\"$input\"`";
    Some(source.mistake(&second.words.last()?.text, Kind::Input, cause, fix))
}

/// An interpreter that takes its program from a heredoc, which then looks for the payload on stdin.
fn heredoc(source: &Source) -> Option<Mistake> {
    let command = source.commands().iter().find(|command| {
        let is_interpreter = ["python", "node", "ruby"]
            .iter()
            .any(|name| program_of(command).starts_with(name));
        let takes_stdin = command.words.get(1).is_none_or(|word| word.text == "-");
        let reads_on = command.redirects.iter().any(|redirect| {
            redirect.kind == RedirectKind::HereDoc
                && redirect.descriptor.is_none()
                && ["sys.stdin", "process.stdin", "readFileSync(0", "STDIN.read"]
                    .iter()
                    .any(|read| redirect.target.text.contains(read))
        });
        is_interpreter && takes_stdin && reads_on
    })?;
    let program = program_of(command);
    let cause = format!(
        "gives {program} its program as a heredoc, which takes the payload's place on stdin"
    );
    let fix = "move the program into a file of its own";
    Some(source.mistake("<<", Kind::Input, cause, fix))
}

/// A script that is started without arguments, never reads stdin, and uses its first argument.
fn argument(sources: &[Source]) -> Option<Mistake> {
    let [line, script, ..] = sources else {
        return None;
    };
    let name = script.file.as_ref()?.rsplit('/').next()?;
    let mut last_words = line
        .commands()
        .iter()
        .filter_map(|command| command.words.last());
    if sources.iter().any(reads_stdin) || !last_words.any(|word| word.text.ends_with(name)) {
        return None;
    }
    let outside_functions = script
        .commands()
        .iter()
        .filter(|command| !command.in_compound);
    let mut words = outside_functions.flat_map(|command| {
        let values = command.assignments.iter().map(|(_, value)| value);
        values.chain(&command.words)
    });
    let written = match ARGUMENT.find(&script.code) {
        Some(found) if script.shell.is_none() && !script.code.contains("argv) >") => found.as_str(),
        _ => {
            &words
                .find(|word| matches!(word.text.as_str(), "$1" | "${1}" | "${1:-}"))?
                .text
        }
    };
    let cause = format!("reads {written}, and a hook is given no arguments");
    let fix = "read the JSON on stdin";
    Some(script.mistake(written, Kind::Input, cause, fix))
}
