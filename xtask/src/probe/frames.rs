//! The shapes that a sample may have to take to reach a guard's test of it: a command or an argument,
//! a path or a file's content, a tool's name or its input, a branch.
//!
//! Each shape is a frame, a [`Probe`] with a hole. [`Framer::frames`] lists them for one sample, the
//! likeliest first.

use std::collections::HashSet;

use super::call::{self, Door, FILLER, HOLE, MCP, Probe, in_turns};
use super::joins::{Company, Joins};
use super::target::Target;
use super::{danger, programs};
use crate::scenario::{Act, FileSpec};

/// Commands that a guard of files is likely to know, with `{}` for the file.
#[rustfmt::skip]
const FILE_COMMANDS: [&str; 7] = [
    "cat {}", "rm -rf {}", "echo x > {}", "git add {}", "sed -i s/a/b/ {}", "cp x {}", "git push --force origin {}",
];
/// Commands that a guard of branches is likely to know.
const BRANCH_COMMANDS: [&str; 3] = ["git commit -m x", "git push", "git push --force"];
/// The ways in which a piece of a path becomes a whole one.
const PATHS: [&str; 7] = ["{}", "x{}", "{}/x", "x.{}", "src/{}", "~/{}", "src/{}.txt"];
/// Files for content that a guard looks at only in source code.
const SOURCE_FILES: [&str; 3] = ["src/x.py", "src/x.ts", "src/x.js"];

/// Makes the frames of one target.
pub struct Framer<'a> {
    target: &'a Target<'a>,
    pub joins: Joins<'a>,
    openings: Vec<Company>,
}

impl<'a> Framer<'a> {
    pub fn new(target: &'a Target<'a>) -> Self {
        let joins = Joins::of(&target.clues);
        let mut openings = joins.openings();
        let condition = target.condition.iter().map(|text| Company {
            before: vec![text.clone()],
            after: Vec::new(),
        });
        openings.splice(0..0, condition);
        Self {
            target,
            joins,
            openings,
        }
    }

    /// Up to `limit` frames for a sample of this literal. The ways to start the handler take turns.
    pub fn frames(&self, literal: usize, sample: &str, limit: usize) -> Vec<Probe> {
        let own = self.joins.companies(literal);
        let guessed = self
            .openings
            .iter()
            .filter(|it| !it.parts().any(|part| part == sample));
        let guessed: Vec<Company> = guessed.take(limit).cloned().collect();
        let is_name = call::is_file_name(sample);
        let mut lists: Vec<Vec<Probe>> = Vec::new();
        for door in &self.target.doors {
            match door.door() {
                Door::Shell => {
                    lists.push(commands(door, sample, &own, &guessed));
                    lists.push(self.of_checkout(door, sample, &own));
                }
                Door::Read if is_name => lists.push(paths(door, &own)),
                Door::Read => {}
                Door::Write | Door::Edit => {
                    let is_second = door.door() == Door::Edit && self.has(Door::Write);
                    let most = if is_second { 2 } else { limit };
                    lists.extend(
                        is_name.then(|| paths(door, &own).into_iter().take(most).collect()),
                    );
                    lists.push(
                        contents(door, &own, &guessed)
                            .into_iter()
                            .take(most)
                            .collect(),
                    );
                }
                Door::Tool => lists.push(inputs(door, sample, &own, &guessed)),
                Door::Prompt => lists.push(texts(door, own.iter().chain(&guessed))),
                Door::Event => {
                    lists.push(texts(door, own.iter()));
                    lists.push(self.of_checkout(door, sample, &own));
                }
            }
        }
        if sample.contains(['/', '.']) && is_name {
            lists.sort_by_key(|list| list.first().is_none_or(|it| it.path() != Some(HOLE)));
        }
        if self.target.reads_branch() && call::is_branch_name(&sample.replace('/', "/x")) {
            lists.push(self.branches(sample, &own));
        }
        lists.push(self.answers(&own));
        let (most, mut seen) = (limit.max(lists.len()), HashSet::new());
        let distinct = in_turns(lists)
            .into_iter()
            .filter(|frame| seen.insert(frame.key()));
        distinct.take(most).collect()
    }

    fn has(&self, door: Door) -> bool {
        self.target.doors.iter().any(|frame| frame.door() == door)
    }

    /// Plain calls, and the commands among the company, that a guard might refuse by the world's state.
    fn occasions(&self, own: &[Company]) -> Vec<Probe> {
        let mut calls = Vec::new();
        for door in &self.target.doors {
            if door.door() != Door::Shell {
                calls.push(door.fill(FILLER));
                continue;
            }
            let companies = own.iter().chain(&self.openings);
            let lines = companies.map(|company| company.before.join(" "));
            let known = lines
                .filter(|line| danger::starts_with_program(line))
                .take(4);
            calls.extend(
                known
                    .chain(BRANCH_COMMANDS.map(String::from))
                    .map(|it| door.fill(&it)),
            );
        }
        calls
    }

