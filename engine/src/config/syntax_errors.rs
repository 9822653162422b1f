//! Turns an error from the RON parser into a diagnostic that names the real cause.

use std::sync::Arc;

use ron::Error;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Source;
use super::recovery::SyntaxError;
use super::scanner::{Scan, is_in_word};

pub(crate) const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '«'];

/// Describes the first syntax error in a file that should hold a `title`.
///
/// `text` is the source's text, with earlier errors repaired. A repair moves no byte, so positions hold for both
/// texts.
pub(super) fn explain(source: &Arc<Source>, text: &str, title: &str) -> SyntaxError {
    let (stop, error) = parse_until_error(text);
    let scan = Scan::of(text);
    let code = &scan.code;
    let next_at = code.len() - code[code.ceil_char_boundary(stop)..].trim_start().len();
    let before = code[..next_at].trim_end();
    let next = code[next_at..].chars().next();
    let at = |offset: usize| source.at(offset..text.ceil_char_boundary(offset + 1));
    let problem = |offset: usize, cause: &str, help: &str| at(offset).problem(cause).with_help(help).into();
    let repairable = |offset: usize, cause: &str, help: &str, meant: &str| {
        at(offset).problem(cause).with_help(help).repaired_by(offset..offset + meant.len(), meant)
    };
    let blanks =
        |offset: usize, is_end: fn(char) -> bool| " ".repeat(text[offset..].find(is_end).unwrap_or(0));
    let requoted = |quote: usize, cause: &str, help: &str| match with_straight_quotes(&text[quote..]) {
        Some(meant) => repairable(quote, cause, help, &meant),
        None => problem(quote, cause, help),
    };

    if let Some(quote) = code.find(CURLY_QUOTES).filter(|&quote| quote <= next_at) {
        return requoted(quote, "curly quotes are not allowed here", "write straight quotes: \"");
    }
    if let Some(quote) = scan.unclosed_text.filter(|&quote| quote <= next_at) {
        let help = "end it with a straight quote, \", on the same line (curly quotes do not count)";
        return problem(quote, "this text has no closing quote", help);
    }
    // The opening quote of the next string has closed this string, so the last quote on the line is left over.
    if let Some(opening) = before.strip_suffix('"').and_then(|_| text[..before.len() - 1].rfind('"'))
        && scan.unclosed_text.is_some_and(|left_over| !text[opening..left_over.max(opening)].contains('\n'))
    {
        return problem(opening, "this text has no closing quote", "end it with a straight quote, \"");
    }
    if let Some(quote) = code.find('\'').filter(|&quote| quote <= next_at) {
        return requoted(quote, "text needs double quotes", "write \"text\"");
    }
    if error == Error::ExceededRecursionLimit {
        return problem(next_at, "brackets nest too deeply", "look for brackets that are never closed");
    }
    if error == Error::UnclosedBlockComment {
        let start = scan.last_block_comment;
        return problem(start, "this comment is never closed", "end it with `*/`");
    }
    let open = innermost_open_bracket(before);
    let Some(next) = next else {
        return match open {
            Some((start, _, closer)) => {
                problem(start, "this bracket is never closed", &format!("add `{closer}` where it ends"))
            }
            None => problem(0, "the file is empty", &format!("the least it can hold is `{title}()`")),
        };
    };
    let after_digit = |text: &str| text.ends_with(|c: char| c.is_ascii_digit());
    let last_word = before.trim_end_matches(is_in_word);
    let is_field_name = last_word.len() < before.len()
        && before[last_word.len()..].starts_with(char::is_lowercase)
        && last_word.trim_end().ends_with(['(', ',']);
    let wants_separator = matches!(
        error,
        Error::ExpectedComma | Error::ExpectedStructLikeEnd | Error::ExpectedArrayEnd | Error::ExpectedMapEnd
    );
    match (next, open) {
        ('0'..='9', _) if code[..next_at].strip_suffix(',').is_some_and(after_digit) => {
            repairable(next_at - 1, "a decimal comma", "write decimals with a point: `0.5`, not `0,5`", ".")
        }
        ('<' | '>', _) | ('=', Some((_, '[', _))) => problem(
            next_at,
            "RON has no signs for comparing",
            "write a condition as `AtLeast(\"key\", 1)`, or with `AtMost`, `Above` or `Below`",
        ),
        ('{', _)
            if last_word.len() < before.len()
                && before[last_word.len()..].starts_with(char::is_uppercase) =>
        {
            problem(
                next_at,
                "fields go in round brackets",
                &format!("write `{}( .. )`", &before[last_word.len()..]),
            )
        }
        ('°', _) => repairable(next_at, "a number takes no unit", "angles are in degrees", "  "),
        ('=', _) => repairable(next_at, "a field is set with `:`", "write `field: value`", ":"),
        ('%', _) => {
            repairable(next_at, "a number takes no `%`", "write a share from 0 to 1: `0.9` for 90%", " ")
        }
        _ if (next == '.' && is_field_name)
            || matches!(&error, Error::SuggestRawIdentifier(name) if name.contains('.')) =>
        {
            problem(next_at, "a field in a group is not written with a dot", "write `group: (field: value)`")
        }
        ('(', _) if error == Error::ExpectedIdentifier => problem(
            next_at,
            "a new bracket opens where a field is expected",
            "close the entry before it with `)`",
        ),
        ('#', _) => repairable(
            next_at,
            "`#` does not start a comment",
            "start comments with `//`",
            &blanks(next_at, |c| c == '\n'),
        ),
        (';', _) => repairable(next_at, "values are separated by commas", "replace `;` with `,`", ","),
        (')' | ']' | '}', Some((_, opener, closer))) if next != closer => problem(
            next_at,
            &format!("found `{next}` while a `{opener}` is still open"),
            &format!("close that with `{closer}` first"),
        ),
        (',' | ')' | ']' | '}', _) if before.ends_with(':') => {
            problem(next_at, "the value is missing", "write a value after the `:`")
        }
        (',', _) if before.ends_with([',', '(', '[', '{']) => {
            repairable(next_at, "a comma too many", "remove it", " ")
        }
        (_, None) if !before.is_empty() => problem(
            next_at,
            "there is more after the end of the file's one value",
            &format!("everything belongs inside `{title}( .. )`; look for a bracket that closes too early"),
        ),
        _ if !next.is_ascii() && !next.is_alphabetic() => {
            let cause = format!("unexpected character `{next}` (U+{:04X})", u32::from(next));
            problem(next_at, &cause, "type it again in plain text")
        }
        (':', Some((opened, '(', _))) if mixes_arguments(&code[..opened], &code[opened + 1..next_at]) => {
            problem(next_at, "some of these arguments have names and some do not", "name them all, or none")
        }
        (':', _) => {
            problem(next_at, "unexpected `:`", "look before it for a missing comma, value or bracket")
        }
        _ if error == Error::ExpectedMapColon || (wants_separator && is_field_name) => {
            problem(before.len(), "a colon is missing", "write `field: value`")
        }
        _ if wants_separator && next.is_alphabetic() && after_digit(&code[..next_at]) => {
            let meant = blanks(next_at, |c| !c.is_alphabetic());
            repairable(next_at, "a number takes no unit", "values are in metres, seconds and degrees", &meant)
        }
        _ if wants_separator => {
            let meant = if text[before.len()..].starts_with([' ', '\t', '\n']) { "," } else { "" };
            repairable(before.len(), "a comma is missing", "add `,` after this value", meant)
        }
        _ if error == Error::ExpectedIdentifier => problem(
            next_at,
            "expected the name of a field",
            "write `field: value`, with no quotes round the field",
        ),
        _ if error == Error::IntegerOutOfBounds => {
            problem(next_at, "this number is too large", "write a smaller one")
        }
        _ => {
            let word = code[next_at..].split(|c| !is_in_word(c)).next().filter(|word| !word.is_empty());
            let found = word.unwrap_or(&text[next_at..text.ceil_char_boundary(next_at + 1)]);
            let help = "a value is a number, text in double quotes, `true`, `false`, a name or something in brackets";
            problem(next_at, &format!("unexpected `{found}`"), help)
        }
    }
}

