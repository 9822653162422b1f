//! Keeps a caught error as a script's value, so that a `catch` can pause and still raise the error again.

use rhai::{
    ASTFlags, Array, Dynamic, Engine, EvalAltResult, Expr, FlowControl, INT, Namespace, Position, Stmt,
};

use super::evaluation::{custom_expression, register_expression};
use super::lower::block_of;

/// A field of an error.
pub(super) trait Field: Sized {
    fn to_value(&self) -> Dynamic;
    fn from_value(value: Dynamic) -> Option<Self>;
}

macro_rules! plain_fields {
    ($($field:ty),*) => {$(
        impl Field for $field {
            fn to_value(&self) -> Dynamic {
                Dynamic::from(Clone::clone(self)).flatten()
            }

            fn from_value(value: Dynamic) -> Option<Self> {
                value.try_cast()
            }
        }
    )*};
}

plain_fields!(String, INT, Dynamic);

impl Field for usize {
    fn to_value(&self) -> Dynamic {
        (*self as INT).into()
    }

    fn from_value(value: Dynamic) -> Option<Self> {
        value.as_int().ok()?.try_into().ok()
    }
}

impl Field for Position {
    fn to_value(&self) -> Dynamic {
        (self.line().unwrap_or(0) << 16 | self.position().unwrap_or(0)).to_value()
    }

    fn from_value(value: Dynamic) -> Option<Self> {
        let packed = usize::from_value(value)?;
        Some(match (packed >> 16) as u16 {
            0 => Self::NONE,
            line => Self::new(line, packed as u16),
        })
    }
}

/// Makes an error an array of its kind, its position and its fields.
macro_rules! errors {
    ($($kind:ident($($field:ident),*)),* $(,)?) => {
        impl Field for Box<EvalAltResult> {
            fn to_value(&self) -> Dynamic {
                match &**self {
                    $(EvalAltResult::$kind($($field,)* at) => {
                        Dynamic::from_array(vec![stringify!($kind).into(), at.to_value(), $($field.to_value()),*])
                    })*
                    other => Self::from(other.to_string()).to_value(),
                }
            }

            fn from_value(value: Dynamic) -> Option<Self> {
                let mut parts = value.try_cast::<Array>()?.into_iter();
                let kind = String::from_value(parts.next()?)?;
                let at = Position::from_value(parts.next()?)?;
                match kind.as_str() {
                    $(stringify!($kind) => {
                        $(let $field = Field::from_value(parts.next()?)?;)*
                        Some(EvalAltResult::$kind($($field,)* at).into())
                    })*
                    _ => None,
                }
            }
        }
    };
}

errors! {
    ErrorArithmetic(text), ErrorArrayBounds(length, index), ErrorAssignmentToConstant(name),
    ErrorBitFieldBounds(length, index), ErrorDataRace(name), ErrorDataTooLarge(what), ErrorDotExpr(text), ErrorFor(),
    ErrorForbiddenVariable(name), ErrorFunctionNotFound(name), ErrorInFunctionCall(name, file, inner),
    ErrorInModule(file, inner), ErrorIndexNotFound(index), ErrorIndexingType(what), ErrorMismatchDataType(wanted, found),
    ErrorMismatchOutputType(wanted, found), ErrorModuleNotFound(name), ErrorNonPureMethodCallOnConstant(name),
    ErrorPropertyNotFound(name), ErrorRuntime(value), ErrorStackOverflow(), ErrorStringBounds(length, index),
    ErrorUnboundThis(), ErrorVariableExists(name), ErrorVariableNotFound(name), Exit(value),
}

pub(super) fn error_from(caught: &Dynamic) -> Box<EvalAltResult> {
    Field::from_value(caught.clone()).unwrap_or_else(|| "the caught error is lost".into())
}

const RAISE: &str = "$raise";

pub(super) fn register(engine: &mut Engine) {
    register_expression(engine, RAISE, |_, caught| Err(error_from(caught)));
}

/// Returns `try { raise } catch (error) { return error }`, by which Rhai itself makes the value of a `catch`'s variable.
pub(super) fn catching(caught: Dynamic) -> Expr {
    let variable = || Expr::Variable((None, "error".into(), Namespace::NONE, 0).into(), None, Position::NONE);
    let parts = FlowControl {
        body: block_of([Stmt::Expr(custom_expression(RAISE, caught, Position::NONE).into())]),
        expr: variable(),
        branch: block_of([Stmt::Return(Some(variable().into()), ASTFlags::empty(), Position::NONE)]),
    };
    Expr::Stmt(block_of([Stmt::TryCatch(parts.into(), Position::NONE)]).into())
}
