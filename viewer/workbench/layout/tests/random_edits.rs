//! A seeded property test on the shipped scenes.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

/// Makes one edit, and returns the name of the entry that it was made to, unless it added a thing to bare ground.
fn edit_at_random(desk: &mut Desk, random: &mut Pcg32) -> Option<Name> {
    let (frame, outline) = (desk.frame(), desk.session.outline().unwrap());
    let (_, name) = outline.entries.choose(random)?;
    let entry = desk.session.entry(name).unwrap();
    let step = Vec3::from_array([(); 3].map(|()| random.random_range(-1.5..1.5)));
    match random.random_range(0..10) {
        0 => {
            let at = (desk.camera.at + step).with_y(0.0);
            let under = pick(&frame, desk.ray_to(at), None)?.thing.map(|thing| thing.name.clone());
            desk.add(Prefab::ALL.choose(random)?, None, at);
            return under;
        }
        1 => drop(desk.session.duplicate(&entry, &frame)),
        2 => desk.session.delete(name),
        3 => drop(desk.session.rename(name, &format!("{name} é{}", random.random_range(0..99)))),
        4 => desk.session.set_field(
            Some(name),
            "color",
            ["\"#102030\""].choose(random).copied().filter(|_| step.x > 0.0),
        ),
        5 if matches!(entry.list, SceneList::Things(ThingKind::Target)) => {
            desk.session.add_route_point(&entry, &frame)
        }
        _ => {
            let (handle, _) = *desk.handles(name).choose(random)?;
            desk.drag(name, handle, step);
        }
    }
    Some(name.clone())
}

/// Returns what a scene's file says of each thing. A crowd keeps its members where they are while it is edited.
fn laid_out(session: &mut Session) -> Vec<String> {
    let frame = session.frame(&CameraRig::default());
    let described =
        frame.things.iter().map(|ThingState { name, position, yaw, shape, region, color, .. }| {
            let is_scattered = session.entry(name).is_some_and(|entry| entry.list == SceneList::Crowds);
            let place = (!is_scattered)
                .then(|| ((position * 100.0).round() + 0.0, (yaw.round().rem_euclid(360.0)) + 0.0));
            format!("{name} {place:?} {shape:?} {region:?} {color:?}")
        });
    described.collect()
}

#[test]
fn random_edits_of_the_shipped_scenes_load_as_edited_keep_other_lines_and_undo_to_the_same_bytes() {
    const EDITS: usize = 8;
    let mut changed = 0;
    let shipped = crate::built_in::demo();
    for (seed, (path, bytes)) in shipped.iter().filter(|(path, _)| path.contains("/scenes/")).enumerate() {
        // A hundredth of the largest crowds is enough, and every other scene is as a Windows editor saves it.
        let original = String::from_utf8(bytes.to_vec()).unwrap().replace("000, at:", "0, at:");
        let original =
            if seed % 2 == 0 { original } else { format!("\u{feff}{}", original.replace('\n', "\r\n")) };
        let files = shipped
            .iter()
            .map(|(own, bytes)| (own.as_str(), if own == path { original.as_bytes() } else { bytes }));
        let (mut desk, mut random) = (Desk::with(files, path), Pcg32::seed_from_u64(seed as u64));
        for _ in 0..EDITS {
            let before = desk.text();
            let name = edit_at_random(&mut desk, &mut random).map(|name| format!("\"{name}\""));
            let after = desk.text();
            changed += usize::from(after != before);
            // An entry may run over several lines, up to the next entry or list.
            let mut is_own = false;
            for line in before.lines() {
                is_own &= !line.contains("name:") && !line.trim_start().starts_with([']', '/']);
                is_own |= name.as_ref().is_some_and(|name| line.contains(name.as_str()));
                let is_whole_list = line.contains(": [(name:");
                assert!(
                    is_own || is_whole_list || after.lines().any(|it| it == line),
                    "{path} lost {line:?}:\n{after}"
                );
            }
        }
        desk.session.save();
        assert_eq!(desk.file(path), desk.text());
        let mut fresh = Session::new(playback(&desk.folder, path));
        let (loaded, edited) = (laid_out(&mut fresh), laid_out(&mut desk.session));
        assert_eq!(loaded.iter().zip(&edited).find(|(a, b)| a != b), None, "{}", desk.text());
        assert_eq!(loaded.len(), edited.len(), "{}", desk.text());

        while desk.session.undo_stack.to_undo().is_some() {
            desk.session.undo();
        }
        desk.session.save();
        assert_eq!(desk.file(path), original);
    }
    assert!(changed > 100, "{changed}");
}
