//! The `lasca` command: train, benchmark and play a Lasca player.

mod analyse;
mod bench;
mod completions;
mod diagram;
mod export;
mod options;
mod output;
mod perft;
mod play;
mod player;
mod presets;
mod records;
mod replay;
mod report;
mod review_text;
mod seeds;
mod signals;
mod solve;
mod speed;
mod status;
mod text_file;
mod train;
mod ugi;
mod worker;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Train, benchmark and play Lasca, Emanuel Lasker's stacking draughts.
#[derive(Debug, Parser)]
#[command(name = "lasca", version, max_term_width = 100)]
enum Command {
    Train(train::Args),
    Worker(worker::Args),
    Status(status::Args),
    Bench(bench::Args),
    Report(report::Args),
    Play(play::Args),
    Analyse(analyse::Args),
    Solve(solve::Args),
    Replay(replay::Args),
    Export(export::Args),
    Ugi(ugi::Args),
    Speed(speed::Args),
    Perft(perft::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Train(args) => train::run(&args),
        Command::Worker(args) => worker::run(&args),
        Command::Status(args) => status::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Analyse(args) => analyse::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Ugi(args) => ugi::run(&args),
        Command::Speed(args) => speed::run(&args),
        Command::Perft(args) => perft::run(&args),
        Command::Completions(args) => completions::run(&args),
    };
    match result {
        // Whoever was reading the output has all that they want.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let lines: Vec<String> =
                format!("{error:#}").split('\n').map(output::printable).collect();
            output::note!("error: {}", lines.join("\n"));
            ExitCode::FAILURE
        }
        Ok(()) => ExitCode::SUCCESS,
    }
}
