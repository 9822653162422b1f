/* Lookalive makes game characters look at the world as people do. docs/c.md introduces this interface.
 *
 * This file is generated from the library's source. These rules hold for every function:
 *
 * - A call returns a LaStatus. After a failure it has changed nothing, and la_last_error() has the cause.
 * - Projects, stages, skeletons and things are named by integer handles, and 0 names nothing.
 * - A struct that may grow begins with its size. Start from LA_INIT(Type), which sets the size and clears the rest. In
 *   a buffer that the library fills, only the first item's size has to be set.
 * - A pointer must be valid for the count that comes with it. It may be null if the count is 0, or where that is said.
 *   The library keeps no pointer but a callback and its `user`, which must last as long as any stage that uses them.
 * - Text is UTF-8, and ends in a zero byte.
 * - The library owns the texts and values that it gives. Those in events last until the stage's next la_take_events, and
 *   those in assignments until its next la_get_assignments. Any other lasts until the stage next gives a text or a value.
 * - Positions, lengths and rotations are in the project's convention. Times are in seconds.
 * - Any thread with a stack of 1 MB or more may call. Calls on one stage wait for each other.
 * - A callback must return normally, and may call only la_run_job, la_last_error and those of a skeleton that exists.
 */

#ifndef LOOKALIVE_H
#define LOOKALIVE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
#define LA_INIT(Type) ([] { Type value{}; value.size = sizeof(Type); return value; }())
#else
#define LA_INIT(Type) ((Type){.size = sizeof(Type)})
#endif

// The result of a call. After any status but `LA_STATUS_OK`, the call has changed nothing, and `la_last_error` has the cause.
enum LaStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The call succeeded.
  LA_STATUS_OK = 0,
  // A pointer that the call needs is null, or is not aligned for its type.
  LA_STATUS_BAD_POINTER = 1,
  // A handle is 0, was never given out, or names something that has been destroyed or removed.
  LA_STATUS_STALE_HANDLE = 2,
  // A buffer is too small. The call's `count` has been set to the size that is needed.
  LA_STATUS_BUFFER_TOO_SMALL = 3,
  // A struct's `size` is not one that this library knows.
  LA_STATUS_WRONG_SIZE = 4,
  // A text is not UTF-8.
  LA_STATUS_BAD_TEXT = 5,
  // The call was made from inside a callback.
  LA_STATUS_IN_CALLBACK = 6,
  // A number is out of range or NaN, or is not one of its enumeration's values.
  LA_STATUS_OUT_OF_RANGE = 7,
  // A thing is of a kind that lacks what was asked for.
  LA_STATUS_WRONG_KIND = 8,
  // Nothing has a name that was given.
  LA_STATUS_UNKNOWN_NAME = 9,
  // Another thing or file already has the name.
  LA_STATUS_NAME_TAKEN = 10,
  // The call is for an agent that the game moves, and the engine moves this agent.
  LA_STATUS_WRONG_DRIVER = 11,
  // The call would exceed a limit, such as that on things or on tasks.
  LA_STATUS_LIMIT_REACHED = 12,
  // A file or a definition that the call needs cannot be read, or has a mistake.
  LA_STATUS_BAD_FILE = 13,
  // The call does not suit its thing, its task or its skeleton in any other way.
  LA_STATUS_UNSUITED = 14,
  // A saved game is cut short, damaged, or no saved game.
  LA_STATUS_SAVE_DAMAGED = 15,
  // A saved game is from a newer release.
  LA_STATUS_SAVE_NEWER = 16,
  // A saved game belongs to another project.
  LA_STATUS_SAVE_OF_OTHER_PROJECT = 17,
  // The engine has met a fault of its own. The stage or the project can now only be destroyed.
  LA_STATUS_PANIC = 18,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LaStatus LaStatus;
#else
typedef uint32_t LaStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event reports, and which of its fields are set. A game should skip a kind that it does not know.
enum LaEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `subject` decided to look at `object` or at nothing, for the reason `why`. `name` is the cue of a social look.
  LA_EVENT_KIND_LOOK = 0,
  // The task `task` of `subject`, which is called `name`, has reached `state`. `text` says why it did not succeed.
  LA_EVENT_KIND_TASK = 1,
  // The key `name` of `subject` was sensed, and has `value`.
  LA_EVENT_KIND_SENSE = 2,
  // The mood of `subject` is now `name`, or none.
  LA_EVENT_KIND_MOOD = 3,
  // `subject` found nothing to do for a goal. `text` says what blocks the goals.
  LA_EVENT_KIND_RESOLVE = 4,
  // The action `name` of `subject`, whose target is `value`, has reached `state`. `text` says why it did not succeed.
  LA_EVENT_KIND_ACTION = 5,
  // `subject` has hit `object` or the ground, at the position `value` and at `speed`.
  LA_EVENT_KIND_HIT = 6,
  // `subject` began to say `text`.
  LA_EVENT_KIND_SAY = 7,
  // The script of `subject`, or the scene's script, printed `text`.
  LA_EVENT_KIND_PRINT = 8,
  // The file `name` was saved. `state` says whether the reload succeeded or failed.
  LA_EVENT_KIND_RELOAD = 9,
  // The file `name` was refused, or a script in it failed. `text` has the line and the cause.
  LA_EVENT_KIND_ERROR = 10,
  // The file `name` plays, but has a likely mistake. `text` has the line and the cause.
  LA_EVENT_KIND_WARNING = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LaEventKind LaEventKind;
