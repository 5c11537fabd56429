//! Flags that several commands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use lasca_learn::{Backend, Device};
use lasca_net::Kernel;
use lasca_players::MAX_THREADS;
use lasca_rules::{Naming, Rules, Variant};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::output::note;
pub(crate) use lasca_players::milliseconds;

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct RulesArgs {
    /// classic, or rejump to let a move jump a column again [default: the run's, or classic]
    #[arg(long)]
    pub rules: Option<Variant>,
    /// Plies without a capture or a promotion that draw; 0 for never [default: the run's, or 60]
    #[arg(long, value_name = "N")]
    pub draw_plies: Option<u16>,
}

impl RulesArgs {
    /// The flags laid over the rules that the players were trained under, which must agree.
    pub(crate) fn resolve(self, trained: impl IntoIterator<Item = Rules>) -> Result<Rules> {
        let mut all = trained.into_iter().map(|rules| self.over(rules));
        let rules = all.next().unwrap_or(self.over(Rules::default()));
        if all.any(|other| other != rules) {
            bail!(
                "the players were trained under different rules; choose with --rules and --draw-plies"
            );
        }
        Ok(rules)
    }

    /// The flags as settings of a run.
    pub(crate) fn assignments(self) -> impl Iterator<Item = String> {
        let rules = self.rules.map(|variant| format!("rules={variant}"));
        rules.into_iter().chain(self.draw_plies.map(|plies| format!("draw_plies={plies}")))
    }

    /// The flags laid over some rules.
    pub(crate) fn over(self, rules: Rules) -> Rules {
        Rules {
            variant: self.rules.unwrap_or(rules.variant),
            draw_plies: self.draw_plies.unwrap_or(rules.draw_plies),
        }
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct NamingArgs {
    /// Name squares by Lasker's numbers
    #[arg(long)]
    numbers: bool,
}

impl NamingArgs {
    pub(crate) fn get(self) -> Naming {
        if self.numbers { Naming::Lasker } else { Naming::Algebraic }
    }
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct GamesArgs {
    /// The folder of game records and solved puzzles [default: lasca/games in your data folder]
    #[arg(long, value_name = "DIR")]
    games: Option<PathBuf>,
}

impl GamesArgs {
    pub(crate) fn folder(&self) -> Result<PathBuf> {
        let usual = || dirs::data_dir().map(|data| data.join("lasca").join("games"));
        let folder = self.games.clone().or_else(usual);
        Ok(std::path::absolute(
            folder.context("you have no data folder; choose one with --games")?,
        )?)
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct ThreadArgs {
    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    pub threads: Option<u16>,
}

impl ThreadArgs {
    pub(crate) fn count(self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }

    /// The threads that can work at once.
    pub(crate) fn cores(self) -> usize {
        self.count().min(cores())
    }
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct DeviceArgs {
    /// Where the learner and any tower run; a GPU needs its cargo feature [default: cpu]
    #[arg(long, ignore_case = true)]
    device: Option<DeviceName>,
    /// Compute a tower in 32 bits, even on a GPU that has 16
    #[arg(long)]
    full_precision: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum DeviceName {
    Cpu,
    Wgpu,
    Vulkan,
    Metal,
    Cuda,
}

impl DeviceArgs {
    pub(crate) fn is_given(self) -> bool {
        self.device.is_some()
    }

    /// Opens the device, and says what it is unless it is an ordinary CPU.
    pub(crate) fn open(self) -> Result<Device> {
        let backend = match self.device {
            None | Some(DeviceName::Cpu) => Backend::Cpu,
            Some(DeviceName::Wgpu) => Backend::Wgpu,
            Some(DeviceName::Vulkan) => Backend::Vulkan,
            Some(DeviceName::Metal) => Backend::Metal,
            Some(DeviceName::Cuda) => Backend::Cuda,
        };
        let device = Device::open(backend)?;
        let device = if self.full_precision { device.in_full_precision() } else { device };
        if let Some(name) = device.gpu_name() {
            note!("{backend} device: {name}; {} precision", device.precision());
        }
        if Kernel::detect().is_scalar() {
            note!("warning: there is no SIMD kernel for this processor, so self-play will be slow");
        }
        Ok(device)
    }
}

/// With the commit, where that is known.
pub(crate) const VERSION: &str = env!("LASCA_VERSION");

/// Reads a span of time such as `90s` or `1h 30m`.
pub(crate) fn duration(text: &str) -> Result<Duration> {
    if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M") {
        bail!("M could mean minutes or months; write m or min for minutes, and months for months");
    }
    Ok(humantime::parse_duration(text)?)
}

pub(crate) fn positive_duration(text: &str) -> Result<Duration> {
    Some(duration(text)?).filter(|time| !time.is_zero()).context("give a time above zero")
}

pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool> {
    Ok(ThreadPoolBuilder::new().num_threads(threads).build()?)
}
