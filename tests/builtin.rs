//! The networks that are built into the program.

use crate::scratch::{Scratch, assert_has};

#[test]
fn builtin_is_the_network_of_the_rules_in_use() {
    let scratch = Scratch::new();
    for (name, rules) in [("builtin", "classic"), ("builtin-rejump", "rejump")] {
        assert_eq!(scratch.json(&format!("status {name}"))["rules"], rules);
        scratch.output(&format!("export weights {name} --output {rules}.safetensors"));
    }
    for (rules, other) in [("classic", "rejump"), ("rejump", "classic")] {
        let opinions = |player: &str| {
            let ask = |command: &str| {
                scratch.json(&format!("{command} --player {player} --rules {rules}"))
            };
            [ask("eval")["value"].clone(), ask("analyse --nodes 500")["lines"].clone()]
        };
        let builtin = opinions("builtin");
        assert_eq!(builtin, opinions(&format!("{rules}.safetensors")));
        let misfit = opinions(&format!("{other}.safetensors"));
        assert!(builtin[0] != misfit[0] && builtin[1] != misfit[1], "{builtin:?}");
    }
}

#[test]
fn builtin_plays_under_its_opponents_rules() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "--rules rejump");
    let result = scratch.output("bench builtin run --nodes 50 --pairs 1");
    assert_has(&result, "Played under rejump rules");
    assert_has(&result, "against run, 1 pair\n");
}
