use serde_json::Value;

use crate::scratch::{PROGRAM, Scratch, assert_has};

#[test]
fn a_node_limited_tournament_is_ranked_and_does_not_depend_on_the_threads() {
    let scratch = Scratch::new();
    let play = |threads: u8| {
        scratch.json(&format!(
            "bench alphabeta,nodes=2000 alphabeta random --nodes 50 --pairs 20 --threads {threads}"
        ))
    };
    let results = play(1);
    assert_eq!(results, play(4));
    let elos: Vec<f64> =
        (0..3).map(|player| results["players"][player]["elo"].as_f64().unwrap()).collect();
    assert!(elos[0] > elos[1] && elos[1] > elos[2] && elos[2] == 0.0, "{elos:?}");
    assert_eq!(results["players"][0]["name"], "alphabeta,nodes=2000");
}

#[test]
fn a_sequential_test_stops_early_either_way() {
    for (players, decision) in [("alphabeta random", "h1"), ("random alphabeta", "h0")] {
        let played = &Scratch::new()
            .json(&format!("bench --sprt {players} --nodes 100 --pairs 200"))["matches"][0];
        assert!(
            played["sprt"]["decision"] == decision && played["pairs"].as_u64() < Some(50),
            "{played}"
        );
    }
}

#[test]
fn games_start_from_the_users_openings_and_are_saved_without_overwriting() {
    let scratch = Scratch::new();
    scratch.write("openings.txt", "Two openings\r\nc3-d4 e5xc3\r\na1w c1w e7b g7b b\r\n");
    let command = "bench alphabeta random --nodes 50 --openings openings.txt --save games.txt";
    assert_has(&scratch.output(command), "2 pairs");
    let games = scratch.read("games.txt");
    assert_eq!(
        (
            games.matches("[White \"random\"]").count(),
            games.matches("[Position \"a1w c1w e7b g7b b 0\"]").count()
        ),
        (2, 2)
    );
    scratch.refuses(command, "games.txt already exists");
    assert_eq!(scratch.read("games.txt"), games);
    scratch.refuses("bench random random --openings openings.txt --pairs 3", "too few for 3 pairs");
}

#[test]
fn a_run_alone_meets_the_ladder_and_seeds_are_grouped() {
    let scratch = Scratch::new();
    scratch.train("a", 2, "--seed 1");
    scratch.train("b", 2, "--seed 2");
    scratch.train("c", 2, "--seed 3 --rules rejump");
    let table = scratch.output("bench a --pairs 1");
    for player in ["a@0", "random", "alphabeta,nodes=512"] {
        assert_has(&table, player);
    }
    scratch.refuses("bench a c", "trained under different rules");
    let groups = &scratch.json("bench a@2 c@2 b@2 --nodes 20 --pairs 2 --rules classic")["groups"];
    assert_eq!((groups[0]["players"].to_string().as_str(), &groups[1]), ("[0,2]", &Value::Null));
}

#[test]
fn a_wrong_player_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.refuses("bench random", "must be a run directory");
    scratch.refuses("bench random nowhere", "player nowhere: no such run or checkpoint");
    scratch.refuses("bench random alphabeta,nodse=5", "unknown option `nodse`");
    scratch.refuses("bench random alphabeta,search=mcts", "needs a network");
    scratch.refuses("bench random ugi:no-such-program", "no program \"no-such-program\"");
}

#[test]
fn an_outside_engine_is_told_the_rules_and_plays_as_it_does_inside() {
    let outside = format!("ugi:{} ugi --player alphabeta", shlex::try_quote(PROGRAM).unwrap());
    let arguments = format!(
        "bench {} alphabeta,hash=8 --nodes 300 --pairs 10 --rules rejump",
        shlex::try_quote(&outside).unwrap()
    );
    assert_eq!(
        Scratch::new().json(&arguments)["matches"][0]["pair_counts"].to_string(),
        "[0,0,10,0,0]"
    );
}

#[cfg(unix)]
#[test]
fn an_engine_that_misbehaves_forfeits_with_a_reason_and_the_match_goes_on() {
    let scratch = Scratch::new();
    for (on_go, timeout, reason) in [
        ("exit 3", 60_000, "crashed"),
        ("true", 200, "hung"),
        ("echo bestmove a1-g7", 60_000, "illegal move"),
    ] {
        let script = format!(
            "while read word rest; do case $word in ugi) echo ugiok;; isready) echo readyok;; go) {on_go};; quit) exit;; esac; done"
        );
        scratch.write("engine.sh", script);
        let played = &scratch
            .json(&format!("bench 'ugi:sh engine.sh,timeout={timeout}' random --pairs 2"))["matches"]
            [0];
        assert_eq!(
            (&played["losses"], played["forfeits"].as_array().unwrap().len()),
            (&4.into(), 4)
        );
        assert_has(played["forfeits"][3]["reason"].as_str().unwrap(), reason);
    }
}
