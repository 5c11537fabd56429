//! The answers that a session is waiting for: at most one for each purpose.

use super::{Effect, RequestId, Session};
use crate::Task;

#[derive(Clone, Copy, Debug)]
pub(super) enum Purpose {
    Reply,
    Analysis,
    Review,
    Proof,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Requests {
    open: [Option<RequestId>; 4],
    made: u64,
}

impl Requests {
    pub(super) fn awaits(&self, id: RequestId) -> bool {
        self.open.contains(&Some(id))
    }

    pub(super) fn get(&self, purpose: Purpose) -> Option<RequestId> {
        self.open[purpose as usize]
    }

    pub(super) fn is_any_open(&self) -> bool {
        self.open.iter().any(Option::is_some)
    }

    pub(super) fn close(&mut self, purpose: Purpose) -> Option<RequestId> {
        self.open[purpose as usize].take()
    }

    /// No open request, and none of the same ids again.
    pub(super) fn successor(&self) -> Self {
        Self { made: self.made, ..Self::default() }
    }
}

impl Session {
    pub(super) fn request(&mut self, purpose: Purpose, task: Task) {
        self.abandon(purpose);
        self.requests.made += 1;
        let id = RequestId(self.requests.made);
        self.requests.open[purpose as usize] = Some(id);
        self.effects.push(Effect::Start(id, Box::new(task)));
    }

    pub(super) fn abandon(&mut self, purpose: Purpose) {
        self.effects.extend(self.requests.close(purpose).map(Effect::Stop));
    }
}
