//! Holds a request and its answer to Cloudflare's OpenAPI schema.

use std::{collections::HashMap, env, fs, sync::LazyLock};

use boon::{Compiler, Draft, SchemaIndex, Schemas};
use parking_lot::Mutex;
use serde_json::Value;

use crate::account::{Answer, Call};

const URL: &str = "file:///openapi.json";

static SCHEMA: LazyLock<Option<Mutex<Schema>>> = LazyLock::new(|| {
    let Some(file) = env::var_os("CLOUDFLARE_SCHEMA") else {
        eprintln!(
            "skipped: the check against Cloudflare's schema, since CLOUDFLARE_SCHEMA is not set"
        );
        return None;
    };
    let document = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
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
    let mut parts = vec![("requestBody".to_owned(), call.body)];
    parts.retain(|(part, body)| {
        !body.is_null()
            || schema.document.pointer(&format!("{operation}/{part}/required"))
                == Some(&true.into())
    });
    parts.extend((*status < 300).then(|| (format!("responses/{status}"), envelope)));
    let violation = |(part, json)| {
        let error = schema
            .check(&format!("{operation}/{part}/content/application~1json/schema"), json)
            .err()?;
        Some(format!("{name}, {part}: {json}\n{error}"))
    };
    parts.into_iter().filter_map(violation).collect()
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
