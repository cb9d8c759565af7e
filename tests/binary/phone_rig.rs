//! For tests of phones: `kibitz watch phone`, Chromium with a clip as its camera, a Wi-Fi that can be cut, and a
//! script that sends as the page does.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::*;
use crate::hall::TOKEN;
use crate::web::Browser;

/// Starts Kibitz with its output in the files `output` and `errors`. Returns the addresses of so many phones.
pub fn start(folder: &Folder, command: &mut Command, phones: usize) -> (Running, Vec<String>) {
    let errors = File::options().create(true).append(true).open(folder.path("errors")).unwrap();
    command.env("KIBITZ_TOKEN", TOKEN).stdin(Stdio::piped()).stderr(errors);
    let running = Running(command.stdout(File::create(folder.path("output")).unwrap()).spawn().unwrap());
    let mut addresses = Vec::new();
    wait_until("the phones' addresses", || {
        let output = folder.read("output");
        addresses = output.split_whitespace().filter(|word| word.starts_with("https://")).map(String::from).collect();
        addresses.len() == phones
    });
    (running, addresses)
}

/// `kibitz watch phone` on game.jsonl, and the phone's address.
pub fn watch(folder: &Folder, more: &[&str]) -> (Running, String) {
    let mut command = folder.watcher("phone");
    let (running, mut addresses) = start(folder, command.args(["--phone-listen", "127.0.0.1:0"]).args(more), 1);
    (running, addresses.remove(0))
}

/// Of an address such as `https://127.0.0.1:8443/#SECRET`.
pub fn host_and_secret(address: &str) -> (&str, &str) {
    address.trim_start_matches("https://").split_once("/#").unwrap()
}

/// Chromium plays its camera's file in a loop, so the clip's first and last frames are held.
pub fn camera_file(folder: &Folder, clip: &str, filter: &str) -> String {
    let hold = "tpad=start_mode=clone:start_duration=4:stop_mode=clone:stop_duration=15";
    folder.ffmpeg(clip, &format!("-vf {filter},{hold} -pix_fmt yuv420p camera.y4m"));
    folder.path("camera.y4m").display().to_string()
}

/// A phone's browser that has accepted the certificate, and shows no page yet.
pub fn browser(camera_file: &str) -> Browser {
    let camera = format!("--use-file-for-fake-video-capture={camera_file}");
    let flags = ["--ignore-certificate-errors", "--use-fake-device-for-media-stream", &camera, "--window-size=800,500"];
    let mut browser = Browser::open_with("about:blank", &flags);
    set_camera_permission(&mut browser, "granted");
    browser
}

pub fn set_camera_permission(browser: &mut Browser, setting: &str) {
    browser.call("Browser.setPermission", json!({"permission": {"name": "camera"}, "setting": setting}));
}

/// Runs the body of an async function in the page.
pub fn evaluate(browser: &mut Browser, body: &str) -> Value {
    let script =
        json!({"expression": format!("(async () => {{ {body} }})()"), "awaitPromise": true, "returnByValue": true});
    let mut outcome = browser.call("Runtime.evaluate", script);
    assert!(outcome["exceptionDetails"].is_null(), "{outcome}");
    outcome["result"]["value"].take()
}

/// A proxy on loopback. While it is cut, nothing passes and nobody is told, as when a phone is out of range.
pub struct WiFi {
    /// The phone's address, by way of the proxy.
    pub address: String,
    traffic: Arc<Traffic>,
}

#[derive(Default)]
struct Traffic {
    is_cut: AtomicBool,
    bytes: AtomicUsize,
}

impl WiFi {
    pub fn to(address: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = host_and_secret(address).0.to_string();
        let wifi = Self {
            address: address.replace(&host, &listener.local_addr().unwrap().to_string()),
            traffic: Arc::default(),
        };
        let traffic = wifi.traffic.clone();
        std::thread::spawn(move || {
            for phone in listener.incoming().flatten() {
                let Ok(kibitz) = TcpStream::connect(&host) else { continue };
                for (from, to) in [(phone.try_clone().unwrap(), kibitz.try_clone().unwrap()), (kibitz, phone)] {
                    let traffic = traffic.clone();
                    std::thread::spawn(move || traffic.pass(from, to));
                }
            }
        });
        wifi
    }

    pub fn cut(&self) {
        self.traffic.is_cut.store(true, Ordering::SeqCst);
    }

    pub fn restore(&self) {
        self.traffic.is_cut.store(false, Ordering::SeqCst);
    }

