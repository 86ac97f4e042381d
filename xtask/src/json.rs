//! Operations on JSON values that serde_json lacks.
//!
//! Payloads, outputs and settings stay untyped where a host may add any key, as an [`Object`].

use serde_json::Value;

/// A JSON object, in the order of its keys.
pub type Object = serde_json::Map<String, Value>;

/// Rewrites every string in the value, keys included.
pub fn rewrite_strings(value: &mut Value, rewrite: &dyn Fn(&mut String)) {
    match value {
        Value::String(text) => rewrite(text),
        Value::Array(items) => items.iter_mut().for_each(|v| rewrite_strings(v, rewrite)),
        Value::Object(object) => {
            for (mut key, mut value) in std::mem::take(object) {
                rewrite(&mut key);
                rewrite_strings(&mut value, rewrite);
                object.insert(key, value);
            }
        }
        _ => {}
    }
}

/// Lays `over` on `base`: objects merge key by key, and all else is replaced.
pub fn merge(base: &mut Object, over: &Object) {
    for (key, value) in over {
        match (base.get_mut(key), value) {
            (Some(Value::Object(base)), Value::Object(over)) => merge(base, over),
            _ => drop(base.insert(key.clone(), value.clone())),
        }
    }
}

/// Whether every key of `part` is in `whole` with a matching value. Lists match item by item.
pub fn is_subset(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(part), Value::Object(whole)) => part
            .iter()
            .all(|(key, value)| whole.get(key).is_some_and(|other| is_subset(value, other))),
        (Value::Array(part), Value::Array(whole)) => {
            part.len() == whole.len() && part.iter().zip(whole).all(|(a, b)| is_subset(a, b))
        }
        _ => part == whole,
    }
}

/// The entries of an object; none for any other value.
pub fn into_object(value: Value) -> Object {
    match value {
        Value::Object(object) => object,
        _ => Object::new(),
    }
}

/// The text under a key; empty where there is none.
pub fn text_at<'a>(object: &'a Object, key: &str) -> &'a str {
    object.get(key).and_then(Value::as_str).unwrap_or_default()
}
