//! Tasks, their queues and sequences.

mod actions;
mod directing;
mod graphs;
mod queues;
mod sequences;
mod variety;
