//! Which literals a guard tests together. `kubectl`, `delete` and `prod` may stand on three lines, and
//! only a call with all three is refused.
//!
//! Each line gives a [`Chain`]: the literals of the conditions that lead to it, and its own. A name
//! stands for the literals that it is defined with. A [`Company`] is one guess, made from a chain, at
//! what has to stand before and after a literal.

use std::collections::HashMap;
use std::mem::discriminant;

use indexmap::IndexSet;

use super::clues::{Clues, Role};
use super::danger;
use super::outline::{Outline, key_at};
use super::token::Token;

/// The most other slots that a literal is joined with.
const MAX_OTHERS: usize = 4;
/// The most chains that are kept for one literal.
const MAX_CHAINS: usize = 12;
/// How far above a line an early exit is looked for.
const MAX_GATE_DISTANCE: usize = 60;

/// Literals of which any one will do, by their index.
type Slot = Vec<usize>;
/// Slots that may all have to be met, in the order of the source.
type Chain = Vec<Slot>;

/// The texts that go before and after a sample.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Company {
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl Company {
    /// The literals that stand around the slot, in order.
    pub fn parts(&self) -> impl Iterator<Item = &String> {
        self.before.iter().chain(&self.after)
    }
}

/// The chains of one guard.
pub struct Joins<'a> {
    clues: &'a Clues,
    /// One for each row of the outline.
    chains: Vec<Chain>,
    /// For each literal, the chains of two or more slots that hold it.
    holding: HashMap<usize, Vec<usize>>,
}

impl<'a> Joins<'a> {
    /// Finds the literals that a guard tests together.
    pub fn of(clues: &'a Clues) -> Self {
        let outline = &clues.outline;
        let slots: Vec<Chain> = (0..outline.rows.len())
            .map(|row| slots_of(clues, row))
            .collect();
        let mut callers: HashMap<&str, usize> = HashMap::new();
        for (index, row) in outline.rows.iter().enumerate() {
            for name in row
                .line
                .names()
                .filter(|it| Some(*it) != row.defines.as_deref())
            {
                callers.entry(name).or_insert(index);
            }
        }
        let mut joins = Self {
            clues,
            chains: Vec::new(),
            holding: HashMap::new(),
        };
        let mut seen = IndexSet::new();
        for row in 0..outline.rows.len() {
            let chain = chain_to(outline, &slots, &callers, row);
            if chain.len() > 1 && !slots[row].is_empty() && seen.insert(chain.clone()) {
                for literal in chain.iter().flatten() {
                    joins.holding.entry(*literal).or_default().push(row);
                }
            }
            joins.chains.push(chain);
        }
        joins
    }

    /// The literals that have a say in whether this row is reached, and in what it does.
    pub fn leading_to(&self, row: usize) -> impl Iterator<Item = usize> {
        self.chains[row].iter().flatten().copied()
    }

