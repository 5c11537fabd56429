use crate::scratch::{Scratch, assert_has};

fn talk(player: &str, input: &str) -> String {
    Scratch::new().succeed(&format!("ugi --player {player}"), input).0
}

fn replies(output: &str, kind: &str) -> Vec<String> {
    output.lines().filter_map(|line| Some(line.strip_prefix(kind)?.trim().to_owned())).collect()
}

#[test]
fn every_kind_of_go_gets_one_move() {
    let gos = [
        "nodes 50",
        "depth 3",
        "movetime 5",
        "p1time 100 p2time 100 p1inc 1 p2inc 1",
        "p1time -5 p2time 9",
        "infinite\r\nisready\r\nstop",
    ];
    let input: String = gos.iter().map(|go| format!("position fen a1w g7b w 0 moves a1-b2 g7-f6 b2-c3 f6-e5 c3-d4 e5xc3\r\nposition fen c3w d4b\r\ngo {go}\r\n")).collect();
    for player in ["alphabeta", "random"] {
        assert_eq!(replies(&talk(player, &input), "bestmove"), ["c3xe5"; 6]);
    }
}

#[test]
fn an_endless_search_answers_isready_and_waits_for_stop() {
    let output = talk("alphabeta", "position fen c3w d4b\ngo infinite\nisready\nstop\nquit\n");
    assert!(output.find("readyok").unwrap() < output.find("bestmove").unwrap());
    assert_has(&output, "score mate 1");
}

#[test]
fn queries_follow_the_rules_in_force() {
    let ask = "query p1turn\nquery gameover\nquery result\n";
    let input = format!(
        "{ask}position fen c3w d4b moves c3xe5\n{ask}position fen a1W g7B w 60\n{ask}setoption name DrawPlies value 0\n{ask}"
    );
    let expected = "true false none false true p1win true true draw true false none";
    assert_eq!(replies(&talk("random", &input), "response").join(" "), expected);
}

#[test]
fn options_are_listed_and_take_effect() {
    let input = "ugi\nsetoption name Rules value rejump\nsetoption name Threads value 2\nposition fen c3W d4bb g7b\ngo depth 2\n\
        setoption name MultiPV value 3\nposition startpos\ngo depth 2\n";
    let output = talk("alphabeta", input);
    for expected in ["option name Hash", "ugiok", "bestmove c3xe5xc3", "multipv 3"] {
        assert_has(&output, expected);
    }
}

#[test]
fn bad_input_is_explained_and_never_leaves_a_runner_waiting() {
    let output = talk(
        "alphabeta",
        "dance\nposition startpos moves c3-c5\ngo nodes 5\nuginewgame\ngo nodes many\nisready\n",
    );
    assert_has(&output, "info string error: c3-c5 is illegal");
    assert_eq!(replies(&output, "bestmove"), ["none"; 2]);
    assert_has(&output, "readyok");
}

#[test]
fn a_forced_result_is_counted_in_plies() {
    let problem = "c3W e3w c5b e7b w 0";
    let plies = &Scratch::new().json(&format!("solve --position '{problem}'"))["plies"];
    let output = talk("alphabeta", &format!("position fen {problem}\ngo nodes 300000\n"));
    assert!(plies.as_u64() > Some(1));
    assert_has(&output, &format!("score mate {plies} "));
}

#[test]
fn every_player_gives_its_effort_just_before_its_move_and_offers_its_book() {
    for player in ["random", "alphabeta,level=4", "builtin,search=mcts", "builtin"] {
        let output = talk(player, "ugi\nposition startpos\ngo nodes 50\n");
        let last_info = output.lines().nth_back(1).unwrap();
        assert!(
            ["info ", " nodes ", " time ", " nps "].iter().all(|it| last_info.contains(it)),
            "{output}"
        );
        assert_eq!(last_info.contains(" nodes 0 "), player == "random");
        assert_has(&output, "option name OwnBook type check default false");
    }
    for name in ["OwnBook", "Book"] {
        let output = talk("builtin", &format!("setoption name {name} value true\nugi\n"));
        assert_has(&output, "OwnBook type check default true");
    }
}
