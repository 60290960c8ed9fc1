//! What the companion does about one Gateway. It sends the requests and keeps the time; what to
//! send is decided here.
//!
//! | Step | Type | Question |
//! |---|---|---|
//! | 1 | [`Policy`] | What would admission go by? |
//! | 2 | [`Duties`] | Which grants and ListenerSets are written, is there a nudge, and what is deleted? |
//! | 3 | [`Routing`] | Which routes do its Services get? |
//! | 4 | [`Report`] | Where does each claim stand after those writes? |
//! | 5 | [`Journal`] | Which of that is news? |

mod duties;
mod edit;
mod grants;
mod journal;
mod links;
mod policy;
mod report;
mod services;
mod sets;

pub use duties::Duties;
pub use edit::Edit;
pub use journal::{Journal, Notice, Recipient};
pub use links::{Link, links};
pub use policy::Policy;
pub use report::{Outcome, Report};
pub use services::{Defaults, Routing};

pub use crate::listener::Slots;

/// An [`Edit`] of a ReferenceGrant.
pub type Grant = Edit;

/// The companion's field manager, and the value of [`OWNER_LABEL`] on its objects.
pub const NAME: &str = "gateway-cert";
/// The label without which an object is never changed or deleted.
pub const OWNER_LABEL: &str = "app.kubernetes.io/managed-by";
/// On the companion's objects: the `namespace/name` of the Gateway that each was written for.
pub const GATEWAY_ANNOTATION: &str = "gateway-cert-operator.io/for-gateway";
/// On its ListenerSets: the same for the Certificate.
pub(crate) const CERTIFICATE_ANNOTATION: &str = "gateway-cert-operator.io/for-certificate";
/// On its routes and their grants: the same for the Service.
const SERVICE_ANNOTATION: &str = "gateway-cert-operator.io/for-service";
/// On those too: the Gateway that the Service named. An earlier release would delete a grant that
/// had [`GATEWAY_ANNOTATION`] and opened no Secret.
const VIA_ANNOTATION: &str = "gateway-cert-operator.io/via-gateway";
