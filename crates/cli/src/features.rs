//! The flags for what the companion does only when it is asked to. `plan` takes them too.

use clap::Parser;
use gateway_cert_manifests::{is, text};
pub use gateway_cert_planner::reconcile::Features;
use gateway_cert_planner::{NAME, ObjectName, reconcile::Defaults};
use serde_json::Value;

use crate::api::{DEPLOYMENTS, name};

// No doc comment, which would become the help of each command that has these.
#[derive(Parser)]
#[command(no_binary_name = true)]
pub struct FeatureFlags {
    /// Gives annotated Services their routes, on this Gateway unless they name another
    #[arg(long, value_name = "NAME", value_parser = name, requires = "default_gateway_namespace")]
    default_gateway: Option<String>,

    /// The namespace of that Gateway, and of any that a Service names without one
    #[arg(long, value_name = "NAMESPACE", value_parser = name, requires = "default_gateway")]
    default_gateway_namespace: Option<String>,

    /// The listener for a Service's hostname that no other serves
    #[arg(long, value_name = "NAME", default_value = "https", value_parser = name, requires = "default_gateway")]
    default_section_name: String,

    /// Writes a Certificate for each hostname of a route or an exposed Service that names an issuer
    #[arg(long)]
    certificates_for_routes: bool,
}

impl FeatureFlags {
    /// Those among the arguments of the companion's Deployment. `None` for any other object.
    pub fn of_deployment(object: &Value) -> Option<Self> {
        if !is(object, DEPLOYMENTS.group, DEPLOYMENTS.name)
            || text(object, "/metadata/name") != NAME
        {
            return None;
        }
        let arguments = object.pointer("/spec/template/spec/containers/0/args")?.as_array()?;
        let mut is_ours = false;
        let ours = arguments.iter().filter_map(Value::as_str).filter(|argument| {
            if argument.starts_with("--") {
                is_ours =
                    ["--default-", "--certificates-"].iter().any(|it| argument.starts_with(it));
            }
            is_ours
        });
        Self::try_parse_from(ours).ok()
    }

    pub fn features(&self) -> Features {
        Features {
            services: self.defaults(),
            certificates: self.certificates_for_routes,
            ..Features::default()
        }
    }

    fn defaults(&self) -> Option<Defaults> {
        let namespace = self.default_gateway_namespace.as_ref()?;
        let gateway = ObjectName::new(namespace, self.default_gateway.as_ref()?);
        Some(Defaults { gateway, section: self.default_section_name.clone() })
    }
}
