//! `meter FILE PROGRAM ARGUMENT...` runs a program, and writes its CPU time (µs) and peak memory (KiB).
//!
//! A child's peak starts from its parent's, so the parent has to be a small process like this one.

use std::process::Command;

use anyhow::{bail, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [file, program, arguments @ ..] = &arguments[..] else {
        bail!("usage: meter FILE PROGRAM ARGUMENT...");
    };
    let status = Command::new(program).args(arguments).status()?;
    ensure!(status.success(), "{status}");
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let cpu = (usage.user_time() + usage.system_time()).num_microseconds();
    Ok(std::fs::write(file, format!("[{cpu}, {}]", usage.max_rss()))?)
}
