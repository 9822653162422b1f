// A game with Unity's axes, and with its own walking, raycasts, skeleton and saves. A designer's script directs its guard.
// The argument is this folder, which is also the designer's project.

#include <stdio.h>

#include "lookalive.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static const float FRAME_SECONDS = 0.02f;
static const LaQuat NO_ROTATION = {0, 0, 0, 1};

static void check(LaStatus status) {
    if (status != LA_STATUS_OK) {
        fprintf(stderr, "%s\n", la_last_error());
        exit(1);
    }
}

// The function that scripts call as `rank()`.
static bool rank(void *user, const LaValue *arguments, size_t count, LaValue *result) {
    (void)arguments, (void)count;
    result->kind = LA_VALUE_KIND_TEXT;
    result->text = user;
    return true;
}

static uint64_t create_skeleton(uint64_t project) {
    const char *names[] = {"Hips", "Spine", "Neck", "Head"}, *morphs[] = {"smile", "blink"};
    const float heights[] = {1, 0.2f, 0.3f, 0.1f};
    LaBone bones[COUNT(names)];
    for (int index = 0; index < (int)COUNT(bones); index++) {
        bones[index] = LA_INIT(LaBone);
        bones[index].name = names[index];
        bones[index].parent = index - 1;
        bones[index].position.y = heights[index];
        bones[index].rotation = NO_ROTATION;
    }
    uint64_t skeleton;
    check(la_skeleton_create(project, bones, COUNT(bones), morphs, COUNT(morphs), 1, &skeleton));
    return skeleton;
}

static uint64_t add_agent(uint64_t stage, const char *name, const char *agent_type) {
    LaThingDesc desc = LA_INIT(LaThingDesc);
    desc.kind = LA_THING_KIND_AGENT;
    desc.name = name;
    desc.agent_type = agent_type;
    uint64_t agent;
    check(la_add(stage, &desc, &agent));
    return agent;
}

static void add_target(uint64_t stage, const char *name, LaVec3 position, float importance) {
    LaThingDesc desc = LA_INIT(LaThingDesc);
    desc.kind = LA_THING_KIND_TARGET;
    desc.name = name;
    desc.position = position;
    desc.importance = importance;
    uint64_t target;
    check(la_add(stage, &desc, &target));
}

// Does one frame of each walk that the engine has handed to the game.
static void walk(uint64_t stage, LaTransform *guard) {
    LaAssignment walks[8] = {LA_INIT(LaAssignment)};
    size_t count;
    check(la_get_assignments(stage, walks, COUNT(walks), &count));
    for (const LaAssignment *job = walks; job < walks + count; job++) {
        guard->position.z += job->speed * FRAME_SECONDS;
        if (job->goal.z - guard->position.z <= job->within) {
            check(la_finish_task(stage, job->agent, job->task, NULL));
        }
    }
}

// The game's physics is a wall along x = 2, which ends at z = 7.
static void cast_rays(uint64_t stage) {
    LaRay rays[64] = {LA_INIT(LaRay)};
    size_t count;
    do {
        check(la_take_rays(stage, rays, COUNT(rays), &count));
        for (LaRay *ray = rays; ray < rays + count; ray++) {
            float share = (2 - ray->from.x) / (ray->to.x - ray->from.x);
            ray->is_blocked = share > 0 && share < 1 && ray->from.z + share * (ray->to.z - ray->from.z) < 7;
        }
        check(la_answer_rays(stage, rays, count));
    } while (count == COUNT(rays));
}

static void print_name(uint64_t stage, uint64_t thing) {
    const char *name = "nothing";
    if (thing != 0) {
        check(la_get_name(stage, thing, &name));
    }
    printf("%s", name);
}

static void print_events(uint64_t stage) {
    LaEvent events[64] = {LA_INIT(LaEvent)};
    size_t count;
    do {
        check(la_take_events(stage, events, COUNT(events), &count));
        for (const LaEvent *event = events; event < events + count; event++) {
            if (event->kind == LA_EVENT_KIND_LOOK) {
                printf("%.2f ", event->time);
                print_name(stage, event->subject);
                printf(" looks at ");
                print_name(stage, event->object);
                printf("\n");
            } else if (event->kind == LA_EVENT_KIND_PRINT || event->kind == LA_EVENT_KIND_ERROR ||
                       event->kind == LA_EVENT_KIND_WARNING) {
                printf("%s\n", event->text);
            }
        }
    } while (count == COUNT(events));
}

static void save_and_load(uint64_t stage) {
    size_t length = 0;
    la_save(stage, NULL, 0, &length);
    uint8_t *save = malloc(length);
    check(la_save(stage, save, length, &length));
    check(la_load(stage, save, length));
    free(save);
}

int main(int argc, char **argv) {
    LaConvention convention = LA_INIT(LaConvention);
    check(la_convention_preset(LA_PRESET_UNITY, &convention));
    uint64_t project, stage;
    check(la_project_open(argc > 1 ? argv[1] : ".", &convention, &project));
    check(la_project_add_task(project, "walk_to"));
    check(la_project_add_function(project, "rank", true, rank, "sergeant"));
    LaOptions options = LA_INIT(LaOptions);
    options.batches_rays = true;
    check(la_stage_create(project, NULL, &options, &stage));
    uint64_t skeleton = create_skeleton(project);
    check(la_destroy(project));

    LaTransform guard = LA_INIT(LaTransform);
    guard.thing = add_agent(stage, "guard", "guard");
    guard.rotation = NO_ROTATION;
    uint64_t player = add_agent(stage, "player", NULL);
    add_target(stage, "lamp", (LaVec3){-2, 1.5f, 4}, 3);
    add_target(stage, "thief", (LaVec3){4, 1.5f, 9}, 9);

    for (int frame = 1; frame <= 600; frame++) {
        walk(stage, &guard);
        check(la_set_transforms(stage, &guard, 1));
        check(la_set_camera(stage, player, (LaVec3){-1, 1.7f, 10}, (LaVec3){1, 0, guard.position.z - 10}));
        check(la_advance(stage, FRAME_SECONDS));
        print_events(stage);
        cast_rays(stage);

        LaGaze gaze = LA_INIT(LaGaze);
        check(la_get_gazes(stage, &guard.thing, 1, &gaze));
        LaQuat pose[] = {NO_ROTATION, NO_ROTATION, NO_ROTATION, NO_ROTATION}; // The game's animation goes here.
        LaBoneRotation bones[3];
        LaMorphWeight morphs[1];
        check(la_skeleton_aim(skeleton, &gaze, pose, COUNT(pose), bones, COUNT(bones), morphs, COUNT(morphs)));
        if (frame % 100 == 0) {
            printf("bone %u has y = %d, morph %u has %d\n", (unsigned)bones[2].bone, (int)(bones[2].rotation.y * 1000),
                   (unsigned)morphs[0].morph, (int)(morphs[0].weight * 1000));
            save_and_load(stage);
        }
    }
    check(la_destroy(skeleton));
    check(la_destroy(stage));
    return 0;
}
