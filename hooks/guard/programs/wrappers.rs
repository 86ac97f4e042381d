//! Programs that run the command given in their arguments.
//!
//! Most are a row in [`WRAPPERS`]. [`embedded`] finds a command behind one that is not listed.

use anyhow::Result;

use super::shells::{self, SHELLS};
use super::text::{DOTENV, lines, plain_name, unknown_output};
use super::transfer;
use crate::args::{Args, Names};
use crate::walk::Walker;

/// How to find the command in a program's arguments.
struct Wrapper {
    names: &'static [&'static str],
    /// The options that take a value.
    valued: Names<'static>,
    /// How many operands stand before the command.
    operands: usize,
}

#[rustfmt::skip]
const WRAPPERS: &[Wrapper] = &[
    Wrapper {
        names: &["sudo", "doas", "run0", "pkexec"],
        valued: &[
            "-u", "-g", "-h", "-p", "-C", "-D", "-R", "-T", "-U", "-r", "-t", "--user", "--group",
            "--host", "--chdir", "--prompt",
        ],
        operands: 0,
    },
    Wrapper {
        names: &[
            "command", "builtin", "nohup", "setsid", "busybox", "unbuffer", "chronic", "noglob",
            "cross-env", "xcrun", "arch", "fakeroot", "unshare", "firejail", "proxychains",
            "proxychains4", "torsocks", "ssh-agent", "xvfb-run", "systemd-run", "entr", "wsl",
        ],
        valued: &[],
        operands: 0,
    },
    Wrapper {
        names: &["env"],
        valued: &["-u", "-C", "-S", "--unset", "--chdir", "--split-string"],
        operands: 0,
    },
    Wrapper { names: &["exec"], valued: &["-a"], operands: 0 },
    Wrapper { names: &["time"], valued: &["-f", "-o", "--format", "--output"], operands: 0 },
    Wrapper {
        names: &["nice", "ionice"],
        valued: &["-n", "-c", "--adjustment", "--class"],
        operands: 0,
    },
    Wrapper { names: &["stdbuf"], valued: &["-i", "-o", "-e"], operands: 0 },
    Wrapper { names: &["caffeinate"], valued: &["-t", "-w"], operands: 0 },
    Wrapper { names: &["strace", "ltrace"], valued: &["-e", "-o", "-p", "-s"], operands: 0 },
    Wrapper { names: &["sshpass"], valued: &["-p", "-f", "-d", "-P"], operands: 0 },
    Wrapper { names: &["timeout"], valued: &["-s", "-k", "--signal", "--kill-after"], operands: 1 },
    Wrapper { names: &["chroot", "taskset", "chrt", "gosu", "su-exec"], valued: &[], operands: 1 },
    Wrapper { names: &["flock"], valued: &["-w", "-E", "--timeout"], operands: 1 },
    Wrapper {
        names: &["npx", "bunx", "pnpx", "uvx", "shx"],
        valued: &["-p", "--package", "--from", "--with"],
        operands: 0,
    },
    Wrapper {
        names: &["dotenv", "dotenvx", "env-cmd"],
        valued: &["-e", "-f", "-v", "--file", "--env-file"],
        operands: 0,
    },
];

/// Tools whose `run`, `exec`, `dlx` or `x` subcommand starts a program.
#[rustfmt::skip]
const RUNNER: Wrapper = Wrapper {
    names: &[
        "npm", "pnpm", "yarn", "bundle", "uv", "poetry", "pipenv", "pdm", "pipx", "rye", "hatch",
        "mise", "conda", "mamba", "micromamba", "pixi", "devbox", "asdf", "pyenv", "rbenv",
        "nodenv", "fnm", "volta",
    ],
    valued: &["-n", "-p", "--name", "--package", "--with", "--env-file", "--node", "--using"],
    operands: 0,
};

/// Tools whose `exec` subcommand takes a folder or a version, and then the command.
const SELECTOR: Wrapper = Wrapper {
    names: &["direnv", "nvm"],
    valued: &[],
    operands: 1,
};

#[rustfmt::skip]
const CONTAINER_OPTIONS: &[&str] = &[
    "-e", "-u", "-v", "-w", "-p", "-l", "-h", "-m", "-n", "-c", "--env", "--env-file", "--user",
    "--volume", "--workdir", "--publish", "--name", "--network", "--mount", "--platform",
    "--entrypoint", "--label",
];

/// Follows the program if it is of this family.
pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    let verb = words.first().map_or("", String::as_str);
    Ok(Some(match name {
        "docker" | "podman" | "docker-compose" | "kubectl" | "oc" => container(walker, words)?,
        _ if SELECTOR.names.contains(&name) && verb == "exec" => {
            wrapped(walker, name, &words[1..], &SELECTOR)?
        }
        _ if RUNNER.names.contains(&name) => runner(walker, name, words)?,
        _ => match WRAPPERS
            .iter()
            .find(|wrapper| wrapper.names.contains(&name))
        {
            Some(wrapper) => wrapped(walker, name, words, wrapper)?,
            None => return Ok(None),
        },
    }))
}

