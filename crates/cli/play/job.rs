use std::sync::mpsc::{self, Receiver};
use std::thread;

use lasca_search::Stop;

/// Work on another thread, which sends results as it goes. Dropping it tells the work to stop.
pub(super) struct Job<T> {
    results: Receiver<T>,
    stop: Stop,
}

impl<T: Send + 'static> Job<T> {
    pub(super) fn start(work: impl FnOnce(Stop, &dyn Fn(T)) + Send + 'static) -> Self {
        let ((sender, results), stop) = (mpsc::channel(), Stop::default());
        let its_stop = stop.clone();
        thread::spawn(move || work(its_stop, &|result| drop(sender.send(result))));
        Self { results, stop }
    }

    /// Takes the newest result from the job in `slot`, and empties the slot once the job is over.
    pub(super) fn poll(slot: &mut Option<Self>) -> Option<T> {
        let mut newest = None;
        loop {
            match slot.as_ref()?.results.try_recv() {
                Ok(result) => newest = Some(result),
                Err(mpsc::TryRecvError::Empty) => return newest,
                Err(mpsc::TryRecvError::Disconnected) => {
                    *slot = None;
                    return newest;
                }
            }
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stop.request();
    }
}
