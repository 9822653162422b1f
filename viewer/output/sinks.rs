//! The files and pipes that outputs go to. Whatever ends a run, a file holds only whole lines, or its last whole
//! version.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;

const BUFFER_BYTES: usize = 1 << 16;

pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A writer for standard output.
#[derive(Clone, Copy)]
pub struct Pipe {
    /// Whether a closed pipe is ignored. It is when files are being written too, which a reader that stops early must
    /// not cut short.
    pub may_close: bool,
}

impl Pipe {
    fn unless_closed(self, result: io::Result<()>) -> io::Result<()> {
        result.or_else(|error| {
            if self.may_close && error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
        })
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(io::stdout().flush())
    }
}

enum Destination {
    Pipe(Pipe),
    File(File, PathBuf),
}

/// An output that grows during play.
pub struct LineSink {
    destination: Destination,
    pending: Vec<u8>,
    /// The bytes that have been written, or `None` once a write has failed.
    bytes_written: Option<u64>,
}

impl LineSink {
    pub fn create(path: &Path, pipe: Pipe) -> Result<Self, Failure> {
        let destination = if is_stdout(path) {
            Destination::Pipe(pipe)
        } else {
            Destination::File(create(path, path)?, path.into())
        };
        Ok(Self { destination, pending: Vec::new(), bytes_written: Some(0) })
    }
}

impl Write for LineSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend(bytes);
        if self.pending.len() >= BUFFER_BYTES {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let Some(before) = self.bytes_written.take() else { return Ok(()) };
        let end = self.pending.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let lines = self.pending.drain(..end);
        match &mut self.destination {
            Destination::Pipe(pipe) => pipe.write_all(lines.as_slice())?,
            Destination::File(file, path) => file.write_all(lines.as_slice()).map_err(|error| {
                // A full disk takes part of a line, so the file is truncated. Truncating fails on a device, which is
                // ignored.
                file.set_len(before).ok();
                with_path(path, &error)
            })?,
        }
        self.bytes_written = Some(before + end as u64);
        Ok(())
    }
}

impl Drop for LineSink {
    fn drop(&mut self) {
        // Only a run that has already failed leaves lines unflushed.
        self.flush().ok();
    }
}

/// An output that is written at the end, and atomically replaces an earlier file.
pub struct AtomicFile {
    destination: Destination,
    /// The temporary file, which lies beside the output until it is renamed.
    temporary: Option<PathBuf>,
}

impl AtomicFile {
    /// Creates the temporary file, so that an output that cannot be made fails now rather than after the run.
    pub fn prepare(path: &Path, pipe: Pipe) -> Result<Self, Failure> {
        if is_stdout(path) {
            return Ok(Self { destination: Destination::Pipe(pipe), temporary: None });
        }
        // The path is resolved and its type is checked, so that neither a symbolic link nor a device is replaced by a
        // file.
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let name = format!(".{}.{}.tmp", real.file_name().unwrap_or_default().display(), std::process::id());
        let is_replaceable =
            fs::metadata(&real).map_or(true, |it| it.is_file() && !it.permissions().readonly());
        let temporary = is_replaceable.then(|| real.with_file_name(name));
        Ok(Self {
            destination: Destination::File(create(temporary.as_deref().unwrap_or(path), path)?, real),
            temporary,
        })
    }

    pub fn write(mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.destination {
            Destination::Pipe(pipe) => pipe.write_all(bytes).and_then(|()| pipe.flush()),
            Destination::File(file, path) => {
                let mut write = || {
                    file.write_all(bytes)?;
                    if let Some(temporary) = &self.temporary {
                        file.sync_all()?;
                        fs::rename(temporary, &path)?;
                    }
                    Ok(())
                };
                write().map_err(|error| with_path(path, &error))
            }
        }
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        // After a successful write the temporary file is already gone.
        if let Some(temporary) = &self.temporary {
            fs::remove_file(temporary).ok();
        }
    }
}

fn create(path: &Path, asked_for: &Path) -> Result<File, Failure> {
    let refusal =
        |cause: String| Failure::WrongCall(format!("cannot create {}: {cause}", asked_for.display()));
    if asked_for.extension().is_some_and(|extension| extension == "ron" || extension == "rhai") {
        return Err(refusal("it is named as a project's file".into()));
    }
    File::create(path).map_err(|error| refusal(error.to_string()))
}

fn with_path(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
