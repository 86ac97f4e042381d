//! System calls that a confined thread is refused.

use anyhow::Result;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// The bits of a socket's type that are not flags.
const TYPE_MASK: i32 = 0xf;

/// From now on each call gives EACCES where any of its rules holds, or always if it has none.
pub fn refuse<const N: usize>(calls: [(libc::c_long, Vec<SeccompRule>); N]) -> Result<()> {
    let filter = SeccompFilter::new(
        calls.into(),
        SeccompAction::Allow,
        SeccompAction::Errno(libc::EACCES.unsigned_abs()),
        std::env::consts::ARCH.try_into()?,
    )?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

/// Holds where every test does: an argument's index, a comparison and a value.
pub fn rule(tests: &[(u8, SeccompCmpOp, i32)]) -> Result<SeccompRule> {
    let conditions = tests.iter().map(|(index, test, value)| {
        let value = value.unsigned_abs().into();
        SeccompCondition::new(*index, SeccompCmpArgLen::Dword, test.clone(), value)
    });
    Ok(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?)
}

pub fn masked(mask: i32) -> SeccompCmpOp {
    SeccompCmpOp::MaskedEq(mask.unsigned_abs().into())
}

/// The rules for `socket` that leave only streams of one family.
pub fn all_but_streams(family: i32) -> Result<Vec<SeccompRule>> {
    let kinds = (0..=TYPE_MASK).filter(|kind| *kind != libc::SOCK_STREAM);
    let other_kinds = kinds.map(|kind| rule(&[(1, masked(TYPE_MASK), kind)]));
    other_kinds
        .chain([rule(&[(0, SeccompCmpOp::Ne, family)])])
        .collect()
}