#else
typedef uint32_t LaEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why an agent looks where it does.
enum LaReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The agent looks at nothing in particular.
  LA_REASON_IDLE = 0,
  // The target is the most interesting.
  LA_REASON_HIGHEST = 1,
  // The target is the second most interesting.
  LA_REASON_SECOND = 2,
  // The target is the third most interesting.
  LA_REASON_THIRD = 3,
  // The target was picked at random.
  LA_REASON_RANDOM = 4,
  // The target won a race.
  LA_REASON_RACE = 5,
  // The agent watches its step.
  LA_REASON_PATH = 6,
  // A sudden change has captured the look.
  LA_REASON_CAPTURE = 7,
  // Another agent has prompted the look.
  LA_REASON_SOCIAL = 8,
  // The target is that of the agent's action.
  LA_REASON_INTENT = 9,
  // An override or a task directs the look.
  LA_REASON_OVERRIDE = 10,
  // An animation has the head.
  LA_REASON_ANIMATION = 11,
  // Gaze is switched off.
  LA_REASON_GAZE_OFF = 12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LaReason LaReason;
#else
typedef uint32_t LaReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How far a task or an action has got.
enum LaTaskState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The task waits for its turn.
  LA_TASK_STATE_QUEUED = 0,
  // The task is running.
  LA_TASK_STATE_STARTED = 1,
  // The task has ended successfully.
  LA_TASK_STATE_SUCCEEDED = 2,
  // The task could not be done.
  LA_TASK_STATE_FAILED = 3,
  // The task was cancelled.
  LA_TASK_STATE_CANCELLED = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LaTaskState LaTaskState;
#else
typedef uint32_t LaTaskState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The conventions that `la_convention_preset` knows.
enum LaPreset
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The engine's own and glTF's: right-handed, Y up, +Z forward, metres.
  LA_PRESET_GLTF = 0,
  // Left-handed, Y up, +Z forward, metres.
  LA_PRESET_UNITY = 1,
  // Left-handed, Z up, +X forward, centimetres.
  LA_PRESET_UNREAL = 2,
  // Right-handed, Y up, -Z forward, metres.
  LA_PRESET_GODOT = 3,
  // The same as Godot's.
  LA_PRESET_BEVY = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LaPreset LaPreset;
#else
typedef uint32_t LaPreset;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of thing that a game can add.
enum LaThingKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A character that looks.
  LA_THING_KIND_AGENT = 0,
  // Something to look at.
  LA_THING_KIND_TARGET = 1,
  // Something that blocks sight, for a game that casts no rays itself.
  LA_THING_KIND_OBSTACLE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LaThingKind LaThingKind;
#else
typedef uint32_t LaThingKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The shape of a target or an obstacle.
enum LaShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The shape that a scene gives a thing of this kind.
  LA_SHAPE_DEFAULT = 0,
  // A sphere with a radius.
  LA_SHAPE_BALL = 1,
  // A box with a size.
  LA_SHAPE_BOX = 2,
  // An upright cylinder with a radius and a height.
  LA_SHAPE_CYLINDER = 3,
  // An upright capsule with a radius, and a height from tip to tip.
  LA_SHAPE_CAPSULE = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LaShape LaShape;
#else
typedef uint32_t LaShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An agent's level of detail.
enum LaDetail
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The viewpoints decide.
  LA_DETAIL_AUTOMATIC = 0,
  // The agent is updated in every tick.
  LA_DETAIL_FULL = 1,
  // The agent is updated a few times a second.
  LA_DETAIL_FAR = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LaDetail LaDetail;
#else
typedef uint32_t LaDetail;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a bone is for.
enum LaBodyPart
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The library finds out.
  LA_BODY_PART_UNKNOWN = 0,
  // A bone that twists in a look far to the side.
  LA_BODY_PART_SPINE = 1,
  // A bone that takes a share of the head's turn.
  LA_BODY_PART_NECK = 2,
  // The head.
  LA_BODY_PART_HEAD = 3,
  // The character's own left eye.
  LA_BODY_PART_LEFT_EYE = 4,
  // The character's own right eye.
  LA_BODY_PART_RIGHT_EYE = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LaBodyPart LaBodyPart;
#else
typedef uint32_t LaBodyPart;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which field of a value is set.
enum LaValueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No field is set. A script sees `()`.
  LA_VALUE_KIND_NOTHING = 0,
  // `integer` is 0 or 1.
  LA_VALUE_KIND_FLAG = 1,
  // `integer` is set.
  LA_VALUE_KIND_INTEGER = 2,
  // `number` is set.
  LA_VALUE_KIND_NUMBER = 3,
  // `text` is set.
  LA_VALUE_KIND_TEXT = 4,
  // `vector` is set.
  LA_VALUE_KIND_VECTOR = 5,
  // `thing` is set.
  LA_VALUE_KIND_THING = 6,
  // `items` and `count` are set.
  LA_VALUE_KIND_LIST = 7,
  // `items` and `count` are set, and each item has a `key`.
  LA_VALUE_KIND_MAP = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LaValueKind LaValueKind;
