//! The sentence of each finding.

mod check;
mod claim;
mod finding;
mod line;
mod service;
mod text;

pub(crate) use line::MAX_LINE;
