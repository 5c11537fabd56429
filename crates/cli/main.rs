//! The `lasca` command: train, benchmark and play a Lasca player.

mod analyse;
mod bench;
mod completions;
mod config;
mod diagram;
mod eval;
mod export;
mod make;
mod openings;
mod options;
mod output;
mod perft;
mod play;
mod progress;
mod puzzles;
mod records;
mod replay;
mod report;
mod review_text;
mod serve;
mod signals;
mod solve;
mod speed;
mod status;
mod sweep;
mod train;
mod ugi;
mod user_files;
mod worker;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Train, benchmark and play Lasca, Emanuel Lasker's stacking draughts.
#[derive(Debug, Parser)]
#[command(name = "lasca", version = options::VERSION, max_term_width = 100)]
enum Command {
    Train(train::Args),
    Config(config::Args),
    Worker(worker::Args),
    Status(status::Args),
    Bench(bench::Args),
    Sweep(sweep::Args),
    Report(report::Args),
    Play(play::Args),
    Serve(serve::Args),
    Analyse(analyse::Args),
    Solve(solve::Args),
    Openings(openings::Args),
    Puzzles(puzzles::Args),
    Make(make::Args),
    Replay(replay::Args),
    Export(export::Args),
    Eval(eval::Args),
    Ugi(ugi::Args),
    Speed(speed::Args),
    Perft(perft::Args),
    Completions(completions::Args),
}

fn parse() -> Command {
    let arguments = Vec::from_iter(std::env::args_os());
    Command::try_parse_from(&arguments).unwrap_or_else(|refusal| {
        // On a terminal, clap would echo an argument with any escape codes that it has.
        if refusal.use_stderr()
            && arguments.iter().any(|it| it.to_string_lossy().contains(char::is_control))
        {
            output::note!("{}", refusal.render().to_string().trim_end());
            std::process::exit(refusal.exit_code());
        }
        refusal.exit()
    })
}

fn main() -> ExitCode {
    let result = match parse() {
        Command::Train(args) => train::run(&args),
        Command::Config(args) => config::run(&args),
        Command::Worker(args) => worker::run(&args),
        Command::Status(args) => status::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Sweep(args) => sweep::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Serve(args) => serve::run(&args),
        Command::Analyse(args) => analyse::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Openings(args) => openings::run(&args),
        Command::Puzzles(args) => puzzles::run(&args),
        Command::Make(args) => make::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Eval(args) => eval::run(&args),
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
            output::note!("error: {error:#}");
            ExitCode::FAILURE
        }
        Ok(()) => ExitCode::SUCCESS,
    }
}