#else
typedef uint32_t LaValueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A position, a direction or a size, in the game's own axes and units. This struct never grows.
typedef struct LaVec3 {
  float x;
  float y;
  float z;
} LaVec3;

// A game's axes and units. Every position, length and rotation that crosses the interface is converted.
typedef struct LaConvention {
  // `sizeof(LaConvention)`.
  uint32_t size;
  // Whether the axes are left-handed.
  bool is_left_handed;
  // Whether Z points up. If not, Y does.
  bool is_z_up;
  // The level unit vector that a thing with no rotation faces.
  struct LaVec3 forward;
  // The metres in one of the game's units of length.
  float metres_per_unit;
} LaConvention;

// A value as scripts have them. A vector is converted as a position is. A number is not converted, so a length or a
// speed in a value is in metres.
typedef struct LaValue {
  // `sizeof(LaValue)`.
  uint32_t size;
  // A `LaValueKind`, which says which field is set.
  uint32_t kind;
  // A whole number, or a flag.
  int64_t integer;
  // A number.
  double number;
  // A text.
  const char *text;
  // A vector.
  struct LaVec3 vector;
  // A thing's handle.
  uint64_t thing;
  // The items of a list or a map.
  const struct LaValue *items;
  // The number of `items`.
  size_t count;
  // The key of an item in a map.
  const char *key;
} LaValue;

// Something that happened during play. `LaEventKind` says which fields are set. The others are zero or null.
typedef struct LaEvent {
  // `sizeof(LaEvent)`.
  uint32_t size;
  // What happened.
  LaEventKind kind;
  // The simulated seconds since the start of play.
  double time;
  // The handle of the thing that acted, or 0.
  uint64_t subject;
  // The handle of the thing that the event is about, or 0.
  uint64_t object;
  // A task's id.
  uint64_t task;
  // The reason for a look.
  LaReason why;
  // The state of a task, an action or a reload.
  LaTaskState state;
  // The name of a task, a key, a mood, an action, a cue or a file, or null.
  const char *name;
  // A text, or null.
  const char *text;
  // A value, or null.
  const struct LaValue *value;
  // The speed of a hit.
  float speed;
} LaEvent;

// A rotation, as a quaternion in the game's own axes. This struct never grows.
typedef struct LaQuat {
  float x;
  float y;
  float z;
  float w;
} LaQuat;

// All that a game needs to make its own character look. Each rotation is the identity for a look straight ahead.
// `la_skeleton_aim` turns a gaze into the rotations of bones.
typedef struct LaGaze {
  // `sizeof(LaGaze)`.
  uint32_t size;
  // A `LaReason`.
  uint32_t why;
  // The agent's handle.
  uint64_t agent;
  // The handle of the thing that the agent looks at, or 0.
  uint64_t target;
  // Whether `point` is set.
  bool has_point;
  // The middle of what the agent looks at, in world space.
  struct LaVec3 point;
  // The point at which the eyes converge now, in world space.
  struct LaVec3 fixation;
  // The rotation of the chest, relative to the body.
  struct LaQuat torso;
  // The rotation of the head, relative to the body. It includes the torso's rotation.
  struct LaQuat head;
  // The rotation of the left eye, relative to the head.
  struct LaQuat left_eye;
  // The rotation of the right eye, relative to the head.
  struct LaQuat right_eye;
  // How far the eyelids are closed, from 0 to 1.
  float lid;
  // How far the mouth is open, from 0 to 1.
  float mouth;
  // How much the rotations count against the game's own animation, from 0 to 1.
  float weight;
  // The share of `weight` that the eyes take.
  float eyes_weight;
  // The share of `weight` that the neck and the head take.
  float head_weight;
  // The share of `weight` that the spine takes.
  float torso_weight;
} LaGaze;

// A file that the game has read itself.
typedef struct LaFile {
  // `sizeof(LaFile)`.
  uint32_t size;
  // The path from the project's folder, such as `configs/personalities/shy.ron`.
  const char *path;
  // The file's bytes. In a reload, null says that the file has been deleted.
  const uint8_t *bytes;
  // The number of `bytes`.
  size_t length;
} LaFile;

// Returns the bytes of a level, a character or a model, and sets `length`, or returns null if the game has no such file.
// The library copies the bytes as soon as the callback has returned.
typedef const uint8_t *(*LaAssetSource)(void *user, const char *path, size_t *length);

// A sensor, a function or a query of the game's. It sets `result`, and returns false if it has failed, with the cause as
// a text in `result`. The library copies what `result` points to as soon as the callback has returned.
typedef bool (*LaFunction)(void *user, const struct LaValue *arguments, size_t count, struct LaValue *result);

