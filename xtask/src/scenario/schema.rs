//! JSON Schemas for editors, generated from the types that files are read into.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::call_keys::CallKeys;
use super::{Expect, Verdicts, WorldSpec};

/// The schema of a scenario file.
pub fn scenario_file() -> Schema {
    of::<File>()
}

/// Draft 7, which every editor understands.
pub fn of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(as_read));
    settings.into_generator().into_root_schema_for::<T>()
}

/// The reader refuses a key without a value, and where it wants text takes `8080` or `true` as written.
fn as_read(schema: &mut Schema) {
    if schema.get("default").is_some_and(Value::is_null) {
        schema.remove("default");
    }
    if let Some(Value::Array(forms)) = schema.get_mut("anyOf") {
        forms.retain(|form| form["type"] != "null");
    }
    let is_free = schema.get("enum").or(schema.get("const")).is_none();
    let Some(kind) = schema.get_mut("type") else {
        return;
    };
    let mut kinds = kind.as_array().cloned().unwrap_or(vec![kind.clone()]);
    kinds.retain(|kind| kind != "null");
    if is_free && kinds.contains(&json!("string")) {
        kinds.extend([json!("number"), json!("boolean")]);
    }
    *kind = match kinds.as_slice() {
        [one] => one.clone(),
        _ => kinds.into(),
    };
}

/// A file of hookproof scenarios.
#[derive(JsonSchema)]
#[schemars(title = "hookproof scenarios", deny_unknown_fields)]
#[expect(
    dead_code,
    reason = "`file` reads this outline node by node, to keep line numbers"
)]
struct File {
    /// The format of this file.
    version: Option<u32>,
    /// This schema, for editors of JSON files.
    #[schemars(rename = "$schema")]
    schema: Option<String>,
    /// World keys and `expect` for every scenario. Maps merge; all else is replaced.
    defaults: Option<Defaults>,
    scenarios: Vec<Scenario>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "part of the outline")]
struct Defaults {
    #[schemars(flatten)]
    world: WorldSpec,
    expect: Option<Expectation>,
}

#[derive(JsonSchema)]
#[schemars(
    deny_unknown_fields,
    description = "A world, and the calls made in it."
)]
#[expect(dead_code, reason = "part of the outline")]
struct Scenario {
    /// Unique within the file. Default: made from the call and its world.
    name: Option<String>,
    #[schemars(flatten)]
    call: CallKeys,
    expect: Option<Expectation>,
    /// Several calls in one world, in place of the scenario's own call and `expect`.
    #[schemars(length(min = 1))]
    steps: Option<Vec<Step>>,
    #[schemars(flatten)]
    world: WorldSpec,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "part of the outline")]
struct Step {
    #[schemars(flatten)]
    call: CallKeys,
    /// Shell run before this step, confined like a hook.
    setup: Option<String>,
    expect: Option<Expectation>,
}

/// A verdict, a list of acceptable verdicts, `pass`, or a map of checks.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "part of the outline")]
enum Expectation {
    Verdicts(Verdicts),
    Checks(Box<Expect>),
}
