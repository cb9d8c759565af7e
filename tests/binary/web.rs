//! A web client, a real browser, and a stand-in for Lichess, all on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Message, WebSocket};

use crate::common::*;

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// The status and the body, or 0 if nothing answers.
pub fn request(method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> (u16, Vec<u8>) {
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
    let request = ureq::http::Request::builder().method(method).uri(url);
    let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let response =
        if body.is_empty() { agent.run(request.body(()).unwrap()) } else { agent.run(request.body(body).unwrap()) };
    response.map_or((0, Vec::new()), |mut response| {
        let mut body = Vec::new();
        // Video never ends.
        let _ = response.body_mut().as_reader().take(400_000).read_to_end(&mut body);
        (response.status().as_u16(), body)
    })
}

pub fn get(url: &str) -> String {
    String::from_utf8(request("GET", url, &[], "").1).unwrap()
}

pub struct Browser {
    socket: WebSocket<MaybeTlsStream<TcpStream>>,
    calls: u64,
    _process: Running,
    _profile: Folder,
}

impl Browser {
    pub fn open(url: &str) -> Self {
        let profile = Folder::new();
        let flags = "--headless --no-sandbox --disable-gpu --no-first-run --no-proxy-server --disable-background-networking \
            --disable-component-update --remote-debugging-port=0 --user-data-dir=profile about:blank";
        let mut command = profile.command("chromium");
        command
            .args(flags.split_whitespace())
            .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
            .stderr(Stdio::null());
        let (process, mut address) = (Running::start(&mut command), None);
        wait_until("the browser", || {
            let port = profile.read("profile/DevToolsActivePort").lines().next().unwrap_or("1").to_string();
            let tabs: Vec<Value> =
                serde_json::from_str(&get(&format!("http://127.0.0.1:{port}/json"))).unwrap_or_default();
            address = tabs
                .iter()
                .find(|tab| tab["type"] == "page")
                .and_then(|tab| tab["webSocketDebuggerUrl"].as_str().map(String::from));
            address.is_some()
        });
        let mut browser = Self {
            socket: tungstenite::connect(address.unwrap()).unwrap().0,
            calls: 0,
            _process: process,
            _profile: profile,
        };
        browser.go(url);
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        self.socket
            .send(Message::text(json!({"id": self.calls, "method": method, "params": params}).to_string()))
            .unwrap();
        let replies = std::iter::repeat_with(|| {
            serde_json::from_slice::<Value>(&self.socket.read().unwrap().into_data()).unwrap()
        });
        let id = self.calls;
        replies.into_iter().find(|reply| reply["id"] == id).unwrap()["result"].take()
    }

    pub fn go(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
    }

    pub fn run(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}))["result"]["value"].take()
    }

    /// The text of each element that matches, or the position that it draws.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script = format!(
            "[...document.querySelectorAll({selector:?})].map(e => e.matches('svg') ? e.ariaLabel.split(' ')[0] : e.textContent)"
        );
        serde_json::from_value(self.run(&script)).unwrap_or_default()
    }

    pub fn shows(&mut self, selector: &str, wanted: &[&str]) {
        wait_until(&format!("{selector} to be {wanted:?}"), || self.texts(selector) == wanted);
    }

    /// Fills in the fields of the button's form, if it has one, clicks it, and agrees to any question.
    pub fn click(&mut self, text: &str, fields: &[&str]) {
        let script = format!(
            "{{ confirm = () => true; const button = [...document.querySelectorAll('button, a')].find(e => e.textContent.startsWith({text:?}));
            {fields:?}.forEach((value, index) => button.form[index].value = value); button.click(); true }}"
        );
        wait_until(text, || self.run(&script) == true);
    }
}

/// The push endpoint as Lichess's API specification gives it.
#[derive(Default)]
pub struct Pushes {
    /// The round's id and the PGN of each push that was taken.
    pub taken: Vec<(String, String)>,
    pub requests: usize,
    /// A status to answer with in place of taking the push.
    pub outage: Option<u16>,
    /// A game that holds this text is refused, inside a 200.
    pub refuses: Option<&'static str>,
}

pub const LICHESS_TOKEN: &str = "lip_0123456789secret";

pub fn lichess() -> (String, Arc<Mutex<Pushes>>) {
    let (listener, pushes) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Pushes>>::default());
    let (url, shared) = (format!("http://{}", listener.local_addr().unwrap()), pushes.clone());
    std::thread::spawn(move || listener.incoming().flatten().for_each(|client| _ = answer(client, &shared)));
    (url, pushes)
}

fn answer(mut client: TcpStream, pushes: &Mutex<Pushes>) -> Option<()> {
    let mut reader = BufReader::new(&client);
    let head = Vec::from_iter(reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
    let header = |name: &str| {
        head.iter()
            .filter_map(|line| line.split_once(": "))
            .find(|pair| pair.0.eq_ignore_ascii_case(name))
            .map(|pair| pair.1)
    };
    let mut pgn = String::new();
    reader.take(header("content-length")?.parse().ok()?).read_to_string(&mut pgn).ok()?;
    let round = head[0].strip_prefix("POST /api/broadcast/round/").and_then(|rest| rest.strip_suffix("/push HTTP/1.1"));
    let mut pushes = pushes.lock().unwrap();
    pushes.requests += 1;
    let game = |game: &str| match pushes.refuses.filter(|text| game.contains(text)) {
        Some(_) => json!({"tags": {}, "error": "Cannot play that"}),
        None => json!({"tags": {}, "moves": 0}),
    };
    let (status, body) = match (pushes.outage, round.filter(|id| id.len() == 8)) {
        (Some(status), _) => (status, json!({})),
        _ if header("authorization") != Some(&format!("Bearer {LICHESS_TOKEN}")) => {
            (401, json!({"error": "No such token"}))
        }
        (_, None) => (404, json!({})),
        _ if !header("content-type")?.starts_with("text/plain") => (400, json!({"error": "Send text/plain"})),
        _ => (200, json!({"games": Vec::from_iter(pgn.split("[Event ").skip(1).map(game))})),
    };
    pushes.taken.extend(round.filter(|_| status == 200).map(|id| (id.into(), pgn)));
    write!(
        client,
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.to_string().len()
    )
    .ok()
}
