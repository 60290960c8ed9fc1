//! Bounds the work that kustomizations and variables cause by the size of the input.

use std::cell::Cell;

use anyhow::{Context, Result};
use serde_json::Value;

/// What any input may expand to. A small component is often filled in for hundreds of applications.
const BASE_BYTES: usize = 16 << 20;
const BYTES_PER_INPUT_BYTE: usize = 32;
/// Roughly what one value, or one visit of a file, takes in memory.
pub(crate) const ITEM_BYTES: usize = 32;

/// The bytes that may still be produced.
pub(crate) struct Budget(Cell<usize>);

impl Budget {
    pub fn for_input(bytes: usize) -> Self {
        Self(bytes.saturating_mul(BYTES_PER_INPUT_BYTE).saturating_add(BASE_BYTES).into())
    }

    /// Call it before the bytes are allocated.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.0.set(self.0.get().checked_sub(bytes).context(
            "the kustomizations and their variables expand too far. Look for a variable that \
             contains itself, name a smaller folder with -f, or render it with -k",
        )?);
        Ok(())
    }

    pub fn copy(&self, value: &Value) -> Result<Value> {
        self.spend(size(value))?;
        Ok(value.clone())
    }
}

fn size(value: &Value) -> usize {
    ITEM_BYTES
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(size).sum(),
            Value::Object(fields) => fields.iter().map(|(key, it)| key.len() + size(it)).sum(),
            _ => 0,
        }
}
