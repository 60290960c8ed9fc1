//! Decides which Certificates the routes and Services of one Gateway get. The companion writes
//! those, and admission tells a route's author what will come of it.

mod coverage;
mod decision;
mod need;
mod requester;
mod takeover;

pub(crate) use decision::Decisions;
pub(crate) use need::{Need, RefusedRequest};
pub(crate) use requester::Requester;
pub(crate) use takeover::Takeovers;
