//! The interface's enumerations. A value that comes from the game is taken as an integer, since C may pass any number.

/// The result of a call. After any status but `LA_STATUS_OK`, the call has changed nothing, and `la_last_error` has the cause.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaStatus {
    /// The call succeeded.
    Ok = 0,
    /// A pointer that the call needs is null, or is not aligned for its type.
    BadPointer = 1,
    /// A handle is 0, was never given out, or names something that has been destroyed or removed.
    StaleHandle = 2,
    /// A buffer is too small. The call's `count` has been set to the size that is needed.
    BufferTooSmall = 3,
    /// A struct's `size` is not one that this library knows.
    WrongSize = 4,
    /// A text is not UTF-8.
    BadText = 5,
    /// The call was made from inside a callback.
    InCallback = 6,
    /// A number is out of range or NaN, or is not one of its enumeration's values.
    OutOfRange = 7,
    /// A thing is of a kind that lacks what was asked for.
    WrongKind = 8,
    /// Nothing has a name that was given.
    UnknownName = 9,
    /// Another thing or file already has the name.
    NameTaken = 10,
    /// The call is for an agent that the game moves, and the engine moves this agent.
    WrongDriver = 11,
    /// The call would exceed a limit, such as that on things or on tasks.
    LimitReached = 12,
    /// A file or a definition that the call needs cannot be read, or has a mistake.
    BadFile = 13,
    /// The call does not suit its thing, its task or its skeleton in any other way.
    Unsuited = 14,
    /// A saved game is cut short, damaged, or no saved game.
    SaveDamaged = 15,
    /// A saved game is from a newer release.
    SaveNewer = 16,
    /// A saved game belongs to another project.
    SaveOfOtherProject = 17,
    /// The engine has met a fault of its own. The stage or the project can now only be destroyed.
    Panic = 18,
}

/// The conventions that `la_convention_preset` knows.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaPreset {
    /// The engine's own and glTF's: right-handed, Y up, +Z forward, metres.
    Gltf = 0,
    /// Left-handed, Y up, +Z forward, metres.
    Unity = 1,
    /// Left-handed, Z up, +X forward, centimetres.
    Unreal = 2,
    /// Right-handed, Y up, -Z forward, metres.
    Godot = 3,
    /// The same as Godot's.
    Bevy = 4,
}

/// The kinds of thing that a game can add.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaThingKind {
    /// A character that looks.
    Agent = 0,
    /// Something to look at.
    Target = 1,
    /// Something that blocks sight, for a game that casts no rays itself.
    Obstacle = 2,
}

/// The shape of a target or an obstacle.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaShape {
    /// The shape that a scene gives a thing of this kind.
    Default = 0,
    /// A sphere with a radius.
    Ball = 1,
    /// A box with a size.
    Box = 2,
    /// An upright cylinder with a radius and a height.
    Cylinder = 3,
    /// An upright capsule with a radius, and a height from tip to tip.
    Capsule = 4,
}

/// An agent's level of detail.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaDetail {
    /// The viewpoints decide.
    Automatic = 0,
    /// The agent is updated in every tick.
    Full = 1,
    /// The agent is updated a few times a second.
    Far = 2,
}

/// What a bone is for.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaBodyPart {
    /// The library finds out.
    Unknown = 0,
    /// A bone that twists in a look far to the side.
    Spine = 1,
    /// A bone that takes a share of the head's turn.
    Neck = 2,
    /// The head.
    Head = 3,
    /// The character's own left eye.
    LeftEye = 4,
    /// The character's own right eye.
    RightEye = 5,
}

/// Why an agent looks where it does.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaReason {
    /// The agent looks at nothing in particular.
    Idle = 0,
    /// The target is the most interesting.
    Highest = 1,
    /// The target is the second most interesting.
    Second = 2,
    /// The target is the third most interesting.
    Third = 3,
    /// The target was picked at random.
    Random = 4,
    /// The target won a race.
    Race = 5,
    /// The agent watches its step.
    Path = 6,
    /// A sudden change has captured the look.
    Capture = 7,
    /// Another agent has prompted the look.
    Social = 8,
    /// The target is that of the agent's action.
    Intent = 9,
    /// An override or a task directs the look.
    Override = 10,
    /// An animation has the head.
    Animation = 11,
    /// Gaze is switched off.
    GazeOff = 12,
}

/// How far a task or an action has got.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaTaskState {
    /// The task waits for its turn.
    Queued = 0,
    /// The task is running.
    Started = 1,
    /// The task has ended successfully.
    Succeeded = 2,
    /// The task could not be done.
    Failed = 3,
    /// The task was cancelled.
    Cancelled = 4,
}

/// What an event reports, and which of its fields are set. A game should skip a kind that it does not know.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaEventKind {
    /// `subject` decided to look at `object` or at nothing, for the reason `why`. `name` is the cue of a social look.
    Look = 0,
    /// The task `task` of `subject`, which is called `name`, has reached `state`. `text` says why it did not succeed.
    Task = 1,
    /// The key `name` of `subject` was sensed, and has `value`.
    Sense = 2,
    /// The mood of `subject` is now `name`, or none.
    Mood = 3,
    /// `subject` found nothing to do for a goal. `text` says what blocks the goals.
    Resolve = 4,
    /// The action `name` of `subject`, whose target is `value`, has reached `state`. `text` says why it did not succeed.
    Action = 5,
    /// `subject` has hit `object` or the ground, at the position `value` and at `speed`.
    Hit = 6,
    /// `subject` began to say `text`.
    Say = 7,
    /// The script of `subject`, or the scene's script, printed `text`.
    Print = 8,
    /// The file `name` was saved. `state` says whether the reload succeeded or failed.
    Reload = 9,
    /// The file `name` was refused, or a script in it failed. `text` has the line and the cause.
    Error = 10,
    /// The file `name` plays, but has a likely mistake. `text` has the line and the cause.
    Warning = 11,
}

/// Which field of a value is set.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaValueKind {
    /// No field is set. A script sees `()`.
    Nothing = 0,
    /// `integer` is 0 or 1.
    Flag = 1,
    /// `integer` is set.
    Integer = 2,
    /// `number` is set.
    Number = 3,
    /// `text` is set.
    Text = 4,
    /// `vector` is set.
    Vector = 5,
    /// `thing` is set.
    Thing = 6,
    /// `items` and `count` are set.
    List = 7,
    /// `items` and `count` are set, and each item has a `key`.
    Map = 8,
}
