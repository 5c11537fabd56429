//! `lasca openings`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lasca_players::{Atlas, NAMED_OPENINGS, opening_name};
use lasca_rules::{Game, Naming, Position};
use lasca_search::{Line, Value};
use lasca_store::{SizeLimit, Stored};
use lasca_study::view::AtlasMove;
use lasca_study::wording::{ending, fit};
use serde_json::json;

use crate::diagram::{TEXT_WIDTH, diagram};
use crate::options::NamingArgs;
use crate::output::{self, counted, printable, say};
use crate::{records, user_files};

/// Look a position up in the opening atlas: each move's chances, main line and name
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  lasca openings\n  lasca openings --moves c3-d4 e5xc3 b2xd4")]
pub(crate) struct Args {
    /// The moves so far
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    /// Where they start
    #[arg(long, value_name = "P", default_value = "startpos")]
    position: Position,
    /// A file from `lasca make atlas`, in place of the built-in atlas
    #[arg(long, value_name = "FILE")]
    atlas: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    naming: NamingArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let own = args.atlas.as_deref().map(read_atlas).transpose()?;
    let (atlas, naming) = (own.as_ref().unwrap_or_else(|| Atlas::builtin()), args.naming.get());
    let game = records::from_flags(&args.position, &args.moves, atlas.rules(), naming)?;
    let position = game.position();
    let name = opening_name(game.plies().map(|(before, _)| before).chain([*position]));
    if !args.json {
        return show(atlas, &game, name, naming);
    }
    let describe = |line: &Line| {
        json!({
            "move": line.moves[0].to_string(),
            "chances": (f64::from(Value::from(line.score).chances()) * 1e4).round() / 1e4,
            "line": Vec::from_iter(line.moves.iter().map(ToString::to_string)),
            "name": opening_name([position.after(line.moves[0])]),
        })
    };
    let moves = Vec::from_iter(atlas.lines(position).iter().map(describe));
    Ok(output::json(&json!({
        "name": name,
        "position": position.to_string(),
        "moves": moves,
        "positions": atlas.positions(),
    }))?)
}

fn read_atlas(path: &Path) -> Result<Atlas> {
    Atlas::from_bytes(&user_files::read_bytes(path, SizeLimit::DATA)?)
        .with_context(|| user_files::name(path))
}

fn show(atlas: &Atlas, game: &Game, name: Option<&str>, naming: Naming) -> Result<()> {
    let (position, mover) = (game.position(), game.position().mover());
    say!("{}\n", diagram(position, lasca_rules::Colour::White, naming))?;
    if let Some(name) = name {
        say!("The {name} opening.")?;
    }
    let moves = AtlasMove::all(atlas, naming, position);
    match ending(atlas.rules(), position) {
        Some(reason) => say!("{reason}")?,
        None if moves.is_empty() => {
            say!("The atlas ends before this position. `lasca analyse` can search it.")?
        }
        None => say!("{mover}'s chances after each move, and its main line:")?,
    }
    for AtlasMove { line, name, .. } in &moves {
        let name = name.map(|name| format!("  ({name})")).unwrap_or_default();
        say!("{:>4}  {}{name}", line.prospects, fit(&line.moves, TEXT_WIDTH - 6 - name.len()))?;
    }
    if *position == Position::start() {
        say!("\nThe named openings begin:")?;
        NAMED_OPENINGS.iter().try_for_each(|(name, moves)| say!("  {name:<7} {moves}"))?;
        let (count, variant) = (atlas.positions(), atlas.rules().variant);
        say!(
            "\nThe atlas has {} ({variant} rules; {}).",
            counted(count, "position"),
            printable(atlas.origin())
        )?;
    }
    Ok(())
}
