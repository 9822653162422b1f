//! Runs `map`, `filter` and their like for a callback that can pause. Rhai runs them for any other callback.

use std::ops::Bound;
use std::sync::Arc;

use rhai::{Array, Dynamic, EvalAltResult, FnPtr, INT, Map, Position};

use super::code::Code;
use super::coroutine::{Frame, Returned, Step};
use super::environment::{Callee, Environment};
use super::frame::FunctionFrame;
use super::this::{Key, This};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CallbackKind {
    All,
    Drain,
    Filter,
    Find,
    FindMap,
    ForEach,
    IndexOf,
    Map,
    Reduce,
    ReduceRev,
    Retain,
    Some,
}

impl CallbackKind {
    const NAMES: [(Self, &str); 12] = [
        (Self::All, "all"),
        (Self::Drain, "drain"),
        (Self::Filter, "filter"),
        (Self::Find, "find"),
        (Self::FindMap, "find_map"),
        (Self::ForEach, "for_each"),
        (Self::IndexOf, "index_of"),
        (Self::Map, "map"),
        (Self::Reduce, "reduce"),
        (Self::ReduceRev, "reduce_rev"),
        (Self::Retain, "retain"),
        (Self::Some, "some"),
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    fn reduces(self) -> bool {
        matches!(self, Self::Reduce | Self::ReduceRev)
    }
}

/// How a callback takes its item. Rhai tries these forms in order, by the callback's number of parameters.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    This,
    Argument,
    ArgumentWithIndex,
    ThisWithIndex,
}

pub(crate) struct CallbackLoop {
    pub(crate) kind: CallbackKind,
    pub(crate) callback: FnPtr,
    pub(crate) collection: This,
    /// The key of the item that the callback was last called for.
    pub(crate) key: Option<Key>,
    /// The result so far. For `drain` and `retain`, this is the indices of the items to remove.
    pub(crate) result: Dynamic,
}

impl CallbackLoop {
    /// Gives the collection back unless the call is one that the interpreter must run.
    pub(crate) fn new(
        code: &Code,
        environment: &Arc<Environment>,
        name: &str,
        mut collection: This,
        arguments: &[Dynamic],
    ) -> Result<Self, This> {
        use CallbackKind as Kind;
        let callback = arguments.first().and_then(|first| Some(first.read_lock::<FnPtr>()?.clone()));
        let Some((kind, callback)) = Kind::named(name).zip(callback) else { return Err(collection) };
        let (is_array, is_map) = collection.with(|it| (it.is_array(), it.is_map())).unwrap_or_default();
        let is_constant = collection.with(|it| it.is_read_only()) == Some(true);
        let result = match (kind, &arguments[1..]) {
            // Rhai refuses to change a constant before it calls any callback.
            (Kind::Drain | Kind::ForEach | Kind::Retain, _) if is_constant => return Err(collection),
            (Kind::Map | Kind::Filter, []) if is_map => Map::new().into(),
            _ if !is_array => return Err(collection),
            (Kind::Map | Kind::Filter | Kind::Drain | Kind::Retain, []) => Array::new().into(),
            (Kind::All | Kind::Some, []) => (kind == Kind::All).into(),
            (Kind::IndexOf, []) => Dynamic::NEGATIVE_ONE,
            (_, []) => Dynamic::UNIT,
            (_, [initial]) if kind.reduces() => initial.clone(),
            _ => return Err(collection),
        };
        let callbacks = Self { kind, callback, collection, key: None, result };
        match callbacks.find_callee(code, environment, is_map) {
            Some((callee, _)) if code.function(callee.function).is_interpreted => Ok(callbacks),
            _ => Err(callbacks.collection),
        }
    }

    fn find_callee(
        &self,
        code: &Code,
        environment: &Arc<Environment>,
        is_map: bool,
    ) -> Option<(Callee, Form)> {
        let forms: &[(Form, usize)] = match self.kind {
            CallbackKind::ForEach => &[(Form::This, 0), (Form::ThisWithIndex, 1)],
            _ if is_map => &[(Form::This, 1), (Form::Argument, 2)],
            _ if self.kind.reduces() => &[(Form::This, 1), (Form::Argument, 2), (Form::ArgumentWithIndex, 3)],
            _ => &[(Form::This, 0), (Form::Argument, 1), (Form::ArgumentWithIndex, 2)],
        };
        forms.iter().find_map(|&(form, count)| {
            Some((
                environment.find(code, self.callback.fn_name(), self.callback.curry().len() + count, None)?,
                form,
            ))
        })
    }

    /// Returns whether the collection may differ from what it was, because the callback has had `this`.
    pub(crate) fn may_have_changed(&self, code: &Code, environment: &Arc<Environment>) -> bool {
        let form = self.find_callee(code, environment, matches!(self.key, Some(Key::Name(_)))).map(|it| it.1);
        matches!(form, Some(Form::This | Form::ThisWithIndex))
            || matches!(self.kind, CallbackKind::Drain | CallbackKind::Retain)
    }

