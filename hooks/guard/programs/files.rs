//! Programs that read, write, copy or remove the files they are given.

use anyhow::Result;

use super::{base_name, unknown_output};
use crate::args::{Args, is_among};
use crate::effect::Effect;
use crate::walk::Walker;

const READERS: &str = "less more most bat batcat nl tac rev od xxd hexdump hd strings base64 base32 \
    basenc paste join comm diff sdiff diff3 colordiff delta cmp column fold fmt pr expand unexpand \
    iconv look zcat view split csplit envsubst pygmentize highlight pbcopy xclip";
/// Programs that print some or all of the lines they are given, with their valued options.
const FILTERS: &[(&str, &str)] = &[
    ("cat", ""),
    ("head tail", "-n -c --lines --bytes"),
    ("sort shuf", "-k -t -o -n --key --output"),
    ("uniq", "-f -s -w"),
    ("cut", "-d -f -c -b"),
];
const EDITORS: &str = "vi vim nvim nano pico emacs ed ex micro sudoedit";
/// Programs that change every file they are given.
const CHANGERS: &str = "unlink shred rmdir trash trash-put sponge dos2unix unix2dos rename \
    chmod chown chgrp";
/// Formatters, with the option that makes each rewrite its files.
const FORMATTERS: &[(&str, &str)] = &[
    ("prettier biome gofmt goimports shfmt", "-w --write"),
    ("eslint stylelint sql-formatter", "--fix"),
    (
        "clang-format pg_format autopep8 yapf",
        "-i --inplace --in-place",
    ),
    ("rubocop", "-a -A --autocorrect"),
];
/// Programs that take a file's name or size, but do not show what is in it.
const INCURIOUS: &str = "stat file du wc mkdir tree eza exa lsof getfacl xattr \
    md5sum md5 shasum sha1sum sha256sum cksum man type code direnv venv virtualenv";

pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    let parse = |valued| Args::parse(words, valued);
    match name {
        "rm" => {
            let args = parse("");
            if args.has("-r -R --r[ecursive]") && !args.has("--help") {
                walker.effects.push(Effect::RecursiveDelete("`rm -r`"));
            }
            walker.writes(args.operands);
        }
        "rimraf" => walker.effects.push(Effect::RecursiveDelete("`rimraf`")),
        "cp" | "mv" | "install" | "ln" | "rsync" | "scp" | "ditto" => transfer(walker, name, words),
        "tee" => {
            walker.writes(parse("").operands);
            return Ok(Some(walker.input()));
        }
        "tr" => return Ok(Some(walker.input())),
        "touch" => walker.writes(parse("-d -r -t --date --reference").operands),
        "truncate" => walker.writes(parse("-s -r --size --reference").operands),
        "dd" => {
            walker.reads(words.iter().filter_map(|word| word.strip_prefix("if=")));
            walker.writes(words.iter().filter_map(|word| word.strip_prefix("of=")));
        }
        "sed" => sed(walker, words),
        "awk" => awk(walker, words),
        "sd" => walker.writes(parse("-f -n").after(2).iter().copied()),
        "jq" | "yq" => {
            let args = parse("-f --from-file");
            let files = args.after(usize::from(!args.has("-f --from-file")));
            open(walker, files, args.has("-i --inplace"));
        }
        "patch" => {
            let args = parse("-p -i -o -d --input --output --directory");
            if !args.has("--dry-run") {
                walker.writes(args.value("-o --output").or(args.operands.first().copied()));
                let file = args.value("-i --input").or(args.after(1).first().copied());
                apply_patch(walker, file.unwrap_or("-"));
            }
        }
        "tar" => tar(walker, words),
        "zip" => walker.reads(
            words
                .iter()
                .take_while(|word| *word != "-x")
                .map(String::as_str),
        ),
        "unzip" if !parse("").has("-l -p -t") => {
            walker.writes(parse("-d").value("-d").or(Some(".")))
        }
        "gzip" | "gunzip" | "bzip2" | "xz" => {
            let args = parse("");
            open(walker, &args.operands, !args.has("-c -l -t --stdout"));
        }
        "curl" | "wget" => download(walker, name, words),
        "pg_dump" | "pg_dumpall" => walker.writes(parse("-f --file").values("-f --file")),
        "openssl" => {
            let after = |flag| words.windows(2).filter(move |pair| pair[0] == flag);
            walker.reads(after("-in").map(|pair| pair[1].as_str()));
            walker.writes(after("-out").map(|pair| pair[1].as_str()));
        }
        "black" | "isort" | "rustfmt" | "ruff" | "sqlfluff" => {
            let args = parse("--config --exclude --extend-exclude --skip");
            let lints = args
                .operands
                .first()
                .is_some_and(|verb| is_among("check lint", verb));
            if args.has("--fix") || !lints && !args.has("--check --check-only --diff") {
                walker.writes(args.operands);
            }
        }
        _ if is_among(READERS, name) => walker.reads(parse("").operands),
        _ if is_among(CHANGERS, name) => walker.writes(parse("").operands),
        _ if is_among(EDITORS, name) => {
            let args = parse("-c -u --cmd");
            open(walker, &args.operands, !args.has("-R"));
        }
        _ if is_among(INCURIOUS, name) => {}
        _ => {
            let listed = |table: &[(&str, &'static str)]| {
                let entry = table.iter().find(|(names, _)| is_among(names, name));
                entry.map(|&(_, options)| options)
            };
            if let Some(valued) = listed(FILTERS) {
                return Ok(Some(filter(walker, name, words, valued)));
            }
            let Some(rewrites) = listed(FORMATTERS) else {
                return Ok(None);
            };
            let args = parse("--config --ignore-path --ignore-pattern");
            if args.has(rewrites) {
                walker.writes(args.operands);
            }
        }
    }
    Ok(Some(unknown_output()))
}