// Returns the points of interest that an agent has in a target. It is called on any of a stage's threads.
typedef float (*LaScoreTerm)(void *user, uint64_t agent, uint64_t target);

// A raycast that the engine wants, in world space. The viewer and the target themselves must not block the ray.
typedef struct LaRay {
  // `sizeof(LaRay)`.
  uint32_t size;
  // The game's collision layers that block this viewer's sight. See `la_set_layer_mask`.
  uint32_t layer_mask;
  // The number by which the library knows the ray.
  uint64_t id;
  // The handle of the agent that is looking.
  uint64_t viewer;
  // The handle of the thing that the viewer tries to see. For a bare point, this is the viewer's own.
  uint64_t target;
  // The position of the viewer's eyes.
  struct LaVec3 from;
  // The point at which the ray meets the target.
  struct LaVec3 to;
  // The game's answer, for `la_answer_rays`.
  bool is_blocked;
} LaRay;

// Returns whether anything blocks a ray.
typedef bool (*LaRaycast)(void *user, const struct LaRay *ray);

// The cube in which an agent finds targets.
typedef struct LaViewBox {
  // `sizeof(LaViewBox)`.
  uint32_t size;
  // The cube's centre.
  struct LaVec3 centre;
  // The cube's rotation.
  struct LaQuat rotation;
  // Half the length of the cube's edge.
  float half_size;
} LaViewBox;

// Returns the number of things that overlap a box, and writes as many of their handles as fit.
typedef size_t (*LaBoxQuery)(void *user, const struct LaViewBox *view, uint64_t *things, size_t capacity);

// Moves a point that is roughly on the floor up or down onto the floor. Returns false if there is no floor.
typedef bool (*LaFloorQuery)(void *user, struct LaVec3 *point);

// Returns the light at a point, from 0 to 1, or NaN to leave the light to the scene's zones.
typedef float (*LaLightQuery)(void *user, const struct LaVec3 *point);

// One bone in its rest pose, relative to its parent.
typedef struct LaBone {
  // `sizeof(LaBone)`.
  uint32_t size;
  // The index of the bone's parent, or -1. Bones may come in any order.
  int32_t parent;
  // The bone's name, as the artist gave it.
  const char *name;
  // The bone's position.
  struct LaVec3 position;
  // The bone's rotation.
  struct LaQuat rotation;
  // The bone's scale, which must be positive in each bone that carries the head or an eye. All zeros stand for 1.
  struct LaVec3 scale;
  // A `LaBodyPart`, where the game knows what the bone is for.
  uint32_t part;
} LaBone;

// What was found in a skeleton.
typedef struct LaSkeletonInfo {
  // `sizeof(LaSkeletonInfo)`.
  uint32_t size;
  // The index of the head's bone.
  int32_t head;
  // The index of the left eye's bone, or -1.
  int32_t left_eye;
  // The index of the right eye's bone, or -1.
  int32_t right_eye;
  // The height of the eyes above the feet.
  float eye_height;
  // The indices of the only bones whose rotations `la_skeleton_aim` reads. The array lasts as long as the skeleton.
  const uint32_t *read_bones;
  // The number of `read_bones`.
  size_t read_bone_count;
  // The number of bones that `la_skeleton_aim` changes.
  size_t changed_bone_count;
  // The number of morphs that `la_skeleton_aim` changes.
  size_t changed_morph_count;
} LaSkeletonInfo;

// A bone's new rotation, relative to its parent. This struct never grows.
typedef struct LaBoneRotation {
  // The bone's index.
  uint32_t bone;
  // The bone's rotation.
  struct LaQuat rotation;
} LaBoneRotation;

// A morph's new weight. This struct never grows.
typedef struct LaMorphWeight {
  // The morph's index.
  uint32_t morph;
  // The weight, from 0 to 1. Where the game's animation moves the same morph, use the greater weight.
  float weight;
} LaMorphWeight;

// The settings that are fixed for a stage's life.
typedef struct LaOptions {
  // `sizeof(LaOptions)`.
  uint32_t size;
  // The ticks a second, from 10 to 1000. 0 stands for 60.
  uint32_t hz;
  // The number of threads that share the work, with the calling thread. 0 stands for 1.
  uint32_t threads;
  // Whether `seed` replaces the scene's seed.
  bool has_seed;
  // Whether the game's physics answers sight queries through `la_take_rays`.
  bool batches_rays;
  // Whether each choice keeps its candidates, for `la_inspect`.
  bool explain;
  // Whether each run of a sensor is an event.
  bool reports_senses;
  // Whether looks are left out of the events.
  bool omits_looks;
  // Whether the starts and ends of tasks are left out of the events.
  bool omits_tasks;
  // The seed, if `has_seed` is set.
  uint64_t seed;
} LaOptions;

// Calls `la_run_job(job)` once on each of the threads that are to help, and returns when all those calls have returned.
// Any number of calls gives the same result, even none. The stage is locked meanwhile, so never wait for a thread that
// may itself be waiting to call the stage. A task that this thread takes on while it waits counts as inside a callback.
typedef void (*LaJobSystem)(void *user, const void *job);

