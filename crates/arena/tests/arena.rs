//! Matches and their statistics.

use std::collections::HashSet;
use std::ops::ControlFlow;

use lasca_arena::{
    Arena, Clock, EnginePlayer, Forfeit, MakePlayer, Meeting, Openings, Player, RandomPlayer, Sprt,
    Tally, ratings,
};
use lasca_rules::{Colour, Game, Move, Outcome, Rules};
use lasca_search::{AlphaBeta, AlphaBetaSettings, Classical, Limits, Rng, Seed};
use rand::RngExt;

fn counts(pair_counts: [u32; 5]) -> Tally {
    Tally { pair_counts, ..Tally::default() }
}

fn classical(nodes: u64) -> MakePlayer<'static> {
    let limits = Limits::nodes(nodes);
    let settings = AlphaBetaSettings::for_limits(&limits);
    let engine = move || Box::new(AlphaBeta::new(Rules::default(), Classical, settings));
    Box::new(move || Box::new(EnginePlayer::new(engine(), limits.clone())))
}

/// The tally and the games of a match that ends after `pairs` of its 40 openings.
fn play(first: &MakePlayer, second: &MakePlayer, threads: usize, pairs: u32) -> (Tally, Vec<Game>) {
    let (openings, mut games) = (Openings::balanced(Rules::default(), Seed(1), 40), Vec::new());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let tally = pool.install(|| {
        Arena::new(Rules::default(), &openings, Seed(1)).play([first, second], |pair, tally| {
            games.extend(pair.iter().map(|played| played.game.clone()));
            if tally.pairs() == pairs { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    });
    (tally, games)
}

/// Pairs between players `elo` apart. In a third of them the opening decides both games.
fn simulate(elo: f64, pairs: u32, rng: &mut Rng) -> Tally {
    let (mut tally, expected) = (Tally::default(), 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
    let otherwise = (expected - 0.5 / 3.0) * 1.5;
    for _ in 0..pairs {
        let is_decided = rng.random_bool(1.0 / 3.0);
        let [as_white, as_black] = Colour::ALL.map(|own| match rng.random::<f64>() {
            _ if is_decided => Outcome::Win(Colour::White),
            luck if (luck - otherwise).abs() < 0.02 => Outcome::Draw,
            luck => Outcome::Win(if luck < otherwise { own } else { !own }),
        });
        tally.add(as_white, as_black);
    }
    tally
}

#[test]
fn elo_and_its_interval_match_the_worked_values() {
    for (pairs, elo, margin) in
        [([34, 54, 63, 64, 75], 55.58, 27.65), ([332, 433, 498, 333, 334], -8.64, 10.33)]
    {
        let rating = counts(pairs).rating();
        assert!(
            (rating.elo - elo).abs() < 0.005
                && ((rating.elo_high - rating.elo_low) / 2.0 - margin).abs() < 0.005,
            "{rating:?}"
        );
    }
    assert!((counts([332, 433, 498, 333, 334]).superiority() - 0.0505).abs() < 0.00005);
}

#[test]
fn the_log_likelihood_ratio_matches_the_worked_values() {
    for (pairs, elo0, elo1, llr) in [
        ([223, 9863, 21279, 10037, 246], 0.5, 2.5, -3.07),
        ([871, 26175, 55983, 26678, 821], 0.0, 2.0, -4.98),
    ] {
        let found = Sprt { elo0, elo1, error: 0.05 }.llr(&counts(pairs));
        assert!((found - llr).abs() < 0.005, "{found}");
    }
}

#[test]
fn sweeps_draws_and_no_games_give_finite_figures_and_no_certainty() {
    for tally in
        [[0, 0, 0, 0, 50], [50, 0, 0, 0, 0], [0, 0, 50, 0, 0], [0, 0, 0, 0, 1], [0; 5]].map(counts)
    {
        for rating in
            [tally.rating(), ratings(&[None, Some(0.0)], &[Meeting { players: [0, 1], tally }])[0]]
        {
            assert!(
                rating.elo_low < rating.elo
                    && rating.elo < rating.elo_high
                    && rating.elo_high - rating.elo_low < 3000.0,
                "{tally:?}: {rating:?}"
            );
        }
        assert!(
            tally.superiority().is_finite()
                && Sprt { elo0: 0.0, elo1: 10.0, error: 0.05 }.llr(&tally).is_finite()
        );
    }
}

#[test]
fn the_interval_covers_the_true_elo_93_to_97_times_in_100() {
    let mut rng = Seed(1).rng();
    for (elo, pairs) in [(0.0, 100), (60.0, 50), (-150.0, 200)] {
        let covers = |_: &u32| {
            let rating = simulate(elo, pairs, &mut rng).rating();
            (rating.elo_low..rating.elo_high).contains(&elo)
        };
        let covered = (0..4000).filter(covers).count() as f64 / 40.0;
        println!("{elo} Elo, {pairs} pairs: {covered}%");
        assert!((93.0..=97.0).contains(&covered), "{elo} Elo, {pairs} pairs: {covered}%");
    }
}

#[test]
fn tournament_intervals_cover_the_true_ratings() {
    let (mut rng, truth) = (Seed(2).rng(), [180.0, 70.0, 0.0]);
    let covers = |_: &u32| {
        let meetings = [[0, 1], [0, 2], [1, 2]].map(|[a, b]| Meeting {
            players: [a, b],
            tally: simulate(truth[a] - truth[b], 100, &mut rng),
        });
        let found = ratings(&[None, None, Some(0.0)], &meetings)[0];
        (found.elo_low..found.elo_high).contains(&truth[0])
    };
    let covered = (0..1500).filter(covers).count() as f64 / 15.0;
    assert!((93.0..=97.0).contains(&covered), "{covered}%");
}

#[test]
fn a_deterministic_player_scores_exactly_half_against_itself() {
    assert_eq!(play(&classical(200), &classical(200), 2, 40).0.pair_counts, [0, 0, 40, 0, 0]);
}

#[test]
fn a_match_is_the_same_on_any_number_of_threads_even_when_it_ends_early() {
    let (strong, weak) = (classical(1000), classical(30));
    let (tally, games) = play(&strong, &weak, 1, 25);
    assert_eq!(play(&strong, &weak, 5, 25), (tally, games.clone()));
    assert!(tally.pairs() == 25 && tally.score() > 0.7, "{tally:?}");
    let distinct: HashSet<_> =
        games.iter().map(|game| (game.start().key(), game.moves())).collect();
    assert_eq!(distinct.len(), 50);
}

#[test]
fn a_player_that_answers_with_an_illegal_move_loses() {
    struct Repeater;
    impl Player for Repeater {
        fn new_game(&mut self, _: Seed) -> Result<(), Forfeit> {
            Ok(())
        }
        fn choose(&mut self, game: &Game, _: Option<Clock>) -> Result<Move, Forfeit> {
            Ok(game.moves().last().copied().unwrap_or(game.legal_moves()[0]))
        }
    }
    let makers: [MakePlayer; 2] =
        [Box::new(|| Box::new(Repeater)), Box::new(|| Box::new(RandomPlayer::default()))];
    assert_eq!(play(&makers[0], &makers[1], 2, 10).0.losses, 20);
}
