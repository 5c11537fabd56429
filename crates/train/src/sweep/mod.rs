//! The configs that a sweep compares, and the runs that it needs for that.

mod budget;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lasca_run::{Config, Overrides, Run};
use lasca_store::NewFile;
use serde_json::{Value, json};

use crate::Setup;
pub use budget::Budget;

/// As many as a report takes.
const MAX_RUNS: usize = 64;
const FILE_NAME: &str = "sweep.json";
const FORMAT: u64 = 2;
/// A sweep of this format was begun under other defaults and presets than today's.
const FIRST_FORMAT: u64 = 1;

/// One combination of the values that are varied.
#[derive(Clone, Debug)]
pub struct Setting {
    /// Such as `learner.reuse=2 network.width=256`.
    pub name: String,
    /// A run for each seed.
    pub runs: Vec<PlannedRun>,
}

/// One setting on one seed.
#[derive(Clone, Debug)]
pub struct PlannedRun {
    /// Its directory.
    pub path: PathBuf,
    overrides: Overrides,
    /// Its settings.
    pub config: Config,
}

/// Checks every config. Each of the `bases` has a name. The first, with each key's first value, is
/// the baseline. `setup` has any weights that every run starts on.
pub fn settings(
    folder: &Path,
    bases: &[(String, Overrides)],
    setup: &Setup,
    varied: &[String],
    seeds: &[u64],
) -> Result<Vec<Setting>> {
    let (mut combinations, mut keys) = (vec![Vec::new()], Vec::new());
    for text in varied {
        let (key, values) = text
            .split_once('=')
            .with_context(|| format!("--vary {text}: write it like learner.reuse=1,2,4"))?;
        let (key, values) = (
            key.trim().to_lowercase().replace('-', "_"),
            Vec::from_iter(values.split(',').map(str::trim)),
        );
        ensure!(
            key.contains('.'),
            "--vary {key}: only a key of a section, such as learner.reuse, can be varied; --seeds varies the seed"
        );
        ensure!(!keys.contains(&key), "--vary {key} is given twice");
        let runs = bases.len() * combinations.len() * values.len() * seeds.len();
        ensure!(
            runs <= MAX_RUNS,
            "that is at least {runs} runs, and a sweep takes at most {MAX_RUNS}"
        );
        let extend = |so_far: &Vec<String>| {
            Vec::from_iter(
                values.iter().map(|value| [&so_far[..], &[format!("{key}={value}")]].concat()),
            )
        };
        combinations = combinations.iter().flat_map(extend).collect();
        keys.push(key);
    }
    ensure!(
        bases.len() * combinations.len() > 1,
        "--vary needs two values or more to compare, such as learner.reuse=1,2; or give --config twice"
    );
    ensure!(bases.len() * seeds.len() <= MAX_RUNS, "a sweep takes at most {MAX_RUNS} runs");
    let setting = |number: usize| {
        let ((base_name, base), assignments) = (
            &bases[(number - 1) / combinations.len()],
            &combinations[(number - 1) % combinations.len()],
        );
        let name = Vec::from_iter(
            (bases.len() > 1).then_some(base_name).into_iter().chain(assignments).cloned(),
        )
        .join(" ");
        let run = |&seed: &u64| {
            let mut overrides = base.clone();
            assignments
                .iter()
                .chain([&format!("seed={seed}")])
                .try_for_each(|it| overrides.add_assignment(it))?;
            let config = setup.new_config(&overrides)?;
            anyhow::Ok(PlannedRun {
                path: folder.join(format!("config-{number}-seed-{seed}")),
                overrides,
                config,
            })
        };
        let runs = seeds.iter().map(run).collect::<Result<_>>().with_context(|| name.clone())?;
        Ok(Setting { name, runs })
    };
    let settings: Vec<Setting> =
        (1..=bases.len() * combinations.len()).map(setting).collect::<Result<_>>()?;
    for (index, one) in settings.iter().enumerate() {
        ensure!(
            one.runs[0].config.rules() == settings[0].runs[0].config.rules(),
            "{} and {} have different rules, so they cannot play each other",
            settings[0].name,
            one.name
        );
        if let Some(other) =
            settings[..index].iter().find(|it| it.runs[0].config == one.runs[0].config)
        {
            bail!("{} and {} are the same config; give each value once", other.name, one.name);
        }
    }
    Ok(settings)
}

