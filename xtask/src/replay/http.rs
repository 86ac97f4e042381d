//! Sends the payload to an `http` handler.

use std::time::Instant;

use crate::host::{End, Output, Request};
use crate::process::OUTPUT_LIMIT;

/// Waits for the answer. A failure to get one is an ending like any other.
pub fn send(request: &Request) -> Output {
    let started = Instant::now();
    let output = exchange(request).unwrap_or_else(|error| {
        Output::silent(match error {
            ureq::Error::Timeout(_) => End::TimedOut(request.timeout),
            ureq::Error::BodyExceedsLimit(_) => End::Flooded,
            other => End::NotStarted(other.to_string()),
        })
    });
    Output {
        elapsed: started.elapsed(),
        ..output
    }
}

fn exchange(request: &Request) -> Result<Output, ureq::Error> {
    let config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(None)
        .timeout_global(Some(request.timeout));
    let agent = config.build().new_agent();
    let mut post = agent.post(&request.url).content_type("application/json");
    for (name, value) in &request.headers {
        post = post.header(name, value);
    }
    let mut response = post.send(&request.body)?;
    let limited = response.body_mut().with_config().limit(OUTPUT_LIMIT as u64);
    Ok(Output {
        stdout: String::from_utf8_lossy(&limited.read_to_vec()?).into_owned(),
        ..Output::silent(End::Http(response.status().as_u16()))
    })
}
