//! Sends the payload to an `http` handler.

use std::ffi::OsStr;
use std::sync::LazyLock;
use std::time::Duration;

use regex::{Captures, Regex};

use crate::hosts::claude::hooks::output::{End, RawOutput};
use crate::process::{Env, OUTPUT_LIMIT};

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{(\w+)\}|\$(\w+)").expect("a valid regex"));

pub struct Request<'a> {
    pub url: &'a str,
    pub headers: &'a [(String, String)],
    /// The variables that a header may use. Others become empty.
    pub allowed_variables: &'a [String],
    pub env: Env,
    pub body: &'a str,
    pub timeout: Duration,
}

impl Request<'_> {
    pub fn send(&self) -> RawOutput {
        let (end, stdout) = self.exchange().unwrap_or_else(|error| {
            let end = match error {
                ureq::Error::Timeout(_) => End::TimedOut(self.timeout),
                ureq::Error::BodyExceedsLimit(_) => End::Flooded,
                other => End::NotStarted(other.to_string()),
            };
            (end, String::new())
        });
        RawOutput {
            end,
            stdout,
            stderr: String::new(),
        }
    }

    fn exchange(&self) -> Result<(End, String), ureq::Error> {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_global(Some(self.timeout));
        let mut request = config
            .build()
            .new_agent()
            .post(self.url)
            .content_type("application/json");
        for (name, value) in self.headers {
            request = request.header(
                name,
                VARIABLE
                    .replace_all(value, |found: &Captures<'_>| self.variable(found))
                    .as_ref(),
            );
        }
        let mut response = request.send(self.body)?;
        let body = response
            .body_mut()
            .with_config()
            .limit(OUTPUT_LIMIT as u64)
            .read_to_vec()?;
        Ok((
            End::Http(response.status().as_u16()),
            String::from_utf8_lossy(&body).into_owned(),
        ))
    }

    fn variable(&self, found: &Captures<'_>) -> String {
        let name = found
            .get(1)
            .or(found.get(2))
            .map_or("", |name| name.as_str());
        let value = self
            .env
            .get(OsStr::new(name))
            .filter(|_| self.allowed_variables.iter().any(|allowed| allowed == name));
        value
            .map(|value| value.to_string_lossy().into_owned())
            .unwrap_or_default()
    }
}
