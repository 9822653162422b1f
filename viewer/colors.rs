//! The colour of a thing that the scene gives none.

use lookalive_engine::{Color, ThingKind, ThingState};

const AGENT_COLORS: [[u8; 3]; 6] =
    [[214, 92, 66], [58, 122, 196], [226, 164, 44], [124, 98, 184], [52, 152, 124], [204, 96, 150]];

pub fn color_of(thing: &ThingState) -> Color {
    thing.color.unwrap_or(Color(match thing.kind {
        // By name, so that nobody changes colour when another agent is added.
        ThingKind::Agent => {
            AGENT_COLORS[thing.name.bytes().map(usize::from).sum::<usize>() % AGENT_COLORS.len()]
        }
        ThingKind::Target => [232, 176, 72],
        ThingKind::Marker => [120, 128, 140],
        _ => [206, 204, 198],
    }))
}
