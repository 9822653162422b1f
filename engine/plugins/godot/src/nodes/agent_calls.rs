//! The methods by which GDScript directs an agent and asks about it.

use godot::prelude::*;
use lookalive_engine::glam::Vec3;
use lookalive_engine::{AgentId, AgentState, Error, Gaze, Place, Simulation};

use super::LookaliveAgent;
use crate::data::{to_datum, to_place, to_thing, to_variant};
use crate::math::to_vector3;
use crate::stage::{self, LENT_TO_READ, Outcome, reported};
use crate::tasks::LookaliveTask;
use crate::things;

#[godot_api(secondary)]
impl LookaliveAgent {
    /// Returns the node that the agent looks at: a `LookaliveTarget`, a `LookaliveAgent`, the player's camera, or any node that
    /// it was told to look at. Returns `null` for a bare point or for nothing.
    #[func]
    fn get_gaze_target(&self) -> Option<Gd<Node3D>> {
        things::node_of(reported("get_gaze_target", self.gaze()).target?)
    }

    /// Returns the global position at which the eyes meet now.
    #[func]
    fn get_gaze_point(&self) -> Vector3 {
        to_vector3(reported("get_gaze_point", self.gaze()).fixation)
    }

    /// Returns the global position between the eyes.
    #[func]
    fn get_eye_position(&self) -> Vector3 {
        reported("get_eye_position", self.state().map(|state| to_vector3(state.pose.eyes)))
    }

    /// Returns the global direction in which the face points.
    #[func]
    fn get_face_direction(&self) -> Vector3 {
        reported("get_face_direction", self.state().map(|state| to_vector3(state.pose.head.direction())))
    }

    /// Returns the global direction in which the character's left or right eye points.
    #[func]
    fn get_eye_direction(&self, is_left: bool) -> Vector3 {
        let direction = self.read(|simulation, me| {
            let gaze = simulation.gaze(me)?;
            Ok(simulation.thing(me)?.rotation() * gaze.head * gaze.eyes[usize::from(!is_left)] * Vec3::Z)
        });
        to_vector3(reported("get_eye_direction", direction))
    }

    /// Returns why the agent looks there: `highest`, `second`, `third`, `random`, `race`, `idle`, `path`, `capture`, `social`,
    /// `intent`, `override`, `animation` or `gaze_off`.
    #[func]
    fn get_gaze_reason(&self) -> StringName {
        reported("get_gaze_reason", self.gaze()).why.name().into()
    }

    /// Returns a sentence that says why the agent looks there.
    #[func]
    fn explain_gaze(&self) -> GString {
        let sentence = self.id().and_then(|me| {
            stage::with_stage(|stage| Ok(stage.simulation().agent(me)?.because(&stage.inspect(me)?)))
        });
        reported("explain_gaze", sentence).into()
    }

    /// Returns `visible` if the agent could choose to look at a target now. Otherwise returns why not: `not_lookable`,
    /// `on_other_layer`, `too_dark`, `outside_box`, `crowded_out`, `hidden`, `aside`, `out_of_reach` or `disliked`.
    #[func]
    fn appraise(&self, target: Variant) -> StringName {
        let appraised =
            to_thing(&target).and_then(|target| self.read(|simulation, me| simulation.appraise(me, target)));
        reported("appraise", appraised.map(|appraisal| appraisal.visibility.name())).into()
    }

    /// Returns whether a place is in range, within the field of view, and not hidden, right now.
    #[func]
    fn sees(&self, place: Variant) -> bool {
        reported("sees", self.visibility(&place)) > 0.0
    }

    /// Returns how well the agent sees a place, from 0 to 1. Distance, the angle from the gaze, cover and motion all count.
    #[func]
    fn get_visibility(&self, place: Variant) -> f32 {
        reported("get_visibility", self.visibility(&place))
    }

    /// Returns the targets and agents that are in the agent's box and not hidden.
    #[func]
    fn get_visible_targets(&self) -> Array<Gd<Node3D>> {
        reported("get_visible_targets", self.read(Simulation::visible_to))
            .into_iter()
            .filter_map(things::node_of)
            .collect()
    }

    /// Returns the global position at which the agent last saw a target, or `null` if it has not or has forgotten.
    #[func]
    fn get_last_seen(&self, target: Variant) -> Variant {
        let seen =
            to_thing(&target).and_then(|target| self.read(|simulation, me| simulation.last_seen(me, target)));
        reported("get_last_seen", seen).map(|point| to_vector3(point).to_variant()).unwrap_or_default()
    }

    /// Returns the personality that the agent's gaze uses now, which a mood or a script may have changed.
    #[func]
    fn get_current_personality(&self) -> GString {
        reported(
            "get_current_personality",
            self.state().map(|it| it.mood.unwrap_or(it.personality).as_str().into()),
        )
    }

    /// Returns the value of a key from the agent's sensors files, or `null`.
    #[func(gd_self)]
    fn sense(this: Gd<Self>, key: GString) -> Variant {
        let me = this.bind().id();
        let sensed = me.and_then(|me| {
            stage::with_stage(|stage| {
                Ok(stage.sense(me, &key.to_string()).ok_or(format!("the agent has no key `{key}`"))?)
            })
        });
        reported("sense", sensed.map(|datum| to_variant(&datum)))
    }

    /// Returns an entry of the agent's `data`, which scripts and sensors share, or `null`.
    #[func]
    fn get_data(&self, key: GString) -> Variant {
        let data = reported("get_data", self.read(|simulation, me| simulation.data(me)));
        data.get(key.to_string().as_str()).map(to_variant).unwrap_or_default()
    }

