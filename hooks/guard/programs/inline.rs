//! Programs given to an interpreter on the command line or on stdin.
//!
//! No language is parsed. Well-known file and process functions are found by name, with the
//! string literals that they are given.

use std::collections::HashMap;

use anyhow::Result;

use super::text::{DOTENV, unknown_output};
use super::transfer;
use crate::args::{Args, Names};
use crate::shell::unescape;
use crate::walk::Walker;

#[rustfmt::skip]
const DELETE_TREE: &[&str] = &[
    "rmtree", "rm_rf", "rm_r", "remove_tree", "remove_dir", "remove_entry", "remove_entry_secure",
    "removeSync", "emptyDir", "emptyDirSync", "rimraf", "rimrafSync",
];
#[rustfmt::skip]
const DELETE: &[&str] = &[
    "rm", "rmSync", "rmdir", "rmdirSync", "remove", "unlink", "unlinkSync", "delete", "truncate",
];
#[rustfmt::skip]
const READ: &[&str] = &[
    "read", "readlines", "foreach", "readFile", "readFileSync", "readTextFile", "readTextFileSync",
    "createReadStream", "file_get_contents", "readfile", "file", "get_key", "parse_ini_file",
];
#[rustfmt::skip]
const WRITE: &[&str] = &[
    "writeFile", "writeFileSync", "appendFile", "appendFileSync", "writeTextFile",
    "writeTextFileSync", "createWriteStream", "file_put_contents",
];
#[rustfmt::skip]
const COPY: &[&str] = &[
    "copy", "copy2", "copyfile", "copytree", "copyFile", "copyFileSync", "cp", "cpSync",
];
const MOVE: &[&str] = &["move", "rename", "renameSync", "mv"];
#[rustfmt::skip]
const SPAWN: &[&str] = &[
    "system", "exec", "execSync", "execFileSync", "spawn", "spawnSync", "run", "call", "check_call",
    "check_output", "Popen", "popen", "getoutput", "shell_exec", "passthru",
];
/// How many tokens of one call or assignment are looked at.
const REACH: usize = 64;

/// Follows the program if it is of this family.
pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    let language = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let (code_options, other_options): (Names, Names) = match language {
        "python" | "pypy" => (&["-c"], &["-m", "-W", "-X"]),
        "node" | "nodejs" | "bun" | "tsx" | "deno" => (
            &["-e", "--eval", "--print"],
            &["-r", "--require", "--import"],
        ),
        "perl" => (&["-e", "-E"], &["-I", "-M", "-m"]),
        "ruby" => (&["-e"], &["-I", "-r"]),
        "php" => (&["-r"], &["-d"]),
        _ => return Ok(None),
    };
    let loops_over_operands = matches!(language, "perl" | "ruby");
    let (args, mut rest) = Args::leading(words, &[code_options, other_options].concat());
    if let (Some(module), "python") = (args.value(&["-m"]), language) {
        let start = words
            .iter()
            .position(|word| word == module)
            .unwrap_or(words.len());
        return walker.run(&words[start..]).map(Some);
    }
    let mut code = args.values(code_options).join("\n");
    if code.is_empty() {
        code = match rest {
            [] => walker.input(),
            [verb, text, ..] if verb == "eval" => text.clone(),
            [text, ..] if args.has(&["-p"]) && !loops_over_operands => text.clone(),
            [file, ..] => walker.contents(file),
        };
        rest = rest.get(1..).unwrap_or_default();
    }
    if loops_over_operands {
        let operands = rest.iter().map(String::as_str);
        if args.has(&["-i"]) {
            walker.writes(operands);
        } else if args.has(&["-n", "-p"]) || code.contains("<>") || code.contains("ARGF") {
            walker.reads(operands);
        }
    }
    walker.spend(code.len())?;
    scan(walker, &tokens(&code))?;
    Ok(Some(unknown_output()))
}

/// A piece of code in any of the languages.
#[derive(PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(String),
    Mark(char),
}

fn tokens(mut code: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        let mut length = first.len_utf8();
        if in_name(first) {
            length = code.find(|c| !in_name(c)).unwrap_or(code.len());
            tokens.push(Token::Name(&code[..length]));
        } else if code.starts_with("# ") || code.starts_with("// ") {
            length = code.find('\n').unwrap_or(code.len());
        } else if matches!(first, '"' | '\'' | '`') {
            let is_triple = code.starts_with("\"\"\"") || code.starts_with("'''");
            let (quote, body) = code.split_at(if is_triple { 3 } else { 1 });
            let mut ends = body.match_indices(quote).map(|(at, _)| at);
            let end = ends
                .find(|at| !is_escaped(&body[..*at]))
                .unwrap_or(body.len());
            tokens.push(Token::Text(unescape(&body[..end])));
            length = code.len().min(end + 2 * quote.len());
        } else if first != ' ' && first != '\t' {
            tokens.push(Token::Mark(first));
        }
        code = &code[length..];
    }
    tokens
}

fn in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Whether what follows `before` is escaped by a backslash.
fn is_escaped(before: &str) -> bool {
    before
        .bytes()
        .rev()
        .take_while(|&byte| byte == b'\\')
        .count()
        % 2
        == 1
}

/// Whether a name is among the first of these tokens.
fn mentions(tokens: &[Token], name: &str) -> bool {
    tokens
        .iter()
        .take(REACH)
        .any(|token| *token == Token::Name(name))
}

/// Whether a token makes an expression the contents of a file, and not its name.
fn gives_contents(token: &Token) -> bool {
    matches!(token, Token::Name(name) if name.starts_with("read") || *name == "open")
}

