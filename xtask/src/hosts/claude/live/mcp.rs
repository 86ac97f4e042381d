//! MCP servers that offer a scenario's tools, and do nothing when one is called.
//!
//! They live in this process. Claude Code reaches them through the same stdin and stdout as all
//! else, as it does the servers of a program that embeds it, so no server of the project is started.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

/// The tools of each server, by its name.
#[derive(Debug, Clone, Default)]
pub struct Servers(BTreeMap<String, BTreeSet<String>>);

impl Servers {
    /// The servers behind those of `tools` that are named `mcp__SERVER__TOOL`.
    pub fn offering(tools: impl IntoIterator<Item = String>) -> Self {
        let mut servers = Self::default();
        for name in tools {
            let parts = name
                .strip_prefix("mcp__")
                .and_then(|rest| rest.split_once("__"));
            if let Some((server, tool)) = parts {
                servers
                    .0
                    .entry(server.into())
                    .or_default()
                    .insert(tool.into());
            }
        }
        servers
    }

    /// Their names, for the request that opens a session.
    pub fn names(&self) -> Vec<&String> {
        self.0.keys().collect()
    }

    /// Answers an `mcp_message` request. A call fails if `fails`, and else gives empty text.
    pub fn answer(&self, request: &Value, fails: bool) -> Value {
        let message = &request["message"];
        let server = request["server_name"].as_str().unwrap_or_default();
        let result = match message["method"].as_str().unwrap_or_default() {
            "initialize" => json!({
                "protocolVersion": message["params"]["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": server, "version": "1.0.0"},
            }),
            "tools/list" => {
                let tools = self.0.get(server).into_iter().flatten();
                let tools =
                    tools.map(|name| json!({"name": name, "inputSchema": {"type": "object"}}));
                json!({"tools": Vec::from_iter(tools)})
            }
            "tools/call" => json!({"content": [{"type": "text", "text": ""}], "isError": fails}),
            _ => json!({}),
        };
        let id = message.get("id").cloned().unwrap_or(json!(0));
        json!({"mcp_response": {"jsonrpc": "2.0", "id": id, "result": result}})
    }
}