// A task that the game should be carrying out now.
typedef struct LaAssignment {
  // `sizeof(LaAssignment)`.
  uint32_t size;
  // Whether `goal` is set.
  bool has_goal;
  // The handle of the agent that is to do the task.
  uint64_t agent;
  // The task's id.
  uint64_t task;
  // The task's name, such as `walk_to`.
  const char *name;
  // The layer on which the task is queued, such as `base` or `head`.
  const char *layer;
  // The task's arguments.
  const struct LaValue *arguments;
  // The number of `arguments`.
  size_t argument_count;
  // Where the task leads now.
  struct LaVec3 goal;
  // The distance from the goal at which a walk is over.
  float within;
  // The speed that is asked for, or 0: the game's units a second for a walk, degrees a second for a turn, and a
  // multiple for a clip.
  float speed;
} LaAssignment;

// A thing to be added. A field that is zero or null keeps its default. A field that the thing's kind lacks is refused.
typedef struct LaThingDesc {
  // `sizeof(LaThingDesc)`.
  uint32_t size;
  // A `LaThingKind`.
  uint32_t kind;
  // The name by which scripts find the thing, which no other thing may have. If null, the stage makes one up.
  const char *name;
  // The position of an agent's feet, or of any other thing's centre.
  struct LaVec3 position;
  // The thing's rotation.
  struct LaQuat rotation;
  // The file in `configs/agent_types/` that gives an agent its personality, script, sensors and all else.
  const char *agent_type;
  // An agent's personality.
  const char *personality;
  // The layer, which is matched against personalities' `see_layers` and `occlusion_layers`.
  const char *layer;
  // The tags, which `likes`, sensors and scripts use.
  const char *const *tags;
  // The number of `tags`.
  size_t tag_count;
  // The importance, from 1 to 10.
  float importance;
  // The height of an agent's eyes above its feet.
  float eye_height;
  // A `LaShape`, for a target or an obstacle.
  uint32_t shape;
  // The radius of a round shape, or the distance that an agent keeps from walls when the engine walks it.
  float radius;
  // The height of a cylinder or a capsule.
  float height;
  // The full size of a box.
  struct LaVec3 box_size;
  // Whether the engine walks an agent over the scene's ground. If not, the game moves the agent.
  bool is_walked_by_engine;
  // Whether agents can pick a target up.
  bool is_item;
  // Whether a target falls and bounces.
  bool is_dynamic;
} LaThingDesc;

// Where a thing is, in world space.
typedef struct LaTransform {
  // `sizeof(LaTransform)`.
  uint32_t size;
  // The thing's handle.
  uint64_t thing;
  // The position of an agent's feet, or of any other thing's centre.
  struct LaVec3 position;
  // The thing's rotation.
  struct LaQuat rotation;
} LaTransform;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Gives the convention of a well-known engine. `preset` is a `LaPreset`.
LaStatus la_convention_preset(uint32_t preset, struct LaConvention *convention);

// Takes up to `capacity` events, oldest first. If `count` equals `capacity`, call again for the rest. A game that takes the
// events at least once in each simulated second misses none.
LaStatus la_take_events(uint64_t stage, struct LaEvent *events, size_t capacity, size_t *count);

// Gives the number of events that have been dropped so far because nobody took them.
LaStatus la_get_dropped_events(uint64_t stage, uint64_t *count);

// Sends an event to every script, as a script's `emit` does. `data` may be null.
LaStatus la_emit(uint64_t stage, const char *name, const struct LaValue *data);

// Gives the gaze of each of `count` agents.
LaStatus la_get_gazes(uint64_t stage, const uint64_t *agents, size_t count, struct LaGaze *gazes);

// Gives the gaze of each agent in full detail, and the number of such agents.
LaStatus la_get_near_gazes(uint64_t stage, struct LaGaze *gazes, size_t capacity, size_t *count);

// Gives a map from the name of each expression that an agent's face shows to its weight, from 0 to 1.
LaStatus la_get_expressions(uint64_t stage, uint64_t agent, struct LaValue *expressions);

// Fades how much gaze turns an agent's eyes, head and torso, each from 0 to 1. With 0 seconds, the curves of a clip can
// set the weights in each frame.
LaStatus la_set_gaze_weights(uint64_t stage, uint64_t agent, float eyes, float head, float torso, float seconds);

// Makes an agent look at a thing, or at a point if `thing` is 0. If `point` is null too, the override ends.
LaStatus la_set_gaze_override(uint64_t stage, uint64_t agent, uint64_t thing, const struct LaVec3 *point);

// Switches an agent's automatic gaze on or off.
LaStatus la_set_gaze_active(uint64_t stage, uint64_t agent, bool is_active);

// Sets whether the game's own animation controls an agent's head. The gaze's `weight` then fades out.
LaStatus la_claim_head(uint64_t stage, uint64_t agent, bool is_claimed);

// Gives an agent another personality. The agent keeps its memory and its look.
LaStatus la_set_personality(uint64_t stage, uint64_t agent, const char *name);

