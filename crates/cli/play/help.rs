use lasca_rules::Variant;
use lasca_study::view::View;

/// What only the full screen offers.
pub(super) const SCREEN: &str = "\
ON THE BOARD
Click a column, or reach it with the arrow keys or Tab and press Enter. Then
choose each landing (+) in turn. Esc lets go. Point at a column to see its
whole stack. PgUp and PgDn step through the game; Home and End go to its ends.
";

const PUZZLE: &str = "\
IN A PUZZLE
Find the fastest forced win. A ply is one side's move.
hint   the column, then the move        solve   the whole solution
undo   take a move back                 study   leave it for free analysis
skip   the next puzzle; once it is solved, next does the same

";

/// The rules in force, and the commands.
pub(super) fn text(view: &View) -> String {
    let (rules, puzzle) = (view.rules, if view.puzzle.is_some() { PUZZLE } else { "" });
    let again = match rules.variant {
        Variant::Classic => "A move never jumps the same column twice.",
        Variant::Rejump => "A column is jumped again while its new commander is an enemy.",
    };
    let draw = match rules.draw_plies {
        0 => "There is no draw.".to_owned(),
        plies => format!("{plies} plies with no capture or promotion draw."),
    };
    format!(
        "\
{puzzle}THE RULES ({variant})
A column is a stack of counters, written from the top down: w and b are
soldiers, W and B officers. Its top counter, the commander, decides who owns it
and how it moves. A soldier steps diagonally forward, an officer any way.
To capture, jump an enemy column to the empty square behind. Only its commander
is taken, and goes under your column; what is left may now be yours.
Capturing is compulsory and goes on while it can, but any capture may be chosen.
{again}
A soldier that reaches the far rank becomes an officer, which ends the move.
With no legal move you lose. {draw}

AT THE PROMPT
c3-d4  d2xb4xd6  9-13   a move          hint (h)   a good move
undo (u)  redo (r)      take back, redo moves (m)  the legal moves
back  next  first  last look at a move  eval       show who is ahead
resign  draw  new  rematch              lines      show the best lines
level 1..10|easy|medium|hard|max        flip       turn the board
go       let the engine take this side  numbers    Lasker's square numbers
save [FILE]             write a record  position   the position as text
quit (q)                save and leave  study  resume   pause the game; go on

STUDYING
A different move starts a variation, and go starts a new game from the board.
variation [N] (v)  switch to another    review [NODES]  mark the mistakes
main               leave it             stop            cut that short
promote            make it the main one mistake         go to the next one
delete  restore    from here; undo that retry           try that one again
comment [TEXT]     on the last move     deeper          analyse for longer
mark [!|?|!?|...]  on the last move     solve           look for a proof",
        variant = rules.variant,
    )
}
