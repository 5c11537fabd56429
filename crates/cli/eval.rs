//! `lasca eval`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, BufReader, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use lasca_arena::positions;
use lasca_learn::{Device, Model};
use lasca_players::{Opinion, PlayerSpec};
use lasca_rules::{Position, Rules};
use lasca_store::SizeLimit;
use serde_json::{Map, Value, json};

use crate::options::RulesArgs;
use crate::output::say;
use crate::user_files;

/// Print a network's value and policy with no search, as a line of JSON for each position
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasca eval --position 'c3W e3w c5b e7b w 0'
  lasca eval --player best.safetensors positions.txt")]
pub(crate) struct Args {
    /// A position or some moves on each line, or game records; - or a pipe for standard input
    #[arg(conflicts_with = "position")]
    file: Option<PathBuf>,
    /// The position [default: startpos]
    #[arg(long, value_name = "P")]
    position: Option<Position>,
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
    let spec = PlayerSpec::load(&args.player)?;
    let rules = args.rules.resolve(spec.rules())?;
    ensure!(spec.checkpoint().is_some(), "--player must be a network");
    let mut models = HashMap::new();
    let mut answer = |rules: Rules, position: Position| {
        ensure!(
            args.rules.over(rules) == rules,
            "its tags give other rules than the flags; change one or the other"
        );
        let model = models.entry(rules.variant).or_insert_with(|| {
            let checkpoint = spec.checkpoint_for(rules.variant).expect("it is a network");
            Model::new(&checkpoint.weights, &Device::default())
        });
        Ok(say!("{}", describe(model, rules, &position)?)?)
    };
    let mut lines =
        lasca_store::lines(BufReader::new(DecodeReaderBytes::new(io::stdin()))).peekable();
    match (&args.file, args.position) {
        (Some(path), _) if !user_files::is_stream(path) => positions::read(
            &user_files::name(path),
            &user_files::read(path, SizeLimit::DATA)?,
            rules,
            &mut answer,
        ),
        (None, Some(position)) => answer(rules, position),
        (None, None) if io::stdin().is_terminal() || lines.peek().is_none() => {
            answer(rules, Position::start())
        }
        _ => positions::stream(&user_files::name(Path::new("-")), lines, rules, &mut answer),
    }
}

fn describe(model: &Model, rules: Rules, position: &Position) -> Result<Value> {
    let opinion = Opinion::new(rules, position, &mut |at, moves| model.evaluate(rules, at, moves))?;
    let moves = position.legal_moves(rules.variant);
    let policy: Map<_, _> = moves
        .iter()
        .map(ToString::to_string)
        .zip(opinion.policy.into_iter().map(Into::into))
        .collect();
    Ok(json!({
        "position": position.to_string(),
        "value": opinion.value,
        "is_valued": opinion.is_valued,
        "quiet_value": opinion.quiet_value,
        "policy": policy,
    }))
}
