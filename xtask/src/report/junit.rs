//! JUnit XML.

pub fn render(_: &super::Run<'_>) -> anyhow::Result<String> {
    anyhow::bail!("not built yet")
}
