//! The condition `Served`, which a tenant can wait on with no rights outside its namespace.
//!
//! | Module | Question |
//! |---|---|
//! | `observed` | Which grants and which reports of the data plane are stored? |
//! | `verdict` | What does one Gateway say of each Certificate that names it? |
//! | `condition` | What do all of a Certificate's Gateways say together, and is that stored? |

mod condition;
mod observed;
mod verdict;

pub use condition::CertificateStatus;
pub use observed::{Observed, trim_status};
pub use verdict::{Verdict, Verdicts};
