//! The edits that the window's buttons, keys and handles make to one entry of the scene.

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Name, SceneEntry};

use super::Session;
use crate::workbench::layout::{Grip, Handle, Placement, Prefab, vector_as_ron};
use crate::workbench::{CameraRig, Frame, Hit, ManualEdit, Tone, surface_under};

/// The step from a thing to its copy, and from a route's last point to a new one, in metres.
const ASIDE: Vec3 = Vec3::new(1.0, 0.0, 0.0);
const MAX_MENTIONS: usize = 5;

impl Session {
    /// Sets a field of an entry or, with no entry, of the scene. `None` leaves the field out.
    pub fn set_field(&mut self, entry: Option<&Name>, field: &str, value: Option<&str>) {
        self.edit_scene(format!("set {field} of {}", entry.map_or("the scene", Name::as_str)), |text| {
            match entry {
                Some(name) => text.set(name, field, value),
                None => text.set_own(field, value),
            }
        });
    }

    pub fn keep_view(&mut self, camera: &CameraRig) {
        let [at, look_at] =
            [camera.eye, camera.at].map(|point| vector_as_ron(&((point * 100.0).round() / 100.0).to_array()));
        self.set_field(None, "camera", Some(&format!("(at: {at}, look_at: {look_at})")));
    }

    /// Adds a thing where the pointer has hit, and returns the thing's name.
    pub fn add(
        &mut self,
        prefab: &Prefab,
        placement: Placement,
        hit: &Hit<'_>,
        frame: &Frame,
    ) -> Option<Name> {
        let under = hit.thing.and_then(|thing| self.entry(&thing.name));
        self.edit_scene(format!("add {}", prefab.name()), |text| {
            prefab.add(placement, under.as_deref(), frame, text)
        })
    }

    /// Moves the dragged thing in play, if agents can watch it go. Any other thing waits until it is let go.
    pub fn drag(&mut self, grip: &Grip, to: Vec3, frame: &Frame) {
        let is_free = frame
            .thing(&grip.name)
            .is_some_and(|it| it.importance.is_some() && it.parent.is_none() && it.door.is_none())
            && frame.agent(&grip.name).is_none_or(|agent| agent.seat.is_none());
        if is_free && grip.start.route.is_empty() && matches!(grip.handle, Handle::Move | Handle::Lift) {
            let moving = if self.is_paused { ManualEdit::Put } else { ManualEdit::Drag };
            self.apply_edit(moving(grip.name.clone(), to));
        }
    }

    /// Writes the end of a drag into the thing's entry, if it has one.
    pub fn let_go(&mut self, grip: &Grip, frame: &Frame) {
        let Some(entry) = self.entry(&grip.name).filter(|_| grip.now != grip.start) else { return };
        let verb = match grip.handle {
            Handle::Move | Handle::Lift => "move",
            Handle::Turn => "turn",
            Handle::Resize(_) => "resize",
            Handle::RoutePoint(_) => "reroute",
        };
        if self.place(verb, &entry, &grip.result(&entry, frame), frame) {
            // A replay starts with the thing in its new place, and so must not drag it there again.
            self.journal.retain(|(_, it)| !matches!(it, ManualEdit::Drag(name, _) | ManualEdit::Put(name, _) if *name == entry.name));
        } else {
            self.drag(grip, grip.start.position, frame);
        }
    }

    fn place(&mut self, verb: &str, entry: &SceneEntry, placement: &Placement, frame: &Frame) -> bool {
        self.edit_scene(format!("{verb} {}", entry.name), |text| placement.write(entry, frame, text))
            .is_some()
    }

    /// Lowers a thing onto the obstacle or the ground that is under it, or raises it out of the ground.
    pub fn put_down(&mut self, entry: &SceneEntry, frame: &Frame) {
        let Some(mut placement) = Placement::of(entry, frame) else { return };
        let base = placement.base();
        placement.position.y +=
            surface_under(frame, placement.position, &entry.name).map_or(0.0, |surface| surface - base.y);
        self.place("put down", entry, &placement, frame);
    }

    pub fn add_route_point(&mut self, entry: &SceneEntry, frame: &Frame) {
        let Some(mut placement) = Placement::of(entry, frame) else { return };
        placement.route.push(*placement.route.last().unwrap_or(&placement.position) + ASIDE);
        self.place("reroute", entry, &placement, frame);
    }

    pub fn remove_route_point(&mut self, entry: &SceneEntry, index: usize) {
        self.edit_scene(format!("reroute {}", entry.name), |text| match entry.route.len() {
            1 => text.set(&entry.name, "route", None),
            _ => text.set_route_point(&entry.name, index, None),
        });
    }

    /// Adds a copy beside an entry, and returns the copy's name.
    pub fn duplicate(&mut self, entry: &SceneEntry, frame: &Frame) -> Option<Name> {
        self.edit_scene(format!("duplicate {}", entry.name), |text| {
            let copy = text.duplicate(&entry.name)?;
            if let Some(mut placement) = Placement::of(entry, frame) {
                placement.position += ASIDE;
                text.set(&copy, "at", placement.at(entry, frame).as_deref())?;
            }
            Ok(copy)
        })
    }

    /// Renames an entry, and returns whether that could be done.
    pub fn rename(&mut self, name: &Name, to: &str) -> bool {
        let is_done = self.edit_scene(format!("rename {name}"), |text| text.rename(name, to)).is_some();
        if is_done {
            self.selected = self.selected.take().map(|it| if it == *name { to.trim().into() } else { it });
            self.report_mentions(name);
        }
        is_done
    }

    pub fn delete(&mut self, name: &Name) {
        if self.edit_scene(format!("delete {name}"), |text| text.remove(name)).is_some() {
            self.report_mentions(name);
        }
    }

    /// Says where scripts and other files have a name that the scene no longer has.
    fn report_mentions(&mut self, name: &str) {
        let all = self.playback.stage.project().mentions(name);
        let mut places =
            Vec::from_iter(all.iter().take(MAX_MENTIONS).map(|(path, line)| format!("{path}:{line}")));
        places.extend((all.len() > MAX_MENTIONS).then(|| format!("and {} more", all.len() - MAX_MENTIONS)));
        self.take_events();
        if !places.is_empty() {
            self.say(&format!("\"{name}\" is still written in {}", places.join(", ")), Tone::Bad);
        }
    }
}
