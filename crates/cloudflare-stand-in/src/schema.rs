//! Holds a request and its answer to Cloudflare's OpenAPI schema.

use std::{collections::HashMap, env, fs, sync::LazyLock};

use boon::{Compiler, Draft, SchemaIndex, Schemas};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::account::{Answer, Call};

const URL: &str = "file:///openapi.json";
/// The schema of each operation's 4XX also wants all that a success has, so no answer could meet it.
const FAILURE: &str = "/components/schemas/tunnel_api-response-common-failure";
/// Those of a DNS record.
const READ_ONLY: [&str; 4] = ["id", "proxiable", "created_on", "modified_on"];

static SCHEMA: LazyLock<Option<Mutex<Schema>>> = LazyLock::new(|| {
    let Some(file) = env::var_os("CLOUDFLARE_SCHEMA") else {
        eprintln!(
            "skipped: the check against Cloudflare's schema, since CLOUDFLARE_SCHEMA is not set"
        );
        return None;
    };
    let mut document = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    allow_null(&mut document);
    Some(Mutex::new(Schema { document, compiled: Schemas::new(), indexes: HashMap::new() }))
});

struct Schema {
    document: Value,
    compiled: Schemas,
    /// By JSON pointer.
    indexes: HashMap<String, SchemaIndex>,
}

/// What the schema has against them.
pub fn violations(call: &Call, (status, envelope): &Answer) -> Vec<String> {
    let Some(schema) = &*SCHEMA else { return Vec::new() };
    let (mut schema, name) = (schema.lock(), format!("{} /{}", call.method, call.path.join("/")));
    let Some(operation) = schema.operation(call) else {
        return Vec::from_iter((*status < 300).then(|| format!("{name} is no operation")));
    };
    let part = |part: &str| format!("{operation}/{part}/content/application~1json/schema");
    let needs_body = schema.document.pointer(&part("requestBody")).is_some();
    // A field that is both required and read-only is required of answers alone.
    let mut body = call.body.clone();
    for field in READ_ONLY.into_iter().filter(|it| {
        call.path[0] == "zones" && !call.body.is_null() && !envelope["result"][it].is_null()
    }) {
        body[field] = envelope["result"][field].clone();
    }
    let request = (needs_body || !body.is_null()).then(|| (part("requestBody"), &body));
    let answer = if *status < 300 { part(&format!("responses/{status}")) } else { FAILURE.into() };
    let violation = |(pointer, json): (String, &Value)| {
        Some(format!("{name}: {json}\n{}", schema.check(&pointer, json).err()?))
    };
    request.into_iter().chain([(answer, envelope)]).filter_map(violation).collect()
}

/// Turns OpenAPI's `nullable` into JSON Schema.
fn allow_null(schema: &mut Value) {
    if schema["nullable"] == true && schema["type"].is_string() {
        schema["type"] = json!([schema["type"], "null"]);
    }
    match schema {
        Value::Object(fields) => fields.values_mut().for_each(allow_null),
        Value::Array(items) => items.iter_mut().for_each(allow_null),
        _ => {}
    }
}

impl Schema {
    /// Its JSON pointer.
    fn operation(&self, call: &Call) -> Option<String> {
        let fits = |template: &&String| {
            let steps: Vec<_> = template.split('/').skip(1).collect();
            steps.len() == call.path.len()
                && steps
                    .iter()
                    .zip(call.path)
                    .all(|(step, own)| step == own || step.starts_with('{'))
        };
        let template = self.document["paths"].as_object()?.keys().find(fits)?;
        let pointer =
            format!("/paths/{}/{}", template.replace('/', "~1"), call.method.to_lowercase());
        self.document.pointer(&pointer).map(|_| pointer.clone())
    }

    fn check(&mut self, pointer: &str, json: &Value) -> Result<(), String> {
        self.document.pointer(pointer).ok_or("the operation has no such part")?;
        let index = *self.indexes.entry(pointer.into()).or_insert_with(|| {
            let mut compiler = Compiler::new();
            compiler.set_default_draft(Draft::V4);
            compiler.add_resource(URL, self.document.clone()).unwrap();
            let fragment = pointer.replace('{', "%7B").replace('}', "%7D");
            compiler.compile(&format!("{URL}#{fragment}"), &mut self.compiled).unwrap()
        });
        self.compiled.validate(json, index).map_err(|error| format!("{error:#}"))
    }
}
