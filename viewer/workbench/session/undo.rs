//! The steps that can be undone and redone.

use lookalive_engine::SceneText;

/// The most steps that are kept. Each step of a scene holds two copies of its file.
const MAX_STEPS: usize = 200;

/// The states on the two sides of a step.
pub(super) struct Sides<T> {
    pub(super) before: T,
    pub(super) after: T,
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Undo,
    Redo,
}

impl<T> Sides<T> {
    /// Returns the side that is left, and the side that is reached.
    pub(super) fn towards(&self, direction: Direction) -> (&T, &T) {
        match direction {
            Direction::Undo => (&self.after, &self.before),
            Direction::Redo => (&self.before, &self.after),
        }
    }
}

pub(super) enum Change {
    Scene {
        path: String,
        text: Sides<SceneText>,
    },
    /// The fields that differ, each with its value.
    Personality {
        name: String,
        values: Sides<Vec<(String, String)>>,
    },
}

pub(super) struct Step {
    /// What was done, such as "move wall".
    pub(super) label: String,
    pub(super) change: Change,
}

#[derive(Default)]
pub struct UndoStack {
    pub(super) done: Vec<Step>,
    pub(super) undone: Vec<Step>,
    /// Whether the pointer has been down since the last step, so that a drag of a slider becomes one step.
    is_open: bool,
}

impl UndoStack {
    pub(super) fn push(&mut self, step: Step) {
        self.undone.clear();
        let open = self.done.last_mut().filter(|last| self.is_open && last.label == step.label);
        match (open.map(|last| &mut last.change), step.change) {
            (Some(Change::Scene { text: own, .. }), Change::Scene { text, .. }) => own.after = text.after,
            (Some(Change::Personality { values: own, .. }), Change::Personality { values, .. }) => {
                own.after = values.after
            }
            (_, change) => self.done.push(Step { change, ..step }),
        }
        self.done.drain(..self.done.len().saturating_sub(MAX_STEPS));
        self.is_open = true;
    }

    /// Drops the steps of a personality whose tuned values have gone into another.
    pub(super) fn forget_tuning_of(&mut self, personality: &str) {
        for steps in [&mut self.done, &mut self.undone] {
            steps.retain(
                |step| !matches!(&step.change, Change::Personality { name, .. } if name == personality),
            );
        }
    }

    /// Makes the next change a step of its own.
    pub fn end_gesture(&mut self) {
        self.is_open = false;
    }

    pub fn to_undo(&self) -> Option<&str> {
        self.done.last().map(|step| step.label.as_str())
    }

    pub fn to_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }
}
