//! The searching, in a Worker.

use lasca_players::{EngineSpec, Evaluation, PlayerSpec, Trained};
use lasca_rules::Rules;
use lasca_search::{Seed, Stop};
use lasca_study::app::BUILTIN;
use lasca_study::{Answer, Engines, Task};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::answer;

// `worker.js` defines these.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = isStopRequested)]
    fn is_stop_requested() -> bool;
    #[wasm_bindgen(js_name = sendAnswer)]
    fn send_answer(answer: &str);
}

/// The engines of one game.
#[wasm_bindgen]
pub struct Searcher(Engines);

#[wasm_bindgen]
impl Searcher {
    /// The opponent is the `checkpoint` if there is one. The built-in network for the rules must have
    /// been supplied before a task that uses it.
    #[wasm_bindgen(constructor)]
    pub fn new(rules: &str, opponent: &str, checkpoint: Option<Vec<u8>>) -> Result<Self, JsError> {
        answer(|| {
            let evaluation = match checkpoint {
                Some(bytes) => Evaluation::Trained(Trained::from_bytes(&bytes)?),
                None if opponent == BUILTIN => Evaluation::Builtin,
                None => Evaluation::Classical,
            };
            let opponent = PlayerSpec::of_evaluation(opponent, evaluation);
            Ok(Self(Engines::new(
                serde_json::from_str::<Rules>(rules)?,
                opponent,
                EngineSpec::builtin(),
            )))
        })
    }

    /// Does a task, and sends each answer.
    pub fn run(&self, task: &str, seed: u32) -> Result<(), JsError> {
        answer(|| {
            let send = &mut |answer: Answer| send_answer(&json!(answer).to_string());
            self.0.run(
                &serde_json::from_str::<Task>(task)?,
                Seed(seed.into()),
                &Stop::polling(is_stop_requested),
                send,
            );
            Ok(())
        })
    }
}
