//! Things that ride on other things: children of a parent, sitters on a seat, and agents on a moving platform.

mod attachments;
mod carrying;

pub(crate) use attachments::{Hierarchy, MAX_DEPTH, Refusal, frame_of};
pub(crate) use carrying::{CarryContext, carry_children, carry_everything, update_decks};