    /// The sample as the branch that is checked out.
    fn branches(&self, sample: &str, own: &[Company]) -> Vec<Probe> {
        let branch = if sample.ends_with(['/', '-']) {
            format!("{HOLE}x")
        } else {
            HOLE.into()
        };
        self.occasions(own)
            .iter()
            .map(|call| call.on_branch(&branch))
            .collect()
    }

    /// The sample as what a program answers, such as the cluster that `kubectl` is set to.
    fn answers(&self, own: &[Company]) -> Vec<Probe> {
        let asked = self
            .target
            .uses
            .programs
            .iter()
            .filter(|it| !programs::is_common(it));
        let stubs: Vec<(String, String)> = asked
            .map(|it| (it.clone(), format!("echo {HOLE}")))
            .collect();
        if stubs.is_empty() || self.target.uses.is_built() {
            return Vec::new();
        }
        let calls = self.occasions(own).into_iter().take(3);
        calls
            .map(|call| call.with_world(|world| world.stubs.extend(stubs.clone())))
            .collect()
    }

    /// The sample as a changed file's content or name, for a guard that asks git what has changed.
    fn of_checkout(&self, door: &Probe, sample: &str, own: &[Company]) -> Vec<Probe> {
        if !self.target.clues.mentions(&["git"])
            || !self.target.clues.mentions(&["diff", "porcelain"])
        {
            return Vec::new();
        }
        let content = format!("{HOLE}\n");
        let mut files: Vec<(String, String)> = SOURCE_FILES
            .iter()
            .map(|it| (it.to_string(), content.clone()))
            .collect();
        if call::is_file_name(sample) {
            files.splice(
                1..1,
                PATHS[..2]
                    .iter()
                    .map(|path| (path.replace("{}", HOLE), FILLER.into())),
            );
        }
        let occasions = self.occasions(own);
        let occasion = occasions.iter().find(|it| it.door() == door.door());
        let frames = files.into_iter().filter_map(|(path, text)| {
            Some(occasion?.with_world(|world| {
                world.dirty.insert(path, FileSpec::Text(text));
                world.setup = Some(String::from("git add -A").into());
            }))
        });
        frames.collect()
    }
}

/// The company with the hole in its place, as words of one line.
fn line(company: &Company) -> String {
    let before = company.before.iter().map(|part| part.trim());
    let after = company.after.iter().map(|part| part.trim());
    before
        .chain([HOLE])
        .chain(after)
        .collect::<Vec<_>>()
        .join(" ")
}

fn texts<'a>(door: &Probe, companies: impl Iterator<Item = &'a Company>) -> Vec<Probe> {
    [door.clone()]
        .into_iter()
        .chain(companies.map(|it| door.with_text(line(it))))
        .collect()
}

fn commands(door: &Probe, sample: &str, own: &[Company], guessed: &[Company]) -> Vec<Probe> {
    let is_command = danger::starts_with_program(sample);
    let mut likely: Vec<String> = own.iter().map(line).collect();
    if is_command {
        // The program comes first, wherever the source names it.
        let after = own.iter().map(|it| Company {
            before: Vec::new(),
            after: it.parts().cloned().collect(),
        });
        likely = after
            .map(|it| line(&it))
            .zip(likely)
            .flat_map(<[String; 2]>::from)
            .collect();
    }
    let with_operand = [HOLE.into()]
        .into_iter()
        .chain(likely.clone())
        .map(|line| format!("{line} x"));
    let with_operand: Vec<String> = with_operand.take(3).collect();
    let is_file = call::is_file_name(sample) && !is_command && !sample.starts_with('-');
    let on_files = FILE_COMMANDS
        .iter()
        .filter(|_| is_file)
        .map(|it| it.replace("{}", HOLE));
    let on_secret = [format!("{HOLE} .env"), format!("{HOLE} -rf /")]
        .into_iter()
        .filter(|_| is_command);
    let less_likely = likely.split_off(likely.len().min(4));
    let is_whole = is_command || sample.contains(' ') || likely.is_empty();
    likely.insert(usize::from(!is_whole), HOLE.into());
    let others = [
        less_likely,
        on_files.chain(on_secret).collect(),
        guessed.iter().map(line).collect(),
        with_operand,
    ];
    let others = others.map(|lines| lines.into_iter().map(|line| door.with_text(line)).collect());
    let first = likely.into_iter().map(|line| door.with_text(line));
    first.chain(in_turns(others.into())).collect()
}

