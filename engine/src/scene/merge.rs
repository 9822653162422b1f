//! Merges two versions of a scene's file that have a common ancestor, field by field.

use std::collections::{BTreeMap, BTreeSet};

use super::text::{SceneList, SceneText, entry_path};
use crate::config::Key;

/// A change that a merge has dropped, because the other version had changed the same thing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// What both had changed, such as "`at` of `wall`".
    pub subject: String,
}

type Fields = BTreeMap<String, String>;

impl SceneText {
    /// Makes in this text the changes that lead from `base` to `changed`. Where this text has itself changed the same field since
    /// `base`, this text wins.
    ///
    /// An editor undoes an edit by merging the way back, which keeps whatever has been saved from elsewhere meanwhile.
    pub fn merge(&mut self, base: &Self, changed: &Self) -> Vec<Conflict> {
        if self == base || self == changed {
            *self = changed.clone();
            return Vec::new();
        }
        let mut lost = Vec::new();
        let own_fields = |text: &Self| {
            let mut fields = text.fields(&[]);
            fields.retain(|field, _| SceneList::ALL.iter().all(|list| list.name() != field));
            fields
        };
        lost.extend(
            self.merge_fields(&[], [own_fields(base), own_fields(changed)])
                .into_iter()
                .map(|it| format!("`{it}`")),
        );
        for list in SceneList::ALL {
            self.merge_list(list, base, changed, &mut lost);
        }
        lost.into_iter().map(|subject| Conflict { subject }).collect()
    }

    fn fields(&self, path: &[Key<'_>]) -> Fields {
        self.0.fields_at(path).unwrap_or_default().into_iter().collect()
    }

    fn merge_list(&mut self, list: SceneList, base: &Self, changed: &Self, lost: &mut Vec<String>) {
        let [before, after, own] = [base, changed, self].map(|text| text.items(list));
        let [changed_names, own_names] = [(changed, &after), (&*self, &own)].map(|(text, items)| {
            successors(&before, items, |old, new| {
                is_alike(&base.fields(&entry_path(list, old)), &text.fields(&entry_path(list, new)))
            })
        });
        for ((name, text), (changed_name, own_name)) in before.iter().zip(changed_names.iter().zip(own_names))
        {
            let is_unchanged = |items: &[(String, String)]| items.iter().any(|(_, it)| it == text);
            match (changed_name, own_name) {
                _ if is_unchanged(&after) => {}
                (None, None) => {}
                (None, Some(own_name)) if is_unchanged(&own) => {
                    _ = self.set_at(&entry_path(list, own_name), None)
                }
                (None, Some(_)) | (Some(_), None) => lost.push(format!("`{name}`")),
                (Some(changed_name), Some(own_name)) => {
                    let versions = [
                        base.fields(&entry_path(list, name)),
                        changed.fields(&entry_path(list, changed_name)),
                    ];
                    let fields = self.merge_fields(&entry_path(list, own_name), versions);
                    lost.extend(fields.into_iter().map(|field| format!("`{field}` of `{name}`")));
                }
            }
        }
        for (name, text) in after.iter().filter(|(name, _)| !changed_names.contains(&Some(name))) {
            let is_there = own.iter().any(|(_, own)| own == text);
            if !is_there && (self.list_of(name).is_ok() || self.push(list, text).is_err()) {
                lost.push(format!("`{name}`"));
            }
        }
    }

    /// Returns the names of the fields that could not be changed.
    fn merge_fields(&mut self, path: &[Key<'_>], [before, after]: [Fields; 2]) -> Vec<String> {
        let own = self.fields(path);
        let mut fields = Vec::from_iter(BTreeSet::from_iter(before.keys().chain(after.keys())));
        fields.retain(|&field| before.get(field) != after.get(field) && own.get(field) != after.get(field));
        // The path leads through the old name.
        fields.sort_by_key(|field| *field == "name");
        fields.retain(|&field| {
            let value = after.get(field).map(String::as_str);
            own.get(field) != before.get(field)
                || self.set_at(&[path, &[Key::Field(field)]].concat(), value).is_err()
        });
        fields.into_iter().cloned().collect()
    }
}

/// Returns whether at least half of an entry's fields, other than its name, are the same in another entry.
fn is_alike(old: &Fields, new: &Fields) -> bool {
    2 * old.iter().filter(|&(field, value)| new.get(field) == Some(value)).count() + 1 >= old.len()
}

/// Returns the name that each entry of `before` has in `after`, or `None` if the entry is gone. A new name counts as a renaming if
/// it stands where the old name stood, and the two entries are alike.
fn successors<'a>(
    before: &[(String, String)],
    after: &'a [(String, String)],
    are_alike: impl Fn(&str, &str) -> bool,
) -> Vec<Option<&'a String>> {
    let mut next = 0;
    let successor = |(name, _): &(String, String)| {
        let is_new = |index: &usize| {
            after
                .get(*index)
                .is_some_and(|(new, _)| before.iter().all(|(old, _)| old != new) && are_alike(name, new))
        };
        let index = after.iter().position(|(own, _)| own == name).or(Some(next).filter(is_new))?;
        next = index + 1;
        Some(&after[index].0)
    };
    before.iter().map(successor).collect()
}
