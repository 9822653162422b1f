//! Colours for things to which the scene gives no colour, and for the subjects of looks in a timeline.

use std::collections::BTreeMap;

use lookalive_engine::{Color, Name, TaskState, ThingKind, ThingState};

use crate::timeline::Subject;

const AGENT_COLORS: [[u8; 3]; 6] =
    [[214, 92, 66], [58, 122, 196], [226, 164, 44], [124, 98, 184], [52, 152, 124], [204, 96, 150]];
/// The colours of subjects in a timeline. Each colour is light enough for dark lettering.
const SUBJECT_COLORS: [[u8; 3]; 12] = [
    [126, 178, 228],
    [238, 178, 104],
    [138, 200, 150],
    [228, 142, 150],
    [182, 160, 226],
    [222, 208, 120],
    [116, 204, 202],
    [224, 158, 206],
    [186, 204, 116],
    [204, 166, 138],
    [156, 166, 236],
    [240, 158, 122],
];

pub fn color_of(thing: &ThingState) -> Color {
    thing.color.unwrap_or(Color(match thing.kind {
        // The colour depends on the name, so that no agent changes colour when another is added.
        ThingKind::Agent => {
            AGENT_COLORS[thing.name.bytes().map(usize::from).sum::<usize>() % AGENT_COLORS.len()]
        }
        ThingKind::Target => [232, 176, 72],
        ThingKind::Marker if thing.region.is_some() => [152, 156, 158],
        ThingKind::Marker => [120, 128, 140],
        ThingKind::Zone => [[36.0, 214.0], [38.0, 200.0], [56.0, 150.0]]
            .map(|[dark, lit]| (dark + (lit - dark) * thing.light.unwrap_or(1.0)) as u8),
        _ => [206, 204, 198],
    }))
}

pub fn color_of_task(state: TaskState) -> Color {
    Color(match state {
        TaskState::Failed => [232, 128, 116],
        TaskState::Cancelled => [196, 180, 140],
        _ => [160, 176, 196],
    })
}

/// Assigns colours to things in the order of asking, so that the first dozen things all differ.
#[derive(Default)]
pub struct Palette(BTreeMap<Name, usize>);

impl Palette {
    /// Returns the subject's colour, or `None` for a look at nothing.
    pub fn color(&mut self, subject: &Subject) -> Option<Color> {
        let Subject::Thing(name) = subject else {
            return (*subject != Subject::NOTHING).then_some(Color([168, 172, 180]));
        };
        let next = self.0.len() % SUBJECT_COLORS.len();
        Some(Color(SUBJECT_COLORS[*self.0.entry(name.clone()).or_insert(next)]))
    }
}
