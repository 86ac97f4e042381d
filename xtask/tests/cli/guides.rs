//! Follows the tutorial and the recipes as a reader would, and compares what their commands print.
//!
//! A block that opens with `file=PATH` after its language is saved there. In a `console` block, each
//! line that starts with `$ ` is run, and the lines up to the next are its output. To write the
//! output anew: `HOOKPROOF_REFRESH=1 cargo test --test cli guides`, and read the diff. A line
//! `[exit N]` is never refreshed, so that a command cannot start or stop failing unnoticed.

use std::fs;
use std::path::PathBuf;

use similar::TextDiff;

use crate::support::{Project, repository};

/// Someone at a terminal, in an empty repository.
struct Reader {
    project: Project,
    /// Where the last command left the shell.
    folder: PathBuf,
}

impl Reader {
    fn new() -> Self {
        let project = Project::named("shop");
        project.git(&["init", "-q"]);
        project.git(&["config", "--global", "user.name", "Dev"]);
        project.git(&["config", "--global", "user.email", "dev@example.com"]);
        let folder = project.root.clone();
        Self { project, folder }
    }

    /// Does what `text` says, and gives it back with the output that its commands had.
    fn follow(&mut self, text: &str) -> String {
        let mut followed = String::new();
        let mut lines = text.split_inclusive('\n');
        while let Some(line) = lines.next() {
            followed += line;
            let Some(info) = line.trim_end().strip_prefix("```") else {
                continue;
            };
            let block: String = lines.by_ref().take_while(|line| *line != "```\n").collect();
            if let Some((_, path)) = info.split_once(" file=") {
                self.project
                    .write(self.folder.join(path).to_str().unwrap(), &block);
            }
            if info == "console" {
                for entry in format!("\n{block}").split("\n$ ").skip(1) {
                    let command = entry.lines().next().unwrap();
                    let output = self.run(command);
                    assert_eq!(failure(&output), failure(entry), "$ {command}\n{output}");
                    followed += &format!("$ {command}\n{output}");
                }
            } else {
                followed += &block;
            }
            followed += "```\n";
        }
        followed
    }

    /// What a command prints on both streams, and then its exit status unless that is 0.
    fn run(&mut self, command: &str) -> String {
        let note = self.project.outside.join("folder");
        let script = format!("exec 2>&1\ntrap 'printf %s \"$PWD\" >\"$0\"' EXIT\n{command}");
        let mut shell = self.project.program("sh");
        shell
            .args(["-c", &script])
            .arg(&note)
            .current_dir(&self.folder);
        // With fixed dates, commits have the same ids in every run.
        for name in ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"] {
            shell.env(name, "2026-03-01T12:00:00Z");
        }
        let done = shell.output().unwrap();
        self.folder = fs::read_to_string(note).unwrap().into();
        let mut output = String::from_utf8(done.stdout).unwrap();
        if !done.status.success() {
            output += &format!("[exit {}]\n", done.status.code().unwrap());
        }
        output.replace(self.project.outside.to_str().unwrap(), "~")
    }

    /// A program that `text` asks for with `<!-- needs PROGRAM -->`, and that this machine lacks.
    fn lacks<'a>(&self, text: &'a str) -> Option<&'a str> {
        let mut needed = text
            .lines()
            .filter_map(|line| line.strip_prefix("<!-- needs ")?.strip_suffix(" -->"));
        needed.find(|program| {
            self.project
                .program(program)
                .arg("--version")
                .output()
                .is_err()
        })
    }
}

/// The `[exit N]` that ends a command's output.
fn failure(output: &str) -> Option<&str> {
    output
        .lines()
        .last()
        .filter(|line| line.starts_with("[exit "))
}

/// Follows each part in a new repository. Outside CI, a part is left out if a program is missing.
fn check(page: &str, parts: fn(&str) -> Vec<&str>) {
    let written = fs::read_to_string(repository(page)).unwrap();
    assert!(written.contains("```console\n$ "), "{page} runs nothing");
    let mut followed = String::new();
    for part in parts(&written) {
        let mut reader = Reader::new();
        match reader
            .lacks(part)
            .filter(|_| std::env::var_os("CI").is_none())
        {
            Some(program) => {
                eprintln!("a part of {page} is not run, since {program} is not installed");
                followed += part;
            }
            None => followed += &reader.follow(part),
        }
    }
    if std::env::var_os("HOOKPROOF_REFRESH").is_some() {
        fs::write(repository(page), followed).unwrap();
    } else {
        assert!(
            followed == written,
            "{page} is out of date:\n{}\nIf this is right, run the test again with HOOKPROOF_REFRESH=1.",
            TextDiff::from_lines(&written, &followed).unified_diff()
        );
    }
}

#[test]
fn each_recipe_works_by_itself() {
    check("docs/recipes.md", |page| {
        page.split_inclusive("\n## ").collect()
    });
}

#[test]
fn one_hook_is_made_portable() {
    check("docs/hosts.md", |page| vec![page]);
}

#[test]
fn the_tutorial_works_from_start_to_end() {
    check("docs/tutorial.md", |page| vec![page]);
}
