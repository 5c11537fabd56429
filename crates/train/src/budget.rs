use serde::{Deserialize, Serialize};

/// Work that a side job may still do, in self-play leaves. Counting leaves and not seconds keeps a
/// run reproducible. A job may overdraw, and then waits until self-play has earned it back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Budget(i64);

impl Budget {
    /// Adds a share of one generation's self-play. At most ten such shares can be saved up.
    pub(crate) fn earn(&mut self, share: f64, leaves: u64) {
        let earned = (share * leaves as f64) as i64;
        self.0 = (self.0 + earned).min(10 * earned);
    }

    pub(crate) fn spend(&mut self, leaves: u64) {
        self.0 -= leaves as i64;
    }

    pub(crate) fn is_overdrawn(self) -> bool {
        self.0 < 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_waits_until_its_overdraft_is_earned_back() {
        let mut budget = Budget::default();
        budget.spend(30);
        let waits = [(); 4].map(|()| {
            budget.earn(0.1, 100);
            budget.is_overdrawn()
        });
        assert_eq!(waits, [true, true, false, false]);
    }

    #[test]
    fn at_most_ten_shares_are_saved_up() {
        let mut budget = Budget::default();
        (0..50).for_each(|_| budget.earn(0.5, 6));
        assert_eq!(budget, Budget(30));
    }
}