/// The command in the arguments of a wrapper that is not listed, where that is plain to see:
/// `retry 3 git push …`, or `doppler run -- …`.
pub fn embedded<'a>(name: &str, words: &'a [String]) -> Option<&'a [String]> {
    let runs = name != "cargo" && matches!(words.first()?.as_str(), "run" | "exec");
    let introducer = words.iter().position(|word| match word.as_str() {
        "--" => runs,
        "-c" | "--command" => name == "nix",
        _ => false,
    });
    let plain = (0..words.len()).find(|at| is_plainly_a_command(&words[*at..]));
    let starts = [introducer.map(|at| at + 1), plain];
    Some(&words[starts.into_iter().flatten().min()?..])
}

/// Whether these words, at least one, could hardly be anything but a command.
fn is_plainly_a_command(words: &[String]) -> bool {
    let (name, rest) = (plain_name(&words[0]), &words[1..]);
    let next = rest.first().map_or("", String::as_str);
    match name.as_str() {
        "git" => matches!(next, "push" | "-C" | "-c"),
        "rm" | "rsync" => next.starts_with('-'),
        "find" => rest
            .iter()
            .take(32)
            .any(|word| word == "-delete" || word == "-exec"),
        name => SHELLS.contains(&name) && next.starts_with('-') && next.ends_with('c'),
    }
}

fn runner(walker: &mut Walker, name: &str, words: &[String]) -> Result<String> {
    let (_, rest) = Args::leading(
        words,
        &["-C", "-F", "-w", "--filter", "--prefix", "--dir", "--cwd"],
    );
    match rest.first().map_or("", String::as_str) {
        "run" | "exec" | "dlx" | "x" => {
            // mise takes the tools to load before `--`.
            let start = rest.iter().position(|word| name == "mise" && word == "--");
            wrapped(walker, name, &rest[start.unwrap_or(1)..], &RUNNER)
        }
        "rimraf" | "prettier" | "eslint" | "dotenv" => walker.run(rest),
        _ => Ok(unknown_output()),
    }
}

fn wrapped(walker: &mut Walker, name: &str, words: &[String], wrapper: &Wrapper) -> Result<String> {
    let (args, rest) = Args::leading(words, wrapper.valued);
    let mut command = rest.get(wrapper.operands..).unwrap_or_default();
    let first = command.first().map_or("", String::as_str);
    match name {
        "command" if args.has(&["-v", "-V"]) => return Ok(lines(command)),
        // These two can wrap `cd`, whose effect must last.
        "command" | "builtin" => return walker.run(command),
        "flock" | "npx" | "npm" | "pnpm" | "mise" if args.has(&["-c"]) || first == "-c" => {
            return shells::shell_script(walker, command.last().map_or("", String::as_str), &[]);
        }
        "sudo" if command.is_empty() && args.has(&["-s", "-i"]) => {
            return shells::shell(walker, &[]);
        }
        "dotenv" | "dotenvx" | "env-cmd" => {
            if first == "run" {
                return walker.deeper(|walker| wrapped(walker, name, &command[1..], wrapper));
            }
            if matches!(first, "list" | "get") || args.has(&["-p"]) || prints_variables(command) {
                walker.reads([args
                    .value(&["-e", "-f", "--file", "--env-file"])
                    .unwrap_or(DOTENV)]);
            }
        }
        _ if prints_variables(command) => walker.reads(args.values(&["--env-file"])),
        _ => {}
    }
    let changes_folder = if name == "env" { "-C" } else { "-D" };
    walker.subshell(|walker| {
        if let Some(folder) = args.value(&[changes_folder, "--chdir"]) {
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
        match args.value(&["-S", "--split-string"]) {
            Some(start) => walker.script(&format!("{start} {}", command.join(" "))),
            None => walker.run(command),
        }
    })
}

/// Whether a command shows its environment, and so any file that was loaded into that.
fn prints_variables(command: &[String]) -> bool {
    match command {
        [program] if program == "env" => true,
        [program, ..] => program == "printenv",
        [] => false,
    }
}

/// `docker run IMAGE …`, `docker exec NAME …` and their like, which often see the same files.
fn container(walker: &mut Walker, words: &[String]) -> Result<String> {
    let mut verbs = words.iter().map(String::as_str);
    let Some(at) = verbs.position(|word| matches!(word, "exec" | "run" | "cp" | "create")) else {
        return Ok(unknown_output());
    };
    let rest = &words[at + 1..];
    match words[at].as_str() {
        "cp" => transfer::copy(walker, "docker", rest),
        "create" => {
            let sources = &["--from-env-file", "--from-file"];
            // A source is `FILE` or `KEY=FILE`.
            let sources = Args::parse(rest, sources).values(sources).into_iter();
            walker.shares(sources.filter_map(|source| source.rsplit('=').next()));
        }
        _ => {
            let (args, rest) = Args::leading(rest, CONTAINER_OPTIONS);
            let (_, command) = Args::leading(rest.get(1..).unwrap_or_default(), &["-n", "-c"]);
            if prints_variables(command) {
                walker.reads(args.values(&["--env-file"]));
            }
            return walker.subshell(|walker| walker.run(command));
        }
    }
    Ok(unknown_output())
}