/// Returns the wrongly quoted string that starts `rest`, with straight double quotes and padded to the same length
/// in bytes.
fn with_straight_quotes(rest: &str) -> Option<String> {
    let mut quotes =
        rest.lines().next()?.match_indices(|c| c == '"' || c == '\'' || CURLY_QUOTES.contains(&c));
    let (_, opening) = quotes.next()?;
    let (end, closing) = quotes.next()?;
    Some(format!("\"{}\"{}", &rest[opening.len()..end], " ".repeat(opening.len() + closing.len() - 2)))
}

fn parse_until_error(text: &str) -> (usize, Error) {
    let mut parser = match ron::Deserializer::from_str(text) {
        Ok(parser) => parser,
        Err(error) => return (0, error.code),
    };
    let result = IgnoredAny::deserialize(&mut parser).and_then(|_| parser.end());
    (text.len() - parser.remainder().len(), result.err().unwrap_or(Error::ExpectedRawValue))
}

/// Returns the byte offset of the innermost open bracket, that bracket, and the bracket that would close it.
pub(crate) fn innermost_open_bracket(code: &str) -> Option<(usize, char, char)> {
    let mut open = Vec::new();
    for (offset, character) in code.char_indices() {
        match character {
            '(' => open.push((offset, '(', ')')),
            '[' => open.push((offset, '[', ']')),
            '{' => open.push((offset, '{', '}')),
            ')' | ']' | '}' => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}

/// Returns whether a call mixes positional and named arguments, as in `Closest("pear", seen: ..`. `before` and
/// `inside` are the code before and after the opening bracket.
fn mixes_arguments(before: &str, inside: &str) -> bool {
    before.ends_with(char::is_alphabetic)
        && inside.split_once(',').is_some_and(|(first, _)| !first.contains(':'))
}
