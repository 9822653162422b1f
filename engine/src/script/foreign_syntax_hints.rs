//! Hints on how to write in Rhai the syntax that designers bring from JavaScript, Python and Lua.

/// Each group of foreign words or operators, and the help for that group.
const SPELLINGS: &[(&[&str], &str)] = &[
    (&["function", "def", "func"], "write `fn name() { .. }`"),
    (&["var", "local"], "write `let`"),
    (&["elif", "elseif"], "write `else if`"),
    (&["then", "end"], "put a block in braces: `if ready { .. }`"),
    (&["and", "or"], "write `&&` or `||`"),
    (&["not"], "write `!`"),
    (&["null", "nil", "None", "undefined"], "write `()`"),
    (&["True", "False"], "write `true` or `false`"),
    (&["self"], "write `me`"),
    (&["console"], "write `print(..)`"),
    (&["Math", "math"], "call the function alone, as in `abs(x)` or `random()`"),
    (&["await", "yield"], "write `wait(..)`"),
    (&["#"], "start comments with `//`"),
    (&["--"], "start comments with `//`, and count down with `-= 1`"),
    (&["++"], "write `+= 1`"),
    (&["===", "!==", "~="], "write `==` or `!=`"),
    (&["=>"], "write a closure as `|| ..` or `|it| ..`"),
];

/// Returns the help for a word or an operator that Rhai does not have.
pub(crate) fn help_for(written: &str) -> Option<&'static str> {
    SPELLINGS.iter().find(|(foreign, _)| foreign.contains(&written)).map(|spelling| spelling.1)
}

/// Returns the foreign operator that the text starts with.
pub(crate) fn leading_sign(text: &str) -> Option<&'static str> {
    let all = SPELLINGS.iter().flat_map(|spelling| spelling.0).copied();
    all.filter(|sign| !sign.starts_with(char::is_alphabetic))
        .find(|sign| text.starts_with(sign) && !text.starts_with("#{"))
}

/// Returns the Rhai that can replace a foreign word or operator, so that the rest of the file can be parsed.
pub(crate) fn replacement(written: &str) -> Option<&'static str> {
    Some(match written {
        "function" | "func" => "fn",
        "var" | "local" => "let",
        "elif" | "elseif" => "else if",
        "and" | "or" => "&&",
        "not" => "!",
        "null" | "nil" => "()",
        "await" => "",
        "#" => "//",
        "++" => "+= 1",
        "===" | "!==" | "~=" => "==",
        _ => return None,
    })
}
