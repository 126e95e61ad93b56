//! Reads messages and answers them, whatever they are about.
//!
//! All that has arrived is read before any of it is worked on. So a request that has been cancelled is
//! never started, and a burst of keystrokes is checked once, at its end. A message that cannot be read
//! or that causes a panic gets an error, and the next one is served as usual.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

/// Why a message was not served.
pub(crate) struct Failure(pub(super) ErrorCode, pub(super) String);

/// What gives the messages their meaning.
pub(crate) trait Handler {
    fn request(&mut self, method: &str, params: Value) -> Result<Value, Failure>;
    fn notification(&mut self, method: &str, params: Value) -> Result<(), Failure>;
    /// Does one piece of the work that has waited for a pause. `None` once there is no more.
    fn catch_up(&mut self) -> Option<Notification>;
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

/// Serves one editor until it leaves, and says whether it asked for a shutdown first.
pub(crate) fn serve(
    input: impl Read + Send + 'static,
    output: impl Write,
    handler: impl Handler,
) -> io::Result<bool> {
    let (sender, inbox) = mpsc::channel();
    // The crate's own reader ends at the first message that is not JSON.
    std::thread::Builder::new().spawn(move || {
        let mut input = BufReader::new(input);
        let goes_on = |error: &io::Error| error.kind() == io::ErrorKind::InvalidData;
        let messages = std::iter::from_fn(|| Message::read(&mut input).transpose());
        let mut messages = messages.take_while(|read| read.as_ref().err().is_none_or(goes_on));
        messages.try_for_each(|read| sender.send(read).ok())
    })?;
    Connection { output, handler, phase: Phase::Starting }.run(&inbox)
}

struct Connection<W, H> {
    output: W,
    handler: H,
    phase: Phase,
}

impl<W: Write, H: Handler> Connection<W, H> {
    fn run(&mut self, inbox: &Receiver<io::Result<Message>>) -> io::Result<bool> {
        let mut waiting = VecDeque::new();
        loop {
            waiting.extend(inbox.try_iter());
            if waiting.is_empty() && self.catch_up()? {
                continue;
            }
            let is_running = self.phase == Phase::Running;
            match waiting.pop_front().or_else(|| inbox.recv().ok()) {
                None => break,
                Some(Ok(Message::Notification(it))) if it.method == "exit" => break,
                Some(Ok(Message::Notification(it))) if is_running => self.notification(it)?,
                Some(Ok(Message::Request(it))) => {
                    let is_cancelled = waiting.iter().flatten().any(|next| cancels(next, &it.id));
                    self.request(it, is_cancelled)?;
                }
                Some(Ok(_)) => {}
                Some(Err(_)) => self.unreadable()?,
            }
        }
        Ok(self.phase == Phase::ShutDown)
    }

    fn request(&mut self, request: Request, is_cancelled: bool) -> io::Result<()> {
        let Request { id, method, params } = request;
        let refuse = |code, why: &str| Err(Failure(code, why.to_owned()));
        let outcome = match (self.phase, &*method) {
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            (Phase::Running, "initialize") => refuse(ErrorCode::InvalidRequest, "it runs already"),
            (Phase::Running, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            _ if is_cancelled => refuse(ErrorCode::RequestCanceled, "the request was cancelled"),
            (Phase::Running, _) | (_, "initialize") => {
                guarded(|| self.handler.request(&method, params))
                    .inspect(|_| self.phase = Phase::Running)
            }
            _ => refuse(ErrorCode::ServerNotInitialized, "`initialize` has to come first"),
        };
        let response = match outcome {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err(Failure(code, why)) => Response::new_err(id, code as i32, why),
        };
        Message::from(response).write(&mut self.output)
    }

    fn notification(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        guarded(|| self.handler.notification(&method, params)).or_else(|it| self.log(&method, it))
    }

    /// Whether there was anything to do.
    fn catch_up(&mut self) -> io::Result<bool> {
        match guarded(|| Ok(self.handler.catch_up())) {
            Ok(None) => return Ok(false),
            Ok(Some(news)) => Message::from(news).write(&mut self.output)?,
            Err(failure) => self.log("checking a map", failure)?,
        }
        Ok(true)
    }

    /// What is no request can get no answer, so its error goes to the editor's log.
    fn log(&mut self, what: &str, Failure(_, why): Failure) -> io::Result<()> {
        let params = json!({ "type": 1, "message": format!("{what}: {why}") });
        Message::from(Notification::new("window/logMessage".to_owned(), params))
            .write(&mut self.output)
    }

    /// The answer has the id `null`, which the crate's `Response` cannot hold.
    fn unreadable(&mut self) -> io::Result<()> {
        let error = json!({ "code": ErrorCode::ParseError as i32, "message": "not JSON-RPC" });
        let answer = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
        write!(self.output, "Content-Length: {}\r\n\r\n{answer}", answer.len())?;
        self.output.flush()
    }
}

fn cancels(message: &Message, id: &RequestId) -> bool {
    matches!(message, Message::Notification(it) if it.method == "$/cancelRequest" && it.params["id"] == json!(id))
}

fn guarded<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Failure(ErrorCode::InternalError, "dhmap panicked, which is a bug".to_owned()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts keystrokes, and reports the count when it catches up.
    struct Counter(usize, bool);

    impl Handler for Counter {
        fn request(&mut self, method: &str, _: Value) -> Result<Value, Failure> {
            assert_ne!(method, "panic");
            Ok(self.0.into())
        }

        fn notification(&mut self, method: &str, _: Value) -> Result<(), Failure> {
            assert_ne!(method, "panic");
            *self = Self(self.0 + usize::from(method == "key"), true);
            Ok(())
        }

        fn catch_up(&mut self) -> Option<Notification> {
            std::mem::take(&mut self.1).then(|| Notification::new("count".to_owned(), self.0))
        }
    }

    #[test]
    fn a_panic_stops_nothing_and_a_burst_leaves_no_stale_work() {
        let ((sender, inbox), mut output) = (mpsc::channel(), Vec::new());
        let burst = serde_json::from_value::<Vec<Message>>(json!([
            { "id": 1, "method": "panic" }, { "method": "key" }, { "method": "panic" },
            { "id": 2, "method": "panic" }, { "method": "key" }, { "id": 3, "method": "count" },
            { "method": "$/cancelRequest", "params": { "id": 2 } }, { "method": "key" },
        ]));
        burst.unwrap().into_iter().for_each(move |message| sender.send(Ok(message)).unwrap());
        let (handler, phase) = (Counter(0, false), Phase::Running);
        Connection { output: &mut output, handler, phase }.run(&inbox).unwrap();

        let mut output = &output[..];
        let sent =
            json!(Vec::from_iter(std::iter::from_fn(|| Message::read(&mut output).unwrap())));
        assert_eq!(sent[0]["error"]["code"], ErrorCode::InternalError as i32);
        assert_eq!(sent[1]["method"], "window/logMessage");
        assert_eq!(sent[2]["error"]["code"], ErrorCode::RequestCanceled as i32);
        assert_eq!([&sent[3]["result"], &sent[4]["params"]], [2, 3]);
        assert!(sent[5].is_null());
    }
}
