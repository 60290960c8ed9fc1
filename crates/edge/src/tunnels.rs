//! Finds, makes and deletes the tunnels of the account.

use gateway_cert_planner::ObjectName;

use crate::{
    cloudflare::{Client, Failure, Tunnel},
    config::{Config, GatewayName, Id, Origin},
};

pub(crate) struct Tunnels<'a> {
    client: &'a Client,
    config: &'a Config,
    all: Vec<Tunnel>,
}

impl<'a> Tunnels<'a> {
    pub fn list(client: &'a Client, config: &'a Config) -> Result<Self, Failure> {
        Ok(Self { client, config, all: client.tunnels()? })
    }

    /// That of `gateway`, which is made if there is none.
    pub fn ensure(&self, gateway: &ObjectName, origin: &Origin) -> Result<Tunnel, Failure> {
        let stored = self.all.iter().find(|tunnel| self.is_for(tunnel, gateway, origin));
        match (stored, &origin.adopt) {
            (Some(Tunnel { id, config_src: Some(source), .. }), _) if source == "local" => {
                Err(Failure(format!(
                    "the tunnel {id} takes its rules from a file. Migrate it to the dashboard, or remove adopt for {}",
                    gateway.as_str()
                )))
            }
            (Some(stored), _) => Ok(stored.clone()),
            (None, Some(Id(id))) => Err(Failure(format!(
                "the account has no tunnel {id}. Correct adopt for {}",
                gateway.as_str()
            ))),
            (None, None) => self.client.create_tunnel(&self.name(gateway)),
        }
    }

    /// Those that this edge has made, and that no Gateway of the configuration has.
    pub fn unused(&self) -> impl Iterator<Item = &Tunnel> {
        let is_used = |tunnel: &Tunnel| {
            self.config
                .gateways
                .iter()
                .any(|(GatewayName(id), origin)| self.is_for(tunnel, id, origin))
        };
        self.all.iter().filter(move |tunnel| {
            tunnel.name.starts_with(&self.config.prefix()) && !is_used(tunnel)
        })
    }

    pub fn is_to_be_deleted(&self, tunnel: &Tunnel) -> bool {
        self.config.delete_tunnels.iter().any(|GatewayName(id)| tunnel.name == self.name(id))
    }

    fn is_for(&self, tunnel: &Tunnel, gateway: &ObjectName, origin: &Origin) -> bool {
        origin
            .adopt
            .as_ref()
            .map_or_else(|| tunnel.name == self.name(gateway), |Id(id)| tunnel.id == *id)
    }

    fn name(&self, gateway: &ObjectName) -> String {
        format!("{}{}_{}", self.config.prefix(), gateway.namespace(), gateway.name())
    }
}
