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

/// A comparison of one of a call's arguments with a value.
pub struct Test {
    /// Its index, from 0.
    pub argument: u8,
    pub is: SeccompCmpOp,
    pub value: i32,
}

/// Holds where every test does.
pub fn rule(tests: &[Test]) -> Result<SeccompRule> {
    let conditions = tests.iter().map(|test| {
        let (width, value) = (SeccompCmpArgLen::Dword, test.value.unsigned_abs().into());
        SeccompCondition::new(test.argument, width, test.is.clone(), value)
    });
    Ok(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?)
}

/// Compares only the bits of `mask`.
pub fn masked(mask: i32) -> SeccompCmpOp {
    SeccompCmpOp::MaskedEq(mask.unsigned_abs().into())
}

/// The rules for `socket` that leave only streams of one family.
pub fn all_but_streams(family: i32) -> Result<Vec<SeccompRule>> {
    let kinds = (0..=TYPE_MASK).filter(|kind| *kind != libc::SOCK_STREAM);
    let other_kinds = kinds.map(|value| Test {
        argument: 1,
        is: masked(TYPE_MASK),
        value,
    });
    let other_family = Test {
        argument: 0,
        is: SeccompCmpOp::Ne,
        value: family,
    };
    let tests = other_kinds.chain([other_family]);
    tests.map(|test| rule(&[test])).collect()
}
