//! Commands that change the shell's state or print what they are given.

use anyhow::Result;

use super::{base_name, lines, unknown_output};
use crate::args::Args;
use crate::effect::UNKNOWN;
use crate::expand::with_home;
use crate::shell::unescape;
use crate::walk::Walker;

pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    let operands = || Args::parse(words, "").operands;
    let mut output = String::new();
    match name {
        "cd" | "pushd" => {
            let folder = match operands().first() {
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
            walker.set(operands().last().unwrap_or(&"MAPFILE"), values);
        }
        "eval" => output = walker.script(&words.join(" "))?,
        "trap" => {
            let action = operands().first().copied().unwrap_or_default();
            walker.subshell(|walker| walker.script(action))?;
        }
        "source" | "." => {
            if let Some(file) = words.first() {
                walker.reads([file.as_str()]);
                output = walker.script(&walker.contents(file))?;
            }
        }
        "echo" => {
            let is_option =
                |word: &&String| ["-n", "-e", "-E", "-ne", "-en"].contains(&word.as_str());
            let (options, text) = words.split_at(words.iter().take_while(is_option).count());
            output = lines([text.join(" ")]);
            if options.iter().any(|option| option.contains('e')) {
                output = unescape(&output);
            }
        }
        "printf" => output = printf(walker, words)?,
        "pwd" => output = lines([walker.scope.cwd.to_string_lossy()]),
        "mktemp" => output = lines([format!("/tmp/{UNKNOWN}")]),
        "basename" => output = lines(operands().into_iter().take(1).map(base_name)),
        "dirname" => {
            let parent = |path| str::rsplit_once(path, '/').map_or(".", |(parent, _)| parent);
            output = lines(operands().into_iter().map(parent));
        }
        "ls" | "which" | "realpath" | "readlink" => {
            output = lines(operands());
            if output.is_empty() {
                output = unknown_output();
            }
        }
        ":" | "true" | "false" | "test" | "[" | "[[" | "alias" | "unset" | "exit" | "return" => {}
        _ => return Ok(None),
    }
    Ok(Some(output))
}

fn printf(walker: &mut Walker, words: &[String]) -> Result<String> {
    let (_, words) = Args::leading(words, "-v");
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
