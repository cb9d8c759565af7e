//! A web client and a real browser, both on loopback.

use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use serde_json::{Value, json};
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Message, WebSocket};

use crate::common::*;

/// Prints each other value on the way, so that a failure shows what there was instead.
pub fn wait_for(what: &str, wanted: &[&str], mut look: impl FnMut() -> Vec<String>) {
    let mut last = None;
    wait_until(&format!("{what} to be {wanted:?}"), || {
        let found = look();
        let is_wanted = found == wanted;
        if !is_wanted && last.as_ref() != Some(&found) {
            println!("{what}: {found:?}");
        }
        last = Some(found);
        is_wanted
    });
}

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
        Self::open_with(url, &[])
    }

    pub fn open_with(url: &str, more_flags: &[&str]) -> Self {
        let profile = Folder::new();
        let flags = "--headless --no-sandbox --disable-gpu --no-first-run --no-proxy-server --disable-background-networking \
            --disable-component-update --remote-debugging-port=0 --user-data-dir=profile about:blank";
        let mut command = profile.command(chromium().to_str().unwrap());
        // With no locale, Chromium saves no file whose name has more than ASCII.
        command
            .env("LC_ALL", "C.UTF-8")
            .args(more_flags)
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

    pub fn call(&mut self, method: &str, params: Value) -> Value {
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
        wait_for(selector, wanted, || self.texts(selector));
    }

    /// Fills in the fields of the button's form, if it has one, clicks it, and agrees to any question.
    pub fn click(&mut self, text: &str, fields: &[&str]) {
        self.with_button(
            text,
            &format!(
                "{fields:?}.forEach((value, index) => button.form[index].value = value);
                const real = confirm; confirm = () => true; button.click(); confirm = real;"
            ),
        );
    }

    /// Waits for the button or link that begins with the text, and for the answer to any order.
    fn with_button(&mut self, text: &str, script: &str) {
        let script = format!(
            "{{ const all = [...document.querySelectorAll('body:not([aria-busy]) :is(button, a, label)')];
            const button = all.find(e => e.textContent.startsWith({text:?})); button.focus(); {script}; true }}"
        );
        wait_until(text, || self.run(&script) == true);
    }

    /// The second click comes after the first has been answered.
    pub fn double_click(&mut self, text: &str) {
        for detail in 1..=2 {
            self.with_button(text, &format!("button.dispatchEvent(new MouseEvent('click', {{ detail: {detail} }}))"));
        }
    }

    /// Clicks a button, and leaves its question open. The page stands still until `agree`.
    pub fn be_asked(&mut self, text: &str) {
        self.call("Page.enable", json!({}));
        self.with_button(text, "setTimeout(() => button.click())");
        while !self.socket.read().unwrap().to_string().contains("Page.javascriptDialogOpening") {}
    }

    pub fn agree(&mut self) {
        self.call("Page.handleJavaScriptDialog", json!({"accept": true}));
    }

    /// Puts the focus in the first field of that button's form.
    pub fn focus(&mut self, text: &str) {
        self.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        self.with_button(text, "button.form[0].focus()");
    }

    /// Pastes the text wherever the focus is.
    pub fn paste(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Types each line wherever the focus is, with Enter after it.
    pub fn enter(&mut self, lines: &[&str]) {
        for line in lines {
            self.paste(line);
            let key = json!({"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13});
            self.call("Input.dispatchKeyEvent", key);
        }
    }
}
