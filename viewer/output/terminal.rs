//! Text for people, in which a name or a `print` cannot move the cursor or change the colours.

use std::io::{self, Write};

/// A writer that shows control characters as escapes.
pub struct Plain<W>(pub W);

impl<W: Write> Write for Plain<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut shown = String::with_capacity(bytes.len());
        for character in String::from_utf8_lossy(bytes).chars() {
            match character.is_control() && !matches!(character, '\n' | '\t') {
                true => shown.extend(character.escape_default()),
                false => shown.push(character),
            }
        }
        self.0.write_all(shown.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes a line to standard error. A failed write is ignored, so that play goes on.
pub fn note(text: &str) {
    writeln!(Plain(io::stderr()), "{text}").ok();
}
