//! Parses, links and lints scripts before they run.

pub(crate) mod compiler;
pub(crate) mod link;
pub(crate) mod lint;
pub(crate) mod parse;
pub(crate) mod syntax_errors;
pub(crate) mod variables;
