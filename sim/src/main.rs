//! Reads one JSON request on standard input and writes one JSON answer on standard output.

use std::io::{stdin, stdout, Write};
use std::process::ExitCode;

use armcycles_engine::fault::Error;
use armcycles_engine::timing::MODEL_VERSION;
use serde_json::{json, Value};

fn answer() -> Result<Value, Error> {
    match std::env::args_os().nth(1) {
        None => serde_json::from_reader(stdin().lock())
            .map_err(|error| Error::Input(format!("bad request: {error}")))
            .and_then(|request| armcycles_engine::serve(&request)),
        Some(argument) if argument == "--version" => Ok(json!({})),
        Some(_) => Err(Error::Input("usage: armcycles-engine [--version] < REQUEST.json".into())),
    }
}

fn main() -> ExitCode {
    let (reply, status) = match answer() {
        Ok(mut reply) => {
            reply["version"] = env!("CARGO_PKG_VERSION").into();
            reply["timing_model"] = MODEL_VERSION.into();
            (reply, 0)
        }
        Err(Error::Run(message)) => (json!({"error": message, "kind": "run"}), 1),
        Err(Error::InstructionLimit(message)) => (json!({"error": message, "kind": "instruction-limit"}), 1),
        Err(Error::DoesNotFit(message)) => (json!({"error": message, "kind": "does-not-fit"}), 1),
        Err(Error::Input(message)) => (json!({"error": message, "kind": "input"}), 2),
    };
    let written = stdout().write_all(format!("{reply}\n").as_bytes());
    ExitCode::from(if written.is_ok() { status } else { 1 })
}
