//! Writes a Certificate for each hostname of the routes and Services that name an issuer.
//! `plan::requests` decides which hostnames get one.
//!
//! | Module | Question |
//! |---|---|
//! | `generated` | What does such a Certificate look like, and how is a stored one changed? |
//! | `of_ingress` | How is the Certificate of an Ingress taken over, and given back? |
//! | `plan` | Which are written or deleted for one Gateway, and who is told what? |

mod generated;
mod of_ingress;
mod plan;

pub use of_ingress::is_from_ingress;
pub use plan::{CertificatePlan, names_issuer};
