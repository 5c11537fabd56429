//! A thread for each of a session's tasks.

use std::collections::HashMap;
use std::panic;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use lasca_search::{Seed, Stop};
use lasca_study::{Answer, Engines, RequestId, Task};

pub(crate) struct Jobs {
    engines: Arc<Engines>,
    running: HashMap<RequestId, (Stop, JoinHandle<()>)>,
    sender: Sender<(RequestId, Answer)>,
    answers: Receiver<(RequestId, Answer)>,
}

impl Jobs {
    pub(crate) fn new(engines: Engines) -> Self {
        let (sender, answers) = mpsc::channel();
        Self { engines: Arc::new(engines), running: HashMap::new(), sender, answers }
    }

    pub(crate) fn start(&mut self, id: RequestId, task: Task) {
        let (engines, sender, stop) = (self.engines.clone(), self.sender.clone(), Stop::default());
        let its_stop = stop.clone();
        let work = move || {
            engines.run(&task, Seed(rand::random()), &its_stop, &mut |answer| {
                drop(sender.send((id, answer)))
            });
        };
        self.running.insert(id, (stop, thread::spawn(work)));
    }

    pub(crate) fn stop(&self, id: RequestId) {
        self.running.get(&id).into_iter().for_each(|(stop, _)| stop.request());
    }

    pub(crate) fn stop_all(&self) {
        self.running.values().for_each(|(stop, _)| stop.request());
    }

    /// Passes on the panic of any job, for whose answer the session would otherwise wait for ever.
    pub(crate) fn next_answer(&mut self) -> Option<(RequestId, Answer)> {
        for (_, (_, thread)) in self.running.extract_if(|_, (_, thread)| thread.is_finished()) {
            thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
        self.answers.try_recv().ok()
    }
}

impl Drop for Jobs {
    /// Waits for them, so that an outside engine is ended before the program is.
    fn drop(&mut self) {
        self.stop_all();
        self.running.drain().for_each(|(_, (_, thread))| drop(thread.join()));
    }
}
