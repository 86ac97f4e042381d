//! `hookproof init`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args, _: &super::Context) -> anyhow::Result<super::Exit> {
    anyhow::bail!("not built yet")
}
