//! Long work, done without the GIL while Ctrl-C is still heard.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{panic, thread};

use lasca_search::Stop;
use pyo3::prelude::*;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// Something for the calling thread to do in Python. An exception ends the work.
pub(crate) type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// Does `work` on another thread, and meanwhile runs its errands and Python's signal handlers on this
/// one. If either raises, `stop` is requested, and the exception is raised once the work has ended.
pub(crate) fn interruptibly<T: Send>(
    py: Python<'_>,
    stop: &Stop,
    work: impl FnOnce(Sender<Errand>) -> T + Send,
) -> PyResult<T> {
    let (sender, errands) = mpsc::channel::<Errand>();
    let errands = Mutex::new(errands);
    thread::scope(|scope| {
        let (worker, mut outcome) = (scope.spawn(move || work(sender)), Ok(()));
        loop {
            // After an exception, errands are dropped, so that nothing waits for their answers.
            outcome = match py
                .detach(|| errands.lock().expect("no holder panics").recv_timeout(BETWEEN_LOOKS))
            {
                Ok(errand) => outcome.and_then(|()| errand(py)).and_then(|()| py.check_signals()),
                Err(RecvTimeoutError::Timeout) => outcome.and_then(|()| py.check_signals()),
                Err(RecvTimeoutError::Disconnected) => break,
            };
            if outcome.is_err() {
                stop.request();
            }
        }
        let done = py.detach(|| worker.join()).unwrap_or_else(|cause| panic::resume_unwind(cause));
        outcome.map(|()| done)
    })
}

/// The same for work that has no errands.
pub(crate) fn patiently<T: Send>(
    py: Python<'_>,
    stop: &Stop,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    interruptibly(py, stop, |_until_done| work())
}
