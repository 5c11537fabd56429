//! One generation: self-play on one side, and the learner, the gate and the ladder on the other.

use std::time::Instant;

use lasca_arena::Rating;
use lasca_learn::Learner;
use lasca_net::Network;
use lasca_search::Stop;

use super::{Trainer, checkpoint};
use crate::learning::{Lesson, learn};
use crate::selfplay::Effort;
use crate::window::{Samples, Window};
use crate::{
    Error, Generation, Metrics, Progress, SelfPlay, SelfPlayMetrics, StageSeconds, Verdict, gate,
    ladder, metrics,
};

/// Why a generation was not finished.
enum Halt {
    Stopped,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(cause: Error) -> Self {
        Self::Failed(cause)
    }
}

/// What self-play made.
struct Played {
    samples: Samples,
    summary: SelfPlayMetrics,
    effort: Effort,
}

/// What the learner, the gate and the ladder made.
struct Improved {
    learner: Learner,
    best: Network,
    progress: Progress,
    lesson: Lesson,
    verdict: Option<Verdict>,
    rating: Option<Rating>,
    seconds: StageSeconds,
}

impl Trainer {
    /// Runs and saves one generation on the current `rayon` pool.
    ///
    /// If `stop` is requested meanwhile, it returns `None`. Then, as after an error, both the
    /// trainer and the run stay at the end of the last generation.
    pub fn advance(&mut self, stop: &Stop) -> Result<Option<Metrics>, Error> {
        match self.try_advance(stop) {
            Ok(metrics) => Ok(Some(metrics)),
            Err(Halt::Stopped) => Ok(None),
            Err(Halt::Failed(cause)) => Err(cause),
        }
    }

    fn try_advance(&mut self, stop: &Stop) -> Result<Metrics, Halt> {
        let started = Instant::now();
        if self.progress.games == 0 {
            // The learner needs games to start on.
            let first = self.play(Generation(0), stop)?;
            self.take_in(first.samples, first.summary.games);
        }
        let generation = self.progress.generation.next();
        let (improved, played) =
            rayon::join(|| self.improve(generation, stop), || self.play(generation, stop));
        let (Improved { learner, best, mut progress, lesson, verdict, rating, seconds }, played) =
            (improved?, played?);

        progress.gate.budget.earn(self.config.gate.budget, played.effort.leaves);
        progress.ladder_budget.earn(self.config.ladder.budget, played.effort.leaves);
        let (games, wall) = (played.summary.games, started.elapsed().as_secs_f64());
        let metrics = Metrics {
            format: metrics::FORMAT,
            generation,
            seconds: self.seconds + wall,
            games: progress.games + games,
            steps: learner.steps(),
            window_games: self.window.games(),
            best: progress.best,
            training_loss: lesson.training,
            held_out_loss: lesson.held_out,
            gate: verdict,
            rating,
            selfplay: played.summary,
            stage_seconds: StageSeconds {
                selfplay: played.effort.time.as_secs_f64(),
                wall,
                ..seconds
            },
            config_changes: self.changes.clone(),
        };
        self.store.log(&metrics)?;
        self.store.commit(&Progress { games: metrics.games, ..progress })?;

        (self.learner, self.best, self.progress) = (learner, best, progress);
        self.take_in(played.samples, games);
        self.changes.clear();
        self.seconds += started.elapsed().as_secs_f64();
        Ok(metrics)
    }

    fn take_in(&mut self, samples: Samples, games: u64) {
        self.progress.games += games;
        self.window.push(samples, Window::wanted_games(&self.config.window, self.progress.games));
    }

    /// Plays a generation's shard with the best that was decided before it began.
    fn play(&self, generation: Generation, stop: &Stop) -> Result<Played, Halt> {
        let (settings, before) = (&self.config.selfplay, self.progress.games);
        let count = ((before as f64 * settings.growth) as u64)
            .clamp(settings.min_games, settings.max_games);
        let self_play = SelfPlay::new(&self.config, &self.best);
        let (shard, effort) = self_play
            .play(before..before + count, self.progress.best, stop)
            .ok_or(Halt::Stopped)?;
        let (written, played) = rayon::join(
            || self.store.write_shard(generation, &shard),
            || {
                let games = shard.replay().expect("self-play follows the rules");
                let samples = Samples::new(&shard, &games, self.config.learner.lookahead as f32);
                Played { samples, summary: SelfPlayMetrics::new(&shard, &games), effort }
            },
        );
        Ok(written.map(|()| played)?)
    }

    /// Trains a candidate on the earlier shards, gates it if that is due, and rates the best.
    /// The learner goes on from its own weights whatever the verdict.
    fn improve(&self, generation: Generation, stop: &Stop) -> Result<Improved, Halt> {
        let (config, started) = (&self.config, Instant::now());
        let mut learner = self.learner.clone();
        let lesson =
            learn(&mut learner, &self.window, config, generation, stop).ok_or(Halt::Stopped)?;
        self.store.write_learner(generation, &learner.state().map_err(Error::Diverged)?)?;
        let candidate = checkpoint(
            config,
            generation,
            self.progress.games,
            learner.candidate().map_err(Error::Diverged)?,
        );
        self.store.write_checkpoint(&candidate)?;
        let mut seconds =
            StageSeconds { learner: started.elapsed().as_secs_f64(), ..StageSeconds::default() };

        let (mut progress, mut best) =
            (Progress { generation, ..self.progress }, self.best.clone());
        let verdict = progress.gate.is_due(generation).then(|| {
            let network = Network::new(&candidate.weights);
            let (verdict, effort) =
                gate::judge(config, (generation, &network), (progress.best, &best), stop);
            progress.gate.record(&config.gate, generation, &verdict);
            progress.gate.budget.spend(effort.leaves);
            seconds.gate = effort.time.as_secs_f64();
            if verdict.promoted {
                (best, progress.best, progress.promotions) =
                    (network, generation, progress.promotions + 1);
            }
            verdict
        });

        let is_unrated = progress.rated.is_none_or(|(rated, _)| rated != progress.best);
        let rating = (is_unrated
            && config.ladder.pairs > 0
            && !progress.ladder_budget.is_overdrawn())
        .then(|| {
            let (rating, effort) = ladder::rate(
                config,
                generation,
                &best,
                progress.rated.map(|(_, rating)| rating),
                stop,
            );
            progress.rated = Some((progress.best, rating));
            progress.ladder_budget.spend(effort.leaves);
            seconds.ladder = effort.time.as_secs_f64();
            rating
        });
        // A match that was cut short has decided nothing.
        if stop.is_requested() {
            Err(Halt::Stopped)
        } else {
            Ok(Improved { learner, best, progress, lesson, verdict, rating, seconds })
        }
    }
}