    /// Both ways, with TLS and HTTP.
    pub fn bytes(&self) -> usize {
        self.traffic.bytes.load(Ordering::SeqCst)
    }
}

impl Traffic {
    fn pass(&self, mut from: TcpStream, mut to: TcpStream) {
        to.set_nodelay(true).unwrap_or_default();
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            while self.is_cut.load(Ordering::SeqCst) {
                std::thread::sleep(Duration::from_millis(20));
            }
            self.bytes.fetch_add(length, Ordering::SeqCst);
            if to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        to.shutdown(Shutdown::Both).unwrap_or_default();
    }
}

/// Sends as the page does, with no browser and by a clock of its own.
pub struct ScriptedPhone {
    address: String,
    id: String,
    agent: ureq::Agent,
    /// Fields of each message.
    pub message: Value,
}

impl ScriptedPhone {
    pub fn new(address: &str, id: &str) -> Self {
        let tls =
            ureq::tls::TlsConfig::builder().provider(ureq::tls::TlsProvider::NativeTls).disable_verification(true);
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).tls_config(tls.build());
        let message = json!({"now": 0, "pictures": [], "camera": "running"});
        Self { address: address.into(), id: id.into(), agent: config.build().into(), message }
    }

    /// The status and the body, or 0 if nothing answers.
    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> (u16, String) {
        let url = format!("https://{}{path}", host_and_secret(&self.address).0);
        let request = ureq::http::Request::builder().method(method).uri(url);
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        self.agent.run(request.body(body).unwrap()).map_or((0, String::new()), |mut response| {
            (response.status().as_u16(), response.body_mut().read_to_string().unwrap_or_default())
        })
    }

    pub fn post(&self, headers: &[(&str, &str)], body: &[u8]) -> (u16, String) {
        let bearer = format!("Bearer {}", host_and_secret(&self.address).1);
        self.request("POST", &format!("/send/{}", self.id), &[&[("Authorization", &*bearer)], headers].concat(), body)
    }

    pub fn heartbeat(&mut self) -> Value {
        self.exchange(&self.message.clone(), &[])
    }

    /// Sends a picture that stands for so many milliseconds, and waits until Kibitz has it.
    pub fn show(&mut self, jpeg: &[u8], milliseconds: u64) {
        wait_until("Kibitz to take a picture", || {
            let at = self.message["now"].as_u64().unwrap() + 1;
            let until = at + milliseconds - 1;
            let mut message = self.message.clone();
            message["now"] = json!(until);
            message["pictures"] = json!([{"at": at, "until": until, "bytes": jpeg.len()}]);
            let is_taken = self.exchange(&message, jpeg)["last"] == at;
            if is_taken {
                self.message["now"] = json!(until);
                self.message["after"] = json!({"at": at, "until": until});
            }
            is_taken
        });
    }

    /// After a restart, Kibitz has had none of this phone's pictures.
    pub fn send_again(&mut self) {
        self.message["after"] = Value::Null;
    }

    /// The demo's board after each of these numbers of plies, for three seconds each.
    pub fn show_plies(&mut self, folder: &Folder, plies: impl IntoIterator<Item = usize>) {
        for plies in plies {
            self.show(&std::fs::read(folder.path(folder.photo("still.jpg", plies, "scale=640:360"))).unwrap(), 3000);
        }
    }

    /// Asks to be the camera until its number has been typed in Kibitz's terminal.
    pub fn be_accepted_in_terminal(&mut self, folder: &Folder, kibitz: &mut Running) {
        wait_until("the terminal to ask", || {
            let number = &self.heartbeat()["number"];
            folder.read("errors").contains(&format!("type {number} and Enter"))
        });
        writeln!(kibitz.0.stdin.as_ref().unwrap(), "{}", self.heartbeat()["number"]).unwrap();
        wait_until("the phone to be accepted", || self.heartbeat()["standing"] == "accepted");
    }

    fn exchange(&mut self, message: &Value, jpeg: &[u8]) -> Value {
        let (status, text) = self.post(&[], &[format!("{message}\n").as_bytes(), jpeg].concat());
        assert!([200, 429].contains(&status), "{status} {text}");
        let answer: Value = serde_json::from_str(&text).unwrap_or_default();
        if answer["standing"] == "begin" {
            self.message["recording"] = answer["recording"].clone();
            self.message["now"] = answer["now"].clone();
            self.message["after"] = Value::Null;
        }
        answer
    }
}
