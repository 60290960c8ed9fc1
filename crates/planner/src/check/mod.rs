//! Admission: the checks, which warn of a fault or under `checks: deny` reject it, and the write
//! of a Gateway, which is planned and then checked. A route is attached and then checked.

mod attach;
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
mod scope;
mod set_listeners;
mod shoot;
mod stored;
mod vendor;

pub(crate) use attach::attach;
pub use dispatch::Check;
pub use gateway::GatewayWrite;
pub use policy::SettingsChange;
pub(crate) use route::traffic::Listeners;
pub(crate) use scope::Narrowed;
pub use shoot::ProviderConfig;
pub(crate) use stored::refused_if_recreated;
