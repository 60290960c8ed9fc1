//! The sentence of each finding.

mod check;
mod claim;
mod finding;
mod hostname;
mod line;
mod own_secret;
mod request;
mod service;
mod text;

pub(crate) use line::MAX_LINE;
