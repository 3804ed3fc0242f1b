//! What each binding costs the server, and what each client costs its caller.

use anyhow::Result;

use super::{Report, least};
use crate::load::cpu_for_each;
use crate::process::{Home, Running};
use crate::rows::{Store, Work};
use crate::servers::{Server, Stage};
use crate::table::amount;

const OURS: &str = "1.0:JSONRPC";
const PYTHON: &str = "python";

/// The arguments of `callers` and `client.py`.
#[derive(Clone, Copy)]
struct Load {
    rounds: usize,
    at_once: usize,
    chunks: usize,
    bytes: usize,
}

const SENDS: Load = Load { rounds: 5_000, at_once: 32, chunks: 0, bytes: 0 };

const fn burst(chunks: usize) -> Load {
    Load { rounds: 100_000 / chunks, at_once: 1, chunks, bytes: 0 }
}

const fn file(bytes: usize) -> Load {
    Load { rounds: 3, at_once: 1, chunks: 0, bytes }
}

pub async fn bindings(stage: &Stage, report: &mut Report) -> Result<()> {
    const COLUMNS: &[&str] = &["Server's CPU", "A blocking send", "A chunk of 2,000", "A chunk of 20,000"];
    for (label, client, has_grpc) in [
        ("JSON-RPC 1.0", OURS, false),
        ("JSON-RPC 0.3", "0.3:JSONRPC", false),
        ("JSON-RPC 0.1", "0.1:JSONRPC", false),
        ("REST 1.0", "1.0:HTTP+JSON", false),
        ("JSON-RPC 1.0, on the gRPC server", OURS, true),
        ("gRPC", "1.0:GRPC", true),
    ] {
        let mut cells = vec![label.to_owned()];
        for load in [SENDS, burst(2_000), burst(20_000)] {
            let server = if has_grpc { with_grpc(stage).await? } else { scripted(stage).await? };
            let work = async || {
                call(stage, client, &server, load).await?;
                // With the client's warm-up round.
                Ok((load.rounds + 1) * load.chunks.max(1))
            };
            work().await?;
            cells.push(amount(cpu_for_each(&server, work).await?, "µs"));
        }
        report.row(COLUMNS, &cells);
    }
    Ok(())
}

pub async fn clients(stage: &Stage, report: &mut Report) -> Result<()> {
    const COLUMNS: &[&str] =
        &["Client's CPU", "Caravan", "`a2a-client-lf`", "`a2a-sdk`", "Ratio to the best"];
    for (label, load) in [
        ("A blocking send", SENDS),
        ("A chunk of 2,000", burst(2_000)),
        ("A chunk of 20,000", burst(20_000)),
        ("A file of 1 MB, there and back", file(1_000_000)),
        ("A file of 10 MB, there and back", file(10_000_000)),
    ] {
        let cost = async |client, load: Load| {
            let server = scripted(stage).await?;
            anyhow::Ok(call(stage, client, &server, load).await? / load.chunks.max(1) as f64)
        };
        let ours = least(async || cost(OURS, load).await).await?;
        let lf = least(async || cost("lf", load).await).await?;
        // Fewer rounds keep the run short, and httpx's pool costs least with one request at a time.
        let python = cost(PYTHON, Load { rounds: load.rounds.div_ceil(10), at_once: 1, ..load }).await?;
        let said = |cost: f64| if load.bytes > 0 { amount(cost / 1e3, "ms") } else { amount(cost, "µs") };
        let ratio = format!("{:.2}x", ours / lf.min(python));
        report.row(COLUMNS, &[label.into(), said(ours), said(lf), said(python), ratio]);
    }
    Ok(())
}

/// The client's own CPU time for each round, in µs. It checks each answer.
async fn call(stage: &Stage, client: &str, server: &Running, load: Load) -> Result<f64> {
    let home = Home::new()?;
    let [program, first] =
        if client == PYTHON { stage.python("client.py") } else { [stage.callers(), client.into()] };
    let mut command = home.command(stage.cores.load, program)?;
    command.arg(first).arg(format!("http://{}", server.address));
    command.args([load.rounds, load.at_once, load.chunks, load.bytes].map(|number| number.to_string()));
    Ok(home.printed_by(&mut command).await?.trim().parse()?)
}

async fn scripted(stage: &Stage) -> Result<Running> {
    stage.serve(Server::Ours, &Work::Sends(Store::Memory)).await
}

async fn with_grpc(stage: &Stage) -> Result<Running> {
    let home = Home::new()?;
    let mut command = home.command(stage.cores.measured, stage.callers())?;
    command.arg("serve");
    Running::start(command, home).await
}
