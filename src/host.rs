//! The cluster as Kubewarden's host capabilities show it.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use gateway_cert_planner::{
    Cluster, LabelSelector, LookupError, NAME, ObjectName, Query, Settings, Within,
};
use gateway_cert_scan::list_items;
use serde::Serialize;

/// The host keeps a watch for each distinct list, for good. So a list depends on the request only by
/// its namespace, which must exist.
pub struct Host {
    verifies_rbac: bool,
    /// By request. A write asks for each list once, so all its plans and checks see the same objects.
    answers: RefCell<BTreeMap<Vec<u8>, Answer>>,
}

/// JSON, or the host's error.
type Answer = Result<Rc<Vec<u8>>, String>;

/// The fields of the SDK's three requests, each of which would bring a serializer of its own.
#[derive(Serialize)]
struct Request<'a> {
    api_version: &'a str,
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    namespace: Option<&'a str>,
    label_selector: Option<&'a str>,
    field_selector: Option<&'a str>,
    field_masks: BTreeSet<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    /// The host would keep an object for 5 seconds, and miss a label that has just been added.
    #[serde(skip_serializing_if = "Option::is_none")]
    disable_cache: Option<bool>,
}

impl Cluster for Host {
    /// The SDK's `list_all_resources` decodes a list whole, so one bad item would cost all the others.
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        self.verify_rbac(query)?;
        let failed = |message: &str| LookupError::from_kubewarden(message, query);
        let answer = match self.ask(query) {
            Ok(answer) => answer,
            Err(message) if LookupError::is_missing_object(&message, query) => return Ok(()),
            // The policy's manifest or its role may allow no more than whole lists.
            Err(_) if query.within != Within::Cluster => {
                return self.list(&Query { within: Within::Cluster, ..*query }, &mut |json| {
                    if query.within.includes_json(json) {
                        visit(json);
                    }
                });
            }
            Err(message) => return Err(failed(&message)),
        };
        let json = simdutf8::basic::from_utf8(&answer).ok();
        let items = match query.within {
            Within::Object(_) => json.map(|object| vec![object]),
            Within::Cluster | Within::Namespace(_) => json.and_then(list_items),
        };
        items.ok_or_else(|| failed("the host's answer is no list."))?.into_iter().for_each(visit);
        Ok(())
    }
}

impl Host {
    pub fn new(settings: &Settings) -> Self {
        Self { verifies_rbac: settings.verifies_rbac(), answers: RefCell::default() }
    }

    /// A list that RBAC denies never returns, and the write times out. A `get` fails at once.
    fn verify_rbac(&self, query: &Query) -> Result<(), LookupError> {
        if !self.verifies_rbac {
            return Ok(());
        }
        let any = ObjectName::new("default", NAME);
        let get = Query { within: Within::Object(&any), selector: None, ..*query };
        self.ask(&get).err().and_then(|it| LookupError::from_denial(&it)).map_or(Ok(()), Err)
    }

    fn ask(&self, query: &Query) -> Answer {
        let (operation, namespace, name) = match query.within {
            Within::Cluster => ("list_resources_all", None, None),
            Within::Namespace(namespace) => ("list_resources_by_namespace", Some(namespace), None),
            Within::Object(id) => {
                ("get_resource", Some(id.namespace()).filter(|it| !it.is_empty()), Some(id.name()))
            }
        };
        let request = Request {
            api_version: query.api_version,
            kind: query.kind,
            namespace,
            label_selector: query.selector.map(LabelSelector::as_str),
            field_selector: None,
            field_masks: query.fields.iter().copied().collect(),
            name,
            disable_cache: name.map(|_| true),
        };
        let request = serde_json::to_vec(&request).map_err(|error| error.to_string())?;
        let call = |request: &Vec<u8>| {
            let answer = wapc_guest::host_call("kubewarden", "kubernetes", operation, request);
            answer.map(Rc::new).map_err(|error| error.to_string())
        };
        self.answers.borrow_mut().entry(request).or_insert_with_key(call).clone()
    }
}
