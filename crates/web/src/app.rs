use crate::games::Games;
use crate::guard::Token;
use crate::runs::Runs;
use crate::table::Tables;

/// What every request shares.
pub(crate) struct App {
    pub token: Token,
    pub games: Games,
    pub runs: Runs,
    pub tables: Tables,
}
