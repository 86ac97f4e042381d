//! Programs that run shell code, or build commands from their input.

use anyhow::Result;

use crate::args::{Args, Names};
use crate::pattern::UNKNOWN;
use crate::shell::parse_tree;
use crate::walk::Walker;

/// The shells whose code is read as Bash.
pub const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "ksh", "ash", "fish"];
#[rustfmt::skip]
const XARGS_OPTIONS: &[&str] = &[
    "-a", "-d", "-E", "-I", "-J", "-L", "-n", "-P", "-s", "--arg-file", "--delimiter", "--max-args",
    "--max-procs",
];
const SSH_OPTIONS: &[&str] = &[
    "-b", "-c", "-D", "-E", "-F", "-i", "-J", "-l", "-L", "-o", "-p", "-R", "-S", "-W",
];

/// Follows the program if it is of this family.
pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    Ok(Some(match name {
        _ if SHELLS.contains(&name) => shell(walker, words)?,
        "xargs" => xargs(walker, words)?,
        "parallel" => parallel(walker, words)?,
        "script" => recorded_session(walker, words)?,
        "su" | "runuser" | "sg" | "vagrant" => code_in_option(walker, words, &["-c", "--command"])?,
        "nix-shell" => code_in_option(walker, words, &["--run", "--command"])?,
        "nodemon" => code_in_option(walker, words, &["-x", "--exec"])?,
        "watch" | "watchexec" => {
            let (_, command) = Args::leading(
                words,
                &["-n", "-e", "-w", "--interval", "--exts", "--watch"],
            );
            shell_script(walker, &command.join(" "), &[])?
        }
        "tmux" => code_in_operands(
            walker,
            Args::parse(words, &["-c", "-n", "-s", "-t", "-L", "-S"]).after(1),
        )?,
        "hyperfine" | "concurrently" => {
            code_in_operands(walker, &Args::parse(words, &[]).operands)?
        }
        "sops" if words.first().is_some_and(|verb| verb == "exec-env") => {
            code_in_operands(walker, Args::parse(words, &[]).after(2))?
        }
        "ssh" => {
            let (_, rest) = Args::leading(words, SSH_OPTIONS);
            match Args::leading(rest.get(1..).unwrap_or_default(), SSH_OPTIONS).1 {
                [] => shell(walker, &[])?,
                command => shell_script(walker, &command.join(" "), &[])?,
            }
        }
        _ => return Ok(None),
    }))
}

/// Follows the code that one of these options is given, or else the command after `--`.
fn code_in_option(walker: &mut Walker, words: &[String], options: Names) -> Result<String> {
    let args = Args::parse(words, options);
    match (args.value(options), args.separator) {
        (None, Some(before)) => code_in_operands(walker, &[&args.after(before).join(" ")]),
        (code, _) => shell_script(walker, code.unwrap_or(UNKNOWN), &[]),
    }
}

/// Follows each text that is shell code. The others are names, or keys to type.
pub fn code_in_operands(walker: &mut Walker, texts: &[&str]) -> Result<String> {
    let scripts = texts.iter().filter(|text| parse_tree(text).is_ok());
    scripts
        .map(|text| shell_script(walker, text, &[]))
        .collect()
}

/// A shell with these arguments, which takes its code from `-c`, a file or stdin.
pub fn shell(walker: &mut Walker, words: &[String]) -> Result<String> {
    let (args, rest) = Args::leading(words, &["-o", "-O", "--rcfile", "--init-file"]);
    match rest.split_first() {
        _ if args.has(&["-n"]) => Ok(String::new()),
        Some((script, rest)) if args.has(&["-c"]) => {
            shell_script(walker, script, rest.get(1..).unwrap_or_default())
        }
        Some((file, rest)) if !args.has(&["-s"]) => {
            walker.reads([file.as_str()]);
            shell_script(walker, &walker.contents(file), rest)
        }
        _ => {
            let script = walker.input();
            walker.subshell(|walker| {
                walker.scope.stdin = None;
                shell_script(walker, &script, rest)
            })
        }
    }
}

/// Follows code in a shell of its own, with these positional parameters.
pub fn shell_script(walker: &mut Walker, script: &str, arguments: &[String]) -> Result<String> {
    walker.subshell(|walker| {
        walker.set("@", arguments.to_vec());
        walker.script(script)
    })
}

/// Whether text is known, and a shell would be the one to run it.
pub fn is_shell_script(text: &str) -> bool {
    let first = text.lines().next().unwrap_or(UNKNOWN);
    match first.strip_prefix("#!") {
        Some(line) => line.split(['/', ' ']).any(|word| SHELLS.contains(&word)),
        None => first != UNKNOWN,
    }
}

fn xargs(walker: &mut Walker, words: &[String]) -> Result<String> {
    let (args, command) = Args::leading(words, XARGS_OPTIONS);
    let file = args.value(&["-a", "--arg-file"]);
    walker.reads(file);
    let input = walker.contents(file.unwrap_or("-"));
    let items = input.split(['\n', '\0']).filter(|item| !item.is_empty());
    let implied = args.has(&["-i", "--replace"]).then_some("{}");
    if command.is_empty() {
        return Ok(input);
    }
    if let Some(marker) = args.value(&["-I", "-J", "--replace"]).or(implied) {
        return for_each(walker, command, marker, &items.collect::<Vec<_>>());
    }
    let mut command = command.to_vec();
    command.extend(items.flat_map(str::split_whitespace).map(str::to_owned));
    walker.subshell(|walker| walker.run(&command))
}

/// Runs `command` once for each item, put in place of `marker`.
pub fn for_each(
    walker: &mut Walker,
    command: &[String],
    marker: &str,
    items: &[&str],
) -> Result<String> {
    let items = if items.is_empty() { &[UNKNOWN] } else { items };
    let markers: usize = command
        .iter()
        .map(|word| word.matches(marker).count())
        .sum();
    let mut output = String::new();
    for item in items {
        walker.spend(markers * item.len())?;
        let words: Vec<_> = command
            .iter()
            .map(|word| word.replace(marker, item))
            .collect();
        output += &walker.subshell(|walker| walker.run(&words))?;
    }
    Ok(output)
}

fn parallel(walker: &mut Walker, words: &[String]) -> Result<String> {
    let (_, rest) = Args::leading(words, &["-j", "-n", "-P", "--jobs"]);
    let mut groups = rest.split(|word| word == ":::");
    let mut script = groups.next().unwrap_or_default().join(" ");
    if !script.contains("{}") {
        script.push_str(" {}");
    }
    let input = walker.input();
    let mut items: Vec<_> = groups.flatten().map(String::as_str).collect();
    if items.is_empty() {
        items.extend(input.lines());
    }
    for_each(walker, &["eval".into(), script], "{}", &items)
}

/// `script`, whose command is given with `-c` on Linux, and after the log file on macOS.
fn recorded_session(walker: &mut Walker, words: &[String]) -> Result<String> {
    const CODE: &[&str] = &["-c", "--command"];
    // Both are followed, since an option's value can pass for the log file.
    let (_, operands) = Args::leading(words, CODE);
    let command = operands.get(1..).unwrap_or_default();
    let printed = walker.subshell(|walker| walker.run(command))?;
    Ok(printed + &code_in_option(walker, words, CODE)?)
}
