//! Admission: the checks, which warn of a fault or under `checks: deny` reject it, and the write
//! of a Gateway, which is planned and then checked.

mod certificate;
mod certificate_names;
mod class;
mod dispatch;
mod dry_run;
mod enforcement;
mod gateway;
mod holders;
mod hostnames;
mod kinds;
mod listener_set;
mod namespace;
mod planned;
mod policy;
mod protection;
mod route;
mod set_listeners;
mod shoot;
mod stored;
mod vendor;

pub use dispatch::Check;
pub use gateway::GatewayWrite;
pub use policy::SettingsChange;
pub(crate) use route::traffic::Listeners;
pub(crate) use stored::refused_if_recreated;
