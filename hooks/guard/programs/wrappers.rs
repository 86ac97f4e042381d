//! Programs that run another command.

use anyhow::Result;

use super::{lines, unknown_output};
use crate::args::{Args, is_among};
use crate::effect::UNKNOWN;
use crate::walk::Walker;

const SHELLS: &str = "sh bash zsh dash ksh ash fish";
const CONTAINER_OPTIONS: &str = "-e -u -v -w -p -l -h -m --env --env-file --user --volume \
    --workdir --publish --name --network --mount --platform --entrypoint --label";

/// Name, options that take a value, and operands before the command.
const WRAPPERS: &[(&str, &str, usize)] = &[
    (
        "sudo doas",
        "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --chdir --prompt",
        0,
    ),
    ("env", "-u -C -S --unset --chdir --split-string", 0),
    (
        "command builtin nohup setsid busybox unbuffer chronic noglob cross-env xcrun arch fakeroot",
        "",
        0,
    ),
    ("exec", "-a", 0),
    ("time", "-f -o --format --output", 0),
    ("nice ionice", "-n -c --adjustment --class", 0),
    ("stdbuf", "-i -o -e", 0),
    ("caffeinate", "-t -w", 0),
    ("strace ltrace", "-e -o -p -s", 0),
    ("timeout", "-s -k --signal --kill-after", 1),
    ("chroot taskset chrt", "", 1),
    ("flock", "-w -E --timeout", 1),
    ("npx bunx pnpx uvx shx", "-p --package --from --with", 0),
    ("dotenv", "-e -f -v", 0),
];

/// Tools whose `run`, `exec` or `dlx` subcommand starts a program.
const RUNNERS: &str = "npm pnpm yarn bundle uv poetry pipenv pdm pipx rye hatch mise conda mamba";

pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    let output = match name {
        _ if is_among(SHELLS, name) => shell(walker, words)?,
        "xargs" => xargs(walker, words)?,
        "parallel" => parallel(walker, words)?,
        "su" | "runuser" | "script" => {
            let args = Args::parse(words, "-c -s -u --command");
            shell_script(walker, args.value("-c --command").unwrap_or(UNKNOWN), &[])?
        }
        "watch" => {
            let (_, command) = Args::leading(words, "-n --interval");
            shell_script(walker, &command.join(" "), &[])?
        }
        "tmux" => {
            let args = Args::parse(words, "-c -n -s -t -L -S");
            let lines = args
                .after(1)
                .iter()
                .filter(|word| crate::shell::parse(word).is_ok());
            lines
                .map(|line| shell_script(walker, line, &[]))
                .collect::<Result<_>>()?
        }
        "ssh" => {
            let (_, rest) = Args::leading(words, "-b -c -D -E -F -i -J -l -L -o -p -R -S -W");
            match Args::leading(rest.get(1..).unwrap_or_default(), "-i -l -o -p").1 {
                [] => shell(walker, &[])?,
                command => shell_script(walker, &command.join(" "), &[])?,
            }
        }
        "docker" | "podman" | "docker-compose" | "kubectl" => container(walker, words)?,
        _ if is_among(RUNNERS, name) => {
            let (_, rest) = Args::leading(words, "-C -F -w --filter --prefix --dir --cwd");
            match rest.split_first() {
                Some((verb, rest)) if is_among("run exec dlx x", verb) => {
                    let valued = "-n -p --name --package --with --env-file";
                    wrapped(walker, name, rest, valued, 0)?
                }
                Some((verb, _)) if is_among("rimraf prettier eslint", verb) => walker.run(rest)?,
                _ => unknown_output(),
            }
        }
        _ => match WRAPPERS.iter().find(|(names, ..)| is_among(names, name)) {
            Some(&(_, valued, skipped)) => wrapped(walker, name, words, valued, skipped)?,
            None => return Ok(None),
        },
    };
    Ok(Some(output))
}

/// The command in the arguments of a wrapper that is not listed, where that is plain to see:
/// `retry 3 git push …`, or `doppler run -- …`.
pub fn embedded<'a>(name: &str, words: &'a [String]) -> Option<&'a [String]> {
    if let Some(git) = words.windows(2).position(|pair| pair == ["git", "push"]) {
        return Some(&words[git..]);
    }
    let runs = name != "cargo" && is_among("run exec", words.first()?);
    let separator = words.iter().position(|word| runs && word == "--")?;
    Some(&words[separator + 1..])
}

