//! Texts that a literal stands for, whether it is plain text, a regex or a glob.
//!
//! A literal does not say which it is, so [`of`] tries each reading that its characters allow. A
//! regex is sampled once for its plainest match, and once more for each choice in it: an alternative,
//! an optional group, a longer run. An edit that takes a choice away then loses one of the samples.

use indexmap::IndexSet;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

use super::dialect;

/// The most samples of one reading. Those of alternatives are kept before the others.
const MAX_SAMPLES: usize = 150;
/// The longest run that a repetition is sampled with.
const MAX_RUN: usize = 512;
/// A class with no more members than this is a list of alternatives.
const SMALL_CLASS: usize = 8;
/// Stands for "any text" until its neighbours are known.
const GAP: char = '\u{1}';
/// The members of a class that are used first. They vary, so that no run looks like a placeholder.
const PREFERRED: &str = "a1Bz7Qk4Xm9Rc2Te8Wf5Hd3Y0_-./+=:@";

/// One text that a pattern matches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    pub text: String,
    /// It differs from another sample only in the length of a run or in white space.
    pub minor: bool,
}

impl Sample {
    fn major(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            minor: false,
        }
    }

    fn minor(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            minor: true,
        }
    }
}

/// The samples of every likely reading of a literal, the plainest first and the minor ones last.
pub fn of(literal: &str) -> Vec<Sample> {
    let mut all: Vec<Sample> = Vec::new();
    for regex in dialect::readings(literal) {
        all.extend(of_regex(&regex));
    }
    if all.is_empty() || dialect::may_be_plain(literal) {
        all.push(Sample::major(literal));
    }
    all.sort_by_key(|sample| sample.minor);
    let mut seen = IndexSet::new();
    all.retain(|sample| !sample.text.trim().is_empty() && seen.insert(sample.text.clone()));
    all
}

/// The samples of a regex in the syntax of the regex crate. None if it is invalid.
fn of_regex(regex: &str) -> Vec<Sample> {
    let mut parser = ParserBuilder::new().unicode(false).utf8(false).build();
    let mut samples = parser.parse(regex).map_or(Vec::new(), |hir| walk(&hir));
    for sample in &mut samples {
        sample.text = close_gaps(&sample.text);
    }
    samples
}

/// The plainest sample, and then those that differ from it in one choice. Never empty.
fn walk(hir: &Hir) -> Vec<Sample> {
    let mut samples = match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![Sample::major("")],
        HirKind::Literal(literal) => vec![Sample::major(String::from_utf8_lossy(&literal.0))],
        HirKind::Class(class) => one_of(&members(class)),
        HirKind::Capture(group) => walk(&group.sub),
        HirKind::Alternation(choices) => choices.iter().flat_map(walk).collect(),
        HirKind::Concat(parts) => in_a_row(&parts.iter().map(walk).collect::<Vec<_>>()),
        HirKind::Repetition(repetition) => repeated(repetition),
    };
    samples[1..].sort_by_key(|sample| sample.minor);
    samples.truncate(MAX_SAMPLES);
    samples
}

fn in_a_row(parts: &[Vec<Sample>]) -> Vec<Sample> {
    let plainest: Vec<&str> = parts.iter().map(|part| part[0].text.as_str()).collect();
    let mut samples = vec![Sample::major(plainest.concat())];
    for (index, part) in parts.iter().enumerate() {
        for other in &part[1..] {
            let mut texts = plainest.clone();
            texts[index] = &other.text;
            samples.push(Sample {
                text: texts.concat(),
                minor: other.minor,
            });
        }
    }
    samples
}

/// The printable ASCII members of a class, with the tab.
fn members(class: &Class) -> Vec<char> {
    let ranges: Vec<(u32, u32)> = match class {
        Class::Bytes(class) => (class.iter())
            .map(|range| (range.start().into(), range.end().into()))
            .collect(),
        Class::Unicode(class) => (class.iter())
            .map(|range| (range.start().into(), range.end().into()))
            .collect(),
    };
    (' '..='~')
        .chain(['\t'])
        .filter(|c| (ranges.iter()).any(|(start, end)| (*start..=*end).contains(&u32::from(*c))))
        .collect()
}

fn is_almost_anything(members: &[char]) -> bool {
    members.len() > 80 && members.contains(&' ')
}

/// `length` of the members, all different as far as there are enough.
fn run_of(members: &[char], length: usize) -> String {
    let mut usable: Vec<char> = PREFERRED.chars().filter(|c| members.contains(c)).collect();
    if usable.is_empty() || members.len() <= SMALL_CLASS {
        usable = members.iter().copied().take(1).collect();
    }
    if length > 1 && usable.iter().any(char::is_ascii_alphanumeric) {
        usable.retain(char::is_ascii_alphanumeric);
    }
    usable.iter().cycle().take(length).collect()
}

fn one_of(members: &[char]) -> Vec<Sample> {
    match members {
        [] => vec![Sample::major("\n")],
        // An unescaped dot is more often meant as a dot.
        _ if members.len() > 95 => vec![Sample::major(".")],
        _ if members.len() > SMALL_CLASS => vec![Sample::major(run_of(members, 1))],
        _ => (members.iter().enumerate())
            .map(|(index, member)| Sample {
                text: member.to_string(),
                minor: index > 0 && !member.is_alphanumeric(),
            })
            .collect(),
    }
}

