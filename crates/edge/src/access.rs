//! Keeps the Access applications and policies of the account.
//!
//! A policy is never edited, since several applications have it. A change makes a new one, each
//! application takes that in one request, and the old one goes last. So no visitor is let in by half
//! of the old configuration and half of the new.

use std::collections::{BTreeMap, BTreeSet};

use gateway_cert_planner::Hostname;

use crate::{
    cloudflare::{Application, Client, Failure, Policy, PolicyBody},
    config::Config,
    login::Login,
};

/// The account's, as this pass has read and changed them.
pub(crate) struct Logins<'a> {
    client: &'a Client,
    prefix: String,
    /// By domain.
    applications: BTreeMap<String, Vec<Application>>,
    /// Ours.
    policies: Vec<Policy>,
    /// The IDs of those that the configuration or a hostname needs.
    needed_policies: BTreeSet<String>,
}

/// Why a hostname does not have the login that it needs.
pub(crate) struct NoLogin {
    pub failure: Failure,
    /// The audience of its application, if it has one with earlier policies.
    pub earlier: Option<String>,
}

impl<'a> Logins<'a> {
    /// Without `access` in the configuration nothing is listed, so the token needs no permission for it.
    pub fn list(client: &'a Client, config: &Config) -> Result<Self, Failure> {
        let (applications, policies, needed_policies) = Default::default();
        let mut logins =
            Self { client, prefix: config.prefix(), applications, policies, needed_policies };
        if config.access.is_some() {
            for application in client.applications()? {
                logins.add(application);
            }
            logins.policies = client.policies()?;
            logins.policies.retain(|policy| policy.name.starts_with(&logins.prefix));
        }
        Ok(logins)
    }

    /// The ID of the policy with that `label` and `body`, which is made if there is none.
    pub fn policy(&mut self, label: &str, body: &PolicyBody) -> Result<String, Failure> {
        let start = format!("{}{label}_", self.prefix);
        let id = if let Some(stored) =
            self.policies.iter().find(|it| it.name.starts_with(&start) && it.body.is_same(body))
        {
            stored.id.clone()
        } else {
            let new =
                self.client.create_policy(&format!("{start}{:08x}", fastrand::u32(..)), body)?;
            self.policies.push(Policy { body: body.clone(), ..new.clone() });
            new.id
        };
        self.needed_policies.insert(id.clone());
        Ok(id)
    }

    /// Gives `hostname` an application with exactly this `login`, and returns its audience.
    pub fn ensure(&mut self, hostname: &Hostname, login: &Login) -> Result<String, NoLogin> {
        let (domain, name) = (hostname.as_str(), [&self.prefix, hostname.as_str()].concat());
        let on_domain = self.applications.get(domain).map_or(&[][..], Vec::as_slice);
        let stored = on_domain.iter().find(|it| it.name.as_ref() == Some(&name)).cloned();
        let no_login =
            |failure| NoLogin { failure, earlier: stored.as_ref().and_then(|it| it.aud.clone()) };
        if stored.is_none() && !on_domain.is_empty() {
            let cause = format!(
                "the account has another Access application for {domain}, which is not changed. Have its owner delete it"
            );
            return Err(no_login(Failure(cause)));
        }
        let ids = login.policies.iter().map(|(label, body)| self.policy(label, body));
        let ids: Vec<_> = ids.collect::<Result<_, _>>().map_err(no_login)?;
        let application = match &stored {
            Some(stored)
                if stored.policy_ids().collect::<BTreeSet<_>>() == ids.iter().collect() =>
            {
                stored.clone()
            }
            _ => {
                let written = self.client.put_application(
                    stored.as_ref().map(|it| it.id.as_str()),
                    &name,
                    domain,
                    &ids,
                );
                written.inspect(|it| self.add(it.clone())).map_err(no_login)?
            }
        };
        application.aud.ok_or_else(|| {
            no_login(Failure(format!("the Access application for {domain} has no audience")))
        })
    }

    /// Deletes our applications for the domains that are not `kept`, and then our policies that nothing has.
    pub fn delete_others(self, kept: &BTreeSet<&str>) -> Vec<Failure> {
        let (mut failures, mut needed) = (Vec::new(), self.needed_policies);
        for (domain, application) in self
            .applications
            .iter()
            .flat_map(|(domain, all)| all.iter().map(move |it| (domain, it)))
        {
            let is_ours =
                application.name.as_ref().is_some_and(|name| name.starts_with(&self.prefix));
            let deleted = (is_ours && !kept.contains(domain.as_str()))
                .then(|| self.client.delete_application(application));
            if !matches!(deleted, Some(Ok(_))) {
                needed.extend(application.policy_ids().cloned());
            }
            failures.extend(deleted.and_then(Result::err));
        }
        let spare = self.policies.iter().filter(|policy| !needed.contains(&policy.id));
        failures.extend(spare.filter_map(|policy| self.client.delete_policy(policy).err()));
        failures
    }

    fn add(&mut self, application: Application) {
        let on_domain =
            self.applications.entry(application.domain.clone().unwrap_or_default()).or_default();
        on_domain.retain(|earlier| earlier.id != application.id);
        on_domain.push(application);
    }
}
