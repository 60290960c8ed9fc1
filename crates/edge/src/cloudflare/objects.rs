//! The objects of an account, with the fields that the edge reads, and the call for each change.

use serde::Deserialize;
use serde_json::{Value, json};
use ureq::http::Method;

use super::client::{Client, Failure, Permission};

#[derive(Clone, Deserialize)]
pub(crate) struct Tunnel {
    pub id: String,
    pub name: String,
    /// `local` if cloudflared takes its rules from a file.
    pub config_src: Option<String>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Application {
    pub id: String,
    /// Some types of application have none of these.
    pub name: Option<String>,
    pub domain: Option<String>,
    /// The audience of the tokens that a login to it brings.
    pub aud: Option<String>,
    policies: Option<Vec<Identified>>,
}

#[derive(Clone, Deserialize)]
struct Identified {
    id: String,
}

/// One that applications can share.
#[derive(Clone, Deserialize)]
pub(crate) struct Policy {
    pub id: String,
    pub name: String,
    #[serde(flatten)]
    pub body: PolicyBody,
}

/// A visitor passes with any rule of `include`, all of `require`, and none of `exclude`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct PolicyBody {
    pub decision: String,
    pub include: Option<Vec<Value>>,
    pub require: Option<Vec<Value>>,
    pub exclude: Option<Vec<Value>>,
}

#[derive(Deserialize)]
struct Configuration {
    /// `null` for a new tunnel.
    #[serde(default)]
    config: Value,
}

impl Application {
    pub fn policy_ids(&self) -> impl Iterator<Item = &String> {
        self.policies.iter().flatten().map(|policy| &policy.id)
    }
}

impl PolicyBody {
    /// Whether the two have the same rules, in any order.
    pub fn is_same(&self, other: &Self) -> bool {
        let sorted = |body: &Self| {
            [&body.include, &body.require, &body.exclude].map(|rules| {
                let mut texts: Vec<_> = rules.iter().flatten().map(Value::to_string).collect();
                texts.sort();
                texts
            })
        };
        self.decision == other.decision && sorted(self) == sorted(other)
    }
}

impl Client {
    pub fn tunnels(&self) -> Result<Vec<Tunnel>, Failure> {
        self.list(Permission::Tunnels, "cfd_tunnel?is_deleted=false&")
    }

    pub fn create_tunnel(&self, name: &str) -> Result<Tunnel, Failure> {
        let body = json!({ "name": name, "config_src": "cloudflare" });
        self.write(Permission::Tunnels, (Method::POST, "cfd_tunnel"), Some(&body), name)
    }

    pub fn delete_tunnel(&self, Tunnel { id, name, .. }: &Tunnel) -> Result<Value, Failure> {
        self.write(
            Permission::Tunnels,
            (Method::DELETE, &format!("cfd_tunnel/{id}")),
            Some(&json!({})),
            name,
        )
    }

    /// What cloudflared runs the tunnel with.
    pub fn token(&self, Tunnel { id, .. }: &Tunnel) -> Result<String, Failure> {
        self.get(Permission::Tunnels, &format!("cfd_tunnel/{id}/token"))
    }

    pub fn configuration(&self, Tunnel { id, .. }: &Tunnel) -> Result<Value, Failure> {
        self.get(Permission::Tunnels, &format!("cfd_tunnel/{id}/configurations"))
            .map(|it: Configuration| it.config)
    }

    pub fn configure(
        &self,
        Tunnel { id, name, .. }: &Tunnel,
        config: &Value,
    ) -> Result<Value, Failure> {
        let call = (Method::PUT, &*format!("cfd_tunnel/{id}/configurations"));
        self.write(Permission::Tunnels, call, Some(&json!({ "config": config })), name)
    }

    pub fn applications(&self) -> Result<Vec<Application>, Failure> {
        self.list(Permission::Access, "access/apps?")
    }

    /// Replaces the one with that `id`, or else creates one.
    pub fn put_application(
        &self,
        id: Option<&str>,
        name: &str,
        domain: &str,
        policies: &[String],
    ) -> Result<Application, Failure> {
        let links: Value =
            policies.iter().zip(1..).map(|(id, n)| json!({ "id": id, "precedence": n })).collect();
        let body =
            json!({ "name": name, "type": "self_hosted", "domain": domain, "policies": links });
        let (method, path) = id.map_or((Method::POST, "access/apps".into()), |id| {
            (Method::PUT, format!("access/apps/{id}"))
        });
        self.write(Permission::Access, (method, &path), Some(&body), name)
    }

    pub fn delete_application(
        &self,
        Application { id, name, .. }: &Application,
    ) -> Result<Value, Failure> {
        self.write(
            Permission::Access,
            (Method::DELETE, &format!("access/apps/{id}")),
            None,
            name.as_deref().unwrap_or(id),
        )
    }

    pub fn policies(&self) -> Result<Vec<Policy>, Failure> {
        self.list(Permission::Access, "access/policies?")
    }

    pub fn create_policy(
        &self,
        name: &str,
        PolicyBody { decision, include, require, .. }: &PolicyBody,
    ) -> Result<Policy, Failure> {
        let body = json!({ "name": name, "decision": decision, "include": include, "require": require.as_deref().unwrap_or_default() });
        self.write(Permission::Access, (Method::POST, "access/policies"), Some(&body), name)
    }

    pub fn delete_policy(&self, Policy { id, name, .. }: &Policy) -> Result<Value, Failure> {
        self.write(
            Permission::Access,
            (Method::DELETE, &format!("access/policies/{id}")),
            None,
            name,
        )
    }
}
