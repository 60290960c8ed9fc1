//! Admission: the checks, which warn of a fault or under `checks: deny` reject it, and the write
//! of a Gateway, which is planned and then checked.

mod certificate;
mod class;
mod dispatch;
mod enforcement;
mod gateway;
mod hostnames;
mod kinds;
mod listener_set;
mod policy;
mod protection;
mod route;
mod set_listeners;
mod shoot;
mod vendor;

pub use dispatch::Check;
pub use gateway::GatewayWrite;
pub(crate) use route::traffic::Listeners;