    /// Guesses at what a literal is tested with, the likeliest first.
    pub fn companies(&self, literal: usize) -> Vec<Company> {
        let rows = self.holding.get(&literal).into_iter().flatten();
        let mut ranked: Vec<(usize, Company)> = Vec::new();
        for row in rows.take(MAX_CHAINS) {
            let of_chain = self.companies_in(&self.chains[*row], literal);
            ranked.extend(of_chain.into_iter().enumerate());
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let distinct: IndexSet<Company> = ranked.into_iter().map(|(_, company)| company).collect();
        distinct.into_iter().collect()
    }

    /// The start of every chain, as something to put before a literal whose own company is unknown.
    pub fn openings(&self) -> Vec<Company> {
        let mut all = IndexSet::new();
        for chain in &self.chains {
            let texts: Vec<String> = chain
                .iter()
                .filter_map(|slot| self.example(slot, 0))
                .collect();
            for length in (1..=texts.len().min(3)).rev() {
                all.insert(Company {
                    before: texts[..length].to_vec(),
                    after: Vec::new(),
                });
            }
        }
        let mut all: Vec<Company> = all.into_iter().collect();
        all.sort_by_key(|company| !danger::starts_with_program(&company.before[0]));
        all
    }

    /// Each subset of the nearest other slots: all of them first, and then the smallest.
    fn companies_in(&self, chain: &Chain, literal: usize) -> Vec<Company> {
        let own = chain
            .iter()
            .rposition(|slot| slot.contains(&literal))
            .unwrap_or_default();
        let mut others: Vec<usize> = (0..chain.len())
            .filter(|it| !chain[*it].contains(&literal))
            .collect();
        others.sort_by_key(|other| other.abs_diff(own));
        others.truncate(MAX_OTHERS);
        let mut subsets: Vec<u32> = (1..1 << others.len()).collect();
        subsets.sort_by_key(|subset| subset.count_ones() as usize % others.len());
        let mut companies = Vec::new();
        for choice in 0..2 {
            for subset in &subsets {
                let chosen = others
                    .iter()
                    .enumerate()
                    .filter(|(bit, _)| subset >> bit & 1 == 1);
                let mut chosen: Vec<usize> = chosen.map(|(_, slot)| *slot).collect();
                chosen.sort_unstable();
                let mut company = Company::default();
                for slot in chosen {
                    let side = if slot < own {
                        &mut company.before
                    } else {
                        &mut company.after
                    };
                    side.extend(self.example(&chain[slot], choice));
                }
                let reordered = program_first(&company);
                companies.extend([company].into_iter().chain(reordered));
            }
        }
        companies
    }

    /// A text that meets the slot: that of its first literal, or for a second choice of its last.
    fn example(&self, slot: &Slot, choice: usize) -> Option<String> {
        let samples = slot
            .iter()
            .flat_map(|literal| &self.clues.all[*literal].samples);
        let mut major = samples.filter(|sample| !sample.minor);
        let sample = if choice == 0 {
            major.next()
        } else {
            major.next_back()
        };
        sample.map(|sample| sample.text.clone())
    }
}

/// The same parts with a program's name moved to the front, if one stands elsewhere.
fn program_first(company: &Company) -> Option<Company> {
    if company
        .before
        .first()
        .is_some_and(|first| danger::starts_with_program(first))
    {
        return None;
    }
    let mut moved = company.clone();
    let side = [&mut moved.before, &mut moved.after].into_iter();
    let program = side.into_iter().find_map(|parts| {
        let at = parts
            .iter()
            .position(|part| danger::starts_with_program(part))?;
        Some(parts.remove(at))
    })?;
    moved.before.insert(0, program);
    Some(moved)
}

/// The slots of the row, after those of the rows around it, of the early exits before it, and of
/// the first call of the function that it is in.
fn chain_to(
    outline: &Outline,
    slots: &[Chain],
    callers: &HashMap<&str, usize>,
    row: usize,
) -> Chain {
    let mut rows = path_to(outline, row);
    let function = outline
        .around(row)
        .filter_map(|it| outline.rows[it].defines.as_deref())
        .last();
    if let Some(caller) = function.and_then(|name| callers.get(name)) {
        rows.splice(0..0, path_to(outline, *caller));
    }
    let mut chain: Chain = Vec::new();
    // A slot that holds a later one stands for the function or table that the later one is in.
    for slot in rows.iter().rev().flat_map(|row| slots[*row].iter().rev()) {
        if !chain
            .iter()
            .any(|later| later.iter().any(|literal| slot.contains(literal)))
        {
            chain.insert(0, slot.clone());
        }
    }
    chain
}

/// The rows that decide whether this one is reached, and itself, in order.
fn path_to(outline: &Outline, row: usize) -> Vec<usize> {
    let mut rows = Vec::new();
    for level in [row].into_iter().chain(outline.around(row)) {
        let own = &outline.rows[level];
        let above = (level.saturating_sub(MAX_GATE_DISTANCE)..level).rev();
        let siblings = above.filter(|it| {
            outline.rows[*it].parent == own.parent && outline.rows[*it].file == own.file
        });
        rows.push(level);
        // The fields of one record in a table belong together.
        if own.parent.is_some() && own.defines.is_some() {
            rows.extend(
                siblings
                    .clone()
                    .take(2)
                    .take_while(|it| outline.rows[*it].defines.is_some()),
            );
        }
        rows.extend(siblings.filter(|it| is_gate(outline, *it)).take(2));
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// Whether the row leaves early unless its literals are met.
fn is_gate(outline: &Outline, row: usize) -> bool {
    const LEAVING: [&str; 4] = ["exit", "return", "continue", "next"];
    let line = &outline.rows[row].line;
    let body = outline.rows[row + 1..]
        .iter()
        .take_while(|it| it.line.indent > line.indent)
        .take(4);
    let leaves = line.has_any(&LEAVING) || body.into_iter().any(|it| it.line.has_any(&LEAVING));
    let or_else = line.tokens.windows(3).any(|three| {
        matches!(three, [Token::Mark('|'), Token::Mark('|'), Token::Name(name)] if LEAVING.contains(&&**name))
    });
    let is_negated = line.has_any(&["not", "unless"]) || line.tokens.contains(&Token::Mark('!'));
    leaves && (is_negated || or_else)
}

/// The slots of one row. Literals share one where only a comma, a bar or an "or" stands between them.
fn slots_of(clues: &Clues, row: usize) -> Chain {
    let outline = &clues.outline;
    let tokens = &outline.rows[row].line.tokens;
    let mut chain: Chain = Vec::new();
    let (mut literal, mut last) = (outline.rows[row].first_literal, 0);
    for (index, token) in tokens.iter().enumerate() {
        let mut slot: Slot = match token {
            Token::Text(_) if clues.all[literal].role == Role::Tested => vec![literal],
            Token::Text(name) | Token::Name(name) => {
                let is_defined_here = outline.rows[row].defines.as_ref() == Some(name);
                let is_use = !is_defined_here && key_at(tokens, index).is_none();
                if is_use {
                    named(clues, name)
                } else {
                    Vec::new()
                }
            }
            Token::Mark(_) => Vec::new(),
        };
        literal += usize::from(matches!(token, Token::Text(_)));
        slot.retain(|literal| !clues.all[*literal].samples.is_empty());
        if slot.is_empty() {
            continue;
        }
        let between = &tokens[(last + 1).min(index)..index];
        // In shell, a variable stands right before the pattern that it is tested against.
        let is_operand = between.is_empty() && discriminant(&tokens[last]) != discriminant(token);
        match chain.last_mut() {
            Some(open)
                if !is_operand
                    && are_alternatives(between)
                    && !is_command_line(outline, open, &slot) =>
            {
                open.extend(slot)
            }
            _ => chain.push(slot),
        }
        last = index;
    }
    chain
}

/// The tested literals that a name is defined with, or else those of the names that it refers to.
fn named(clues: &Clues, name: &str) -> Slot {
    let own: Slot = clues
        .outline
        .defined_as(name)
        .into_iter()
        .filter(|it| clues.all[*it].role == Role::Tested)
        .collect();
    if !own.is_empty() {
        return own;
    }
    let referred = clues.outline.referred_by(name).iter();
    let constants = referred.filter(|other| other.chars().all(|c| !c.is_lowercase()));
    let literals = constants.flat_map(|other| clues.outline.defined_as(other));
    literals
        .filter(|it| clues.all[*it].role == Role::Tested)
        .collect()
}

fn are_alternatives(between: &[Token]) -> bool {
    let only_separators = between
        .iter()
        .all(|it| matches!(it, Token::Mark(',' | '|')));
    let has_or = between.contains(&Token::Name("or".into()))
        || between
            .windows(2)
            .any(|pair| pair == [Token::Mark('|'), Token::Mark('|')]);
    let has_and =
        between.contains(&Token::Name("and".into())) || between.contains(&Token::Mark('&'));
    only_separators || has_or && !has_and
}

/// Whether the two are a program and its subcommand, as in `["git", "push"]`.
fn is_command_line(outline: &Outline, first: &Slot, second: &Slot) -> bool {
    let [one, other] = [first[0], second[0]].map(|literal| &outline.literals[literal]);
    let by_comma = outline.rows[one.row]
        .line
        .tokens
        .get(other.token.wrapping_sub(1))
        == Some(&Token::Mark(','));
    by_comma
        && one.row == other.row
        && danger::is_program(&one.text)
        && !danger::starts_with_program(&other.text)
}
