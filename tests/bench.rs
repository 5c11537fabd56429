use serde_json::Value;

use crate::scratch::{PROGRAM, Scratch, assert_has, without_times};

/// Results without the real times, which differ from run to run.
fn untimed(mut results: Value) -> Value {
    for list in ["players", "matches"] {
        results[list]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|it| it["ms_per_move"] = Value::Null);
    }
    results
}

#[test]
fn a_node_limited_tournament_is_ranked_and_does_not_depend_on_the_threads() {
    let scratch = Scratch::new();
    let play = |threads: u8| {
        untimed(scratch.json(&format!(
            "bench alphabeta,nodes=2000 alphabeta random --nodes 50 --pairs 20 --threads {threads}"
        )))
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
            .json(&format!("bench {players} --sprt --nodes 100 --pairs 200"))["matches"][0];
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

#[test]
fn the_bounds_of_a_sequential_test_can_follow_it_as_a_word() {
    let played = Scratch::new().json("bench --sprt 5,10 alphabeta random --nodes 50");
    assert_eq!(
        (&played["matches"][0]["sprt"]["elo0"], &played["players"][0]["name"]),
        (&5.0.into(), &"alphabeta".into())
    );
}

#[test]
fn in_a_gauntlet_only_the_first_player_meets_the_others() {
    let results =
        Scratch::new().json("bench alphabeta random random,name=b --gauntlet --nodes 9 --pairs 1");
    let pairings =
        results["matches"].as_array().unwrap().iter().map(|played| played["players"].to_string());
    assert_eq!(Vec::from_iter(pairings), ["[0,1]", "[0,2]"]);
}

#[test]
fn a_match_that_is_cut_off_anywhere_and_resumed_ends_as_an_unbroken_one() {
    for command in [
        "bench alphabeta random alphabeta,nodes=9 --nodes 30 --pairs 4",
        "bench alphabeta random --nodes 30 --sprt",
    ] {
        let scratch = Scratch::new();
        let (results, games) = (
            untimed(scratch.json(&format!("{command} --save whole.txt"))),
            scratch.read("whole.txt"),
        );
        for length in
            (games.len() / 3..games.len()).step_by(2503).chain([games.len() - 3, games.len()])
        {
            scratch.write("part.txt", &games[..length]);
            assert_eq!(untimed(scratch.json(&format!("{command} --resume part.txt"))), results);
            assert_eq!(
                without_times(&scratch.read("part.txt")),
                without_times(&games),
                "from {length} bytes"
            );
        }
        scratch.refuses(&format!("{command} --seed 2 --resume part.txt"), "seed 1");
        scratch.refuses("bench random alphabeta --nodes 30 --resume part.txt", "other players");
        scratch.write("mine.txt", "c3-d4 1-0");
        scratch.refuses(&format!("{command} --resume mine.txt"), "not as --save wrote it");
        assert_eq!(
            (scratch.read("mine.txt"), scratch.read("part.txt")),
            ("c3-d4 1-0".to_owned(), games)
        );
    }
}

#[test]
fn a_run_alone_is_sampled_throughout_and_says_whether_it_is_still_learning() {
    let scratch = Scratch::new();
    scratch.succeed("train --run run --config smoke --generations 10 --set ladder.budget=10", "");
    let results = scratch.json("bench run --pairs 1");
    let sampled = results["players"].as_array().unwrap().iter();
    let sampled: Vec<u64> =
        sampled.filter_map(|it| it["name"].as_str()?.strip_prefix("run@")?.parse().ok()).collect();
    for line in scratch.read("run/metrics.jsonl").lines().skip(2).step_by(2) {
        assert!(
            sampled.contains(&line.parse::<Value>().unwrap()["best"].as_u64().unwrap()),
            "{sampled:?}"
        );
    }
    assert_has(results["learning"].as_str().unwrap(), "the last doubling of its time");
    assert_has(scratch.json("status run")["learning"].as_str().unwrap(), "learning");
}

#[test]
fn status_points_to_bench_when_the_ladder_is_off() {
    let scratch = Scratch::new();
    scratch.succeed("train --run run --config smoke --generations 1 --set ladder.pairs=0", "");
    assert_has(scratch.json("status run")["learning"].as_str().unwrap(), "no ladder rating");
}

/// An engine that logs what it is told, and does `on_go` when asked for a move.
#[cfg(unix)]
fn write_engine(scratch: &Scratch, on_go: &str) {
    let on_ugi = "echo option name RULES type string; echo ugiok";
    let cases = format!("ugi) {on_ugi};; isready) echo readyok;; go) {on_go};; quit) exit;;");
    scratch.write(
        "engine.sh",
        format!(
            "while read word rest; do echo $word $rest >>told; case $word in {cases} esac; done"
        ),
    );
}

#[cfg(unix)]
#[test]
fn an_outside_engine_is_given_the_clocks_and_loses_when_its_own_runs_out() {
    let scratch = Scratch::new();
    write_engine(&scratch, "sleep 0.3; echo bestmove c3-d4");
    scratch.write("start.txt", "startpos");
    let results = scratch.json(
        "bench 'ugi:sh engine.sh' random --openings start.txt --clock 0.2+0.01 --rules rejump --threads 1",
    );
    assert_eq!(results["matches"][0]["forfeits"][0]["reason"], "lost on time");
    for line in [
        "setoption name RULES value rejump\n",
        "position startpos\nisready\ngo p1time 200 p2time 200 p1inc 10 p2inc 10\n",
    ] {
        assert_has(&scratch.read("told"), line);
    }
}

/// The engine would think for an hour, and its child holds standard error open for as long.
#[cfg(unix)]
#[test]
fn a_signal_ends_a_thinking_engine_and_all_that_it_started() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let scratch = Scratch::new();
    write_engine(&scratch, "sleep 3600 & echo thinking >&2; wait");
    let mut command =
        scratch.command("bench 'ugi:sh engine.sh' random --movetime 3600000 --threads 1");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == "thinking"));
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_has(&lines.collect::<String>(), "stopped early");
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_match_or_an_atlas_does_not_go_on_once_the_player_behind_a_name_has_changed() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    let place = |generation: u32| {
        let checkpoint = scratch.path(&format!("run/checkpoints/{generation:06}.ckpt"));
        std::fs::copy(checkpoint, scratch.path("net.ckpt")).unwrap();
    };
    let bench = |player: &str| {
        format!("bench random {player},name=it --nodes 9 --pairs 2 --resume games.txt")
    };
    let atlas = "make atlas --player net.ckpt --nodes 9 --positions 2 --output my.atlas";
    place(0);
    for command in [&bench("net.ckpt"), atlas, &bench("run@0"), atlas] {
        scratch.output(command);
    }
    scratch.refuses(&bench("net.ckpt,depth=1"), "it has changed since the file was begun");
    place(1);
    scratch.refuses(&bench("net.ckpt"), "it has changed since the file was begun");
    scratch.refuses(atlas, "its player has changed since it was begun");
}

