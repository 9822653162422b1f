//! Writes a description of settings as one of the manual's tables.

use std::fmt::Debug;

use super::{FieldVisitor, Settings, ValueParser, as_ron};

struct Table {
    prefix: String,
    text: String,
}

impl FieldVisitor for Table {
    fn field<P: ValueParser<Value: Debug>>(
        &mut self,
        name: &'static str,
        slot: &mut P::Value,
        parser: P,
        help: &str,
    ) {
        let prefix = &self.prefix;
        let default = as_ron(slot).map_or("left out".into(), |ron| format!("`{ron}`"));
        let range = parser.range();
        self.text += &format!("| `{prefix}{name}` | {default} | {range} | {help} |\n");
    }

    fn group(&mut self, name: &'static str, settings: &mut impl Settings) {
        let outer = std::mem::replace(&mut self.prefix, format!("{name}."));
        settings.describe(self);
        self.prefix = outer;
    }
}

/// Checks the manual's table of a struct of settings against `defaults`.
pub(crate) fn assert_manual_lists(page: &str, title: &str, mut defaults: impl Settings) {
    let head = "| field | default | range | meaning |\n|---|---|---|---|\n";
    let mut table = Table { prefix: String::new(), text: head.to_owned() };
    defaults.describe(&mut table);
    assert_manual_has(page, title, &table.text);
}

/// Compares the table after `<!-- table: TITLE -->` in `docs/PAGE` with `table`.
/// With `UPDATE_MANUAL` set, rewrites the page instead.
pub(crate) fn assert_manual_has(page: &str, title: &str, table: &str) {
    let path = format!("{}/../docs/{page}", env!("CARGO_MANIFEST_DIR"));
    let manual = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let marker = format!("<!-- table: {title} -->\n");
    let start = manual.find(&marker).unwrap_or_else(|| panic!("{page} lacks {marker}")) + marker.len();
    let rows = manual[start..].split_inclusive('\n').take_while(|line| line.starts_with('|'));
    let end = start + rows.map(str::len).sum::<usize>();
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        std::fs::write(path, [&manual[..start], table, &manual[end..]].concat()).unwrap();
    } else {
        assert_eq!(manual[start..end], *table, "set UPDATE_MANUAL=1 to rewrite {page}");
    }
}
