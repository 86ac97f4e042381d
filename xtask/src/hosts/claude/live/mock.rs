//! The Messages API on loopback. It says nothing of its own: each turn is handed to the caller.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

/// The server. It stops when it is dropped.
pub struct Mock {
    server: Arc<Server>,
    pub port: u16,
}

/// A request for the model's next message, which waits until it is answered.
pub struct Turn {
    request: Request,
    body: Value,
}

impl Mock {
    /// Listens on a free port, and hands each turn to `hear`.
    pub fn start(hear: impl Fn(Turn) + Send + 'static) -> Result<Self> {
        let server = Server::http("127.0.0.1:0")
            .map_err(|error| anyhow!("cannot listen on 127.0.0.1: {error}"))?;
        let address = server.server_addr().to_ip();
        let mock = Self {
            port: address.map_or(0, |address| address.port()),
            server: Arc::new(server),
        };
        let server = mock.server.clone();
        std::thread::Builder::new().spawn(move || {
            server.incoming_requests().filter_map(sort).for_each(hear);
        })?;
        Ok(mock)
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// Answers whatever is not a turn of the conversation.
fn sort(mut request: Request) -> Option<Turn> {
    let is_message = request.url().split('?').next() == Some("/v1/messages");
    let mut bytes = Vec::new();
    _ = request.as_reader().read_to_end(&mut bytes);
    let body = serde_json::from_slice::<Value>(&bytes).ok();
    let Some(body) = body.filter(|_| is_message) else {
        _ = request.respond(Response::empty(404));
        return None;
    };
    let turn = Turn { request, body };
    // Side questions, such as for a title, offer no tool.
    if turn.body["tools"][0].is_null() {
        turn.answer(vec![text("Done.")]);
        return None;
    }
    Some(turn)
}

/// A block of text in a message.
pub fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

/// The blocks of a message's or a tool result's content.
pub fn blocks(content: &Value) -> Vec<Value> {
    match content {
        Value::String(plain) => vec![text(plain)],
        other => other.as_array().cloned().unwrap_or_default(),
    }
}

impl Turn {
    /// The blocks that the model is given since it last spoke.
    pub fn news(&self) -> Vec<Value> {
        let messages = self.body["messages"].as_array().map_or(&[][..], |all| all);
        let since = messages.rsplit(|message| message["role"] == "assistant");
        (since.take(1).flatten())
            .flat_map(|message| blocks(&message["content"]))
            .collect()
    }

    /// Has the model say these blocks.
    pub fn answer(self, content: Vec<Value>) {
        let calls = content.iter().any(|block| block["type"] == "tool_use");
        let turns = self.body["messages"].as_array().map_or(0, Vec::len);
        let message = json!({
            "id": format!("msg_live_{turns}_{}", jiff::Timestamp::now().as_microsecond()),
            "type": "message", "role": "assistant", "model": self.body["model"], "content": content,
            "stop_reason": if calls { "tool_use" } else { "end_turn" },
            "usage": {"input_tokens": 1, "output_tokens": 1},
        });
        let (kind, body) = match self.body["stream"] == true {
            true => ("text/event-stream", as_events(message)),
            false => ("application/json", message.to_string()),
        };
        let mut response = Response::from_string(body);
        if let Ok(header) = Header::from_bytes("Content-Type", kind) {
            response.add_header(header);
        }
        // A host that has hung up is noticed by its silence.
        _ = self.request.respond(response);
    }
}

fn as_events(mut message: Value) -> String {
    let content = std::mem::replace(&mut message["content"], json!([]));
    let stop_reason = message["stop_reason"].take();
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, mut block) in blocks(&content).into_iter().enumerate() {
        let delta = if block["type"] == "tool_use" {
            let input = std::mem::replace(&mut block["input"], json!({}));
            json!({"type": "input_json_delta", "partial_json": input.to_string()})
        } else {
            json!({"type": "text_delta", "text": std::mem::replace(&mut block["text"], json!(""))})
        };
        events.extend([
            json!({"type": "content_block_start", "index": index, "content_block": block}),
            json!({"type": "content_block_delta", "index": index, "delta": delta}),
            json!({"type": "content_block_stop", "index": index}),
        ]);
    }
    events.extend([
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": message["usage"]}),
        json!({"type": "message_stop"}),
    ]);
    events.iter().map(frame).collect()
}

fn frame(event: &Value) -> String {
    let name = event["type"].as_str().unwrap_or_default();
    format!("event: {name}\ndata: {event}\n\n")
}
