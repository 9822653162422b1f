//! `lookalive new`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lookalive_engine::Project;

use crate::arguments::New;
use crate::built_in;
use crate::failure::Failure;
use crate::output::note;

const DEFINITIONS: &str = "scripts/lookalive.d.rhai";

pub fn new(New { folder }: &New) -> Result<(), Failure> {
    let mut files = built_in::starter();
    let definitions = Project::from_files(files.clone()).definitions();
    files.push((DEFINITIONS.into(), definitions.as_bytes()));
    if let Some(taken) =
        files.iter().map(|(path, _)| folder.join(path)).find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Failure::WrongCall(format!("{} is already there; nothing was written", taken.display())));
    }
    let mut made = Vec::new();
    for (path, bytes) in files {
        let path = folder.join(path);
        if let Err(error) = write(&path, bytes, &mut made) {
            for path in made.iter().rev() {
                fs::remove_file(path).or_else(|_| fs::remove_dir(path)).ok();
            }
            return Err(Failure::Other(format!(
                "cannot write {}: {error}; nothing was kept",
                path.display()
            )));
        }
    }
    note(&format!(
        "Made a project in {}. Run `lookalive` there, and press E to lay out its scene.",
        folder.display()
    ));
    Ok(())
}

/// Writes a new file with its folders, and adds to `made` each file and folder that did not exist before.
fn write(path: &Path, bytes: &[u8], made: &mut Vec<PathBuf>) -> io::Result<()> {
    let folders: Vec<&Path> =
        path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()).collect();
    for folder in folders.into_iter().rev().filter(|folder| !folder.exists()) {
        fs::create_dir(folder)?;
        made.push(folder.into());
    }
    let mut file = File::create_new(path)?;
    made.push(path.into());
    file.write_all(bytes)
}