/// A program that is not listed: it writes to `--output`, and reads operands that are real files.
/// A word after an option is left alone, since `--env-file .env` loads a file without showing it.
pub fn unfamiliar(walker: &mut Walker, words: &[String]) {
    let outputs = "-o --out --output --outfile --out-file --output-file --result-file --out-dir";
    walker.writes(Args::parse(words, outputs).values(outputs));
    let mut follows_option = false;
    for word in words {
        if !follows_option && walker.target(word).path().is_file() {
            walker.reads([word.as_str()]);
        }
        follows_option = word.starts_with('-') && word != "--";
    }
}

pub fn open(walker: &mut Walker, files: &[&str], in_place: bool) {
    walker.reads(files.iter().copied());
    if in_place {
        walker.writes(files.iter().copied());
    }
}

fn filter(walker: &mut Walker, name: &str, words: &[String], valued: &str) -> String {
    // `sort -n` takes no value, though `shuf -n` does.
    let valued = if name == "sort" {
        &valued.replace(" -n", "")
    } else {
        valued
    };
    let args = Args::parse(words, valued);
    walker.writes(args.value("-o --output"));
    walker.reads(args.operands.iter().copied());
    match args.operands.first() {
        Some(file) => walker.contents(file),
        None => walker.input(),
    }
}

pub fn transfer(walker: &mut Walker, name: &str, words: &[String]) {
    let valued = match name {
        "rsync" => "-e -f --exclude --include --filter --exclude-from",
        "scp" => "-i -o -P -F -J",
        "install" => "-t -m -o -g --t[arget-directory] --mode --owner --group",
        _ => "-t -S --t[arget-directory] --suffix",
    };
    let args = Args::parse(words, valued);
    let mut sources = args.operands.clone();
    let Some(destination) = args
        .value("-t --t[arget-directory]")
        .or_else(|| sources.pop())
    else {
        return;
    };
    if args.has(if name == "rsync" {
        "-n --dry-run"
    } else {
        "--dry-run"
    }) {
        return;
    }
    walker.writes([destination]);
    let to = walker.target(destination);
    let is_folder = to.path().is_dir() || destination.ends_with('/');
    let has_extension = |path| base_name(path).contains('.');
    for source in sources {
        let landing = format!("{destination}/{}", base_name(source));
        // The folder may be made earlier in the same command.
        let lands = is_folder || has_extension(source) && !has_extension(destination);
        let copies_contents = name == "rsync" && source.ends_with('/');
        let is_backup =
            walker.target(source).path().is_dir() && !walker.target(&landing).path().exists();
        if lands && !copies_contents && !is_backup {
            walker.writes([landing.as_str()]);
        }
        if name == "mv" {
            walker.writes([source]);
        }
        // Copied into a local folder, a secret keeps its name and stays guarded.
        if !is_folder || destination.contains(':') {
            let from = walker.target(source.rsplit(':').next().unwrap_or(source));
            let to = to.clone();
            walker.effects.push(Effect::Copy { from, to });
        }
    }
}

