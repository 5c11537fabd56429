//! `lasca speed`.

use std::time::Duration;

use anyhow::{Context, Result};
use lasca_players::PlayerSpec;
use lasca_train::Speeds;

use crate::output::{self, note, say};

/// Measure the throughput of each stage of training and play
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  lasca speed --player runs/default --json")]
pub(crate) struct Args {
    /// The network to measure: builtin, a run or a checkpoint. Self-play has the default settings.
    #[arg(long, default_value = "builtin")]
    player: std::ffi::OsString,
    /// How long each stage is measured for
    #[arg(long = "for", value_name = "TIME", value_parser = crate::options::duration, default_value = "1s")]
    time: Duration,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let spec = PlayerSpec::load(&args.player)?;
    let checkpoint = spec.checkpoint().context("--player must be a network")?;
    note!("measuring; the figures mean most on an otherwise idle machine");
    let speeds = Speeds::measure(&checkpoint.weights, checkpoint.rules, args.time)?;
    if args.json {
        return Ok(output::json(&speeds)?);
    }
    let rate = |label: &str, per_second: f64, unit: &str| {
        vec![label.to_owned(), format!("{} {unit:<12}", indicatif::HumanCount(per_second as u64))]
    };
    let ratio =
        |label: &str, ratio: f64| vec![label.to_owned(), format!("{ratio:.2} {:<12}", "times")];
    let rows = [
        rate("move generation (perft)", speeds.perft_sequences_per_second, "sequences/s"),
        rate(
            &format!("inference, {} kernel", speeds.kernel),
            speeds.inference_positions_per_second,
            "positions/s",
        ),
        rate("inference, burn at batch 1", speeds.burn_positions_per_second, "positions/s"),
        ratio("inference_speedup", speeds.inference_speedup),
        rate("alpha-beta", speeds.alphabeta_nodes_per_second, "nodes/s"),
        rate("tree search", speeds.mcts_leaves_per_second, "expansions/s"),
        rate("learner, one thread", speeds.learner_positions_per_second, "positions/s"),
        rate(
            "learner, two threads",
            speeds.learner_positions_per_second_two_threads,
            "positions/s",
        ),
        ratio("learner_scaling", speeds.learner_scaling),
        rate("self-play, one thread", speeds.selfplay_games_per_second, "games/s"),
        rate("self-play, two threads", speeds.selfplay_games_per_second_two_threads, "games/s"),
        ratio("selfplay_scaling", speeds.selfplay_scaling),
    ];
    Ok(say!("{}", output::table(&rows))?)
}