    /// Sets an entry of the agent's `data`.
    #[func]
    fn set_data(&self, key: GString, value: Variant) {
        let set = to_datum(&value).and_then(|value| {
            self.write(|simulation, me| {
                let mut data = simulation.data(me)?;
                data.insert(key.to_string().as_str().into(), value);
                simulation.set_data(me, data)
            })
        });
        reported("set_data", set);
    }

    /// Makes the agent look at a place, whatever is in the way, until this is called with `null`.
    #[func]
    fn set_gaze_override(&self, place: Variant) {
        let place = (!place.is_nil()).then(|| to_place(&place)).transpose();
        reported(
            "set_gaze_override",
            place.and_then(|place| self.write(|it, me| it.set_gaze_override(me, place))),
        );
    }

    /// Switches the agent's own choice of looks on or off.
    #[func]
    fn set_gaze_active(&self, active: bool) {
        reported("set_gaze_active", self.write(|simulation, me| simulation.set_gaze_active(me, active)));
    }

    /// Adds `bonus` to the agent's interest in a target for `seconds`. The agent still decides for itself.
    #[func]
    fn attend(&self, target: Variant, bonus: f32, seconds: f32) {
        reported(
            "attend",
            to_thing(&target).and_then(|target| self.write(|it, me| it.attend(me, target, bonus, seconds))),
        );
    }

    /// Gives the head to the game's animation, or takes it back. Gaze fades out, and the agent chooses a new look afterwards.
    #[func]
    fn claim_head(&self, claimed: bool) {
        reported("claim_head", self.write(|simulation, me| simulation.claim_head(me, claimed)));
    }

    /// Begins or joins a conversation with another agent, or with the player's camera. Only gaze changes: nobody walks or turns.
    #[func]
    fn talk_with(&self, partner: Variant) {
        let talk =
            |partner| self.write(|simulation, me| simulation.talk_with(me, simulation.as_agent(partner)?));
        reported("talk_with", to_thing(&partner).and_then(talk));
    }

    /// Leaves the conversation.
    #[func]
    fn end_talk(&self) {
        reported("end_talk", self.id().and_then(|me| stage::change(|simulation| simulation.end_talk(me))));
    }

    /// Says whether the character speaks, for a voice that the game plays itself. Others look at a speaker.
    #[func]
    fn set_speaking(&self, is_speaking: bool) {
        reported("set_speaking", self.write(|simulation, me| simulation.set_speaking(me, is_speaking)));
    }

    /// Queues any task by the name and the arguments that it has in a Rhai script, such as `queue_task("turn_by", [90])`.
    #[func]
    fn queue_task(&self, name: GString, arguments: AnyArray) -> Gd<LookaliveTask> {
        self.queue(&name.to_string(), &Vec::from_iter(arguments.iter_shared()))
    }

    /// Queues a walk to a place, along the path of the body's `NavigationAgent3D` if it has one.
    #[func]
    fn walk_to(&self, place: Variant) -> Gd<LookaliveTask> {
        self.queue("walk_to", &[place])
    }

    /// Queues a clip of the `AnimationPlayer`, or a state or a one-shot of the `AnimationTree`. `nod`, `shake_head` and
    /// `look_around` are built in.
    #[func]
    fn play(&self, clip: GString) -> Gd<LookaliveTask> {
        self.queue("play", vslice![clip])
    }

    /// Queues a look at a place, which is Rhai's `look_at`.
    #[func]
    fn gaze_at(&self, place: Variant, seconds: f32) -> Gd<LookaliveTask> {
        self.queue("look_at", vslice![place, seconds])
    }

    /// Queues a line, which moves the mouth, draws the listeners' eyes and emits `said`.
    #[func]
    fn say(&self, text: GString, seconds: f32) -> Gd<LookaliveTask> {
        self.queue("say", vslice![text, seconds])
    }

    /// Cancels all of the agent's tasks.
    #[func]
    fn cancel_tasks(&self) {
        reported(
            "cancel_tasks",
            self.id().and_then(|me| {
                stage::change(|simulation| simulation.cancel_all(me, "the game cancelled it"))
            }),
        );
    }
}

impl LookaliveAgent {
    fn id(&self) -> Outcome<AgentId> {
        let thing = things::thing_for(&self.base().clone().upcast())?;
        stage::read(|simulation| Ok(simulation.as_agent(thing)?))
    }

    fn read<T>(&self, work: impl FnOnce(&Simulation, AgentId) -> Result<T, Error>) -> Outcome<T> {
        let me = self.id()?;
        stage::read(|simulation| Ok(work(simulation, me)?))
    }

    fn write<T>(&self, work: impl FnOnce(&mut Simulation, AgentId) -> Result<T, Error>) -> Outcome<T> {
        let me = self.id()?;
        stage::write(|simulation| Ok(work(simulation, me)?))
    }

    fn gaze(&self) -> Outcome<Gaze> {
        self.read(Simulation::gaze)
    }

    fn state(&self) -> Outcome<AgentState> {
        self.read(Simulation::agent)
    }

    fn visibility(&self, place: &Variant) -> Outcome<f32> {
        match to_place(place)? {
            // A sensor may not change what the agent remembers.
            Place::Thing(target) if LENT_TO_READ.is_set() => {
                let factors = self.read(|simulation, me| simulation.appraise(me, target))?.detectability;
                Ok(factors
                    .map_or(0.0, |factors| factors.factors().iter().map(|(_, factor)| factor).product()))
            }
            place => self.write(|simulation, me| simulation.visibility(me, place)),
        }
    }

    fn queue(&self, name: &str, arguments: &[Variant]) -> Gd<LookaliveTask> {
        let queued = arguments.iter().map(to_datum).collect::<Outcome<Vec<_>>>().and_then(|arguments| {
            self.write(|simulation, me| simulation.queue(me, simulation.action(name, &arguments)?))
        });
        LookaliveTask::queued(name, queued)
    }
}