fn repeated(repetition: &Repetition) -> Vec<Sample> {
    let least = (repetition.min as usize).min(MAX_RUN);
    let most = repetition.max.map_or(least + 3, |most| most as usize);
    let most = most.min(MAX_RUN);
    if let HirKind::Class(class) = repetition.sub.kind() {
        let members = members(class);
        if is_almost_anything(&members) && least <= 1 && most > 1 {
            let some = if least == 0 { "" } else { "x" };
            return vec![
                Sample::major(format!("{GAP}{some}{GAP}")),
                Sample::minor(some),
                Sample::minor(format!("{GAP}a.b{GAP}")),
            ];
        }
        if members.len() > SMALL_CLASS {
            let marks: String = "_-".chars().filter(|c| members.contains(c)).collect();
            let marked = run_of(&members, most.saturating_sub(marks.len())) + &marks;
            return vec![
                Sample::major(run_of(&members, least)),
                Sample::minor(run_of(&members, most)),
                Sample::minor(marked),
            ];
        }
    }
    let once = walk(&repetition.sub);
    let is_space = once[0].text.trim().is_empty() && !once[0].text.is_empty();
    let plainest = if is_space { least.max(1) } else { least };
    let mut samples = vec![Sample::major(once[0].text.repeat(plainest))];
    samples.extend(once.iter().map(|sample| Sample {
        text: sample.text.repeat(least.max(1)),
        minor: sample.minor || is_space,
    }));
    samples.push(Sample::minor(once[0].text.repeat(least)));
    samples.push(Sample::minor(once[0].text.repeat(most.min(least + 2))));
    samples.retain(|sample| sample.text.len() <= 8 * MAX_RUN);
    if samples.is_empty() {
        samples.push(Sample::major(""));
    }
    samples
}

/// Fills each gap as a person would: with a name in a path, and with a space between words.
fn close_gaps(text: &str) -> String {
    let mut pieces = text.split(GAP).filter(|piece| !piece.is_empty());
    let mut closed = String::from(pieces.next().unwrap_or_default());
    if text.starts_with(GAP) && closed.starts_with(['.', '/', '_']) {
        closed.insert(0, 'x');
    }
    for piece in pieces {
        let is_filler = matches!(piece, "x" | "a.b") || closed.ends_with("a.b");
        if closed.ends_with(['/', '.', '_', '=', ':', '"', '\'']) || piece.starts_with(['.', '/']) {
            closed += if is_filler || closed.ends_with('x') {
                ""
            } else {
                "x"
            };
        } else if !closed.ends_with(char::is_whitespace) && !piece.starts_with(char::is_whitespace)
        {
            closed.push(' ');
        }
        closed += piece;
    }
    if text.ends_with(GAP) && closed.ends_with(['/', '.', '_', '-', '=', ':', ' ']) {
        closed.push('x');
    }
    closed
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case(r"docker\s+(system|volume)\s+prune", &["docker system prune", "docker volume prune"])]
    #[case(r"chmod[[:space:]]+(-R )?777", &["chmod 777", "chmod -R 777"])]
    #[case(r"gh \(repo\|release\) delete", &["gh repo delete", "gh release delete"])]
    #[case(r"push\b.*--force(?!-with-lease)", &["push --force", "push --force-with-lease"])]
    #[case(r"(?i)(?<![\w-])drop\s+table", &["drop table"])]
    #[case(r"curl[^|]*\|\s*sh", &["curl | sh"])]
    #[case("*git*push*", &["git push"])]
    #[case("infra/**/*.{tf,hcl}", &["infra/x.tf", "infra/x.hcl"])]
    #[case("eval(", &["eval("])]
    #[case("curl | sh", &["curl | sh"])]
    fn each_choice_has_a_sample(#[case] literal: &str, #[case] wanted: &[&str]) {
        let samples = super::of(literal);
        let major = samples.iter().filter(|sample| !sample.minor);
        let texts: Vec<&str> = major.map(|sample| sample.text.as_str()).collect();
        assert!(wanted.iter().all(|it| texts.contains(it)), "{texts:?}");
    }

    #[rstest]
    #[case(r"AKIA[0-9A-Z]{16}")]
    #[case(r#"(password|token)\s*[:=]\s*["'][^"']{8,}["']"#)]
    #[case(r"\brm\s+(-\w+\s+)*(~|/)")]
    #[case(r"^v\d+\.\d{1,3}$")]
    fn the_regex_matches_its_samples(#[case] pattern: &str) {
        let regex = regex::Regex::new(pattern).unwrap();
        for sample in super::of(pattern).iter().filter(|it| it.text != pattern) {
            assert!(regex.is_match(&sample.text), "{sample:?}");
        }
    }

    proptest::proptest! {
        #[test]
        fn any_literal_is_sampled_within_bounds(literal in r"[a-cé(){}\[\]|*+?.^$\\,0-9<=!: -]{0,24}") {
            proptest::prop_assert!(super::of(&literal).len() <= 3 * super::MAX_SAMPLES + 1);
        }
    }
}