// Adds `bonus` to an agent's interest in a target for `seconds`.
LaStatus la_attend(uint64_t stage, uint64_t agent, uint64_t target, float bonus, float seconds);

// Makes an agent join `partner`'s conversation, or begin one. With a `partner` of 0, the agent leaves its conversation.
LaStatus la_talk_with(uint64_t stage, uint64_t agent, uint64_t partner);

// Sets whether an agent is speaking, for a voice that is not a `say` task.
LaStatus la_set_speaking(uint64_t stage, uint64_t agent, bool is_speaking);

// Destroys a project, a stage or a skeleton. Stages and skeletons outlive the project that they were made from.
// The call waits for any call that another thread is making on the object, and no callback comes from the object afterwards.
LaStatus la_destroy(uint64_t handle);

// Gives how well an agent sees a thing, or a point if `thing` is 0, from 0 to 1. The agent sees the place if the value is
// above 0.
LaStatus la_get_visibility(uint64_t stage, uint64_t agent, uint64_t thing, const struct LaVec3 *point, float *visibility);

// Gives the position at which an agent last saw a target, as a vector, or no value.
LaStatus la_get_last_seen(uint64_t stage, uint64_t agent, uint64_t target, struct LaValue *position);

// Gives the value of one of an agent's keys, which is sensed now if its timer allows.
LaStatus la_sense(uint64_t stage, uint64_t agent, const char *key, struct LaValue *value);

// Makes a sound at a thing, or at a point if `thing` is 0. Every agent within `radius` hears the sound.
LaStatus la_sound(uint64_t stage, uint64_t thing, const struct LaVec3 *point, float radius, const char *tag);

// Opens the nearest folder at or above `path` that holds `configs/`. A null `convention` is the engine's own.
LaStatus la_project_open(const char *path, const struct LaConvention *convention, uint64_t *project);

// Creates a project from files that are packed into the game, and copies the files. A project with no files has the
// default personality. A null `convention` is the engine's own.
LaStatus la_project_from_files(const struct LaFile *files,
                               size_t count,
                               const struct LaConvention *convention,
                               uint64_t *project);

// Has the game's asset system supply the levels, characters and models that the project's files name.
LaStatus la_project_set_asset_source(uint64_t project, LaAssetSource source, void *user);

// Has the game carry out every task of this name, through `la_get_assignments`. A new name becomes a task for scripts
// and sequences. The name of one of the engine's tasks, such as `walk_to`, takes that task over.
LaStatus la_project_add_task(uint64_t project, const char *name);

// Adds a sensor, which files name as `HostValue("name")` or `HostTarget("name")`. Its one argument is the agent, and a
// global key's sensor gets none. A sensor that fails leaves its key with no value.
LaStatus la_project_add_sensor(uint64_t project, const char *name, LaFunction sensor, void *user);

// Adds a function for scripts. In `me.name(1)` the agent is the first argument. A function that fails stops the script.
// Set `is_query` if the function changes nothing, so that sensors' scripts may call it too.
LaStatus la_project_add_function(uint64_t project, const char *name, bool is_query, LaFunction function, void *user);

// Sets the game's own score term, which a personality weighs with `interest.game`.
LaStatus la_project_set_score_term(uint64_t project, LaScoreTerm term, void *user);

// Gives up to `capacity` of the raycasts that the engine wants now, in a stage with the option `batches_rays`. If `count`
// equals `capacity`, call again for the rest.
//
// Cast the rays when the game's physics allows, in this frame or a later one. A line of sight counts as blocked until
// its first answer, and is then cast again shortly before it is next needed.
LaStatus la_take_rays(uint64_t stage, struct LaRay *rays, size_t capacity, size_t *count);

// Hands back rays whose `is_blocked` the game has set. An answer that is no longer wanted is ignored.
LaStatus la_answer_rays(uint64_t stage, const struct LaRay *rays, size_t count);

// Says which of the game's collision layers a name in a personality's `occlusion_layers` stands for. A name with no mask
// stands for all of them.
LaStatus la_set_layer_mask(uint64_t stage, const char *layer, uint32_t mask);

// Has callbacks answer each sight query at once, for a game whose physics can be asked at any time. The callbacks are
// called on any of the stage's threads. A null `raycast` ends this, and each of the other queries may be null.
LaStatus la_set_sight(uint64_t stage,
                      LaRaycast raycast,
                      LaBoxQuery box_query,
                      LaFloorQuery floor,
                      LaLightQuery light,
                      void *user);

// Creates a skeleton, in the project's convention, from a game's bones and the names of its morphs, mesh after mesh. The
// head, the neck, the spine, the eyes and the morphs that blink are found by their names and their shape. One skeleton
// serves every character with that rig.
//
// `eye_gain` is the share of their turn that the eyes' bones show: 1, or less for large or painted eyes.
LaStatus la_skeleton_create(uint64_t project,
                            const struct LaBone *bones,
                            size_t bone_count,
                            const char *const *morphs,
                            size_t morph_count,
                            float eye_gain,
                            uint64_t *skeleton);