#[cfg(unix)]
#[test]
fn an_outside_engine_is_asked_if_it_is_ready_after_a_position_and_is_given_one_kind_of_limit() {
    let scratch = Scratch::new();
    scratch.write("engine.sh", format!("tee said.txt | '{PROGRAM}' ugi --player random"));
    scratch.output("bench 'ugi:sh engine.sh,nodes=5' random --clock 60 --pairs 1 --threads 1");
    let said = scratch.read("said.txt");
    assert_has(&said, "\nisready\nuginewgame\nisready\nposition ");
    assert_eq!(
        said.matches("\nposition ").count(),
        said.matches("\nisready\ngo nodes 5\n").count()
    );
    scratch.refuses("bench 'ugi:sh engine.sh,nodes=5,depth=2' random", "one limit");
}

#[cfg(unix)]
#[test]
fn an_engine_that_overruns_its_move_time_by_more_than_the_margin_loses_and_its_time_is_shown() {
    let scratch = Scratch::new();
    let delay = "while read line; do case $line in go*) sleep 0.1;; esac; echo $line; done";
    scratch.write("engine.sh", format!("{delay} | '{PROGRAM}' ugi --player alphabeta"));
    scratch.write("start.txt", "a1W g7B w 50");
    let play = |options: &str| {
        scratch.json(&format!(
            "bench 'ugi:sh engine.sh{options}' random --movetime 2 --openings start.txt"
        ))["matches"][0]
            .take()
    };
    let strict = play("");
    assert_has(strict["forfeits"][0]["reason"].as_str().unwrap(), "where 52 ms is the most");
    assert!(strict["losses"] == 2 && strict["ms_per_move"][0].as_f64() >= Some(100.0), "{strict}");
    assert_eq!(play(",margin=60000")["forfeits"].to_string(), "[]");
}

#[test]
fn an_outside_engine_gets_its_options_and_the_log_and_the_games_have_what_it_said() {
    let scratch = Scratch::new();
    let engine = |options: &str| {
        shlex::try_quote(&format!(
            "ugi:{} ugi --player alphabeta,{options}",
            shlex::try_quote(PROGRAM).unwrap()
        ))
        .unwrap()
        .into_owned()
    };
    scratch.output(&format!(
        "bench {} random --nodes 99 --pairs 1 --threads 1 --log log.txt --save games.txt",
        engine("hash=2,option.multipv=2,name=it")
    ));
    for line in [
        "] > setoption name Hash value 2\n",
        "] > setoption name MultiPV value 2\n",
        "] < bestmove ",
    ] {
        assert_has(&scratch.read("log.txt"), line);
    }
    let (log, games) = (scratch.read("log.txt"), scratch.read("games.txt"));
    let last_info = log
        .split("< bestmove")
        .next()
        .unwrap()
        .lines()
        .rfind(|line| line.contains("multipv 1 "))
        .unwrap();
    let after = |key: &str| {
        last_info.split(' ').skip_while(|&word| word != key).nth(1).unwrap().parse::<f64>().unwrap()
    };
    assert_has(&games, &format!("{{{:+.2}/{} 0.", after("cp") / 100.0, after("depth")));
    scratch.refuses(
        &format!("bench {} random", engine("option.Contempt=1")),
        "no option Contempt; it offers Hash, Threads",
    );
    scratch.refuses("bench random random --log log.txt", "log.txt");
}
