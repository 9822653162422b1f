//! Saves the values that a scene's file gave its things. A load compares them with today's, and so applies only what
//! has been edited since, as a reload does.

use super::{FoldedCrowds, Scene};
use crate::base::{Damage, Sections, encode};

const SECTION: &str = "scene";

impl Scene {
    /// `members` holds the members of the scene's crowds.
    pub(crate) fn save(&self, members: &FoldedCrowds, sections: &mut Sections<'_>) {
        sections.put(SECTION, &(self, members));
    }

    /// Returns the scene that a save was made under, with its crowds unfolded, or `None` if that is this very scene.
    pub(crate) fn saved_if_other(
        &self,
        members: &FoldedCrowds,
        sections: &Sections<'_>,
    ) -> Result<Option<Self>, Damage> {
        if sections.bytes(SECTION)? == encode(&(self, members)) {
            return Ok(None);
        }
        let (mut scene, members): (Self, FoldedCrowds) = sections.get(SECTION)?;
        if !members.is_whole() {
            return Err(Damage::in_part(SECTION));
        }
        scene.unfold_crowds(members);
        Ok(Some(scene))
    }
}