// Gives what was found in a skeleton.
LaStatus la_skeleton_get_info(uint64_t skeleton, struct LaSkeletonInfo *info);

// Gives the bone rotations and the morph weights that a gaze changes in a pose from the game's animation. `pose` has a
// rotation for each bone, relative to its parent, of which only the `read_bones` need be up to date. The buffers must hold
// the numbers that `la_skeleton_get_info` gives. Any thread may call this at any time, even in a callback.
LaStatus la_skeleton_aim(uint64_t skeleton,
                         const struct LaGaze *gaze,
                         const struct LaQuat *pose,
                         size_t pose_count,
                         struct LaBoneRotation *bones,
                         size_t bone_capacity,
                         struct LaMorphWeight *morphs,
                         size_t morph_capacity);

// Sets up one of a project's scenes. With a null `scene` the stage is empty, and the game adds every thing. `options` may
// be null. The stage takes a copy of the project, so add the game's tasks, sensors and functions first.
//
// A mistake in a file is no failure of this call. The mistake arrives as an event, and `la_get_problems` lists it.
LaStatus la_stage_create(uint64_t project, const char *scene, const struct LaOptions *options, uint64_t *stage);

// Plays the ticks that fall in a frame of this many seconds. What is read afterwards is interpolated between the last
// two ticks. Of a frame that is longer than a quarter of a second, only the last quarter is played.
LaStatus la_advance(uint64_t stage, float seconds);

// Plays exactly one tick, for a game with a fixed time step of its own. Nothing is interpolated or late.
LaStatus la_step(uint64_t stage);

// Gives the simulated seconds so far.
LaStatus la_get_time(uint64_t stage, double *seconds);

// Reloads saved files from now on, if the project was opened from a folder.
LaStatus la_watch(uint64_t stage);

// Reloads files that the game has read itself. A broken file keeps its last good version, and is reported as an event.
LaStatus la_reload(uint64_t stage, const struct LaFile *files, size_t count);

// Defines a personality from the RON that its file would hold. A saved game holds the definition.
LaStatus la_define_personality(uint64_t stage, const char *name, const char *ron);

// Writes a saved game into `bytes`, and its length into `count`. Asking for the length with a `capacity` of 0 takes as long
// as saving does, so keep a buffer from save to save.
LaStatus la_save(uint64_t stage, uint8_t *bytes, size_t capacity, size_t *count);

// Replaces all that is in play with a saved game. The handles of things and the ids of tasks that the game kept with the
// save are valid again. Events that were not taken are dropped, and so is user data.
LaStatus la_load(uint64_t stage, const uint8_t *bytes, size_t count);

// Has the game's job system share the work on agents, in place of the stage's own threads.
LaStatus la_set_job_system(uint64_t stage, LaJobSystem job_system, void *user);

// Does a share of the job that a `LaJobSystem` was given. The job is valid until that callback returns.
void la_run_job(const void *job);

// Returns the cause of the latest failure on this thread, or an empty text. The text is valid until the next failure on
// this thread.
const char *la_last_error(void);

// Queues the task that a script's call of this name would, such as `look_at` with a thing and a number of seconds, and
// gives the task's id. A place is a thing, a thing's name or a vector. Events say when the task starts and ends.
LaStatus la_queue_task(uint64_t stage,
                       uint64_t performer,
                       const char *name,
                       const struct LaValue *arguments,
                       size_t count,
                       uint64_t *task);

// Applies a modifier to a task that has not started, as a script's call of this name would: `layer` with a text,
// `interrupt` with null, or `priority`, `timeout`, `speed`, `within` or `head` with a number.
LaStatus la_modify_task(uint64_t stage,
                        uint64_t performer,
                        uint64_t task,
                        const char *modifier,
                        const struct LaValue *value);

// Makes a task that has not started wait until another unfinished task has ended. With `must_succeed`, the task fails
// unless the other has succeeded.
LaStatus la_wait_for_task(uint64_t stage,
                          uint64_t performer,
                          uint64_t task,
                          uint64_t other_performer,
                          uint64_t other_task,
                          bool must_succeed);

// Cancels one of a thing's tasks, or all of them if `task` is 0.
LaStatus la_cancel_task(uint64_t stage, uint64_t performer, uint64_t task);

// Gives the tasks that the game should be carrying out now, and their number. A task is listed from its start until
// `la_finish_task`. If a task leaves the list sooner, the game should stop carrying it out.
LaStatus la_get_assignments(uint64_t stage, struct LaAssignment *assignments, size_t capacity, size_t *count);

// Reports that an assignment is done. `failure` is null, or says why the task could not be done.
LaStatus la_finish_task(uint64_t stage, uint64_t agent, uint64_t task, const char *failure);

// Adds a thing, and gives its handle. Once the thing is removed, the handle never names another thing.
LaStatus la_add(uint64_t stage, const struct LaThingDesc *desc, uint64_t *thing);

// Removes a thing, and cancels its tasks.
LaStatus la_remove(uint64_t stage, uint64_t thing);

// Gives the handle of the thing with this name.
LaStatus la_find(uint64_t stage, const char *name, uint64_t *thing);

