//! Containers, parallel loops and curves that are not particular to gaze.

pub(crate) mod curves;
pub(crate) mod lazy_box;
pub(crate) mod parallel;
pub(crate) mod scratch;
pub(crate) mod sparse_set;
pub(crate) mod vec_growth;