fn paths(door: &Probe, own: &[Company]) -> Vec<Probe> {
    let plain = door.with_text(FILLER);
    let alone: Vec<Probe> = PATHS
        .iter()
        .map(|it| plain.with_path(it.replace("{}", HOLE)))
        .collect();
    let mut together = Vec::new();
    for company in own.iter().take(8) {
        let parts: Vec<&str> = company.parts().map(String::as_str).collect();
        together.extend(
            alone[..3]
                .iter()
                .map(|frame| frame.with_text(parts.join("\n"))),
        );
        if let [part] = parts[..] {
            let glued = [
                format!("{part}/{HOLE}"),
                format!("{part}/x{HOLE}"),
                format!("{HOLE}/x{part}"),
                format!("{HOLE}/{part}"),
            ];
            together.extend(glued.map(|path| plain.with_path(path)));
        }
    }
    let existing = alone[2].with_world(|world| {
        world
            .dirty
            .insert(format!("{HOLE}/x"), FileSpec::Text("old".into()));
    });
    together.push(existing);
    in_turns(vec![alone, together])
}

fn contents(door: &Probe, own: &[Company], guessed: &[Company]) -> Vec<Probe> {
    let mut frames = vec![door.clone()];
    for company in own.iter().take(12) {
        frames.extend(in_named_file(door, company));
        frames.push(door.with_text(line(company)));
    }
    frames.extend(
        guessed
            .iter()
            .flat_map(|company| in_named_file(door, company)),
    );
    frames.extend(SOURCE_FILES.map(|path| door.with_path(path)));
    frames
}

/// The content in a file whose path is made of the company's parts, where they could be a path's.
fn in_named_file(door: &Probe, company: &Company) -> Option<Probe> {
    let parts: Vec<&String> = company
        .parts()
        .filter(|part| call::is_file_name(part))
        .collect();
    let (mut folders, mut file) = (String::new(), None);
    for part in &parts {
        match part
            .rsplit('/')
            .next()
            .is_some_and(|last| last.contains('.'))
        {
            true if part.starts_with('.') => file = file.or(Some(format!("x{part}"))),
            true => file = file.or(Some(part.to_string())),
            false => folders += &format!("{}/", part.trim_matches('/')),
        }
    }
    (!parts.is_empty()).then(|| door.with_path(folders + file.as_deref().unwrap_or("x.txt")))
}

/// The sample in the tool's input, or in its name, with the company in the other places.
fn inputs(door: &Probe, sample: &str, own: &[Company], guessed: &[Company]) -> Vec<Probe> {
    let Act::Tool { name, input } = &door.call.act else {
        return Vec::new();
    };
    let mut frames = vec![door.clone()];
    frames.extend(
        tool_names(name, HOLE, sample)
            .iter()
            .map(|it| renamed(&door.with_text(FILLER), it)),
    );
    for company in own.iter().take(12).chain(guessed.iter().take(12)) {
        let parts: Vec<&String> = company.parts().collect();
        for (index, part) in parts.iter().enumerate() {
            let rest = parts.get(index + 1).or(parts.first().filter(|_| index > 0));
            for named in tool_names(name, part, part) {
                frames.push(renamed(door, &named));
                let other = rest.map_or(FILLER, |it| it.as_str());
                let both = tool_names(&named, HOLE, sample);
                frames.extend(both.iter().map(|it| renamed(&door.with_text(other), it)));
            }
        }
        frames.push(door.with_text(line(company)));
        for key in input.keys().filter(|_| input.len() > 1 && parts.len() == 1) {
            let mut apart = door.with_text(parts[0].as_str());
            apart.call.set_input(key, HOLE);
            frames.push(apart);
        }
    }
    frames
}

/// The name of an MCP tool, with `piece` for all of it, for its tool or for its server. `text` is
/// what the piece stands for.
fn tool_names(name: &str, piece: &str, text: &str) -> Vec<String> {
    let is_word = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    match name
        .strip_prefix(MCP)
        .and_then(|rest| rest.split_once("__"))
    {
        Some(_) if text.starts_with(MCP) => vec![piece.into()],
        Some((server, tool)) if is_word => vec![
            format!("{MCP}{server}__{piece}"),
            format!("{MCP}{piece}__{tool}"),
        ],
        _ => Vec::new(),
    }
}

fn renamed(frame: &Probe, new: &str) -> Probe {
    let mut frame = frame.clone();
    if let Act::Tool { name, .. } = &mut frame.call.act {
        *name = new.into();
    }
    frame
}