// Gives a thing's name.
LaStatus la_get_name(uint64_t stage, uint64_t thing, const char **name);

// Sets an agent's or a target's importance, from 1 to 10. A rise may capture the gaze of agents that see the thing.
LaStatus la_set_importance(uint64_t stage, uint64_t thing, float importance);

// Sets whether agents notice a thing.
LaStatus la_set_lookable(uint64_t stage, uint64_t thing, bool is_lookable);

// Replaces an agent's or a target's tags.
LaStatus la_set_tags(uint64_t stage, uint64_t thing, const char *const *tags, size_t count);

// Replaces an agent's or a target's `data`, which must be a map.
LaStatus la_set_data(uint64_t stage, uint64_t thing, const struct LaValue *data);

// Gives an agent's or a target's `data`, as a map.
LaStatus la_get_data(uint64_t stage, uint64_t thing, struct LaValue *data);

// Keeps a number of the game's own with a thing, such as an id or a pointer. A saved game does not hold the number.
LaStatus la_set_user_data(uint64_t stage, uint64_t thing, uint64_t data);

// Gives the number that `la_set_user_data` has kept with a thing, or 0.
LaStatus la_get_user_data(uint64_t stage, uint64_t thing, uint64_t *data);

// Gives the current problems, as a list of maps with `file`, `line`, `column`, `message`, and `text`, which shows the line.
LaStatus la_get_problems(uint64_t stage, struct LaValue *problems);

// Gives an agent's inner state as a map, and changes nothing. The map has:
//
// - `candidates`, of the latest choice, each with `name`, `interest` and `terms`, if the option `explain` is set;
// - `tasks`, each with `id`, `call`, `state` and `waits_for`;
// - `scripts`, each with `file`, `line` and `status`;
// - `keys`, a map of their values;
// - `goals` and `actions`, each with `name`, `is_current` and `conditions`.
LaStatus la_inspect(uint64_t stage, uint64_t agent, struct LaValue *insight);

// Gives whether an agent could pick a target now, as a text: `visible`, or else `not_lookable`, `on_other_layer`,
// `too_dark`, `outside_box`, `crowded_out`, `hidden`, `aside`, `out_of_reach` or `disliked`.
LaStatus la_appraise(uint64_t stage, uint64_t agent, uint64_t target, struct LaValue *verdict);

// Gives a personality's fields, as a list of maps with `field`, `help`, `value` and `default`. The last two are RON. A field
// that is a number has a `range` too, which is a list of the lowest and the highest value.
LaStatus la_get_settings(uint64_t stage,
                         const char *personality,
                         struct LaValue *settings);

// Tries a value, written as RON, in one field of a personality, such as `head.speed`. A null `value` restores the file's.
LaStatus la_tune(uint64_t stage, const char *personality, const char *field, const char *value);

// Writes a personality's tuned values into its file, and keeps the file's comments and layout.
LaStatus la_save_tuning(uint64_t stage, const char *personality);

// Sets where things are at the end of the next frame. The frame's ticks move each thing there evenly, and that motion
// draws the eye.
LaStatus la_set_transforms(uint64_t stage, const struct LaTransform *transforms, size_t count);

// Puts a thing somewhere at once, with all that rides on it. No agent takes the jump for motion.
LaStatus la_teleport(uint64_t stage, const struct LaTransform *transform);

// Gives the transform of each of `count` things, such as those that the engine moves.
LaStatus la_get_transforms(uint64_t stage, const uint64_t *things, size_t count, struct LaTransform *transforms);

// Makes a thing ride on a parent, so that a passenger is not taken for a walker. A `parent` of 0 ends the ride. `joint` is
// null, or puts the thing on an agent's `head`, `left_hand`, `right_hand`, `left_foot` or `right_foot`.
LaStatus la_set_parent(uint64_t stage, uint64_t thing, uint64_t parent, const char *joint);

// Sets the position of an agent's eyes in world space, as when the agent crouches or leans. Call this after
// `la_set_transforms`. The eyes keep that place on the body until the next call.
LaStatus la_set_eyes(uint64_t stage, uint64_t agent, struct LaVec3 eyes);

// Sets the corners through which an agent is about to walk, so that its head leads into turns.
LaStatus la_set_route(uint64_t stage, uint64_t agent, const struct LaVec3 *corners, size_t count);

// Puts an agent's eyes at the player's camera, and has the agent look where the camera points. Call this in each frame.
// Other agents then look at the camera, notice its look and follow it.
LaStatus la_set_camera(uint64_t stage, uint64_t agent, struct LaVec3 position, struct LaVec3 direction);

// Gives less detail to the agents that are further than `radius` from all of these points. With no points, every agent
// has full detail.
LaStatus la_set_viewpoints(uint64_t stage, const struct LaVec3 *points, size_t count, float radius);

// Fixes one agent's level of detail, or leaves it to the viewpoints. `detail` is a `LaDetail`.
LaStatus la_set_detail(uint64_t stage, uint64_t agent, uint32_t detail);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LOOKALIVE_H */
