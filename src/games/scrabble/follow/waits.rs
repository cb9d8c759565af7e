//! The times, in seconds, by which a turn is taken to be over. Nothing on the board says when one is.

/// Rest that ends a play which looks whole. With less, a play is logged in parts and then amended. With more, the
/// score lags.
pub const REST: f64 = 2.5;
/// The same for a play that makes an unlisted word, and so is more likely unfinished.
pub const REST_IF_UNLISTED: f64 = 6.0;
/// Rest that ends any play, though a hand lies beside it or other tiles make no play. With less, a slow player's word
/// would be cut short. With more, a sleeve on the board would hold up the game.
pub const LONGEST_REST: f64 = 20.0;
/// The longest pause between two tiles of one play. With less, a slow word becomes two turns. With more, a quick reply
/// in the same line is added to the play before.
pub const LONGEST_PAUSE: f64 = 12.0;
/// The same, where the later tile makes an unlisted word good, which is seldom the opponent's doing.
pub const LONGEST_PAUSE_IF_MENDED: f64 = 60.0;
/// A good word that is lifted sooner than this was taken back, and costs nothing. With less, second thoughts would
/// cost a turn. With more, a challenge under a stricter word list would not.
pub const SECOND_THOUGHTS: f64 = 20.0;
/// Tiles that appear within this time were seen together, so their order is unknown. With less, the order in which a
/// hand uncovers them would count. With more, quick plays would be flagged.
pub const TOGETHER: f64 = 0.3;
/// Tiles must be wrong for this long before the user is told. With less, every half-laid word would raise a warning.
pub const BEFORE_WARNING: f64 = 6.0;