/// The settings that the folder's sweep was begun with, if its command would now give others.
pub fn inherited_settings(folder: &Path) -> Result<Option<Overrides>> {
    if !read_plan(folder).is_ok_and(|plan| plan["format"] == FIRST_FORMAT) {
        return Ok(None);
    }
    // Its runs differ only in the seed and the varied keys, which are all set again.
    let config_in =
        |entry: fs::DirEntry| Run::open(&entry.path()).and_then(|run| run.config()).ok();
    let Some(config) = fs::read_dir(folder)?.flatten().find_map(config_in) else { return Ok(None) };
    let mut overrides = Overrides::default();
    overrides.add_file(&folder.to_string_lossy(), &config.to_string())?;
    Ok(Some(overrides))
}

/// It is `null` if the file is not JSON.
fn read_plan(folder: &Path) -> Result<Value> {
    Ok(serde_json::from_slice(&fs::read(folder.join(FILE_NAME))?).unwrap_or_default())
}

/// Makes the folder this sweep's, or checks that it is already. More seeds, or a larger budget of the
/// same kind, may be given later.
pub fn claim(folder: &Path, settings: &[Setting], budget: Budget, setup: &Setup) -> Result<()> {
    let (path, name) = (folder.join(FILE_NAME), folder.display());
    let configs: Vec<&str> = settings.iter().map(|setting| setting.name.as_str()).collect();
    let mut plan = json!({ "format": FORMAT, "configs": configs, "budget": budget.to_json() });
    if let Some((_, checkpoint)) = &setup.init {
        plan["init"] = format!("network {:08x}", checkpoint.weights.checksum()).into();
    }
    fs::create_dir_all(folder).with_context(|| name.to_string())?;
    let is_free = fs::read_dir(folder)?
        .flatten()
        .all(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."));
    // The jobs of an array all try at once, and one of them makes it.
    if let Some(Err(cause)) =
        is_free.then(|| NewFile::create(&path, format!("{plan:#}\n").as_bytes()))
        && !path.exists()
    {
        return Err(cause).context(path.display().to_string());
    }
    ensure!(
        path.exists(),
        "{name} is not empty and is not a sweep; choose another folder with --output"
    );
    let stored = read_plan(folder)?;
    let format = stored["format"].as_u64();
    ensure!(format <= Some(FORMAT), "{name} is a sweep of a newer release; upgrade lasca");
    ensure!(
        format >= Some(FIRST_FORMAT)
            && stored["configs"].is_array()
            && stored["budget"].is_object(),
        "{} is damaged; restore it, or choose another folder with --output",
        path.display()
    );
    ensure!(
        stored["init"] == plan["init"],
        "{name} was begun on other weights; give the --init that began it, or another --output"
    );
    if stored["configs"] != plan["configs"] || !budget.covers(&stored["budget"]) {
        bail!(
            "{name} is a sweep of {} at {}; give the command that began it, with that budget or a larger one, or another --output",
            stored["configs"],
            stored["budget"]
        );
    }
    for run in settings.iter().flat_map(|setting| &setting.runs) {
        let Ok(config) = Run::open(&run.path).and_then(|it| it.config()) else {
            continue;
        };
        if let [change, ..] = &config.changes_to(&run.config)[..] {
            bail!(
                "{} was trained with {} = {}, not {}; give the command that began it, or another --output",
                run.path.display(),
                change.key,
                change.from,
                change.to
            );
        }
    }
    plan["format"] = stored["format"].clone();
    if stored != plan {
        lasca_store::replace(&path, format!("{plan:#}\n").as_bytes())
            .context(path.display().to_string())?;
    }
    Ok(())
}
