//! Fills in `${NAME}` as Flux's `postBuild` does. An expression whose value is not known stays as
//! it is written.

use anyhow::Result;
use serde_json::{Map, Value};

use crate::{budget::Budget, file::embedded_yaml, object::text};

const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io~1substitute";
/// How deep expressions may be nested, as in `${A:=${B}}`.
const MAX_DEPTH: usize = 8;
/// A longer value stays text, since YAML takes far more memory once it is parsed.
const MAX_TYPED_BYTES: usize = 4096;

/// The variables of one Flux Kustomization.
#[derive(Default)]
pub(super) struct Variables<'a> {
    /// Those of `substitute`, which go before all others.
    pub inline: Map<String, Value>,
    /// The data of each ConfigMap. The first that has a name counts.
    pub config_maps: Vec<&'a Map<String, Value>>,
    /// Whether a name that is in neither is unset. If not, a default may not apply.
    pub is_complete: bool,
}

impl Variables<'_> {
    pub fn substitute(&self, object: &mut Value, budget: &Budget) -> Result<()> {
        let is_disabled = ["labels", "annotations"]
            .iter()
            .any(|map| text(object, &format!("/metadata/{map}/{OPT_OUT}")) == "disabled");
        for (key, value) in object.as_object_mut().filter(|_| !is_disabled).into_iter().flatten() {
            self.fill(value, key == "metadata", budget)?;
        }
        Ok(())
    }

    fn fill(&self, value: &mut Value, is_metadata: bool, budget: &Budget) -> Result<()> {
        let fill = |child| self.fill(child, is_metadata, budget);
        match value {
            Value::Array(items) => items.iter_mut().try_for_each(fill)?,
            Value::Object(fields) => fields.values_mut().try_for_each(fill)?,
            Value::String(written) if written.contains('$') => {
                let expanded = self.expand(written, 0, budget)?;
                let typed = (written.starts_with("${") && expanded.len() <= MAX_TYPED_BYTES)
                    .then(|| as_yaml(&expanded))
                    .flatten();
                let typed = typed.map(|it| budget.copy(&it)).transpose()?;
                *value =
                    typed.filter(|it| it.is_string() || !is_metadata).unwrap_or(expanded.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn expand(&self, written: &str, depth: usize, budget: &Budget) -> Result<String> {
        let (mut expanded, mut rest) = (String::new(), written);
        while let Some((before, after)) = rest.split_once('$') {
            expanded.push_str(before);
            let Some(inner) = after.strip_prefix('{') else {
                // `$$` is the escape for a dollar sign, and `$NAME` is no variable.
                expanded.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            let Some((expression, after)) = split_at_closing_brace(inner) else {
                return Ok([&expanded, "${", inner].concat());
            };
            match self.evaluate(expression, depth, budget)? {
                Some(value) => expanded.push_str(&value),
                None => expanded.extend(["${", expression, "}"]),
            }
            rest = after;
        }
        Ok(expanded + rest)
    }

    fn evaluate(&self, expression: &str, depth: usize, budget: &Budget) -> Result<Option<String>> {
        let end = expression.find(|c: char| !c.is_alphanumeric() && c != '_');
        let (name, operation) = expression.split_at(end.unwrap_or(expression.len()));
        budget.spend(self.config_maps.len())?;
        let mut maps = [&self.inline].into_iter().chain(self.config_maps.iter().copied());
        let value = maps.find_map(|map| map.get(name)?.as_str());
        budget.spend(value.map_or(0, str::len))?;
        let value = value.map(|it| it.replace('\n', ""));

        let default = [":=", ":-", "="].iter().find_map(|it| operation.strip_prefix(it));
        Ok(match (value, default) {
            (Some(value), Some(_)) if !value.is_empty() => Some(value),
            (value, Some(default))
                if (value.is_some() || self.is_complete) && depth < MAX_DEPTH =>
            {
                Some(self.expand(default, depth + 1, budget)?)
            }
            (value, None) if operation.is_empty() => value,
            (Some(value), None) => replace(&value, operation, budget)?,
            _ => None,
        })
    }
}

/// For `${NAME/./-}` and `${NAME//./-}`, with which people make an object's name of a domain.
fn replace(value: &str, operation: &str, budget: &Budget) -> Result<Option<String>> {
    let (count, arguments) = match operation.strip_prefix("//") {
        Some(arguments) => (value.len(), Some(arguments)),
        None => (1, operation.strip_prefix('/')),
    };
    let plain = arguments.filter(|it| !it.contains(['$', '\\', '#', '%']));
    let Some((from, to)) = plain.and_then(|it| it.split_once('/')) else { return Ok(None) };
    budget.spend(count.saturating_mul(to.len()))?;
    Ok(Some(value.replacen(from, to, count)))
}

/// The text before and after the brace that closes an expression.
fn split_at_closing_brace(text: &str) -> Option<(&str, &str)> {
    let mut open = 1_usize;
    let (end, _) = text.match_indices(['$', '}']).find(|&(at, mark)| {
        open += usize::from(text.get(at..).is_some_and(|it| it.starts_with("${")));
        open -= usize::from(mark == "}");
        open == 0
    })?;
    Some((text.get(..end)?, text.get(end + 1..)?))
}

/// Flux substitutes in YAML text, so `port: ${PORT}` becomes a number.
fn as_yaml(expanded: &str) -> Option<Value> {
    Some(embedded_yaml(expanded)?.pop().unwrap_or_default())
}