fn sed(walker: &mut Walker, words: &[String]) {
    let mut words = words.to_vec();
    // BSD sed takes the backup suffix, usually empty, as a word of its own.
    words.dedup_by(|next, option| next.is_empty() && option.ends_with('i'));
    let options = "-e -f --e[xpression] --file";
    let args = Args::parse(&words, options);
    let (inline, files) = match args.operands.split_first() {
        Some((script, files)) if !args.has(options) => (vec![*script], files),
        _ => (args.values("-e --e[xpression]"), &args.operands[..]),
    };
    for command in inline.iter().flat_map(|script| script.split(['\n', ';'])) {
        let after = |letter| {
            let (address, file) = command.rsplit_once(letter)?;
            (!address.ends_with(char::is_alphabetic) && !file.ends_with('/')).then_some(file)
        };
        walker.writes(after("w "));
        walker.reads(after("r "));
    }
    if args.has("-i -I --i[n-place]") {
        walker.writes(files.iter().copied());
    } else {
        walker.reads(files.iter().copied());
    }
}

fn awk(walker: &mut Walker, words: &[String]) {
    let args = Args::parse(words, "-F -v -f -i --file --include");
    let files = args.after(usize::from(!args.has("-f --file")));
    open(walker, files, args.value("-i --include") == Some("inplace"));
    let program = args.operands.first().copied().unwrap_or_default();
    let pieces: Vec<_> = program.split('"').collect();
    for pair in pieces.chunks_exact(2) {
        match pair[0].trim_end() {
            code if code.ends_with('>') => walker.writes([pair[1]]),
            code if code.ends_with('<') => walker.reads([pair[1]]),
            _ => {}
        }
    }
}

/// Records the files that a unified diff changes.
pub fn apply_patch(walker: &mut Walker, file: &str) {
    let path = walker.target(file).path();
    let is_small = path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() < 1 << 20);
    let on_disk = is_small
        .then(|| std::fs::read_to_string(&path).ok())
        .flatten();
    let patch = walker.contents(file) + &on_disk.unwrap_or_default();
    let headers = patch.lines().filter_map(|line| {
        let header = line.strip_prefix("+++ ").or(line.strip_prefix("--- "))?;
        header.split_whitespace().next()
    });
    walker.writes(headers);
}

fn tar(walker: &mut Walker, words: &[String]) {
    let mut words = words.to_vec();
    if let Some(first) = words.first_mut().filter(|first| !first.starts_with('-')) {
        first.insert(0, '-');
    }
    let args = Args::parse(&words, "-f -C -X -T --file --directory --exclude");
    if args.has("-x --extract") && !args.has("-O --to-stdout") {
        let folder = args.value("-C --directory").unwrap_or(".");
        walker.writes([folder]);
        for member in &args.operands {
            walker.writes([format!("{folder}/{member}").as_str()]);
        }
    } else if !args.has("-t --list") {
        if args.has("-c -r -u --create") {
            walker.writes(args.value("-f --file"));
        }
        walker.reads(args.operands);
    }
}

fn download(walker: &mut Walker, name: &str, words: &[String]) {
    let (outputs, uploads) = match name {
        "curl" => ("-o --output --output-dir", "-T --upload-file"),
        _ => (
            "-O -P --output-document --directory-prefix",
            "--post-file --body-file",
        ),
    };
    let forms = "-d -F --data --data-binary --data-urlencode --form";
    let args = Args::parse(words, &format!("{outputs} {uploads} {forms} -H -X"));
    walker.writes(args.values(outputs));
    if !args.has(outputs) && (name == "wget" || args.has("-O --remote-name")) {
        let urls = args.operands.iter().filter(|word| word.contains("://"));
        walker.writes(urls.map(|url| base_name(url)));
    }
    walker.reads(args.values(uploads));
    let attached = args
        .values(forms)
        .into_iter()
        .filter_map(|form| form.split_once('@'));
    walker.reads(attached.map(|(_, file)| file));
    walker.reads(
        args.operands
            .iter()
            .filter_map(|url| url.strip_prefix("file://")),
    );
}
