//! Commands that change the shell's state or print what they are given.

use anyhow::Result;

use super::text::{base_name, lines, unknown_output};
use crate::args::Args;
use crate::expand::with_home;
use crate::pattern::UNKNOWN;
use crate::shell::unescape;
use crate::walk::Walker;

const ECHO_OPTIONS: &[&str] = &["-n", "-e", "-E", "-ne", "-en"];

/// Follows the program if it is of this family.
pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    let mut output = String::new();
    match name {
        "cd" | "pushd" => {
            let folder = match operands(words).first() {
                Some(&"-") => walker
                    .variable("OLDPWD")
                    .map_or(UNKNOWN.into(), |v| v.concat()),
                Some(&folder) => folder.to_owned(),
                None => with_home("~"),
            };
            walker.spend(walker.scope.cwd.as_os_str().len())?;
            walker.change_folder(&folder);
        }
        "popd" => {
            if let Some(folder) = walker.scope.earlier.pop() {
                walker.scope.cwd = folder;
            }
        }
        "export" | "local" | "declare" | "typeset" | "readonly" => {
            for (name, value) in words.iter().filter_map(|word| word.split_once('=')) {
                walker.set(name, vec![value.to_owned()]);
            }
        }
        "set" => {
            if words.first().is_some_and(|word| word == "--") {
                walker.set("@", words[1..].to_vec());
            }
        }
        "shift" => {
            let arguments = walker.variable("@").unwrap_or_default();
            walker.set("@", arguments.into_iter().skip(1).collect());
        }
        "read" => walker.read_variables(words),
        "mapfile" | "readarray" => {
            let values = walker.input().lines().map(str::to_owned).collect();
            walker.set(operands(words).last().unwrap_or(&"MAPFILE"), values);
        }
        "eval" => output = walker.script(&words.join(" "))?,
        "trap" => {
            let action = operands(words).first().copied().unwrap_or_default();
            walker.subshell(|walker| walker.script(action))?;
        }
        "source" | "." => {
            if let Some(file) = words.first() {
                walker.reads([file.as_str()]);
                output = walker.script(&walker.contents(file))?;
            }
        }
        "echo" => output = echo(words),
        "printf" => output = printf(walker, words)?,
        "pwd" => output = lines([walker.scope.cwd.to_string_lossy()]),
        "mktemp" => output = lines([format!("/tmp/{UNKNOWN}")]),
        "basename" => output = lines(operands(words).into_iter().take(1).map(base_name)),
        "dirname" => output = lines(operands(words).into_iter().map(parent)),
        "ls" | "which" | "realpath" | "readlink" => {
            output = lines(operands(words));
            if output.is_empty() {
                output = unknown_output();
            }
        }
        ":" | "true" | "false" | "test" | "[" | "[[" | "alias" | "unset" | "exit" | "return" => {}
        _ => return Ok(None),
    }
    Ok(Some(output))
}

fn operands(words: &[String]) -> Vec<&str> {
    Args::parse(words, &[]).operands
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(parent, _)| parent)
}

fn echo(words: &[String]) -> String {
    let options = words
        .iter()
        .take_while(|word| ECHO_OPTIONS.contains(&word.as_str()));
    let (options, text) = words.split_at(options.count());
    let output = lines([text.join(" ")]);
    match options.iter().any(|option| option.contains('e')) {
        true => unescape(&output),
        false => output,
    }
}

fn printf(walker: &mut Walker, words: &[String]) -> Result<String> {
    let (_, words) = Args::leading(words, &["-v"]);
    let Some((format, arguments)) = words.split_first() else {
        return Ok(String::new());
    };
    let format = unescape(format);
    let mut arguments = arguments.iter();
    let mut output = String::new();
    loop {
        walker.spend(format.len())?;
        let mut pieces = format.split('%');
        output.extend(pieces.next());
        for piece in pieces {
            output.extend(arguments.next().map(String::as_str));
            let conversion = piece.split_once(|c: char| c.is_ascii_alphabetic());
            output.extend(conversion.map(|(_, text)| text));
        }
        if arguments.len() == 0 || !format.contains('%') {
            return Ok(output);
        }
    }
}
