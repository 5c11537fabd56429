//! Playing a round robin or a gauntlet, one match after another.

use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use lasca_rules::{Colour, GameTree, NodeId, Outcome};

use crate::{
    Arena, ForfeitResult, GameLog, MAX_PLIES, MakePlayer, MatchResult, MoveTimes, PlayedGame, Sprt,
    Standings, Tally,
};

const IDENTITY_TAGS: [&str; 2] = ["WhiteIdentity", "BlackIdentity"];
const TERMINATION_TAG: &str = "Termination";
const FORFEIT_PREFIX: &str = "forfeit, ";

/// A player's place in a tournament.
pub struct Participant<'a> {
    /// What results and records call it.
    pub name: String,
    /// All that decides how it plays. A tournament is not resumed once this has changed.
    pub identity: String,
    /// Its rating, if that is given and not to be measured.
    pub anchor: Option<f64>,
    /// Makes its players.
    pub make: MakePlayer<'a>,
}

/// A match for every two participants, unless both have anchors.
pub struct Tournament<'a> {
    /// The conditions of every match.
    pub arena: Arena<'a>,
    /// At least one must have an anchor.
    pub participants: Vec<Participant<'a>>,
    /// The pairs of games in a match.
    pub pairs: usize,
    /// Plays only the matches of the first participant.
    pub is_gauntlet: bool,
    /// Gives no participant the same opening twice. That takes `pairs` openings for each participant.
    pub varies_openings: bool,
    /// Ends a match as soon as it decides.
    pub sprt: Option<Sprt>,
    /// Where the games are saved, and are resumed from.
    pub log: Option<GameLog>,
}

impl<'a> Tournament<'a> {
    /// A round robin, with the same openings in every match.
    pub fn new(arena: Arena<'a>, participants: Vec<Participant<'a>>, pairs: usize) -> Self {
        Self {
            arena,
            participants,
            pairs,
            is_gauntlet: false,
            varies_openings: false,
            sprt: None,
            log: None,
        }
    }

    /// The two participants of each match, in order.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.participants.len();
        let firsts = 0..if self.is_gauntlet { 1 } else { count };
        let all = firsts.flat_map(|first| (first + 1..count).map(move |second| [first, second]));
        all.filter(|both| both.iter().any(|&it| self.participants[it].anchor.is_none())).collect()
    }

    /// Whether the log has games that do not say who played them, as an earlier release's do not.
    pub fn has_unchecked_games(&self) -> bool {
        self.log
            .iter()
            .flat_map(GameLog::resumed_games)
            .any(|game| game.tag(IDENTITY_TAGS[0]).is_none())
    }

    /// Plays on the current `rayon` pool. `watch` sees each match's number, from 0, and its tally,
    /// when it begins and after each pair. A stop or a failure to save leaves the pairs so far.
    pub fn play(mut self, mut watch: impl FnMut(usize, &Tally) + Send) -> Result<Standings> {
        let (mut matches, mut failure) = (Vec::new(), None);
        for (number, both) in self.pairings().into_iter().enumerate() {
            if self.arena.stop.is_requested() || failure.is_some() {
                break;
            }
            matches.push(self.play_match(both, &mut failure, |tally| watch(number, tally))?);
        }
        ensure!(
            self.log.is_none_or(|log| log.resumed.is_empty()) || self.arena.stop.is_requested(),
            "--resume: the file has more games than this command plays"
        );
        let rows = self.participants.into_iter().map(|it| (it.name, it.anchor));
        Ok(Standings { failure, ..Standings::new(rows.collect(), matches) })
    }

    fn play_match(
        &mut self,
        both: [usize; 2],
        failure: &mut Option<anyhow::Error>,
        mut watch: impl FnMut(&Tally) + Send,
    ) -> Result<MatchResult> {
        let Self { arena, participants, pairs, sprt, log, .. } = self;
        let turn = if self.varies_openings { (both[0] + both[1]) % participants.len() } else { 0 };
        let (sides, openings) =
            (both.map(|it| &participants[it]), turn * *pairs..(turn + 1) * *pairs);
        let (mut tally, mut forfeits, mut times) =
            (Tally::default(), Vec::new(), [MoveTimes::default(); 2]);
        let is_over = |tally: &Tally| {
            tally.pairs() as usize == *pairs || sprt.is_some_and(|it| it.decide(tally).is_some())
        };
        let next_opening =
            |tally: &Tally| arena.openings.get(openings.start + tally.pairs() as usize);
        while !is_over(&tally)
            && let Some(pair) = log.as_mut().and_then(|log| log.resumed.pop_front())
        {
            check_same_players(&pair[0], sides)?;
            ensure!(next_opening(&tally) == Some(*pair[0].position(NodeId::ROOT)), OTHER_MATCH);
            forfeits.extend(pair.iter().filter_map(forfeit_in));
            let [as_white, as_black] = pair.map(|game| game.result.expect("a whole game has one"));
            tally.add(as_white, as_black);
        }
        watch(&tally);
        if !is_over(&tally) {
            tally =
                arena.play_on(sides.map(|it| &it.make), openings.clone(), tally, |pair, tally| {
                    let records = [record(&pair[0], sides), record(&pair[1], [sides[1], sides[0]])];
                    forfeits.extend(records.iter().filter_map(forfeit_in));
                    for (own, colour) in times.iter_mut().zip(Colour::ALL) {
                        pair[0]
                            .times_of(colour)
                            .chain(pair[1].times_of(!colour))
                            .for_each(|time| own.add(time));
                    }
                    *failure = log.as_mut().and_then(|log| log.add(records).err());
                    watch(tally);
                    if is_over(tally) || failure.is_some() {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                });
        }
        ensure!(
            is_over(&tally) || next_opening(&tally).is_some(),
            "only {} balanced openings were found under these rules; lower --pairs",
            tally.pairs()
        );
        Ok(MatchResult::new(both, tally, forfeits, times, *sprt))
    }
}

