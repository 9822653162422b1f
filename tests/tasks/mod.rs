//! Tasks, their queues and sequences.

mod actions;
mod graphs;
mod queues;
mod sequences;
