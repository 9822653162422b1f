//! What moves, when it starts or changes course, and how that looks from a point. Knows no agent's mind.

mod apparent;
mod track;

use glam::Vec3;
use hecs::{Entity, World};

pub(crate) use apparent::{Movement, View, fading};

use crate::world::{
    Change, ChangeKind, Clock, Joints, Stature, Target, ThingId, Tick, Transform, wrap_degrees,
};
use track::{Beat, Course, Track};

/// Seconds after an event in which a thing raises no other: one start is not several, limb by limb.
const EVENT_GAP: f32 = 0.4;
/// The most seconds, and metres, between reports that a thing is under way.
const REPORT_INTERVAL: f32 = 1.0;
const REPORT_DISTANCE: f32 = 1.5;
/// A limb is jolted only above this many eye heights a second, which a turn of the head stays below,
/// plus a multiple of the body's speed, joint by joint, which walking stays below.
const LEAST_GESTURE: f32 = 0.45;
const GAIT: [f32; 5] = [0.0, 1.0, 1.0, 2.0, 2.0];

/// How a target has been moving.
pub(crate) struct Motion {
    /// Of its centre, or an agent's eyes, in world space.
    body: Track,
    course: Course,
    /// An agent's joints, as [`Joints`] measures them.
    limbs: Option<Box<[Track; 5]>>,
    /// Radians a second to the left.
    turning: f32,
    yaw: f32,
    next_event: Tick,
    next_report: Tick,
    teleported: Option<Tick>,
}

/// Whether motion is measured in this tick, so that joints must be up to date.
pub(crate) fn is_due(clock: Clock) -> bool {
    Beat::now(clock).is_some()
}

/// Measures every target, and adds those that start, change course or travel to `changes`.
pub(crate) fn measure(world: &mut World, clock: Clock, changes: &mut Vec<Change>) {
    let Some(beat) = Beat::now(clock) else { return };
    type Thing<'a> = (Entity, &'a mut Motion, &'a Target, &'a Transform, &'a Stature, Option<&'a Joints>);
    for (entity, motion, target, transform, stature, joints) in world.query_mut::<Thing<'_>>() {
        let kinds = motion.sample(*transform, *stature, joints, beat);
        if target.is_lookable() {
            changes.extend(kinds.into_iter().flatten().map(|kind| Change { thing: ThingId(entity), kind }));
        }
    }
}

/// Without the lean, or a game's idle animation would keep catching eyes.
fn centre(transform: Transform, stature: Stature) -> Vec3 {
    transform.position + Vec3::Y * stature.height
}

impl Motion {
    pub(crate) fn new(transform: Transform, stature: Stature, clock: Clock) -> Self {
        Self {
            body: Track::at(centre(transform, stature)),
            course: Course::new(clock),
            limbs: None,
            turning: 0.0,
            yaw: transform.yaw,
            next_event: clock.now(),
            next_report: clock.now(),
            teleported: None,
        }
    }

    /// Takes the past along, so that the leap is no motion. Nor is the course on which it then goes on.
    pub(crate) fn teleport(&mut self, from: Transform, to: Transform, clock: Clock) {
        let turn = to.rotation() * from.rotation().inverse();
        self.body.shift(turn, |position| to.position + turn * (position - from.position));
        self.course.settle(clock);
        (self.yaw, self.teleported) = (self.yaw + to.yaw - from.yaw, Some(clock.now()));
    }

    pub(crate) fn has_just_teleported(&self, clock: Clock) -> bool {
        self.teleported == Some(clock.now())
    }

    pub(crate) fn is_under_way(&self) -> bool {
        self.course.is_moving()
    }

    /// Metres a second.
    pub(crate) fn speed(&self) -> f32 {
        self.body.velocity.length()
    }

    fn sample(
        &mut self,
        transform: Transform,
        stature: Stature,
        joints: Option<&Joints>,
        beat: Beat,
    ) -> [Option<ChangeKind>; 2] {
        let (clock, centre) = (beat.clock, centre(transform, stature));
        if joints.is_none() && self.body.rests_at(centre) {
            return [None; 2];
        }
        self.body.sample(centre, beat);
        // A stair is no change of course.
        let heading = if joints.is_some() { Vec3::new(1.0, 0.0, 1.0) } else { Vec3::ONE };
        let before = self.course.sample(self.body.velocity, heading, beat);
        let mut is_jolted = before.is_some_and(|before| self.body.jolt(before, clock));
        if let Some(Joints(joints)) = joints {
            let turned = wrap_degrees(transform.yaw - self.yaw);
            (self.turning, self.yaw) = (turned.to_radians() / beat.seconds, transform.yaw);
            let speed = self.speed();
            let limbs = self.limbs.get_or_insert_with(|| Box::new(joints.map(Track::at)));
            for ((limb, &position), gait) in limbs.iter_mut().zip(joints).zip(GAIT) {
                limb.sample(position, beat);
                is_jolted |= limb.bursts_out(LEAST_GESTURE * stature.height + gait * speed)
                    && limb.jolt(Vec3::ZERO, clock);
            }
        }
        let report_interval = REPORT_INTERVAL.min(REPORT_DISTANCE / self.speed());
        let once = |happens: bool, next: &mut Tick, interval: f32| {
            (happens && clock.now() >= *next).then(|| *next = clock.after(interval))
        };
        [
            once(is_jolted, &mut self.next_event, EVENT_GAP).map(|()| ChangeKind::Jolt),
            once(self.course.is_moving(), &mut self.next_report, report_interval)
                .map(|()| ChangeKind::UnderWay),
        ]
    }
}