const OTHER_MATCH: &str =
    "--resume: the file has other players or openings; give the command that began it";

/// `sides` has White first.
fn check_same_players(game: &GameTree, sides: [&Participant<'_>; 2]) -> Result<()> {
    for (colour, Participant { name, identity, .. }) in Colour::ALL.into_iter().zip(sides) {
        ensure!(game.tag(&colour.to_string()) == Some(name), OTHER_MATCH);
        let then = game.tag(IDENTITY_TAGS[colour.index()]).unwrap_or(identity);
        ensure!(
            then == identity,
            "--resume: {name} has changed since the file was begun: it was {then}, and is {identity}; start another file"
        );
    }
    Ok(())
}

fn record(played: &PlayedGame, [white, black]: [&Participant<'_>; 2]) -> GameTree {
    let mut record = GameTree::from(&played.game)
        .with_tag("White", &white.name)
        .with_tag("Black", &black.name)
        .with_tag(IDENTITY_TAGS[0], &white.identity)
        .with_tag(IDENTITY_TAGS[1], &black.identity);
    for (node, thought) in
        Vec::from_iter(record.line_from(NodeId::ROOT).skip(1)).into_iter().zip(&played.thoughts)
    {
        thought
            .iter()
            .for_each(|thought| record.annotation_mut(node).set_comment(&thought.to_string()));
    }
    let forfeit = played.forfeit.as_ref().map(|cause| format!("{FORFEIT_PREFIX}{cause}"));
    let cap = record.result.is_none().then(|| format!("drawn at {MAX_PLIES} plies"));
    record.set_tag(TERMINATION_TAG, forfeit.or(cap).as_deref());
    record.result = Some(played.outcome);
    record
}

fn forfeit_in(game: &GameTree) -> Option<ForfeitResult> {
    let Outcome::Win(winner) = game.result? else { return None };
    let reason = game.tag(TERMINATION_TAG)?.strip_prefix(FORFEIT_PREFIX)?.to_owned();
    Some(ForfeitResult { player: game.tag(&(!winner).to_string())?.to_owned(), reason })
}
