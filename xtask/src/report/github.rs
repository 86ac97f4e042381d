//! GitHub Actions.

/// Under GitHub Actions, annotates failures and adds to the job summary.
pub fn publish_run(
    _: &super::Run<'_>,
    _root: &std::path::Path,
    _stdout_is_taken: bool,
) -> anyhow::Result<()> {
    Ok(())
}
