//! Scenarios judged by the real Claude Code.

pub struct Live {
    pub version: String,
}

impl Live {
    pub fn start(_: &crate::replay::Replay, _executable: &std::path::Path) -> anyhow::Result<Self> {
        anyhow::bail!("not built yet")
    }

    pub fn run(
        &self,
        _: &crate::replay::Replay,
        _: &[&crate::scenario::Scenario],
        _done: &(dyn Fn() + Sync),
    ) -> anyhow::Result<Vec<crate::outcome::Outcome>> {
        anyhow::bail!("not built yet")
    }
}
