//! Random edits of the shipped files during play.

use crate::support::assert_edits_are_survived;

#[test]
fn no_random_edit_ends_play_and_a_refused_one_changes_nothing() {
    assert_edits_are_survived(600);
}
