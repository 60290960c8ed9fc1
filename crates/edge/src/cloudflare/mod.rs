//! The few calls to Cloudflare's API that the edge makes.

mod client;
mod objects;

pub(crate) use client::{Client, Failure};
pub(crate) use objects::{Application, Policy, PolicyBody, Tunnel};
