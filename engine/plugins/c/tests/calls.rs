//! The C interface, called as a C program would call it.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use lookalive_c::*;
use lookalive_engine::glam::{Quat, Vec3};

/// A struct as `LA_INIT` makes it.
fn init<T>() -> T {
    let mut value = std::mem::MaybeUninit::<T>::zeroed();
    unsafe {
        value.as_mut_ptr().cast::<u32>().write(size_of::<T>() as u32);
        value.assume_init()
    }
}

fn last_error() -> String {
    unsafe { CStr::from_ptr(la_last_error()) }.to_str().unwrap().into()
}

#[track_caller]
fn ok(status: LaStatus) {
    assert_eq!(status, LaStatus::Ok, "{}", last_error());
}

fn project(preset: LaPreset, script: &str) -> u64 {
    let file = |path: &CStr, text: &str| LaFile {
        path: path.as_ptr(),
        bytes: text.as_ptr(),
        length: text.len(),
        ..init()
    };
    let files = [
        file(
            c"configs/personalities/default.ron",
            "(pick: Ranked(highest: 1), eyes: (wander: 0), head: (sway: 0))",
        ),
        file(c"configs/agent_types/own.ron", r#"(script: "own")"#),
        file(c"scripts/own.rhai", script),
    ];
    let (mut convention, mut project) = (init(), 0);
    unsafe {
        ok(la_convention_preset(preset as u32, &mut convention));
        ok(la_project_from_files(files.as_ptr(), files.len(), &convention, &mut project));
    }
    project
}

fn stage(project: u64) -> u64 {
    let mut stage = 0;
    ok(unsafe { la_stage_create(project, null(), null(), &mut stage) });
    stage
}

fn add(stage: u64, desc: LaThingDesc) -> u64 {
    let mut thing = 0;
    ok(unsafe { la_add(stage, &desc, &mut thing) });
    thing
}

fn target(position: Vec3) -> LaThingDesc {
    LaThingDesc { kind: LaThingKind::Target as u32, position: position.into(), ..init() }
}

fn play(stage: u64, seconds: u32) {
    (0..5 * seconds).for_each(|_| ok(la_advance(stage, 0.2)));
}

fn saved(stage: u64) -> Vec<u8> {
    let (mut bytes, mut count) = (vec![0; 1 << 20], 0);
    ok(unsafe { la_save(stage, bytes.as_mut_ptr(), bytes.len(), &mut count) });
    bytes[..count].into()
}

#[test]
fn in_each_convention_a_target_on_the_left_turns_the_head_to_the_left() {
    for (preset, forward, up, left, metre) in [
        (LaPreset::Gltf, Vec3::Z, Vec3::Y, Vec3::X, 1.0),
        (LaPreset::Unity, Vec3::Z, Vec3::Y, Vec3::NEG_X, 1.0),
        (LaPreset::Unreal, Vec3::X, Vec3::Z, Vec3::NEG_Y, 100.0),
        (LaPreset::Godot, Vec3::NEG_Z, Vec3::Y, Vec3::NEG_X, 1.0),
        (LaPreset::Bevy, Vec3::NEG_Z, Vec3::Y, Vec3::NEG_X, 1.0),
    ] {
        let project = project(preset, "");
        let bone = |name: &CStr, parent, at: Vec3| LaBone {
            name: name.as_ptr(),
            parent,
            position: (at * metre).into(),
            rotation: Quat::IDENTITY.into(),
            ..init()
        };
        let eye = |side: f32| forward * 0.1 + up * 0.1 + left * side;
        let bones = [
            bone(c"root", -1, Vec3::ZERO),
            bone(c"neck", 0, up * 1.4),
            bone(c"head", 1, up * 0.1),
            bone(c"eye_r", 2, eye(-0.03)),
            bone(c"eye_l", 2, eye(0.03)),
        ];
        let (mut skeleton, mut info) = (0, init::<LaSkeletonInfo>());
        ok(unsafe { la_skeleton_create(project, bones.as_ptr(), 5, null(), 0, 1.0, &mut skeleton) });
        ok(unsafe { la_skeleton_get_info(skeleton, &mut info) });
        assert_eq!(
            (info.head, info.left_eye, info.changed_bone_count, (info.eye_height / metre * 100.0).round()),
            (2, 4, 4, 160.0)
        );

        let (stage, feet, body) =
            (stage(project), (forward + left) * 7.0 * metre, Quat::from_axis_angle(up, 2.0));
        let ada = add(
            stage,
            LaThingDesc {
                position: feet.into(),
                rotation: body.into(),
                eye_height: info.eye_height,
                ..init()
            },
        );
        let way = forward * 3.0 + left * 3.0 + up;
        let lamp_at = feet + body * (up * 1.6 + way) * metre;
        let lamp = add(stage, target(lamp_at));
        play(stage, 3);
        let (mut gaze, mut transform) = (init::<LaGaze>(), init::<LaTransform>());
        ok(unsafe { la_get_gazes(stage, &ada, 1, &mut gaze) });
        ok(unsafe { la_get_transforms(stage, &ada, 1, &mut transform) });
        assert!(
            Vec3::from(transform.position).distance(feet) < 1e-3
                && Quat::from(transform.rotation).dot(body).abs() > 0.9999
        );
        assert!(gaze.target == lamp && Vec3::from(gaze.point).distance(lamp_at) < 1e-3 * metre, "{preset:?}");
        let face = Quat::from(gaze.head) * forward;
        assert!(face.dot(left) > 0.4 && face.dot(up) > 0.0, "{preset:?}: {face}");

        let (mut pose, mut turned) = ([Quat::IDENTITY.into(); 5], [LaBoneRotation::default(); 4]);
        ok(unsafe {
            la_skeleton_aim(skeleton, &gaze, pose.as_ptr(), 5, turned.as_mut_ptr(), 4, null_mut(), 0)
        });
        turned.iter().for_each(|it| pose[it.bone as usize] = it.rotation);
        let [_, neck, head, _, eye] = pose.map(Quat::from);
        assert!((neck * head * forward).abs_diff_eq(face, 1e-3), "{preset:?}");
        assert!((neck * head * eye * forward).angle_between(way).to_degrees() < 1.0, "{preset:?}");
    }
}

#[test]
fn bad_input_gives_a_status_and_a_message_and_changes_nothing() {
    use LaStatus::*;
    let project = project(LaPreset::Unity, "");
    let (dead_stage, stage) = (stage(project), stage(project));
    let (ada, lamp, gone) =
        (add(stage, init()), add(stage, target(Vec3::ONE)), add(stage, target(Vec3::ONE)));
    ok(la_destroy(dead_stage));
    ok(la_remove(stage, gone));
    play(stage, 1);
    let before = saved(stage);

    let to = |thing, x: f32| LaTransform {
        thing,
        position: (Vec3::X * x).into(),
        rotation: Quat::IDENTITY.into(),
        ..init()
    };
    let (mut thing, mut count, mut gaze, mut byte) = (77, 0, LaGaze { lid: 7.0, ..init() }, 7);
    let mut ring = LaValue { kind: LaValueKind::List as u32, count: 1, ..init() };
    ring.items = &raw const ring;
    let latin1 = c"caf\xe9".as_ptr();
    let refused = |status: LaStatus, expected: LaStatus, cause: &str| {
        assert_eq!(status, expected, "{cause}");
        assert!(last_error().contains(cause), "{} lacks {cause}", last_error());
        assert!(saved(stage) == before, "{cause}");
    };
    unsafe {
        refused(la_add(stage, null(), &mut thing), BadPointer, "`desc` is null");
        refused(la_add(stage, &init(), null_mut()), BadPointer, "`thing` is null");
        refused(la_set_transforms(stage, null(), 1), BadPointer, "`transforms` is null");
        refused(
            la_get_time(stage, std::ptr::from_mut::<u64>(&mut thing).cast::<u8>().add(1).cast()),
            BadPointer,
            "not aligned",
        );
        refused(la_set_job_system(stage, None, null_mut()), BadPointer, "callback is null");
        refused(la_advance(dead_stage, 0.1), StaleHandle, "not the handle of a stage");
        refused(la_advance(project, 0.1), StaleHandle, "not the handle of a stage");
        refused(la_destroy(0), StaleHandle, "0 is not");
        refused(la_set_importance(stage, 0, 2.0), StaleHandle, "handle of a thing");
        refused(la_set_transforms(stage, [to(ada, 1.0), to(gone, 1.0)].as_ptr(), 2), StaleHandle, "removed");
        refused(la_get_gazes(stage, &gone, 1, &mut gaze), StaleHandle, "removed");
        refused(la_finish_task(stage, ada, 9, null()), StaleHandle, "task 9");
        refused(la_get_gazes(stage, &lamp, 1, &mut gaze), WrongKind, "an agent");
        refused(la_save(stage, &mut byte, 1, &mut count), BufferTooSmall, "needs");
        assert_eq!(count, before.len());
        refused(la_get_near_gazes(stage, null_mut(), 0, &mut count), BufferTooSmall, "needs 1");
        refused(la_add(stage, &LaThingDesc { size: 8, ..init() }, &mut thing), WrongSize, "size 8");
        refused(
            la_set_transforms(stage, [to(ada, 1.0), LaTransform::default()].as_ptr(), 2),
            WrongSize,
            "size 0",
        );
        refused(
            la_take_events(stage, &mut LaEvent { size: 4000, ..init() }, 1, &mut count),
            WrongSize,
            "size 4000",
        );
        refused(
            la_add(stage, &LaThingDesc { name: latin1, ..init() }, &mut thing),
            BadText,
            "`name` is not UTF-8",
        );
        refused(la_emit(stage, latin1, null()), BadText, "not UTF-8");
        refused(la_emit(stage, c"news".as_ptr(), &ring), LimitReached, "deep");
        refused(
            la_add(stage, &LaThingDesc { kind: 9, ..init() }, &mut thing),
            OutOfRange,
            "9 is not a LaThingKind",
        );
        refused(
            la_add(stage, &LaThingDesc { importance: 11.0, ..init() }, &mut thing),
            OutOfRange,
            "importance",
        );
        refused(la_teleport(stage, &to(ada, f32::NAN)), OutOfRange, "NaN");
        refused(la_teleport(stage, &LaTransform { thing: ada, ..init() }), OutOfRange, "no rotation");
        refused(la_advance(stage, -1.0), OutOfRange, "seconds");
        refused(la_set_personality(stage, ada, c"defualt".as_ptr()), UnknownName, "`default`");
        refused(
            la_queue_task(stage, ada, c"idle".as_ptr(), null(), 0, &mut thing),
            Unsuited,
            "idle(seconds)",
        );
        refused(
            la_define_personality(stage, c"odd".as_ptr(), c"(capture: 9)".as_ptr()),
            BadFile,
            "odd.ron:1:11",
        );
        refused(la_load(stage, before.as_ptr(), 99), SaveDamaged, "cut short");
        refused(la_stage_create(project, c"none".as_ptr(), null(), &mut thing), UnknownName, "no scene");
        refused(
            la_stage_create(project, null(), &LaOptions { hz: 1, ..init() }, &mut thing),
            OutOfRange,
            "`hz`",
        );
        refused(la_skeleton_create(project, null(), 0, null(), 0, 1.0, &mut thing), Unsuited, "no head");
    }
    assert_eq!((thing, gaze.lid, byte), (77, 7.0, 7));
}

#[test]
fn a_call_from_inside_a_callback_is_refused() {
    unsafe extern "C" fn meddle(user: *mut c_void, _: *const LaValue, _: usize, _: *mut LaValue) -> bool {
        let (stage, statuses) = unsafe { &mut *user.cast::<(u64, Vec<LaStatus>)>() };
        statuses.extend([la_step(*stage), la_destroy(*stage)]);
        true
    }
    let project = project(LaPreset::Gltf, "meddle();");
    let game = Box::into_raw(Box::new((0, Vec::<LaStatus>::new())));
    unsafe {
        ok(la_project_add_function(project, c"meddle".as_ptr(), false, Some(meddle), game.cast()));
        (*game).0 = stage(project);
        add((*game).0, LaThingDesc { agent_type: c"own".as_ptr(), ..init() });
        play((*game).0, 1);
        assert_eq!(Box::from_raw(game).1, [LaStatus::InCallback; 2]);
    }
}

#[test]
fn events_that_do_not_fit_wait_for_the_next_call() {
    let stage = stage(project(LaPreset::Gltf, r#"for line in ["a", "b\x00c", "d"] { print(line); }"#));
    let ada = add(stage, LaThingDesc { agent_type: c"own".as_ptr(), ..init() });
    ok(la_step(stage));
    let (mut event, mut count, mut lines) = (init::<LaEvent>(), 1, Vec::new());
    while count == 1 {
        ok(unsafe { la_take_events(stage, &mut event, 1, &mut count) });
        if count == 1 && event.kind == LaEventKind::Print && event.subject == ada {
            lines.push(unsafe { CStr::from_ptr(event.text) }.to_str().unwrap().to_owned());
        }
    }
    assert_eq!(lines, ["a", "b\u{2400}c", "d"]);
}

#[test]
fn callbacks_answer_sight_in_the_games_units_and_layers() {
    unsafe extern "C" fn raycast(_: *mut c_void, ray: *const LaRay) -> bool {
        let ray = unsafe { &*ray };
        ray.layer_mask & 4 != 0 && ray.to.x > 250.0
    }
    unsafe extern "C" fn in_box(
        user: *mut c_void,
        view: *const LaViewBox,
        things: *mut u64,
        capacity: usize,
    ) -> usize {
        assert!(unsafe { (*view).centre.x > 100.0 && (*view).centre.x == (*view).half_size });
        // The first buffer is too small for this answer.
        unsafe { std::slice::from_raw_parts_mut(things, capacity) }.fill(if capacity < 200 {
            0
        } else {
            user as u64
        });
        200
    }
    let stage = stage(project(LaPreset::Unreal, ""));
    let ada = add(stage, init());
    let [_near, far] = [200.0, 400.0].map(|x| add(stage, target(Vec3::new(x, x - 400.0, 160.0))));
    let looked_at = || {
        let mut gaze = init::<LaGaze>();
        play(stage, 4);
        ok(unsafe { la_get_gazes(stage, &ada, 1, &mut gaze) });
        gaze.target
    };
    unsafe {
        ok(la_define_personality(
            stage,
            c"own".as_ptr(),
            c"(extends: \"default\", occlusion_layers: [\"glass\"])".as_ptr(),
        ));
        ok(la_set_personality(stage, ada, c"own".as_ptr()));
        ok(la_set_sight(stage, Some(raycast), Some(in_box), None, None, far as *mut c_void));
        assert_eq!(looked_at(), 0);
        ok(la_set_layer_mask(stage, c"glass".as_ptr(), 2));
        assert_eq!(looked_at(), far);
        ok(la_set_sight(stage, None, None, None, None, null_mut()));
        ok(la_get_visibility(stage, ada, far, null(), &mut 0.0));

        let (mut data, mut name) = (0, null::<c_char>());
        ok(la_set_user_data(stage, far, 42));
        ok(la_get_user_data(stage, far, &mut data));
        ok(la_get_name(stage, far, &mut name));
        assert_eq!((data, CStr::from_ptr(name)), (42, c"target#3"));
    }
}

#[test]
fn destroying_a_stage_waits_for_the_call_on_another_thread() {
    static STARTED: std::sync::Barrier = std::sync::Barrier::new(2);
    static HAS_ENDED: std::sync::OnceLock<()> = std::sync::OnceLock::new();
    unsafe extern "C" fn slow(_: *mut c_void, _: *const LaValue, _: usize, _: *mut LaValue) -> bool {
        STARTED.wait();
        std::thread::sleep(std::time::Duration::from_millis(100));
        HAS_ENDED.set(()).is_ok()
    }
    let project = project(LaPreset::Gltf, "slow();");
    ok(unsafe { la_project_add_function(project, c"slow".as_ptr(), false, Some(slow), null_mut()) });
    let stage = stage(project);
    add(stage, LaThingDesc { agent_type: c"own".as_ptr(), ..init() });
    let worker = std::thread::spawn(move || la_step(stage));
    STARTED.wait();
    ok(la_destroy(stage));
    assert!(HAS_ENDED.get().is_some() && worker.join().unwrap() == LaStatus::Ok);
}
