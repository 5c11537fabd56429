use crate::folder::Folder;
use crate::guard::Token;
use crate::players::Players;
use crate::table::Tables;

/// What every request shares.
pub(crate) struct App {
    pub token: Token,
    pub games: Folder,
    pub players: Players,
    pub tables: Tables,
}
