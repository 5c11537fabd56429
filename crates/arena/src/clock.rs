use std::fmt;
use std::str::FromStr;
use std::time::Duration;

const LONGEST: Duration = Duration::from_secs(7 * 86_400);

/// The time that each side starts with, and what it gains with each move.
///
/// ```
/// let control: lasca_arena::TimeControl = "5m+3s".parse()?;
/// assert_eq!(control.to_string(), "300+3");
/// # Ok::<(), lasca_arena::UnreadableClock>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The time at the start.
    pub initial: Duration,
    /// The time added after each move.
    pub increment: Duration,
}

/// The two clocks, when a player is asked to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Clock {
    /// The time that White and Black have left.
    pub remaining: [Duration; 2],
    /// The time added after each move.
    pub increment: Duration,
}

/// Text that is no [`TimeControl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a clock is a time of up to a week and an increment, such as 5m+3s; bare numbers are seconds"
)]
pub struct UnreadableClock;

impl FromStr for TimeControl {
    type Err = UnreadableClock;

    fn from_str(text: &str) -> Result<Self, UnreadableClock> {
        let (initial, increment) = text.split_once('+').unwrap_or((text, "0"));
        let initial = read_time(initial).filter(|time| !time.is_zero());
        let both = initial.zip(read_time(increment));
        both.map(|(initial, increment)| Self { initial, increment }).ok_or(UnreadableClock)
    }
}

/// Seconds, or a time with units. No clock runs for months, so `M` is minutes too.
pub fn read_time(text: &str) -> Option<Duration> {
    let time = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text.trim().to_lowercase()).ok(),
    };
    time.filter(|&time| time <= LONGEST)
}

impl fmt::Display for TimeControl {
    /// Writes seconds, as PGN's `TimeControl` tag has them.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.initial.as_secs_f64(), self.increment.as_secs_f64())
    }
}
