//! Tells code from comments and quoted text, in RON and in Rhai, without parsing either.

/// The result of scanning a file. In `code`, each byte of a comment is a space and each byte of a string is the
/// string's quote, so byte offsets do not change.
pub(super) struct Scan {
    pub(super) code: String,
    /// The byte offset of the first string that runs past the end of its line.
    pub(super) unclosed_text: Option<usize>,
    pub(super) last_block_comment: usize,
}

impl Scan {
    pub(super) fn of(text: &str) -> Self {
        let mut scan = Self { code: String::new(), unclosed_text: None, last_block_comment: 0 };
        while let Some(first) = text[scan.code.len()..].chars().next() {
            let start = scan.code.len();
            let rest = &text[start..];
            let (fill, length) = if rest.starts_with("//") {
                (' ', rest.find('\n').unwrap_or(rest.len()))
            } else if rest.starts_with("/*") {
                scan.last_block_comment = start;
                (' ', block_comment_length(rest))
            } else if let Some(length) = raw_text_length(rest, &text[..start]) {
                ('"', length)
            } else if first == '"' {
                let length = text_length(rest);
                if rest[..length].contains('\n') {
                    scan.unclosed_text.get_or_insert(start);
                }
                ('"', length)
            } else if first == '`' {
                ('`', rest[1..].find('`').map_or(1, |end| end + 2))
            } else if let Some(quote) =
                ["'\"'", "'\\\"'", "'`'"].into_iter().find(|quote| rest.starts_with(quote))
            {
                ('\'', quote.len())
            } else {
                (first, 1)
            };
            scan.code.extend(std::iter::repeat_n(fill, length));
        }
        scan
    }
}

pub(crate) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub(crate) fn without_comments(text: &str) -> String {
    Scan::of(text).code
}

/// Returns the length of a block comment, in bytes. Block comments nest in both RON and Rhai.
fn block_comment_length(from_opening: &str) -> usize {
    let bytes = from_opening.as_bytes();
    let mut depth = 0;
    let mut length = 0;
    while length < bytes.len() {
        match bytes[length..] {
            [b'/', b'*', ..] => {
                depth += 1;
                length += 2;
            }
            [b'*', b'/', ..] if depth == 1 => return length + 2,
            [b'*', b'/', ..] => {
                depth -= 1;
                length += 2;
            }
            _ => length += 1,
        }
    }
    length
}

/// Returns the length, in bytes, of the raw string that starts `rest`: RON's `r"a"` or `r#"a"#`, or Rhai's `#"a"#`.
fn raw_text_length(rest: &str, before: &str) -> Option<usize> {
    if !rest.starts_with(['r', '#']) || before.ends_with(|last| is_in_word(last) || last == '#') {
        return None;
    }
    let hashes_and_text = rest.strip_prefix('r').unwrap_or(rest);
    let quoted = hashes_and_text.trim_start_matches('#');
    let inside = quoted.strip_prefix('"')?;
    let closing = format!("\"{}", &hashes_and_text[..hashes_and_text.len() - quoted.len()]);
    Some(rest.len() - inside.len() + inside.find(&closing)? + closing.len())
}

/// Returns the length of a quoted string, in bytes, including both quotes.
fn text_length(from_quote: &str) -> usize {
    let mut escaped = false;
    let end = from_quote.bytes().skip(1).position(|byte| {
        let ends = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        ends
    });
    end.map_or(from_quote.len(), |end| end + 2)
}

/// Replaces the no-break and other Unicode spaces in the code, which come with pasted text, by plain spaces.
/// `width` returns how many plain spaces replace a character.
pub(crate) fn with_plain_spaces(text: &str, width: fn(char) -> usize) -> String {
    let is_unusual = |character: char| !character.is_ascii() && character.is_whitespace();
    if text.is_ascii() || !text.contains(is_unusual) {
        return text.to_owned();
    }
    let code = without_comments(text);
    let mut plain = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        match is_unusual(character) && code[offset..].starts_with(character) {
            true => plain.extend(std::iter::repeat_n(' ', width(character))),
            false => plain.push(character),
        }
    }
    plain
}

/// Returns the byte offset of the first line, outside any comment, that git has left to mark a merge conflict.
pub(super) fn find_conflict_marker(text: &str) -> Option<usize> {
    let code = without_comments(text);
    let mut offset = 0;
    text.split_inclusive('\n').find_map(|line| {
        let start = offset;
        offset += line.len();
        let is_marker =
            ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|marker| line.starts_with(marker));
        (is_marker && code.as_bytes()[start] != b' ').then_some(start)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_blanked_and_texts_filled_in_however_they_are_written() {
        for (text, code) in [
            ("a /* b /* c */ d, */ e", "a                    e"),
            (r###"r#"a" // b"#, c"###, r#""""""""""""", c"#),
            (r#"r"a\", b"#, r#"""""", b"#),
            (r#"'"' + `a // "` // b"#, r#"''' + ````````     "#),
            (r#"color"a\"é" b"#, r#"color""""""" b"#),
        ] {
            assert_eq!(without_comments(text), code, "{text}");
        }
    }
}
