//! `lasca speed`.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lasca_learn::Agreement;
use lasca_players::PlayerSpec;
use lasca_train::{DeviceSpeeds, Speeds};

use crate::options::DeviceArgs;
use crate::output::{self, note, say};

/// Measure the throughput of each stage of training and play, or with --device that of a device
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasca speed --player runs/default --json
  lasca speed --player runs/tower --device vulkan")]
pub(crate) struct Args {
    /// The network to measure: builtin, a run or a checkpoint. Self-play has the default settings.
    #[arg(long, default_value = "builtin")]
    player: std::ffi::OsString,
    /// How long each stage is measured for
    #[arg(long = "for", value_name = "TIME", value_parser = crate::options::duration, default_value = "1s")]
    time: Duration,
    #[command(flatten)]
    device: DeviceArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (spec, builtin) = (PlayerSpec::load(&args.player)?, PlayerSpec::load("builtin")?);
    let checkpoint = spec.checkpoint().context("--player must be a network")?;
    let device = args.device.open()?;
    note!("measuring; the figures mean most on an otherwise idle machine");
    if !args.device.is_given() {
        let usual = builtin.checkpoint().expect("builtin is a network");
        let speeds = Speeds::measure(checkpoint, usual, args.time)?;
        return print(args, &speeds, &stage_rows(&speeds));
    }
    if !checkpoint.weights.shape().family().needs_batches() {
        note!(
            "note: in training, only a tower's self-play uses the device; this network's is much faster in integers on the CPU"
        );
    }
    let speeds = DeviceSpeeds::measure(checkpoint, &device, args.time)?;
    print(args, &speeds, &device_rows(&speeds))?;
    ensure!(
        speeds.agreement.is_tolerable(),
        "the device disagrees with the CPU by more than rounding explains; try --full-precision, or another --device"
    );
    Ok(())
}

fn print(args: &Args, speeds: &impl serde::Serialize, rows: &[Vec<String>]) -> Result<()> {
    Ok(if args.json { output::json(speeds) } else { say!("{}", output::table(rows)) }?)
}

fn row(label: &str, figure: impl std::fmt::Display, unit: &str) -> Vec<String> {
    vec![label.to_owned(), format!("{figure} {unit:<12}")]
}

fn rate(label: &str, per_second: f64, unit: &str) -> Vec<String> {
    row(label, indicatif::HumanCount(per_second as u64), &format!("{unit}/s"))
}

fn ratio(label: &str, ratio: f64) -> Vec<String> {
    row(label, format!("{ratio:.2}"), "times")
}

fn share(label: &str, share: f64) -> Vec<String> {
    row(label, format!("{:.1}", 100.0 * share), "%")
}

fn stage_rows(speeds: &Speeds) -> Vec<Vec<String>> {
    let (inference, feed) = (format!("inference, {} kernel", speeds.kernel), &speeds.feed);
    vec![
        rate("move generation (perft)", speeds.perft_sequences_per_second, "sequences"),
        rate(&inference, speeds.inference_positions_per_second, "positions"),
        rate("inference, burn at batch 1", speeds.burn_positions_per_second, "positions"),
        ratio("inference_speedup", speeds.inference_speedup),
        rate("alpha-beta", speeds.alphabeta_nodes_per_second, "nodes"),
        rate("tree search", speeds.mcts_leaves_per_second, "expansions"),
        rate("learner, one thread", speeds.learner_positions_per_second, "positions"),
        rate("learner, two threads", speeds.learner_positions_per_second_two_threads, "positions"),
        ratio("learner_scaling", speeds.learner_scaling),
        rate("self-play, one thread", speeds.selfplay_games_per_second, "games"),
        rate("self-play, two threads", speeds.selfplay_games_per_second_two_threads, "games"),
        ratio("selfplay_scaling", speeds.selfplay_scaling),
        rate("device feed, one thread", feed.device_feed_positions_per_second, "positions"),
        rate(
            "device feed, two threads",
            feed.device_feed_positions_per_second_two_threads,
            "positions",
        ),
        ratio("device_feed_scaling", feed.device_feed_scaling),
        share("a 2 ms test device is busy", feed.test_device_busy_share),
        share("serial_share", speeds.serial_share),
    ]
}

fn device_rows(speeds: &DeviceSpeeds) -> Vec<Vec<String>> {
    let gap = |label: &str, of: fn(Agreement) -> f32| {
        let most = format!("(most {})", of(Agreement::TOLERATED));
        row(label, format!("{:.4}", of(speeds.agreement)), &most)
    };
    vec![
        rate("evaluations in batches", speeds.device_evaluations_per_second, "positions"),
        share("the device is busy", speeds.device_busy_share),
        rate("training", speeds.device_training_positions_per_second, "positions"),
        gap("logits differ from the CPU's by", |it| it.logit_gap),
        gap("gradients differ by a share of", |it| it.gradient_gap),
    ]
}