/// The strings in each comma-separated argument that `tokens` starts with.
fn arguments(tokens: &[Token], variables: &HashMap<&str, Vec<String>>) -> Vec<Vec<String>> {
    let (mut all, mut current, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    for token in tokens.iter().take(REACH) {
        match token {
            Token::Mark('(' | '[' | '{') => depth += 1,
            Token::Mark(')' | ']' | '}') if depth > 0 => depth -= 1,
            Token::Mark(')' | ']' | '}' | ';') => break,
            Token::Mark('\n') if depth == 0 && !current.is_empty() => break,
            Token::Mark(',') if depth == 0 => all.push(std::mem::take(&mut current)),
            Token::Text(text) => current.push(text.clone()),
            Token::Name(name) => current.extend(variables.get(name).into_iter().flatten().cloned()),
            Token::Mark(_) => {}
        }
        current.truncate(REACH);
    }
    all.push(current);
    all
}

/// Records what the well-known calls in the code would do.
fn scan(walker: &mut Walker, tokens: &[Token]) -> Result<()> {
    let mut variables: HashMap<&str, Vec<String>> = HashMap::new();
    // The path that a method is called on, as in `Path("a").write_text(…)`.
    let mut receiver = String::new();
    for (at, token) in tokens.iter().enumerate() {
        let &Token::Name(name) = token else {
            continue;
        };
        let rest = match &tokens[at + 1..] {
            [Token::Mark('.'), ..] => {
                receiver = variables
                    .get(name)
                    .map(|parts| parts.join("/"))
                    .unwrap_or_default();
                continue;
            }
            [Token::Mark('=') | Token::Name("in"), value @ ..] => {
                let line = value.iter().take(REACH);
                let mut line = line.take_while(|token| !matches!(token, Token::Mark('\n' | ';')));
                let mut parts = arguments(value, &variables).swap_remove(0);
                if line.any(gives_contents) {
                    parts.clear();
                }
                walker.spend(parts.iter().map(String::len).sum())?;
                variables.insert(name, parts);
                continue;
            }
            [Token::Mark('('), rest @ ..] => rest,
            // Perl and Ruby need no parentheses.
            rest @ [Token::Text(_), ..] => rest,
            rest if name == "open" => rest,
            _ => continue,
        };
        let given = arguments(rest, &variables);
        walker.spend(given.iter().flatten().map(String::len).sum())?;
        let paths: Vec<_> = given.iter().map(|parts| parts.join("/")).collect();
        let paths: Vec<_> = paths.iter().map(String::as_str).collect();
        let is_file_class = at >= 2 && matches!(tokens[at - 2], Token::Name("File" | "IO" | "Bun"));
        match name {
            _ if DELETE_TREE.contains(&name)
                || DELETE.contains(&name) && mentions(rest, "recursive") =>
            {
                walker.deletes_tree("removing a folder from a script");
                walker.writes([paths[0]]);
            }
            // These find the file by themselves, and give back its values.
            "dotenv_values" if paths[0].is_empty() => walker.reads([DOTENV]),
            "dotenv_values" => walker.reads([paths[0]]),
            "config" if is_dotenv_result(tokens, at) => walker.reads([DOTENV]),
            "Path" => receiver = paths.join("/"),
            "read_text" | "read_bytes" => walker.reads([&*receiver]),
            "write_text" | "write_bytes" | "touch" => walker.writes([&*receiver]),
            "open" | "openSync" | "fopen" => open(walker, &paths, &receiver),
            "write" if is_file_class => walker.writes([paths[0]]),
            "unlink" if paths[0].is_empty() => walker.writes([&*receiver]),
            _ if WRITE.contains(&name) || DELETE.contains(&name) => walker.writes([paths[0]]),
            _ if READ.contains(&name) => walker.reads([paths[0]]),
            _ if COPY.contains(&name) || MOVE.contains(&name) => {
                let program = if MOVE.contains(&name) { "mv" } else { "cp" };
                let words: Vec<_> = paths.iter().take(2).map(|&path| path.to_owned()).collect();
                transfer::copy(walker, program, &words);
            }
            _ if SPAWN.contains(&name) => {
                let words = given.concat();
                // The text may not be shell at all, as in `regex.exec("(")`.
                match words.first() {
                    Some(line) if line.contains(' ') && crate::shell::parse_tree(line).is_ok() => {
                        walker.subshell(|walker| walker.script(line))?
                    }
                    _ => walker.subshell(|walker| walker.run(&words))?,
                };
            }
            _ => {}
        }
    }
    Ok(())
}

/// Whether the `config` at `at` is that of Node's dotenv, with its result put to use.
fn is_dotenv_result(tokens: &[Token], at: usize) -> bool {
    let before = &tokens[at.saturating_sub(8)..at];
    let is_dotenv = mentions(before, "dotenv") || before.contains(&Token::Text("dotenv".into()));
    is_dotenv && (mentions(&tokens[at..], "parsed") || mentions(before, "log"))
}

/// `open(path, "w")`, `path.open("w")`, and Perl's `open(F, ">", path)` and `open(F, ">path")`.
fn open(walker: &mut Walker, arguments: &[&str], receiver: &str) {
    let named = arguments.iter().copied().find(|text| !is_mode(text));
    let path = named
        .unwrap_or(receiver)
        .trim_start_matches(['<', '>', ' ']);
    if arguments.iter().any(|text| is_for_writing(text)) {
        walker.writes([path]);
    } else {
        walker.reads([path]);
    }
}

fn is_mode(text: &str) -> bool {
    text.len() < 4 && text.chars().all(|c| "rwaxbt+<>".contains(c))
}

fn is_for_writing(text: &str) -> bool {
    text.starts_with('>') || is_mode(text) && text.contains(['w', 'a', 'x', '+'])
}
