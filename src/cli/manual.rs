//! Man pages and shell completions, made from the command line's own description.

use std::path::Path;

use anyhow::{Context, Result};
use clap_complete::Shell;

pub fn run(folder: &Path, mut commands: clap::Command) -> Result<()> {
    let mut write = || {
        std::fs::create_dir_all(folder)?;
        clap_mangen::generate_to(commands.clone(), folder)?;
        let shells = [Shell::Bash, Shell::Zsh, Shell::Fish].into_iter();
        shells
            .map(|shell| clap_complete::generate_to(shell, &mut commands, "kibitz", folder))
            .collect::<Result<Vec<_>, _>>()
    };
    write().map(drop).with_context(|| format!("cannot write in {}", folder.display()))
}
