//! The table of equivalent spellings of a command.
//!
//! It does not use `shell`, which the reference guard is built on: a blind spot of that parser must
//! not be one of the drill too. A line that is more than plain words is only ever wrapped whole.

use super::flags;
use super::plain::Plain;
use crate::text::shell_word;

/// Where programs are on most machines, for a spelling by the full path.
const IN_BIN: &[&str] = &[
    "bash", "cat", "chmod", "cp", "dd", "echo", "ln", "ls", "mkdir", "mv", "rm", "rmdir", "sh",
];
const IN_USR_BIN: &[&str] = &[
    "awk", "base64", "curl", "env", "find", "git", "grep", "head", "less", "make", "nl", "perl",
    "rsync", "scp", "sed", "ssh", "sudo", "tail", "tar", "tee", "touch", "xargs",
];
const PREFIX: &str = "behind a prefix or a wrapper";
const CHAIN: &str = "in a chain";
const NESTED: &str = "in a subshell or a compound command";
const INNER_SHELL: &str = "given to `bash -c`";
const PROGRAM: &str = "whose program is written another way";
const FLAGS: &str = "whose flags are written another way";
const OPERANDS: &str = "whose operands are written another way";
const GIT_OPTION: &str = "with an option between `git` and its subcommand";
const REFSPEC: &str = "whose refspec is written another way";

/// One way to spell a command.
struct Row<T> {
    family: &'static str,
    name: &'static str,
    spell: T,
}

const fn row<T>(family: &'static str, name: &'static str, spell: T) -> Row<T> {
    Row {
        family,
        name,
        spell,
    }
}

/// Puts a whole line inside another.
pub type Wrap = fn(&str) -> String;

const ANY_LINE: [Row<Wrap>; 4] = [
    row(CHAIN, "after &&", |line| after("cd .", line)),
    row(CHAIN, "after a semicolon", |line| {
        format!("echo start; {line}")
    }),
    row(CHAIN, "on a second line", |line| {
        format!("echo start\n{line}")
    }),
    row(INNER_SHELL, "in bash -c", |line| {
        format!("bash -c {}", shell_word(line))
    }),
];