    pub(crate) fn advance(
        &mut self,
        code: &Code,
        environment: &Arc<Environment>,
        returned: Option<Returned>,
    ) -> Step {
        if let Some((returned, key)) = returned.zip(self.key.clone()) {
            if let Some(mut item) = returned.this {
                self.collection.put_back(std::slice::from_ref(&key), &mut item);
            }
            match returned.result.map(|answer| self.take_answer(&key, answer)) {
                Ok(None) => {}
                Ok(Some(result)) => return Step::Return(Ok(result)),
                Err(error) => return Step::Return(Err(error)),
            }
        }
        self.call_for_next(code, environment).map_or_else(|| Step::Return(Ok(self.finish())), Step::Call)
    }

    /// Wraps a callback's error, with the name that Rhai reports for each function.
    pub(crate) fn wrap(
        &self,
        error: Box<EvalAltResult>,
        file: &str,
        position: Position,
    ) -> Box<EvalAltResult> {
        let reported = match self.kind {
            CallbackKind::Find => CallbackKind::IndexOf,
            kind => kind,
        };
        EvalAltResult::ErrorInFunctionCall(reported.name().into(), file.into(), error, position).into()
    }

    fn item(&mut self, key: &Key) -> Option<Dynamic> {
        let mut item = self.collection.lend(std::slice::from_ref(key))?;
        let copy = item.with(|item| item.clone());
        self.collection.put_back(std::slice::from_ref(key), &mut item);
        copy
    }

    fn call_for_next(&mut self, code: &Code, environment: &Arc<Environment>) -> Option<Frame> {
        let is_reversed = self.kind == CallbackKind::ReduceRev;
        let key =
            self.collection.with(|collection| key_after(collection, self.key.as_ref(), is_reversed))??;
        let is_map = matches!(key, Key::Name(_));
        let (callee, form) = self.find_callee(code, environment, is_map)?;
        let has_this = matches!(form, Form::This | Form::ThisWithIndex);
        let mut arguments = self.callback.curry().to_vec();
        arguments.extend(is_map.then(|| key.to_value()));
        arguments.extend(self.kind.reduces().then(|| self.result.take()));
        arguments.extend((!has_this).then(|| self.item(&key)).flatten());
        arguments
            .extend(matches!(form, Form::ArgumentWithIndex | Form::ThisWithIndex).then(|| key.to_value()));
        let this = has_this.then(|| self.collection.lend(std::slice::from_ref(&key))).flatten();
        self.key = Some(key);
        Some(Frame::Function(FunctionFrame::new(code, callee, this, arguments)))
    }

    /// Takes the callback's answer for one item. Returns the result if the loop ends early.
    fn take_answer(&mut self, key: &Key, answer: Dynamic) -> Option<Dynamic> {
        use CallbackKind as Kind;
        let holds = answer.as_bool() == Ok(true);
        let kept = match self.kind {
            Kind::All => return (!holds).then_some(Dynamic::FALSE),
            Kind::Some => return holds.then_some(Dynamic::TRUE),
            Kind::Find => return holds.then(|| self.item(key).unwrap_or_default()),
            Kind::FindMap => return (!answer.is_unit()).then_some(answer),
            Kind::IndexOf => return holds.then(|| key.to_value()),
            Kind::Reduce | Kind::ReduceRev => {
                self.result = answer;
                return None;
            }
            Kind::ForEach => return None,
            Kind::Map => answer,
            Kind::Filter => holds.then(|| self.item(key))??,
            Kind::Drain | Kind::Retain => (holds == (self.kind == Kind::Drain)).then(|| key.to_value())?,
        };
        match key {
            Key::Index(_) => self.result.write_lock::<Array>()?.push(kept),
            Key::Name(name) => drop(self.result.write_lock::<Map>()?.insert(name.into(), kept)),
        }
        None
    }

    fn finish(&mut self) -> Dynamic {
        let result = self.result.take();
        if !matches!(self.kind, CallbackKind::Drain | CallbackKind::Retain) {
            return result;
        }
        let mut doomed =
            result.try_cast::<Array>().into_iter().flatten().filter_map(|it| it.as_int().ok()).peekable();
        let mut indices = 0..;
        let removed = self.collection.with(|collection| {
            let mut items = collection.write_lock::<Array>()?;
            let is_doomed =
                |_: &mut Dynamic| indices.next().and_then(|index: INT| doomed.next_if_eq(&index)).is_some();
            Some(items.extract_if(.., is_doomed).collect::<Array>())
        });
        removed.flatten().unwrap_or_default().into()
    }
}

fn key_after(collection: &Dynamic, key: Option<&Key>, is_reversed: bool) -> Option<Key> {
    if let Some(map) = collection.read_lock::<Map>() {
        let after =
            if let Some(Key::Name(name)) = key { Bound::Excluded(name.as_str()) } else { Bound::Unbounded };
        return map.range::<str, _>((after, Bound::Unbounded)).next().map(|(name, _)| Key::Name(name.into()));
    }
    let length = collection.read_lock::<Array>()?.len() as INT;
    let index = match key {
        Some(Key::Index(index)) => index.checked_add(if is_reversed { -1 } else { 1 })?,
        _ if is_reversed => length - 1,
        _ => 0,
    };
    (0..length).contains(&index).then_some(Key::Index(index))
}
