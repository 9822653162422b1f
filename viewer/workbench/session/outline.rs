//! A cache of the scene's text and entries, which the panels would otherwise parse in every frame.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use lookalive_engine::{Name, SceneEntry, SceneList, SceneText, Setting};

use super::Session;

pub struct Outline {
    pub entries: Vec<(SceneList, Name)>,
    /// The scene's own fields.
    pub settings: Vec<Setting>,
    text: SceneText,
    read: RefCell<BTreeMap<Name, Option<Rc<SceneEntry>>>>,
}

impl Session {
    /// Returns the outline, or else the reason why the scene cannot be edited.
    pub fn outline(&self) -> Result<Rc<Outline>, String> {
        let read = || {
            let text = self.playback.stage.scene_text().map_err(|error| error.to_string())?;
            Ok(Rc::new(Outline {
                entries: text.entries(),
                settings: text.own_settings(),
                text,
                read: RefCell::default(),
            }))
        };
        self.outline.get_or_init(read).clone()
    }

    /// Returns the entry of a thing or a crowd. The entry of a crowd's member is the crowd's. A thing that a script has
    /// added has no entry.
    pub fn entry(&self, name: &str) -> Option<Rc<SceneEntry>> {
        let outline = self.outline().ok()?;
        let crowd =
            name.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(crowd, _)| crowd);
        let own = outline.entries.iter().find(|(_, own)| own.as_str() == name);
        let is_crowd =
            |(list, own): &&(SceneList, Name)| *list == SceneList::Crowds && Some(own.as_str()) == crowd;
        let (_, name) = own.or_else(|| outline.entries.iter().find(is_crowd))?;
        let read = || self.playback.stage.scene_entry(&outline.text, name).map(Rc::new);
        outline.read.borrow_mut().entry(name.clone()).or_insert_with(read).clone()
    }
}
