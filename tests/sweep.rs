use crate::scratch::{Scratch, TINY, TOWER, assert_has, files_below};

const QUICK: &str = "--config smoke --set ladder.pairs=0 --set gate.max_pairs=20 \
    --nodes 20 --pairs 150";

#[test]
fn a_setting_with_no_effect_shows_no_difference_and_a_crippling_one_shows_it() {
    let scratch = Scratch::new();
    let idle = scratch.json(&format!(
        "sweep --output idle {QUICK} --games 600 --vary selfplay.shard_games=25,50"
    ));
    assert!(idle["verdict"].as_str().unwrap().starts_with("no difference shown"), "{idle}");

    let crippled = scratch.json(&format!(
        "sweep --output crippled {QUICK} --games 6000 --vary learner.learning_rate=0.004,0.0000001"
    ));
    let worse = &crippled["configs"][1];
    assert!(worse["seeds"] == 3 && worse["elo_high"].as_f64().unwrap() < 0.0, "{crippled}");
    assert_has(
        &scratch.read("crippled/report.html"),
        "learner.learning_rate=0.0000001 is worse than",
    );
}

#[test]
fn a_sweep_that_is_killed_resumes_to_the_same_result() {
    let scratch = Scratch::new();
    let command = |folder: &str| {
        format!(
            "sweep --output {folder} {TINY} --vary learner.reuse=1,2 --seeds 2 --games 200 --pairs 9"
        )
    };
    drop(scratch.start(&command("broken"), "run 3 of 4"));
    assert_eq!(scratch.json(&command("broken")), scratch.json(&command("whole")));

    let before = files_below(&scratch.path("whole"));
    scratch.refuses(&command("whole").replace("200", "100"), "give the command that began it");
    scratch.refuses(
        &format!("{} --set learner.batch=9", command("whole")),
        "was trained with learner.batch = 256",
    );
    assert!(files_below(&scratch.path("whole")) == before);

    scratch.succeed("train --run whole/config-2-seed-1 --games 300", "");
    scratch
        .refuses(&command("whole"), "config-2-seed-1 was trained further than the sweep's budget");
    scratch.write("broken/sweep.json", "{}");
    scratch.refuses(&command("broken"), "sweep.json is damaged");
}

#[test]
fn a_bad_config_is_found_before_anything_is_trained() {
    let scratch = Scratch::new();
    for (varied, message) in [
        ("network.width=128,100", "network.width=100"),
        ("learner.reus=1,2", "did you mean"),
        ("seed=1,2", "--seeds"),
        ("learner.reuse=2,2.0", "are the same config"),
    ] {
        scratch.refuses(&format!("sweep --output out --games 9 --vary {varied}"), message);
    }
    assert!(scratch.list(".").is_empty());
}

#[test]
fn a_run_that_fails_is_left_out_and_the_rest_go_on() {
    let scratch = Scratch::new();
    let flags = format!(
        "{TINY} {TOWER} --set selfplay.simulations=1 --set ladder.pairs=0 --games 40 --nodes 1 --pairs 2"
    );
    let command = format!("sweep --output out {flags} --vary learner.reuse=0.1,0.2 --seeds 2");
    scratch.succeed(&format!("{command} --only 1"), "");
    scratch.write("out/config-2-seed-1", "not a folder");
    let results = scratch.json(&command);
    assert_eq!([0, 1].map(|index| results["configs"][index]["seeds"].as_u64()), [Some(2), Some(1)]);
    assert_has(results["failures"][0]["run"].as_str().unwrap(), "config-2-seed-1");
}

#[test]
fn a_sweep_compares_configs_from_given_weights_and_is_extended_as_if_unbroken() {
    let scratch = Scratch::new();
    scratch.succeed("train --run seed --config smoke --generations 1", "");
    scratch.write(
        "mine.toml",
        scratch.output("config smoke").replace("\nreuse = ", "\nreuse = 1.25 # "),
    );
    let sweep = |folder: &str, games: u32| {
        format!(
            "sweep -o {folder} --config smoke --config mine.toml --init seed --seeds 1 --games {games} --pairs 4 --nodes 9"
        )
    };
    scratch.output(&sweep("grown", 200));
    let extended = scratch.json(&sweep("grown", 700));
    assert_eq!(
        (&extended["configs"][1]["name"], &extended),
        (&"mine.toml".into(), &scratch.json(&sweep("whole", 700)))
    );
    assert_eq!(scratch.json("status grown/config-2-seed-1")["init"], "seed");
    let ratings =
        scratch.metrics("whole/config-1-seed-1").into_iter().filter(|it| !it["rating"].is_null());
    assert!(ratings.count() >= 3);
    scratch.refuses(&sweep("grown", 200), "or a larger one");
    scratch.refuses(
        &sweep("grown", 700).replace("--init seed", "--init seed@0"),
        "not started from seed@0",
    );
}

#[test]
fn a_sweep_of_format_1_keeps_its_settings_though_its_preset_has_changed() {
    let scratch = Scratch::new();
    let sweep = |folder: &str, flags: &str| {
        format!("sweep -o {folder} {flags} --vary learner.reuse=1,2 --seeds 2 --games 60 --pairs 4")
    };
    scratch.succeed(&format!("{} --only 1", sweep("old", TINY)), "");
    let plan = scratch.read("old/sweep.json").replace(r#""format": 2"#, r#""format": 1"#);
    scratch.write("old/sweep.json", &plan);
    assert_eq!(scratch.json(&sweep("old", "")), scratch.json(&sweep("new", TINY)));
    assert_eq!(scratch.read("old/sweep.json"), plan);
    scratch.refuses(&sweep("old", "--set learner.batch=9"), "was trained with learner.batch");
}
