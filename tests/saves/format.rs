//! Every release opens the saves of every earlier release.

use std::path::Path;

use lookalive_engine::{Datum, Detail, EventKind, Stage};

use crate::support::saves::kept_save;

/// Checks what the kept save holds, and that play goes on from it to the ends of its scripts.
pub fn assert_plays_on(stage: &mut Stage) {
    let simulation = stage.simulation_mut();
    assert_eq!(simulation.drain_events().collect::<Vec<_>>(), []);
    assert_eq!((simulation.time(), simulation.seed()), (6.5, 3));
    let agent = |name| simulation.agent(simulation.find_agent(name).unwrap()).unwrap();
    let [ada, bo, cy, dee, far] = ["ada", "bo", "cy", "dee", "far_0"].map(agent);
    assert_eq!(bo.seat, simulation.find("bench"));
    assert_eq!(
        (cy.mood.as_deref(), dee.action.as_deref(), far.detail),
        (Some("keen"), Some("nap"), Detail::Far)
    );
    assert!(matches!(simulation.data(ada.id).unwrap()["errand"], Datum::Map(_)) && ada.pose.position.z > 3.0);
    assert!(simulation.last_seen(ada.id, simulation.find("statue").unwrap()).unwrap().is_some());
    let ball = simulation.find("ball").unwrap();
    let height = simulation.thing(ball).unwrap().position.y;

    stage.step();
    assert!(stage.simulation().thing(ball).unwrap().position.y > height && height > 1.0);
    assert!(matches!(stage.sense(cy.id, "calls"), Some(Datum::Integer(5..))));
    (0..60 * 12).for_each(|_| stage.step());
    let events: Vec<_> = stage.simulation_mut().drain_events().collect();
    let mut prints: Vec<_> = events
        .iter()
        .filter_map(|it| if let EventKind::Print { text, .. } = &it.kind { Some(&**text) } else { None })
        .collect();
    prints.sort_unstable();
    let of_scene = r#"ErrorArrayBounds [110, 120, 130, 140] ["early", "late"] mapping"#;
    assert_eq!(prints, [of_scene, "ada arrived holding [cup]", "dee napped from 0.0"]);
    assert!(events.iter().any(|it| matches!(&it.kind, EventKind::Look { at: Some(_), .. })));
    assert_eq!(stage.problems(), []);
}

#[test]
fn a_save_of_format_1_opens_whole() {
    let (mut stage, save) = kept_save();
    stage.load(&save).unwrap();
    assert_plays_on(&mut stage);
}

/// Adds the definition of each type that derives `Serialize`, without its comments, its visibility and its line breaks.
fn saved_types(folder: &Path, types: &mut Vec<String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            saved_types(&path, types);
            continue;
        }
        let text = std::fs::read_to_string(path).unwrap();
        let mut lines = text.lines().map(|line| line.split("//").next().unwrap());
        while lines.any(|line| line.starts_with("#[derive(") && line.contains("Serialize, Deserialize")) {
            let mut definition = String::new();
            for line in
                lines.by_ref().filter(|line| !line.trim().starts_with("#[") || line.contains("serde("))
            {
                definition += line;
                if line == "}" || (!line.starts_with(' ') && line.ends_with([';', '}'])) {
                    break;
                }
            }
            let mut parts = definition.split("pub(");
            let first = parts.next().unwrap().to_owned();
            let plain = parts.fold(first, |all, part| all + part.split_once(')').unwrap().1);
            types.push(plain.split_whitespace().filter(|&word| word != "pub").collect::<Vec<_>>().join(" "));
        }
    }
}

/// A save stores fields by position, so any change to these types changes the format.
#[test]
fn the_saved_types_are_those_of_the_format() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut types = Vec::new();
    saved_types(&root.join("engine/src"), &mut types);
    types.sort();
    let file = root.join("tests/saves/layout.txt");
    if std::env::var_os("UPDATE_LAYOUT").is_some() {
        std::fs::write(&file, types.join("\n") + "\n").unwrap();
    }
    let known = std::fs::read_to_string(file).unwrap();
    let changed: Vec<_> = types.iter().filter(|it| !known.lines().any(|line| line == *it)).collect();
    assert!(changed.is_empty(), "docs/architecture.md says how to change a saved type: {changed:#?}");
    assert_eq!(known.lines().count(), types.len());
}
