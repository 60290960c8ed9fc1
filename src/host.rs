//! The cluster as Kubewarden's host capabilities show it.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use gateway_cert_planner::{Cluster, LookupError, Query};
use gateway_cert_scan::list_items;
use kubewarden_policy_sdk::host_capabilities::kubernetes::ListAllResourcesRequest;

/// The host keeps a watch for each distinct query, for good, so none may depend on the request.
#[derive(Default)]
pub struct Host {
    /// By query. A request asks for each list once, so all its plans and checks see the same objects.
    answers: RefCell<BTreeMap<Vec<u8>, Answer>>,
}

/// A list as JSON, or the host's error.
type Answer = Result<Rc<Vec<u8>>, String>;

impl Cluster for Host {
    /// The SDK's `list_all_resources` decodes a list whole, so one bad item would cost all the others.
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        let failed = |message: &str| LookupError::from_kubewarden(message, query);
        let list = self.ask(query).map_err(|message| failed(&message))?;
        let items = simdutf8::basic::from_utf8(&list).ok().and_then(list_items);
        items.ok_or_else(|| failed("the host's answer is no list."))?.into_iter().for_each(visit);
        Ok(())
    }
}

impl Host {
    fn ask(&self, query: &Query) -> Answer {
        let request = ListAllResourcesRequest {
            api_version: query.api_version.to_owned(),
            kind: query.kind.to_owned(),
            label_selector: query.selector.map(|selector| selector.as_str().to_owned()),
            field_selector: None,
            field_masks: Some(query.fields.iter().map(|&field| field.to_owned()).collect()),
        };
        let request = serde_json::to_vec(&request).map_err(|error| error.to_string())?;
        let call = |request: &Vec<u8>| {
            let answer =
                wapc_guest::host_call("kubewarden", "kubernetes", "list_resources_all", request);
            answer.map(Rc::new).map_err(|error| error.to_string())
        };
        self.answers.borrow_mut().entry(request).or_insert_with_key(call).clone()
    }
}
