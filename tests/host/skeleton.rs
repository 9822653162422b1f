//! A game hands in its own pose, and gets it back aimed.

use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{BodyPart, Gaze, Skeleton};
use rand::{RngExt, SeedableRng};

use super::{game, no_files};
use crate::support::{STARING, assert_has, degrees_between};

/// Children come before their parents, and the last bone is an arm.
const BONES: [(Option<usize>, Option<BodyPart>); 8] = [
    (Some(2), Some(BodyPart::LeftEye)),
    (Some(2), Some(BodyPart::RightEye)),
    (Some(3), Some(BodyPart::Head)),
    (Some(4), Some(BodyPart::Neck)),
    (Some(5), Some(BodyPart::Spine)),
    (Some(6), Some(BodyPart::Spine)),
    (None, None),
    (Some(4), None),
];

fn skeleton(rest: [Quat; 8]) -> Skeleton {
    Skeleton::new(BONES.iter().zip(rest).map(|(&(parent, part), rest)| (parent, rest, part))).unwrap()
}

fn in_character(pose: &[Quat; 8], bone: usize) -> Quat {
    BONES[bone].0.map_or(Quat::IDENTITY, |parent| in_character(pose, parent)) * pose[bone]
}

fn gaze_at(point: Vec3) -> Gaze {
    let (mut play, ada) = game(no_files().personality(STARING));
    play.simulation().set_gaze_override(ada, Some(point.into())).unwrap();
    play.run(2.0).simulation().gaze(ada).unwrap()
}

#[test]
fn face_and_eyes_point_as_the_gaze_does_whatever_the_axes_and_the_animation() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let mut turn =
        |most: f32| Quat::from_scaled_axis([(); 3].map(|()| random.random_range(-most..most)).into());
    for point in [vec3(3.0, 1.6, 3.0), vec3(-9.0, 4.0, 0.5), vec3(0.5, 0.0, 2.0)] {
        let gaze = gaze_at(point);
        for _ in 0..50 {
            let rest = [(); 8].map(|()| turn(3.0));
            let animated = rest.map(|rest| rest * turn(0.15));
            let mut pose = animated;
            skeleton(rest).aim(&gaze, &mut pose).unwrap();
            let ahead = |bone| in_character(&pose, bone) * in_character(&rest, bone).inverse() * Vec3::Z;
            assert!(degrees_between(ahead(2), gaze.head * Vec3::Z) < 0.01);
            for eye in 0..2 {
                assert!(degrees_between(ahead(eye), gaze.head * gaze.eyes[eye] * Vec3::Z) < 0.01);
                assert!(degrees_between(ahead(eye), point - Vec3::Y * 1.6) < 1.0);
            }
            assert_eq!(pose[6..], animated[6..]);
        }
    }
}

#[test]
fn the_weight_blends_with_the_animation() {
    let mut gaze = gaze_at(vec3(3.0, 1.6, 3.0));
    let whole = gaze.head.angle_between(Quat::IDENTITY);
    for weight in [0.0, 0.5, 1.0] {
        let mut pose = [Quat::IDENTITY; 8];
        gaze.weight = weight;
        skeleton(pose).aim(&gaze, &mut pose).unwrap();
        assert!((in_character(&pose, 2).angle_between(Quat::IDENTITY) - weight * whole).abs() < 0.005);
    }
}

#[test]
fn a_broken_skeleton_or_pose_is_refused() {
    let (rest, head) = (Quat::IDENTITY, Some(BodyPart::Head));
    let broken = [
        (vec![], "exactly one bone"),
        (vec![(None, rest, head); 2], "exactly one bone"),
        (vec![(Some(1), rest, head)], "lead to no root"),
        (vec![(Some(1), rest, head), (Some(0), rest, None)], "lead to no root"),
        (vec![(None, Quat::NAN, head)], "no rotation"),
    ];
    for (bones, cause) in broken {
        assert_has(&Skeleton::new(bones).unwrap_err().to_string(), cause);
    }
    let (skeleton, gaze, mut pose) = (skeleton([rest; 8]), gaze_at(Vec3::X), [rest; 8]);
    assert_has(&skeleton.aim(&gaze, &mut pose[1..]).unwrap_err().to_string(), "7 bones");
    pose[6] = Quat::NAN;
    assert_has(&skeleton.aim(&gaze, &mut pose).unwrap_err().to_string(), "bone 6");
    assert_eq!(pose[..6], [rest; 6]);
}