fn wrapped(
    walker: &mut Walker,
    name: &str,
    words: &[String],
    valued: &str,
    skipped: usize,
) -> Result<String> {
    let (args, rest) = Args::leading(words, valued);
    let mut command = rest.get(skipped..).unwrap_or_default();
    match name {
        "command" if args.has("-v -V") => return Ok(lines(command)),
        // These two can wrap `cd`, whose effect must last.
        "command" | "builtin" => return walker.run(command),
        "flock" | "npx" | "npm" | "pnpm"
            if args.has("-c") || command.first().is_some_and(|word| word == "-c") =>
        {
            return shell_script(walker, command.last().map_or("", String::as_str), &[]);
        }
        "sudo" if command.is_empty() && args.has("-s -i") => return shell(walker, &[]),
        _ => {}
    }
    walker.subshell(|walker| {
        if let Some(folder) = args.value(if name == "env" {
            "-C --chdir"
        } else {
            "-D --chdir"
        }) {
            walker.change_folder(folder);
        }
        while let Some((word, rest)) = command.split_first() {
            match word.split_once('=') {
                Some((name, value)) => walker.set(name, vec![value.to_owned()]),
                None if word == "-" || word == "--" => {}
                None => break,
            }
            command = rest;
        }
        match args.value("-S --split-string") {
            Some(start) => walker.script(&format!("{start} {}", command.join(" "))),
            None => walker.run(command),
        }
    })
}

fn shell(walker: &mut Walker, words: &[String]) -> Result<String> {
    let (args, rest) = Args::leading(words, "-o -O --rcfile --init-file");
    match rest.split_first() {
        _ if args.has("-n") => Ok(String::new()),
        Some((script, rest)) if args.has("-c") => {
            shell_script(walker, script, rest.get(1..).unwrap_or_default())
        }
        Some((file, rest)) if !args.has("-s") => {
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
        Some(line) => line.split(['/', ' ']).any(|word| is_among(SHELLS, word)),
        None => first != UNKNOWN,
    }
}

fn xargs(walker: &mut Walker, words: &[String]) -> Result<String> {
    let valued = "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs";
    let (args, command) = Args::leading(words, valued);
    let file = args.value("-a --arg-file");
    walker.reads(file);
    let input = walker.contents(file.unwrap_or("-"));
    let items = input.split(['\n', '\0']).filter(|item| !item.is_empty());
    let implied = args.has("-i --replace").then_some("{}");
    if command.is_empty() {
        return Ok(input);
    }
    if let Some(marker) = args.value("-I -J --replace").or(implied) {
        return for_each(walker, command, marker, items.collect());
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
    mut items: Vec<&str>,
) -> Result<String> {
    if items.is_empty() {
        items.push(UNKNOWN);
    }
    let markers: usize = command
        .iter()
        .map(|word| word.matches(marker).count())
        .sum();
    let once = |item: &str| {
        walker.spend(markers * item.len())?;
        let words: Vec<_> = command
            .iter()
            .map(|word| word.replace(marker, item))
            .collect();
        walker.subshell(|walker| walker.run(&words))
    };
    items.into_iter().map(once).collect()
}

fn parallel(walker: &mut Walker, words: &[String]) -> Result<String> {
    let (_, rest) = Args::leading(words, "-j -n -P --jobs");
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
    for_each(walker, &["eval".into(), script], "{}", items)
}

/// `docker run IMAGE …`, `docker exec NAME …` and their like, which often see the same files.
fn container(walker: &mut Walker, words: &[String]) -> Result<String> {
    let Some(verb) = words
        .iter()
        .position(|word| word == "exec" || word == "run")
    else {
        return Ok(unknown_output());
    };
    let (_, rest) = Args::leading(&words[verb + 1..], &format!("{CONTAINER_OPTIONS} -n -c"));
    let (_, command) = Args::leading(rest.get(1..).unwrap_or_default(), "-n -c");
    walker.subshell(|walker| walker.run(command))
}
