//! The saved game that `--load` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lookalive_engine::{Simulation, Stage};

use crate::arguments::Playing;
use crate::failure::Failure;

#[derive(Clone)]
pub struct SavedGame {
    path: PathBuf,
    bytes: Arc<[u8]>,
}

impl SavedGame {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let bytes = std::fs::read(path)
            .map_err(|error| Failure::WrongCall(format!("cannot read {}: {error}", path.display())))?;
        Ok(Self { path: path.into(), bytes: bytes.into() })
    }

    /// Loads the game into a stage, and refuses a game of another scene than the stage's own.
    pub fn load_into(&self, stage: &mut Stage) -> Result<(), Failure> {
        let asked_for = stage.scene_path().map(str::to_owned);
        stage
            .load(&self.bytes)
            .map_err(|error| Failure::Other(format!("cannot load {}: {error}", self.path.display())))?;
        match asked_for.filter(|asked_for| stage.scene_path() != Some(asked_for)) {
            Some(asked_for) => Err(self.conflict(stage.scene_path().unwrap_or("no scene"), &asked_for)),
            None => Ok(()),
        }
    }

    fn conflict(&self, saved: &str, asked_for: &str) -> Failure {
        Failure::WrongCall(format!("{} was saved with {saved}, not with {asked_for}", self.path.display()))
    }

    /// Refuses a seed or a tick rate on the command line that is not the loaded game's.
    pub fn check_options(&self, playing: &Playing, simulation: &Simulation) -> Result<(), Failure> {
        let options = [
            ("--seed", playing.seed, simulation.seed()),
            ("--hz", playing.hz.map(u64::from), simulation.hz().into()),
        ];
        options.into_iter().try_for_each(|(option, asked_for, saved)| {
            match asked_for.filter(|&it| it != saved) {
                Some(asked_for) => {
                    Err(self.conflict(&format!("{option} {saved}"), &format!("{option} {asked_for}")))
                }
                None => Ok(()),
            }
        })
    }
}
