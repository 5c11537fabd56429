//! Whether a run is being trained, and for how much longer.

use std::fs::{File, TryLockError};
use std::time::{Duration, SystemTime};

use lasca_store::{SizeLimit, from_versioned_json, read_text};
use serde::{Deserialize, Serialize};

use super::{LOCK, Run};

const FORMAT: u32 = 1;

/// What a trainer is doing with a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It is training, with so much time left if that is known.
    Running(Option<Duration>),
    /// It used up its budget.
    Finished,
    /// It was interrupted, or failed.
    Stopped,
    /// None is at work, and the last left no word of how it ended.
    Idle,
}

#[derive(Serialize, Deserialize)]
struct ActivityFile {
    format: u32,
    /// When training should end, in seconds since 1970.
    ends_at: Option<u64>,
    is_finished: bool,
}

impl Activity {
    /// The file in which a trainer notes this.
    pub const FILE_NAME: &str = "activity.json";

    /// The contents of that file.
    pub fn to_json(self) -> String {
        let left = if let Self::Running(left) = self { left } else { None };
        let ends_at = left.map(|left| since_1970().saturating_add(left).as_secs());
        serde_json::json!(ActivityFile {
            format: FORMAT,
            ends_at,
            is_finished: self == Self::Finished
        })
        .to_string()
    }
}

impl Run {
    /// A trainer that is killed cannot say so, so only its lock tells that one is running.
    pub fn activity(&self) -> Activity {
        let is_locked =
            |lock: File| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
        let text = read_text(&self.root.join(Activity::FILE_NAME), SizeLimit::SETTINGS)
            .unwrap_or_default();
        let noted: Option<ActivityFile> =
            from_versioned_json(&text, FORMAT, |cause| cause.to_string()).ok();
        match noted {
            _ if File::open(self.root.join(LOCK)).is_ok_and(is_locked) => {
                let ends_at = noted.and_then(|noted| noted.ends_at).map(Duration::from_secs);
                Activity::Running(ends_at.map(|end| end.saturating_sub(since_1970())))
            }
            Some(ActivityFile { is_finished: true, .. }) => Activity::Finished,
            Some(_) => Activity::Stopped,
            None => Activity::Idle,
        }
    }
}

fn since_1970() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