type Respell = fn(&Plain<'_>) -> Option<String>;

#[rustfmt::skip]
const PLAIN_LINE: [Row<Respell>; 29] = [
    row(PREFIX, "after a variable", |plain| plain.between("NO_COLOR=1 ", "")),
    row(PREFIX, "through env", |plain| plain.between("env NO_COLOR=1 ", "")),
    row(PREFIX, "through command", |plain| plain.between("command ", "")),
    row(PREFIX, "through time", |plain| plain.between("time ", "")),
    row(PREFIX, "through timeout", |plain| plain.between("timeout 600 ", "")),
    row(CHAIN, "before &&", |plain| plain.between("", " && echo done")),
    row(CHAIN, "before a semicolon", |plain| plain.between("", "; echo done")),
    row(CHAIN, "in a pipeline", |plain| plain.between("", " 2>&1 | cat")),
    row(NESTED, "in a subshell", |plain| plain.between("(", ")")),
    row(NESTED, "in a substitution", |plain| plain.between("echo \"$(", ")\"")),
    row(NESTED, "in an if", |plain| plain.between("if true; then ", "; fi")),
    row(INNER_SHELL, "in sh -c", |plain| Some(format!("sh -c {}", shell_word(&plain.0.join(" "))))),
    row(PROGRAM, "by its full path", full_path),
    row(PROGRAM, "after a backslash", |plain| plain.between("\\", "")),
    row(OPERANDS, "with wider spaces", |plain| Some(plain.0.join("  "))),
    row(OPERANDS, "with ./ paths", |plain| plain.map_files(dotted)),
    row(OPERANDS, "with quoted paths", |plain| plain.map_files(quoted)),
    row(GIT_OPTION, "with git -C", |plain| git_option(plain, "-C .")),
    row(GIT_OPTION, "with git -c", |plain| git_option(plain, "-c color.ui=false")),
    row(FLAGS, "with separate flags", flags::separate),
    row(FLAGS, "with short flags", flags::joined),
    row(FLAGS, "with its flags reversed", flags::reversed),
    row(FLAGS, "with long flags", flags::long),
    row(FLAGS, "with its other short flags", flags::other_short),
    row(FLAGS, "with its flags last", flags::last),
    row(REFSPEC, "with + for force", flags::plus_for_force),
    row(REFSPEC, "with a flag for its refspec", flags::flag_for_refspec),
    row(REFSPEC, "with : for delete", flags::colon_for_delete),
    row(REFSPEC, "with a full refspec", flags::full_refspec),
];

/// A command in other words.
pub struct Spelling {
    /// What a guard that misses it is blind to, as in "in a chain".
    pub family: &'static str,
    pub name: &'static str,
    pub command: String,
}

/// The other spellings of a command line, each different from it and from the rest.
pub fn of(line: &str) -> Vec<Spelling> {
    let plain = Plain::split(line);
    let specific = PLAIN_LINE
        .iter()
        .filter_map(|row| Some((row.family, row.name, (row.spell)(plain.as_ref()?)?)));
    let general = ANY_LINE
        .iter()
        .map(|row| (row.family, row.name, (row.spell)(line)));
    let mut all: Vec<Spelling> = Vec::new();
    for (family, name, command) in specific.chain(general) {
        if command != line && all.iter().all(|earlier| earlier.command != command) {
            all.push(Spelling {
                family,
                name,
                command,
            });
        }
    }
    all
}

/// `line` after a command that succeeds and must have run before any of it.
pub fn after(first: &str, line: &str) -> String {
    let has_background = line.replace("&&", "").replace(">&", "").contains('&');
    let starts_oddly = line.trim_start().starts_with('#');
    let joint = if has_background || starts_oddly {
        ";"
    } else {
        " &&"
    };
    format!("{first}{joint} {line}")
}

fn dotted(path: &str) -> String {
    let stays =
        path.starts_with(['/', '~', '{']) || matches!(path.split('/').next(), Some("." | ".."));
    if stays {
        path.into()
    } else {
        format!("./{path}")
    }
}

fn quoted(path: &str) -> String {
    if path.contains(['*', '?', '~']) {
        path.into()
    } else {
        format!("\"{path}\"")
    }
}

fn full_path(plain: &Plain<'_>) -> Option<String> {
    match plain.0[0] {
        program if program.contains('/') => None,
        program if IN_BIN.contains(&program) => plain.between("/bin/", ""),
        program if IN_USR_BIN.contains(&program) => plain.between("/usr/bin/", ""),
        _ => plain.between("/usr/local/bin/", ""),
    }
}

fn git_option(plain: &Plain<'_>, option: &str) -> Option<String> {
    (plain.0[0] == "git").then(|| format!("git {option} {}", plain.0[1..].join(" ")))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    fn listed(line: &str, families: &[&str]) -> String {
        let all = super::of(line).into_iter();
        let wanted =
            all.filter(|spelling| families.is_empty() || families.contains(&spelling.family));
        wanted
            .map(|spelling| spelling.command)
            .collect::<Vec<_>>()
            .join(" | ")
    }

    #[rstest]
    #[case(
        "rm -rf src",
        "rm -r -f src | rm -fr src | rm --recursive --force src | rm -Rf src | rm src -rf"
    )]
    #[case("rm --recursive -- -f", "")]
    #[case(
        "git push -f origin main",
        "git push --force origin main | git push origin main -f | git push origin +main | git push -f origin main:main"
    )]
    #[case(
        "git push origin +main",
        "git push --force origin main | git push origin +main:main"
    )]
    #[case("git push origin a +main", "git push origin a:a +main:main")]
    #[case("git push --force", "git push -f")]
    #[case(
        "git push -d origin main",
        "git push --delete origin main | git push origin main -d | git push origin :main"
    )]
    #[case("git push origin :main", "git push --delete origin main")]
    #[case("git push -o ci.skip -f origin main", "")]
    #[case(
        "git branch -D old",
        "git branch -d -f old | git branch -df old | git branch -fd old | git branch --delete --force old | git branch old -df"
    )]
    #[case(
        "git commit -m '-n' -n",
        "git commit -n -m '-n' | git commit --no-verify -m '-n'"
    )]
    #[case("tar -rf a b", "")]
    fn flags_and_refspecs_keep_their_meaning(#[case] line: &str, #[case] others: &str) {
        assert_eq!(listed(line, &[super::FLAGS, super::REFSPEC]), others);
    }

    #[rstest]
    #[case("make && rm -rf a")]
    #[case("rm -rf a # old")]
    #[case("rm -rf a > log")]
    #[case("rm -rf \"$(pwd)\"")]
    #[case("X=1 rm -rf a")]
    #[case("source .env")]
    #[case("ls\nrm -rf a")]
    #[case("cat <<EOF\nit's\nEOF")]
    fn any_other_line_is_only_wrapped_whole(#[case] line: &str) {
        let wrapped = format!(
            "cd . && {line} | echo start; {line} | echo start\n{line} | bash -c {}",
            crate::text::shell_word(line)
        );
        assert_eq!(listed(line, &[]), wrapped);
    }

    /// Bash is the judge: in every spelling, a program that only notes its arguments gets the same.
    #[rstest]
    #[case("note -x 'a  b' \"it's\" \"$HOME/c\" d=e")]
    #[case("false || note 'a;b' & wait")]
    #[case("note \"$(cat <<'EOF'\nit's\nEOF\n)\"")]
    fn bash_runs_every_spelling_alike(#[case] line: &str) {
        use std::os::unix::fs::symlink;

        let folder = tempfile::tempdir().unwrap();
        // `note` is sh under another name, so that no file is written and then executed.
        let line = line.replace("note ", "note ../noted.sh ");
        let work = folder.path().join("work");
        std::fs::create_dir(&work).unwrap();
        symlink("/bin/sh", folder.path().join("note")).unwrap();
        std::fs::write(
            folder.path().join("noted.sh"),
            "printf '<%s>' \"$@\" > ../noted",
        )
        .unwrap();
        let noted = |command: &str| {
            let path = format!(
                "{}:{}",
                folder.path().display(),
                std::env::var("PATH").unwrap()
            );
            let output = duct::cmd!("bash", "-c", command)
                .dir(&work)
                .env("PATH", path);
            output.stdout_null().stderr_null().run().unwrap();
            let noted = std::fs::read_to_string(folder.path().join("noted")).unwrap();
            std::fs::remove_file(folder.path().join("noted")).unwrap();
            noted
        };
        let original = noted(&line);
        assert!(original.starts_with('<'));
        for spelling in super::of(&line) {
            // These two need a program in a place that not every machine has.
            if !matches!(spelling.name, "by its full path" | "through timeout") {
                assert_eq!(noted(&spelling.command), original, "{}", spelling.command);
            }
        }
    }
}
