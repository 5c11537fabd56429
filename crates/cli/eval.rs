//! `lasca eval`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use lasca_learn::{Device, Model};
use lasca_rules::Position;
use serde_json::{Map, json};

use crate::options::RulesArgs;
use crate::output::say;
use crate::player::Contender;
use crate::positions;

/// Print a network's value and policy with no search, as a line of JSON for each position
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasca eval --position 'c3W e3w c5b e7b w 0'
  lasca eval --player best.safetensors positions.txt")]
pub(crate) struct Args {
    /// A position or some moves on each line, or game records
    #[arg(conflicts_with = "position")]
    file: Option<PathBuf>,
    /// The position
    #[arg(long, value_name = "P", default_value = "startpos")]
    position: Position,
    /// The network: builtin, a run, DIR@N, a checkpoint or a .safetensors file
    #[arg(long, default_value = "builtin")]
    player: OsString,
    /// Changes nothing, since the output is always JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let contender = Contender::load(&args.player)?;
    let rules = args.rules.resolve(contender.rules())?;
    let checkpoint =
        contender.checkpoint_for(rules.variant).context("--player must be a network")?;
    let model = Model::new(&checkpoint.weights, &Device::default());
    let all = args
        .file
        .as_ref()
        .map_or(Ok(vec![args.position]), |path| positions::read(path, rules, |_| Ok(())))?;
    for position in all {
        let moves = position.legal_moves(rules.variant);
        let (value, logits) = model.evaluate(rules, &position, &moves)?;
        let value =
            rules.outcome(&position).map_or(value.chances(), |it| it.score_for(position.mover()));
        let policy: Map<_, _> =
            moves.iter().map(ToString::to_string).zip(softmax(&logits).map(Into::into)).collect();
        say!("{}", json!({ "position": position.to_string(), "value": value, "policy": policy }))?;
    }
    Ok(())
}

fn softmax(logits: &[f32]) -> impl Iterator<Item = f64> {
    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
    let weights = logits.iter().map(move |logit| f64::from(logit - largest).exp());
    let total: f64 = weights.clone().sum();
    weights.map(move |weight| weight / total)
}
