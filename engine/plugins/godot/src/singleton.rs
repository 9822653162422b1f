//! The calls that concern no one node.

use godot::global::Error;
use godot::prelude::*;

use crate::data::{to_datum, to_place};
use crate::extensions::{self, Kind};
use crate::stage::{self, reported};
use crate::{log, saving, settings, things};

/// Plays the gaze of every `LookaliveAgent`, and connects the game to the designer's files.
///
/// The files are in the folder that the project setting `lookalive/general/folder` names. A **place** is a `Node3D`, a
/// global position or the name of a thing.
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct Lookalive {
    /// If `true`, the active camera is an agent named `player`. Characters look at it, notice its look and follow it. The
    /// project setting of this name gives the first value.
    #[var]
    #[init(val = settings::CAMERA_IS_PLAYER.get())]
    pub camera_is_player: bool,
    /// The metres from the camera beyond which agents think and move their heads more simply. At 0, every agent has full
    /// detail. The project setting of this name gives the first value.
    #[var]
    #[init(val = settings::FULL_DETAIL_DISTANCE.get())]
    pub full_detail_distance: f32,
    /// If `true`, each agent's line of sight and the reason for its look are drawn over the game. The project setting of this
    /// name gives the first value.
    #[var]
    #[init(val = settings::SHOW_OVERLAY.get())]
    pub show_overlay: bool,
    /// If `true`, gaze and scripts go on while the scene tree is paused, as they may in a dialogue.
    #[var]
    pub play_while_paused: bool,
    base: Base<Object>,
}

#[godot_api]
impl Lookalive {
    /// Emitted when an agent begins to look at the player's camera.
    #[signal]
    fn player_looked_at(by: Gd<Node3D>);

    /// Emitted when a file has been saved during play. If `is_in_effect` is `false`, the file has a mistake, and its last good
    /// version plays on.
    #[signal]
    fn file_reloaded(path: GString, is_in_effect: bool);

    /// Makes a sound at a place. Each agent within `radius` metres turns its eyes there. Sensors and scripts know the sound by
    /// its `tag`.
    #[func]
    fn make_sound(&self, place: Variant, radius: f32, #[opt(default = "sound")] tag: GString) {
        things::flush();
        let sound =
            |place| stage::write(|simulation| Ok(simulation.sound(place, radius, &tag.to_string())?));
        reported("make_sound", to_place(&place).and_then(sound));
    }

    /// Sends an event to every Rhai script, which receives it with `on` or `wait_event`. Pass `null` for no data.
    #[func]
    fn send_event(&self, name: GString, data: Variant) {
        things::flush();
        let send = |data| stage::change(|simulation| simulation.emit(&name.to_string(), data));
        reported("send_event", to_datum(&data).and_then(send));
    }

    /// Adds a task, which a Rhai script queues as `me.name(..)`. `perform` gets a `LookaliveTask` when the task starts. The task
    /// succeeds when `perform` returns, which may be after an `await`.
    ///
    /// The name of one of Lookalive's own tasks, such as `walk_to`, `play` or `sit`, takes that task over.
    #[func]
    fn add_task(&self, name: GString, perform: Callable) {
        reported("add_task", extensions::add(Kind::Task, name.to_string(), perform));
    }

    /// Adds a sensor, which a sensors file names as `HostValue("name")` or `HostTarget("name")`. `sense` gets the
    /// `LookaliveAgent`, or `null` for a global key, and returns a number, a bool, a place or `null`.
    #[func]
    fn add_sensor(&self, name: GString, sense: Callable) {
        reported("add_sensor", extensions::add(Kind::Sensor, name.to_string(), sense));
    }

    /// Adds a function for Rhai scripts. In `me.name(1)`, the `LookaliveAgent` is the first argument.
    #[func]
    fn add_function(&self, name: GString, function: Callable) {
        reported("add_function", extensions::add(Kind::Function, name.to_string(), function));
    }

    /// Adds a function that only reads, and that the scripts of sensors may therefore call too.
    #[func]
    fn add_query(&self, name: GString, query: Callable) {
        reported("add_query", extensions::add(Kind::Query, name.to_string(), query));
    }

    /// Returns the node of the thing that scripts know by this name, or `null`.
    #[func]
    fn find_thing(&self, name: GString) -> Option<Gd<Node3D>> {
        things::flush();
        reported("find_thing", stage::read(|simulation| Ok(simulation.find(&name.to_string()))))
            .and_then(things::node_of)
    }

    /// Returns the node that the player looks at, or `null`.
    #[func]
    fn get_player_target(&self) -> Option<Gd<Node3D>> {
        let player = things::with(things::Things::player)?;
        let target = stage::read(|simulation| Ok(simulation.gaze(simulation.as_agent(player)?)?.target));
        things::node_of(target.ok()??)
    }

    /// Returns the seconds that the scene has been played.
    #[func]
    fn get_time(&self) -> f64 {
        things::flush();
        reported("get_time", stage::read(|simulation| Ok(simulation.time())))
    }

    /// Returns the mistakes that the files in use have now, each with its file and line.
    #[func]
    fn get_problems(&self) -> PackedStringArray {
        things::flush();
        let problems = reported("get_problems", stage::with_stage(|stage| Ok(stage.problems())));
        problems.iter().map(|problem| GString::from(&log::described(problem))).collect()
    }

    /// Returns all that the agents know and do, and where each script is paused. Store the bytes in the game's own save.
    #[func]
    fn save_game(&self) -> PackedByteArray {
        things::flush();
        reported("save_game", stage::with_stage(|stage| Ok(stage.save().into())))
    }

    /// Goes on from a saved game. Call this once the scene's nodes are in the tree: each node takes up the thing of its name.
    /// If `move_characters` is `true`, the characters are put where they stood. A save that is refused changes nothing.
    #[func]
    fn load_game(&self, save: PackedByteArray, #[opt(default = true)] move_characters: bool) -> Error {
        let loaded = saving::load(save.as_slice(), move_characters)
            .inspect_err(|error| log::error("load_game", error));
        loaded.map_or(Error::ERR_INVALID_DATA, |()| Error::OK)
    }

    /// Starts time, memories and scripts anew. This happens by itself when every Lookalive node has left the tree, as in a
    /// change of scene.
    #[func]
    fn restart(&self) {
        reported("restart", saving::restart());
    }
}
