//! `lasca puzzles`.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};
use lasca_host::{Host, Storage, read_progress};
use lasca_players::{EngineSpec, Level, PlayerSpec};
use lasca_rules::Rules;
use lasca_search::Seed;
use lasca_study::{Engines, Opponent, Puzzle, Session, Setup, Theme};
use rand::seq::SliceRandom;
use serde_json::json;

use crate::options::{GamesArgs, NamingArgs};
use crate::output::{note, say};
use crate::play;

/// Solve puzzles: find the fastest forced win
#[derive(Debug, clap::Args)]
#[command(after_help = "Without --seed, the easiest that you have not yet solved come first.

Examples:
  lasca puzzles
  lasca puzzles --difficulty 3 --theme blockade
  lasca puzzles --count 10 --seed 7 --json")]
pub(crate) struct Args {
    /// How many to take [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// Take them in a random order, which is the same for the same seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Only those of this difficulty, from 1 to 5
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(Puzzle::MAX_DIFFICULTY)))]
    difficulty: Option<u8>,
    /// Only those with this theme: sacrifice, freeing-prisoners, blockade, quiet-move,
    /// choice-of-captures, multiple-capture or promotion
    #[arg(long, value_parser = theme)]
    theme: Option<Theme>,
    /// Print each with its solution, as a line of JSON; your progress plays no part
    #[arg(long)]
    json: bool,
    /// Use lines of text, as is done without a terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    games: GamesArgs,
    #[command(flatten)]
    naming: NamingArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let is_wanted = |puzzle: &&Puzzle| {
        args.difficulty.is_none_or(|wanted| wanted == puzzle.difficulty())
            && args.theme.is_none_or(|wanted| puzzle.themes().contains(&wanted))
    };
    let mut puzzles = Vec::from_iter(Puzzle::builtin().iter().filter(is_wanted).cloned());
    ensure!(!puzzles.is_empty(), "no puzzle has that theme at that difficulty");
    if let Some(seed) = args.seed {
        puzzles.shuffle(&mut Seed(seed).rng());
    }
    let count = args.count.map_or(usize::MAX, |count| count as usize);
    if args.json {
        return Ok(puzzles.iter().take(count).try_for_each(|it| say!("{}", describe(it)))?);
    }
    let folder = args.games.folder()?;
    let progress = read_progress(&folder)?;
    if args.seed.is_none() {
        puzzles.sort_by_cached_key(|puzzle| progress.credit(puzzle.position()));
    }
    puzzles.truncate(count);

    let opponent =
        Opponent { name: "builtin".to_owned(), level: Some(Level::MEDIUM), has_levels: true };
    let setup = Setup { opponent, naming: args.naming.get(), ..Setup::default() };
    let engines = Engines::new(
        Rules::default(),
        PlayerSpec::load("builtin,level=medium")?,
        EngineSpec::builtin(),
    );
    let storage = Storage { file: None, owns_file: false, folder: folder.clone() };
    let mut host = Host::new(Session::on_puzzles(puzzles, progress, setup), engines, storage);
    play::show(&mut host, args.plain || !io::stdin().is_terminal())?;

    let (all, progress) = (Puzzle::builtin(), read_progress(&folder)?);
    let solved = all.iter().filter_map(|puzzle| progress.credit(puzzle.position())).count();
    note!("You have solved {solved} of the {} puzzles.", all.len());
    Ok(())
}

fn describe(puzzle: &Puzzle) -> serde_json::Value {
    json!({
        "position": puzzle.position().to_string(),
        "solution": Vec::from_iter(puzzle.solution().iter().map(ToString::to_string)),
        "plies": puzzle.solution().len(),
        "difficulty": puzzle.difficulty(),
        "themes": puzzle.themes(),
    })
}

fn theme(text: &str) -> Result<Theme> {
    let names = Theme::ALL.map(|theme| theme.to_string().replace(' ', "-"));
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(&text.replace(' ', "-")));
    Ok(Theme::ALL[found.with_context(|| format!("the themes are {}", names.join(", ")))?])
}
