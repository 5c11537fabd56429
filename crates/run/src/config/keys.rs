//! Every setting of a run. The defaults are tuned for ten minutes on two cores.

use lasca_net::Family;
use lasca_rules::{Rules, Variant};
use lasca_search::{Seed, TreeKind};

use super::declaration::{Key, settings};

settings! {
    /// Every setting of a run. It displays as TOML, and [`Config::with`] makes only ones that are sound.
    Config [""] {
        /// Where all of the run's randomness comes from.
        seed: Seed = Seed(1), 0..=9_223_372_036_854_775_807_i64;
        /// "classic", or "rejump", under which a column can be jumped again within a move.
        rules: Variant = Variant::Classic;
        /// Plies without a capture or a promotion that draw; 0 for no such rule.
        draw_plies: u16 = Rules::default().draw_plies, 0..=65_535;
        + network: NetworkConfig;
        + selfplay: SelfPlayConfig;
        + search: SearchConfig;
        + window: WindowConfig;
        + learner: LearnerConfig;
        + gate: GateConfig;
        + ladder: LadderConfig;
        + retention: RetentionConfig;
    }

    /// The network's family and size.
    NetworkConfig ["network"] {
        /// "sparse" is made for a CPU. "patterns" adds a large table to it, which pays after a few minutes.
        /// "tower" is made for a GPU.
        family: Family = Family::Patterns;
        /// A sparse network's sums: a multiple of 128, up to 2048. A tower's channels: of 16, up to 256.
        width: usize = 128, 16..=2048;
        /// Units in the value head: a multiple of 16, up to 256.
        hidden: usize = 16, 16..=256;
        /// A tower's residual blocks, from 1 to 16. A sparse network has none, whatever this says.
        blocks: usize = 4, 1..=16;
    }

    /// How games are played.
    SelfPlayConfig ["selfplay"] {
        /// A generation plays this share of the run's games so far, within the two bounds below.
        /// Small generations improve a new network quickly; large ones spend less on saving.
        growth: f64 = 0.028, 0..=1;
        /// The fewest games in a generation.
        min_games: u64 = 400, 1..=100_000;
        /// The most games in a generation.
        max_games: u64 = 40_000, 1..=100_000;
        /// Simulations for each move that has a choice. The tree is kept from move to move.
        simulations: u64 = 3, 1..=100_000;
        /// A game that does not fork starts with up to this many random plies.
        opening_plies: usize = 28, 0..=100;
        /// A start counts as level if a short search puts its value, from -1 to 1, within this. 1 takes any.
        opening_balance: f64 = 0.45, 0.01..=1;
        /// The share of games that fork: they start at a level position of the last game's tree.
        forks: f64 = 0.75, 0..=1;
        /// The share of the positions that the search expanded, off the played line, that become samples.
        tree_samples: f64 = 0.3, 0..=1;
        /// Moves are chosen by their values, from -1 to 1: in a level position, one that is worse by this much
        /// is e times rarer. It spreads the games over many sound lines. 0 always plays the best.
        temperature: f64 = 0.03, 0..=1;
        /// The chance that a later move is random too, which shows the learner what mistakes lead to.
        random_moves: f64 = 0.04, 0..=1;
        /// Under PUCT, the share of the root's policy that is replaced by noise.
        noise: f64 = 0.15, 0..=1;
        /// Nine games in ten are resigned once the value, from -1 to 1, is beyond this. 1 turns that off.
        resign: f64 = 0.75, 0.5..=1;
        /// A game this long is drawn.
        max_plies: usize = 300, 20..=2000;
        /// The games whose leaves a tower evaluates in one batch. A GPU has three such batches in flight.
        batch: usize = 256, 1..=65_536;
        /// The games that `lasca worker` hands in at a time.
        shard_games: u64 = 400, 1..=100_000;
    }

    /// The tree search of self-play and the gate.
    SearchConfig ["search"] {
        /// These are for self-play and the gate. A player with `search=mcts` does not read them.
        /// "best-first" values every child of a leaf, and backs up by minimax. "puct" values the leaf alone and
        /// follows the policy, as AlphaZero does; it needs other settings, which `--config puct` has.
        kind: TreeKind = TreeKind::BestFirst;
        /// The weight of the bonus for moves with few visits, against their values.
        exploration: f64 = 0.2, 0.01..=100;
        /// Under PUCT, the share of a node's value taken from its best move; the rest is the mean over its visits.
        minimax: f64 = 1.0, 0..=1;
    }

    /// The replay window.
    WindowConfig ["window"] {
        /// The learner draws on this share of the run's games, the newest, within the two bounds below.
        /// That is rounded up to whole generations.
        share: f64 = 0.12, 0..=1;
        /// The fewest games in the window.
        min_games: u64 = 1000, 1..=100_000_000;
        /// The most games in the window. Each takes about 1.5 kB of memory.
        max_games: u64 = 350_000, 1..=100_000_000;
    }

    /// How the network is trained.
    LearnerConfig ["learner"] {
        /// Positions in a step.
        batch: usize = 4096, 1..=65_536;
        /// How many times a position is learnt from, on average.
        reuse: f64 = 1.7, 0.01..=1000;
        /// AdamW's rate at the start. After n steps it is divided by sqrt(1 + n / decay_steps).
        learning_rate: f64 = 0.002, 0.000_000_1..=1;
        /// The steps after which the rate has fallen by a factor of √2.
        decay_steps: u64 = 1000, 1..=1e12;
        /// AdamW's decoupled weight decay.
        weight_decay: f64 = 0.05, 0..=1;
        /// The policy loss's weight beside the value loss, in a position that trains it.
        policy_weight: f64 = 0.05, 0..=100;
        /// The share of games whose positions train the policy: on PUCT's visits, or else on the best move.
        policy_share: f64 = 0.04, 0..=1;
        /// TD(λ)'s λ: the share of a played position's value target that is taken from later plies. The rest
        /// is its own search value.
        td_lambda: f64 = 0.85, 0..=1;
        /// A random network's values say nothing. So over this many generations, λ falls from 1 to that value,
        /// and `selfplay.tree_samples` rises from 0.
        ramp_generations: u32 = 20, 0..=1e6;
        /// A candidate is an average of the weights over about this share of the steps so far, up to 100,000.
        averaging: f64 = 0.05, 0..=1;
        /// With `--init`, the games that the weights have learnt from; 0 takes the number from them. The learning
        /// rate, the average, the window and the size of a generation all go on from that age.
        prior_games: u64 = 0, 0..=1e12;
    }

    /// The match that a candidate must win.
    GateConfig ["gate"] {
        /// The most pairs of games in a gate. At this cap or the budget's, a candidate needs more than half of the points.
        max_pairs: usize = 2000, 1..=10_000;
        /// The sequential test decides between minus and plus this many Elo.
        margin_elo: f64 = 10.0, 1..=400;
        /// That test's chance of error.
        error: f64 = 0.05, 0.001..=0.4;
        /// Alpha-beta's nodes a move in the gate's games. A tower, or 0 here, plays them by tree search.
        nodes: u64 = 256, 0..=1_000_000;
        /// Tree search's simulations a move in those games.
        simulations: u64 = 16, 1..=100_000;
        /// A gate is held whenever the run's games have grown by a quarter. It may search this share of what
        /// self-play has since the last one.
        budget: f64 = 0.08, 0.001..=10;
    }

    /// Rating the best.
    LadderConfig ["ladder"] {
        /// The most pairs of games in a rating. 0 turns rating off.
        pairs: usize = 120, 0..=10_000;
        /// The best is rated against fixed baselines whenever the run's games have grown by a half. A rating
        /// may search this share of what self-play has since the last one.
        budget: f64 = 0.02, 0.001..=10;
    }

    /// What a run keeps on disk.
    RetentionConfig ["retention"] {
        /// So many of the newest generations are kept whole. Of older ones, only the promoted checkpoints and
        /// the games in the window are kept. 0 keeps everything.
        generations: u32 = 20, 0..=1e9;
    }
}
